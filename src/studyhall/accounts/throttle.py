"""Slows down password guessing. The count is in the database, so every process sees it."""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select

from studyhall.accounts.tables import LoginAttempt
from studyhall.core.errors import Throttled
from studyhall.db import Database, now

WINDOW_MINUTES = 10
PER_NAME_AND_ADDRESS = 5
PER_NAME = 30  # higher, so that one classmate cannot lock another out
PER_ADDRESS = 300  # a whole school may share one address


def count_attempt(db: Database, username: str, address: str) -> None:
    """Counts before the password is checked, so that guesses sent together cannot outrun the limit."""
    by_name, by_address = LoginAttempt.username == username, LoginAttempt.address == address
    limits: list[tuple[ColumnElement[bool], int]] = [
        (by_name & by_address, PER_NAME_AND_ADDRESS),
        (by_name, PER_NAME),
        (by_address, PER_ADDRESS),
    ]
    with db.write_all_schools() as session:
        session.execute(
            delete(LoginAttempt).where(LoginAttempt.at < now() - timedelta(minutes=WINDOW_MINUTES))
        )
        for condition, limit in limits:
            if session.scalars(select(func.count(LoginAttempt.id)).where(condition)).one() >= limit:
                raise Throttled("accounts.throttled", minutes=WINDOW_MINUTES)
        session.add(LoginAttempt(username=username, address=address))


def forget_attempts(db: Database, username: str) -> None:
    with db.write_all_schools() as session:
        session.execute(delete(LoginAttempt).where(LoginAttempt.username == username))
