"""Runs jobs as DBOS workflows.

Each kind has its own queue, split by course, so that one course's long upload delays nobody else's work.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from datetime import timedelta

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from sqlalchemy import delete, select, update

from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.db import Database, new_id, now
from studyhall.db.upsert import upsert
from studyhall.jobs.service import Handler, JobService
from studyhall.jobs.settings import WorkerSettings
from studyhall.jobs.tables import Heartbeat, Job

log = logging.getLogger(__name__)

# DBOS resumes only workflows of its own version, and would otherwise derive one from the source.
_WORKFLOW_VERSION = "1"
_BEAT_SECONDS = 3
_DEAD_AFTER = timedelta(seconds=20)


def check_workers(db: Database) -> Check:
    """On SQLite the server that asks is itself the worker."""
    with db.read_all_schools() as session:
        alive = db.is_sqlite or session.scalar(
            select(Heartbeat).where(Heartbeat.at >= now() - _DEAD_AFTER).limit(1)
        )
    if alive:
        return Check("worker", "ok", Message("jobs.worker_ready"))
    return Check("worker", "broken", Message("jobs.no_worker"))


@asynccontextmanager
async def working(db: Database, jobs: JobService, handlers: Mapping[str, Handler]) -> AsyncIterator[None]:
    """Runs jobs on this event loop while the block lasts. DBOS allows one such block per process."""
    # SQLite has one worker, which under its fixed name takes up its own jobs as soon as it starts.
    worker_id = "local" if db.is_sqlite else new_id()
    DBOS(
        config={
            "name": "studyhall",
            "system_database_url": db.url.render_as_string(hide_password=False),
            "sys_db_pool_size": 5,
            "application_version": _WORKFLOW_VERSION,
            "executor_id": worker_id,
            "log_level": "ERROR",
            "enable_otlp": False,
        }
    )

    @DBOS.step(name="run_job", retries_allowed=True, max_attempts=1000, interval_seconds=5, backoff_rate=1)
    async def run_job(job_id: str) -> None:
        await jobs.run(job_id, handlers)

    @DBOS.workflow(name="job")
    async def job_workflow(job_id: str) -> None:
        await run_job(job_id)

    def enqueue(job: Job) -> None:
        with (
            SetWorkflowID(f"{job.kind}:{job.id}:{job.attempt}"),
            SetEnqueueOptions(queue_partition_key=job.course_id or job.user_id or job.tenant_id),
        ):
            DBOS.enqueue_workflow(job.kind, job_workflow, job.id)
        DBOS.wake_queue(job.kind)

    dispatcher = _Dispatcher(db, worker_id, enqueue)
    await asyncio.to_thread(dispatcher.beat)
    DBOS.launch()
    slots = WorkerSettings().worker_slots
    for kind in handlers:
        await DBOS.register_queue_async(
            kind, worker_concurrency=slots, partition_worker_concurrency=1, polling_interval_sec=0.5
        )
    jobs.on_submitted = dispatcher.wake.set
    dispatcher.start()
    try:
        yield
    finally:
        await asyncio.to_thread(dispatcher.stop)
        await asyncio.to_thread(DBOS.destroy, destroy_registry=True)


class _Dispatcher(threading.Thread):
    """Hands new jobs to DBOS, says that this worker is alive, and frees the jobs of those that are not."""

    def __init__(self, db: Database, worker_id: str, enqueue: Callable[[Job], None]) -> None:
        super().__init__(name="job-dispatcher", daemon=True)
        self._db, self._worker_id, self._enqueue = db, worker_id, enqueue
        self._stopping = False
        self.wake = threading.Event()

    def run(self) -> None:
        next_beat = 0.0
        while not self._stopping:
            self.wake.clear()
            try:
                self._dispatch()
                if not self._db.is_sqlite and time.monotonic() >= next_beat:
                    next_beat = time.monotonic() + _BEAT_SECONDS
                    self.beat()
                    self._take_over()
            except Exception:
                log.exception("jobs cannot be dispatched; trying again")
                time.sleep(_BEAT_SECONDS)
            self.wake.wait(1)

    def stop(self) -> None:
        self._stopping = True
        self.wake.set()
        self.join()

    def beat(self) -> None:
        with self._db.write_all_schools() as session:
            beat = upsert(session, Heartbeat).values(worker_id=self._worker_id, at=now())
            session.execute(beat.on_conflict_do_update(index_elements=["worker_id"], set_={"at": now()}))

    def _dispatch(self) -> None:
        with self._db.read_all_schools() as session:
            waiting = session.scalars(select(Job).where(~Job.dispatched).order_by(Job.created_at)).all()
        for job in waiting:
            self._enqueue(job)  # twice is harmless: the workflow's id is the same
            with self._db.write_all_schools() as session:
                same_attempt = update(Job).where(Job.id == job.id, Job.attempt == job.attempt)
                session.execute(same_attempt.values(dispatched=True))

    def _take_over(self) -> None:
        with self._db.write_all_schools() as session:
            silent = delete(Heartbeat).where(Heartbeat.at < now() - _DEAD_AFTER)
            if dead := list(session.scalars(silent.returning(Heartbeat.worker_id))):
                DBOS.recover_workflows(dead)
