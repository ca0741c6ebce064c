"""Connecting to SQLite and to PostgreSQL."""

import json
import sqlite3
import time
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, Dialect, Engine, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from studyhall.core.errors import Refused
from studyhall.core.settings import Settings
from studyhall.db import wal

SQLITE_WAIT_SECONDS = 30
_TRUSTED_SECONDS = 0.2
_to_json = partial(json.dumps, ensure_ascii=False)


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "studyhall.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise Refused("db.bad_url") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return URL.create("sqlite", database=str(Path(url.database or "").absolute()))
    raise Refused("db.bad_url")


def open_engine(url: URL, client_name: str = "studyhall") -> Engine:
    # hide_parameters keeps students' text out of error messages and logs.
    create = partial(create_engine, url, json_serializer=_to_json, hide_parameters=True)
    if url.get_backend_name() == "postgresql":
        options = {"connect_timeout": 10, "application_name": client_name}
        # Overflow would be closed after each use, so in a rush the server would be kept busy connecting.
        engine = create(pool_size=20, max_overflow=0, pool_use_lifo=True, connect_args=options)
        event.listen(engine, "checkin", _note_use)
        event.listen(engine, "checkout", partial(_ping_if_idle, engine.dialect))
        return engine

    Path(url.database or "").parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = create(pool_size=10, max_overflow=-1, creator=partial(connect_sqlite, url))
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _note_use(_connection: object, record: ConnectionPoolEntry) -> None:
    record.info["used_at"] = time.monotonic()


def _ping_if_idle(
    dialect: Dialect, connection: DBAPIConnection, record: ConnectionPoolEntry, _proxy: object
) -> None:
    """As `pool_pre_ping`, without a round trip for a connection that has only just answered."""
    if time.monotonic() - record.info.get("used_at", time.monotonic()) > _TRUSTED_SECONDS:
        try:
            dialect.do_ping(connection)
        except dialect.loaded_dbapi.Error as error:
            raise DisconnectionError from error


def connect_sqlite(url: URL) -> sqlite3.Connection:
    """Every connection to the school's file is made here, DBOS's and LangGraph's too."""
    connection = sqlite3.connect(url.database or "", timeout=SQLITE_WAIT_SECONDS, check_same_thread=False)
    for pragma in (
        *wal.PRAGMAS,
        "journal_mode=WAL",
        "synchronous=FULL",
        "foreign_keys=ON",
        "secure_delete=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` starts transactions instead of the driver


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock at once. One that read first would fail, not wait, if another wrote meanwhile.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
