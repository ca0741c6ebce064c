"""Hashing passwords and secrets."""

import secrets
import unicodedata
from functools import cache
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from studyhall.core.errors import Refused

MIN_LENGTH = 8

_chosen = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# A drawn password has 59 random bits, so it needs little stretching, and a roster needs hundreds at once.
_drawn = PasswordHasher(time_cost=1, memory_cost=2 * 1024, parallelism=1)
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def _typed(password: str) -> str:
    return unicodedata.normalize("NFKC", password)  # a Chinese input method may type full-width letters


def hash_password(password: str) -> str:
    if len(password) < MIN_LENGTH:
        raise Refused("accounts.password_short", count=MIN_LENGTH)
    return _chosen.hash(_typed(password))


def draw_password() -> tuple[str, str]:
    """A one-time password that is easy to copy from paper, and its hash."""
    password = "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(3))
    return password, _drawn.hash(password)


@cache
def _decoy() -> str:
    return _chosen.hash(secrets.token_hex())


def password_matches(password: str, stored: str | None) -> bool:
    """With no account it checks a decoy, so that the wait does not tell which names exist."""
    try:
        return _chosen.verify(stored or _decoy(), _typed(password))
    except VerificationError:
        return False


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
