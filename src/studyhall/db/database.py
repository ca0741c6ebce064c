"""Transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from studyhall.core.errors import Unavailable
from studyhall.db.base import new_id
from studyhall.db.engines import open_engine
from studyhall.db.migrate import migrate
from studyhall.db.tenancy import SchoolSession

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver


class Database:
    """Opens the database and migrates it. Keep transactions short: none spans a model call or a parse."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.client_name = f"studyhall-{new_id()}"
        """What PostgreSQL lists this process's connections under."""
        self.engine = open_engine(url, self.client_name)
        driver = self.engine.dialect.loaded_dbapi  # the checkpointer raises the driver's own errors
        self.outages: tuple[type[Exception], ...] = (OperationalError, PoolTimeout, driver.OperationalError)
        """What is raised while the database is away, full or overloaded."""
        self._writer = self.engine.execution_options(writes=True)
        # SQLite makes a waiting writer sleep and poll. Threads that queue here are woken at once.
        self._write_turn: AbstractContextManager[Any] = RLock() if self.is_sqlite else nullcontext()
        self._resources = ExitStack()
        self._resources.callback(self.engine.dispose)
        try:
            migrate(self._writer)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise Unavailable("db.unreachable", where=url.render_as_string(), cause=cause) from error

    def read(self, tenant_id: str) -> SchoolSession:
        """For `with`: a session that sees one school, and commits nothing."""
        return SchoolSession(self.engine, tenant_id)

    @contextmanager
    def write(self, tenant_id: str) -> Iterator[SchoolSession]:
        """One transaction in one school, committed unless the block raises."""
        with self._write_turn, SchoolSession(self._writer, tenant_id) as session, session.begin():
            yield session

    def read_all_schools(self) -> Session:
        """For the few jobs that come before a school is known, such as logging in."""
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write_all_schools(self) -> Iterator[Session]:
        with self._write_turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    @cached_property
    def checkpointer(self) -> "BaseCheckpointSaver[str]":
        """Where LangGraph keeps paused graphs."""
        from studyhall.db.checkpoints import open_checkpointer

        return self._resources.enter_context(open_checkpointer(self.url))

    def close(self) -> None:
        self._resources.close()
