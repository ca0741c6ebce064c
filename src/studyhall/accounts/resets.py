"""Giving accounts a new password without the old one, and the record of who did."""

from collections.abc import Collection, Mapping

from sqlalchemy import delete, select

from studyhall.accounts.passwords import NewPassword
from studyhall.accounts.tables import Credential, PasswordReset, User
from studyhall.accounts.throttle import lift_throttle
from studyhall.core.actor import Actor
from studyhall.db.tenancy import SchoolSession


def reset_passwords(session: SchoolSession, passwords: Mapping[User, NewPassword], by: Actor | None) -> None:
    """Also ends the accounts' logins and tokens, and lifts their throttle. `by` is None for a command."""
    for user, password in passwords.items():
        user.password_hash, user.must_change_password = password.hash, password.drawn is not None
        session.add(PasswordReset(user_id=user.id, by_id=by and by.id, by_name=by and _signature(by)))
    session.flush()
    user_ids = [user.id for user in passwords]
    session.execute(delete(Credential).where(Credential.user_id.in_(user_ids)))
    lift_throttle(session, user_ids)


def resets_of(session: SchoolSession, user_ids: Collection[str]) -> list[PasswordReset]:
    """The latest first."""
    resets = select(PasswordReset).where(PasswordReset.user_id.in_(user_ids))
    return list(session.scalars(resets.order_by(PasswordReset.created_at.desc())))


def _signature(by: Actor) -> str:
    """Two teachers may share a name, but not a login name."""
    return by.name if by.name == by.username else f"{by.name} ({by.username})"
