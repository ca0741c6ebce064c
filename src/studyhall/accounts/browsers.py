"""The browsers in which an account has logged in: OWASP's "device cookies".

A browser has one random secret, however many people use it. It opens nothing. It only tells the throttle
whose guesses are whose.
"""

import re
import secrets
from datetime import timedelta

from sqlalchemy import delete, select

from studyhall.accounts.passwords import digest_of
from studyhall.accounts.tables import Credential
from studyhall.db import now
from studyhall.db.tenancy import SchoolSession

BROWSER_LIFETIME = timedelta(days=365)
KEPT_PER_ACCOUNT = 20


def new_browser_secret() -> str:
    return secrets.token_urlsafe(24)


def is_browser_secret(text: str) -> bool:
    return re.fullmatch(r"[\w-]{32}", text, re.ASCII) is not None


def is_known_browser(session: SchoolSession, user_id: str, secret: str) -> bool:
    known = select(Credential.id).where(
        Credential.digest == _digest(user_id, secret), Credential.expires_at > now()
    )
    return session.scalar(known) is not None


def remember_browser(session: SchoolSession, user_id: str, secret: str) -> None:
    digest = _digest(user_id, secret)
    session.execute(delete(Credential).where(Credential.digest == digest))
    oldest = (
        select(Credential.id)
        .where(Credential.user_id == user_id, Credential.kind == "browser")
        .order_by(Credential.created_at.desc())
        .offset(KEPT_PER_ACCOUNT - 1)
    )
    session.execute(delete(Credential).where(Credential.id.in_(oldest)))
    expires_at = now() + BROWSER_LIFETIME
    session.add(Credential(user_id=user_id, kind="browser", digest=digest, label="", expires_at=expires_at))


def _digest(user_id: str, secret: str) -> str:
    return digest_of(f"browser:{user_id}:{secret}")
