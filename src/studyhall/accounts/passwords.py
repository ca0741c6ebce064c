"""Hashing passwords and secrets."""

import os
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from studyhall.core.errors import Refused
from studyhall.core.lanes import Lane

MIN_LENGTH = 8
HASHING_THREADS = min(max((os.cpu_count() or 1) // 2, 1), 4)
HASHING = Lane("passwords", HASHING_THREADS)
"""Where a server works on chosen passwords. A hash takes 19 MB, which malloc then keeps for that thread."""

_chosen = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# A drawn password has 59 random bits, so it needs little stretching, and a roster needs thousands at once.
_drawn = PasswordHasher(time_cost=1, memory_cost=128, parallelism=1)
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class NewPassword:
    """Made before the transaction that stores it, so that no lock is held for a hash."""

    hash: str
    drawn: str | None = None
    """The password itself, if it is a one-time one."""


def as_typed(password: str) -> str:
    return unicodedata.normalize("NFKC", password)  # a Chinese input method may type full-width letters


def hash_password(password: str) -> str:
    if len(password) < MIN_LENGTH:
        raise Refused("accounts.password_short", count=MIN_LENGTH)
    return _chosen.hash(as_typed(password))


def draw_password() -> NewPassword:
    """A one-time password that is easy to copy from paper."""
    base = len(_UNMISTAKABLE)
    number = secrets.randbelow(base**12)
    letters = "".join(_UNMISTAKABLE[number // base**place % base] for place in range(12))
    password = f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"
    return NewPassword(_drawn.hash(password), password)


def chosen_or_drawn(password: str | None) -> NewPassword:
    return draw_password() if password is None else NewPassword(hash_password(password))


@cache
def _decoy() -> str:
    return _chosen.hash(secrets.token_hex())


def password_matches(password: str, stored: str | None) -> bool:
    """A refusal always takes one full hash, so that the wait does not tell which names exist."""
    if stored and verifies(password, stored):
        return True
    if not stored or _chosen.check_needs_rehash(stored):
        verifies(password, _decoy())
    return False


def verifies(password: str, stored: str) -> bool:
    with suppress(VerificationError):
        return _chosen.verify(stored, as_typed(password))
    return False


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
