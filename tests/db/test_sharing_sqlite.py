"""Many writers on one SQLite file."""

import os
import sqlite3
import threading
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from studyhall.courses.tables import CourseRow
from studyhall.db import wal
from studyhall.db.blobs import put_blob
from studyhall.db.database import ITEMS_IN_A_TURN
from studyhall.jobs.worker import working
from tests.support.live import wait_until
from tests.support.school import run
from tests.support.transactions import rows_per_transaction


def add_courses(session, slugs):
    for slug in slugs:
        session.add(CourseRow(slug=str(slug), title=""))


def test_long_work_is_written_in_short_transactions(school):
    db = school.services.db
    with rows_per_transaction(db) as sizes:
        db.write_in_turns(school.tenant_id, range(350), add_courses)
    assert sum(sizes) == 350 and max(sizes) <= ITEMS_IN_A_TURN


def test_long_work_makes_way_for_a_writer_who_waits(school):
    db, found = school.services.db, []

    def count():
        with db.write(school.tenant_id) as session:
            found.append(session.scalar(select(func.count(CourseRow.id))))

    other = threading.Thread(target=count)

    def add_while_another_comes(session, slugs):
        if not other.ident:
            other.start()
            wait_until(lambda: db._queue.is_wanted)
        add_courses(session, slugs)

    db.write_in_turns(school.tenant_id, range(50), add_while_another_comes)
    other.join()
    assert found == [2]  # the school's own course, and one item


def test_a_write_inside_a_write_fails_and_frees_the_lock(school):
    db = school.services.db
    with pytest.raises(RuntimeError), db.write(school.tenant_id), db.write(school.tenant_id):
        pass
    assert school.services.courses.add(school.tenant_id, "java").slug == "java"


@pytest.fixture
def spied(monkeypatch):
    """Every connection that is made from now on, each calling `on_statement` before it runs one."""
    spy = SimpleNamespace(connect=sqlite3.connect, connections=[], on_statement=lambda statement: None)

    def connect_spied(*arguments, **options):
        connection = spy.connect(*arguments, **options)
        connection.set_trace_callback(lambda statement: spy.on_statement(statement))
        spy.connections.append(connection)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_spied)
    monkeypatch.setattr(sqlite3.dbapi2, "connect", connect_spied)
    return spy


def test_no_connection_checkpoints_by_itself(database, spied, services):
    async def settings():
        assert services.db.checkpointer
        ours = len(spied.connections)
        async with working(services.db, services.jobs, {}):
            assert len(spied.connections) > ours
            return {each.execute("PRAGMA wal_autocheckpoint").fetchone() for each in spied.connections}

    assert run(settings()) == {(0,)}


def test_nobody_can_commit_during_a_checkpoint_and_the_log_stays_short(school, spied):
    path, could_write = school.services.db.url.database, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(spied.connect(path, timeout=0)) as rival:
                try:
                    could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    spied.on_statement = try_to_write
    megabyte = partial(os.urandom, 1024 * 1024)
    for _ in range(20):
        with school.services.db.write(school.tenant_id) as session:
            put_blob(session, megabyte())
        assert Path(f"{path}-wal").stat().st_size < 2 * wal.LOG_BYTES
    assert len(could_write) >= 3 and not any(could_write)
