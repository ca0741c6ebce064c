"""Paused graphs. LangGraph lays them out differently in each database, so they pass through its savers."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import Connection, text


def copy_checkpoints(reading: Connection, writing: Connection) -> None:
    source, target = _saver_on(reading), _saver_on(writing)
    for thread in reading.scalars(text("SELECT DISTINCT thread_id FROM checkpoints")).all():
        for saved in source.list({"configurable": {"thread_id": thread}}):
            _put(target, saved)


def _put(target: BaseCheckpointSaver[str], saved: CheckpointTuple) -> None:
    root: RunnableConfig = {"configurable": saved.config["configurable"] | {"checkpoint_id": None}}
    checkpoint = saved.checkpoint
    target.put(saved.parent_config or root, checkpoint, saved.metadata, checkpoint["channel_versions"])
    writes = defaultdict(list)
    for task_id, channel, value in saved.pending_writes or []:
        writes[task_id].append((channel, value))
    for task_id, written in writes.items():
        target.put_writes(saved.config, written, task_id)


def _saver_on(connection: Connection) -> BaseCheckpointSaver[str]:
    """A saver that works inside the connection's open transaction."""
    driver: Any = connection.connection.driver_connection
    return _UncommittingSqlite(driver) if connection.dialect.name == "sqlite" else PostgresSaver(driver)


class _UncommittingSqlite(SqliteSaver):
    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with closing(self.conn.cursor()) as cursor:
            yield cursor
