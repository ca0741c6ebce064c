"""Jobs that finished long ago, as DBOS and the jobs table hold them."""

from datetime import timedelta

from sqlalchemy import MetaData, Table, func, select

from studyhall.db import new_id, now
from studyhall.jobs.tables import Job

_DBOS_TABLES = ("workflow_status", "workflow_input", "workflow_output", "operation_outputs")


def _dbos_tables(db):
    metadata = MetaData(schema=None if db.is_sqlite else "dbos")
    return [Table(name, metadata, autoload_with=db.engine) for name in _DBOS_TABLES]


def row_counts(db):
    """Of jobs, and of each of DBOS's tables."""
    tables = [Job.__table__, *_dbos_tables(db)]
    with db.read_all_schools() as session:
        return [session.scalar(select(func.count()).select_from(table)) for table in tables]


def add_old_copies(db, count, days=8):
    """Copies the only job there is, which a worker has run."""
    then, tables, ids = now() - timedelta(days=days), _dbos_tables(db), [new_id() for _ in range(count)]
    with db.write_all_schools() as session:
        job = session.execute(select(Job.__table__)).mappings().one()
        session.execute(Job.__table__.insert(), [{**job, "id": one, "created_at": then} for one in ids])
        for table in tables:
            row = dict(session.execute(select(table)).mappings().one())
            row |= {
                name: int(then.timestamp() * 1000) for name in ("created_at", "completed_at") if name in row
            }
            session.execute(
                table.insert(), [row | {"workflow_uuid": f"{job['kind']}:{one}:1"} for one in ids]
            )
