"""Proving who one is: browser logins and API tokens."""

import secrets
from datetime import timedelta
from typing import Literal

from sqlalchemy import delete, select

from studyhall.accounts.passwords import digest_of, hash_password, password_matches
from studyhall.accounts.service import canonical_name
from studyhall.accounts.tables import Credential, User
from studyhall.accounts.throttle import count_attempt, forget_attempts
from studyhall.core.actor import Actor
from studyhall.core.errors import NotFound, Refused, Unauthenticated
from studyhall.db import Database, Tenant, now

LOGIN_LIFETIME = timedelta(days=14)
Kind = Literal["login", "token"]


class LoginService:
    def __init__(self, db: Database) -> None:
        self._db = db

    def log_in(self, username: str, password: str, *, school: str | None, address: str) -> tuple[Actor, str]:
        """The person, and the secret for their cookie. A student number serves as a name too."""
        typed = canonical_name(username)
        count_attempt(self._db, typed, address)
        user = self._account(typed, username.strip(), school)
        if not password_matches(password, user.password_hash if user else None) or user is None:
            raise Unauthenticated("accounts.wrong_login")
        forget_attempts(self._db, typed)
        return user.as_actor(), self.start_login(user.as_actor())

    def _account(self, username: str, student_number: str, school: str | None) -> User | None:
        statement = select(User).where(User.active)
        if school:
            statement = statement.join(Tenant).where(Tenant.slug == canonical_name(school))
        with self._db.read_all_schools() as session:
            found = (
                session.scalars(statement.where(User.username == username)).all()
                or session.scalars(statement.where(User.student_number == student_number)).all()
            )
        return found[0] if len(found) == 1 else None

    def start_login(self, actor: Actor) -> str:
        return self._issue(actor, "login", "")[1]

    def log_out(self, actor: Actor, secret: str) -> None:
        with self._db.write(actor.tenant_id) as session:
            session.execute(delete(Credential).where(Credential.digest == digest_of(secret)))

    def holder_of(self, secret: str, kind: Kind) -> Actor | None:
        with self._db.read_all_schools() as session:
            user = session.scalar(
                select(User)
                .join(Credential, Credential.user_id == User.id)
                .where(Credential.digest == digest_of(secret), Credential.kind == kind, User.active)
                .where(Credential.expires_at.is_(None) | (Credential.expires_at > now()))
            )
        return user.as_actor() if user else None

    def change_password(self, actor: Actor, current: str, new: str, *, address: str) -> None:
        """Also ends all the person's logins. Right after a one-time password, `current` is not asked."""
        new_hash = hash_password(new)
        with self._db.read(actor.tenant_id) as session:
            stored = session.get_one(User, actor.id).password_hash
        if not actor.must_change_password:
            count_attempt(self._db, actor.username, address)
            if not password_matches(current, stored):
                raise Refused("accounts.wrong_password")
            forget_attempts(self._db, actor.username)
        if password_matches(new, stored):
            raise Refused("accounts.password_same")
        with self._db.write(actor.tenant_id) as session:
            user = session.get_one(User, actor.id)
            user.password_hash, user.must_change_password = new_hash, False
            session.execute(
                delete(Credential).where(Credential.user_id == actor.id, Credential.kind == "login")
            )

    def create_token(self, actor: Actor, label: str) -> tuple[Credential, str]:
        return self._issue(actor, "token", label)

    def tokens(self, actor: Actor) -> list[Credential]:
        with self._db.read(actor.tenant_id) as session:
            own = select(Credential).where(Credential.user_id == actor.id, Credential.kind == "token")
            return list(session.scalars(own.order_by(Credential.created_at)))

    def revoke_token(self, actor: Actor, token_id: str) -> None:
        with self._db.write(actor.tenant_id) as session:
            token = session.get(Credential, token_id)
            if token is None or token.user_id != actor.id:
                raise NotFound("accounts.no_token")
            session.delete(token)

    def _issue(self, actor: Actor, kind: Kind, label: str) -> tuple[Credential, str]:
        secret = "sh_" + secrets.token_urlsafe(32)
        expires_at = now() + LOGIN_LIFETIME if kind == "login" else None
        credential = Credential(
            user_id=actor.id, kind=kind, digest=digest_of(secret), label=label, expires_at=expires_at
        )
        with self._db.write(actor.tenant_id) as session:
            session.execute(
                delete(Credential).where(Credential.user_id == actor.id, Credential.expires_at < now())
            )
            session.add(credential)
        return credential, secret
