"""Locks that hold across processes, and that go with a process that dies."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from sqlalchemy import Connection, text

from studyhall.db.database import Database

_POLL_SECONDS = 0.1


@asynccontextmanager
async def claimed(db: Database, name: str) -> AsyncIterator[bool]:
    """Whether this block has `name` to itself. On SQLite it always has: there is one worker."""
    if db.is_sqlite:
        yield True
        return
    connection = await asyncio.to_thread(db.engine.execution_options(isolation_level="AUTOCOMMIT").connect)
    try:
        taking = text("SELECT pg_try_advisory_lock(hashtextextended(:name, 0))")
        yield bool(await asyncio.to_thread(lambda: connection.scalar(taking, {"name": name})))
    finally:
        await asyncio.to_thread(_release, connection)


@asynccontextmanager
async def alone(db: Database, name: str) -> AsyncIterator[None]:
    """Waits until it can claim `name`."""
    while True:
        async with claimed(db, name) as mine:
            if mine:
                yield
                return
        await asyncio.sleep(_POLL_SECONDS)


def disconnect(db: Database, client_names: Collection[str]) -> None:
    """Frees the locks of processes that froze or lost power, which PostgreSQL would keep for hours."""
    ending = text(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE application_name = ANY(:names) AND usename = current_user"
    )
    with db.engine.connect() as connection:
        connection.execute(ending, {"names": list(client_names)})


def _release(connection: Connection) -> None:
    with connection:
        connection.execute(text("SELECT pg_advisory_unlock_all()"))
