"""LangGraph's checkpointers, on our database."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import URL

from studyhall.db.engines import connect_sqlite

_SETUP_LOCK = 0x5354_5545


def thread_id(tenant_id: str, agent: str, subject_id: str) -> str:
    """A checkpoint thread's name. It holds the school and the agent, so that threads cannot cross."""
    return f"{tenant_id}:{agent}:{subject_id}"


class _InThreads(BaseCheckpointSaver[str]):
    """Async methods for a synchronous saver. LangGraph's async savers are each tied to one event loop."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for checkpoint in await asyncio.to_thread(lambda: [*self.list(config, **options)]):
            yield checkpoint

    async def aput(self, *arguments: Any, **options: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *arguments, **options)

    async def aput_writes(self, *arguments: Any, **options: Any) -> None:
        await asyncio.to_thread(self.put_writes, *arguments, **options)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)


class _Sqlite(_InThreads, SqliteSaver):
    pass


@contextmanager
def open_checkpointer(url: URL) -> Iterator[BaseCheckpointSaver[str]]:
    if url.get_backend_name() == "sqlite":
        with closing(connect_sqlite(url)) as sqlite:
            saver = _Sqlite(sqlite)
            saver.setup()
            yield saver
    else:
        yield from _postgres(url.set(drivername="postgresql").render_as_string(hide_password=False))


def _postgres(address: str) -> Iterator[BaseCheckpointSaver[str]]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg import Connection
    from psycopg.rows import dict_row
    from psycopg_pool import ConnectionPool

    class Postgres(_InThreads, PostgresSaver):
        pass

    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool: ConnectionPool[Any] = ConnectionPool(
        address, min_size=1, max_size=4, kwargs=options, check=ConnectionPool.check_connection, open=False
    )
    with pool:
        saver = Postgres(pool)
        with Connection.connect(address, autocommit=True) as guard:
            # Polled: set-up builds indexes concurrently, which would wait for a blocked lock request.
            while guard.execute("SELECT pg_try_advisory_lock(%s)", [_SETUP_LOCK]).fetchone() != (True,):
                time.sleep(0.1)
            saver.setup()
        yield saver
