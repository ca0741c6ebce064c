"""Which workers are alive. Times are PostgreSQL's, since the clocks of two machines may differ."""

from datetime import timedelta

from sqlalchemy import delete, func, select

from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.db import Database
from studyhall.db.upsert import upsert
from studyhall.jobs.settings import WorkerSettings
from studyhall.jobs.tables import Heartbeat

_NOW = func.timezone("UTC", func.now())


def beat(db: Database) -> None:
    """Says that this process is alive, and for how long to believe it."""
    until = _NOW + timedelta(seconds=WorkerSettings().worker_dead_after)
    with db.write_all_schools() as session:
        first = upsert(session, Heartbeat).values(worker_id=db.client_name, at=until)
        session.execute(first.on_conflict_do_update(index_elements=["worker_id"], set_={"at": until}))


def sign_off(db: Database) -> None:
    with db.write_all_schools() as session:
        session.execute(delete(Heartbeat).where(Heartbeat.worker_id == db.client_name))


def forget_silent(db: Database) -> set[str]:
    """Returns the workers that it forgot."""
    with db.write_all_schools() as session:
        return set(
            session.scalars(delete(Heartbeat).where(Heartbeat.at < _NOW).returning(Heartbeat.worker_id))
        )


def live_workers(db: Database) -> set[str]:
    with db.read_all_schools() as session:
        return set(session.scalars(select(Heartbeat.worker_id).where(Heartbeat.at >= _NOW)))


def check_workers(db: Database) -> Check:
    """On SQLite the server that asks is itself the worker."""
    if db.is_sqlite or live_workers(db):
        return Check("worker", "ok", Message("jobs.worker_ready"))
    return Check("worker", "broken", Message("jobs.no_worker"))
