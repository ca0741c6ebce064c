"""The thread that removes finished jobs, and what DBOS recorded of them.

Any number of workers may sweep at once, and a sweep may stop anywhere: each step only deletes what is old.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial

from dbos import DBOS
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import aliased

from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession
from studyhall.jobs.dispatcher import workflow_id
from studyhall.jobs.tables import OPEN, Job

log = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=7)
WORKFLOWS_IN_A_TURN = 50
_INTERVAL_SECONDS = 3600
_PAGE = 1000
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_list_workflows = partial(DBOS.list_workflows, name="job", load_input=False, load_output=False)


class Sweeper(threading.Thread):
    def __init__(self, db: Database) -> None:
        super().__init__(name="job-sweeper", daemon=True)
        self._db = db
        self._stopping = threading.Event()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self.sweep(now() - KEPT_FOR)
            except Exception as error:
                log.warning("old jobs cannot be removed just now: %s", str(error).partition("\n")[0])
            self._stopping.wait(_INTERVAL_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
        self.join(timeout=5)  # inside DBOS it waits for as long as the database is away

    def sweep(self, before: datetime) -> None:
        """A failure stays, since it can be tried again, until a later job has done the same work."""
        self._remove_workflows(before)
        later = aliased(Job)
        made_good = select(later.id).where(
            later.subject_id == Job.subject_id,
            later.kind == Job.kind,
            later.state == "done",
            later.created_at > Job.created_at,
            later.created_at < before,
        )
        for jobs in self._pages((Job.state == "failed") & made_good.exists()):
            self._remove_jobs(jobs)

        # A failure that has stayed would show again if the job that made it good went first.
        failed = select(Job.subject_id, Job.created_at).where(Job.state == "failed")
        with self._db.read_all_schools() as session:
            first_failure = dict(session.execute(failed.order_by(Job.created_at.desc())).all())
        for jobs in self._pages((Job.state == "done") & (Job.created_at < before)):
            self._remove_jobs(
                [job for job in jobs if job.created_at < first_failure.get(job.subject_id, before)]
            )

    def _remove_workflows(self, before: datetime) -> None:
        """Goes by DBOS's own list, which also has earlier attempts and the jobs that were deleted."""
        with self._db.read_all_schools() as session:  # the dispatcher has yet to learn how these ended
            needed = {workflow_id(job) for job in session.scalars(select(Job).where(OPEN))}
        while not self._stopping.is_set():
            ended = _list_workflows(
                status=_ENDED, completed_before=before.isoformat(), limit=_PAGE + len(needed)
            )
            ids = [workflow.workflow_id for workflow in ended if workflow.workflow_id not in needed]
            if not ids:
                return
            for start in range(0, len(ids), WORKFLOWS_IN_A_TURN):
                began = time.monotonic()
                DBOS.delete_workflows(ids[start : start + WORKFLOWS_IN_A_TURN])
                with self._db.write_all_schools():
                    pass  # DBOS writes outside the queue, whose turns keep SQLite's log short
                if self._stopping.wait(time.monotonic() - began):
                    return

    def _pages(self, wanted: ColumnElement[bool]) -> Iterator[Sequence[Job]]:
        last = ""
        while not self._stopping.is_set():
            with self._db.read_all_schools() as session:
                page = select(Job).where(wanted, Job.id > last).order_by(Job.id).limit(_PAGE)
                jobs = session.scalars(page).all()
            if not jobs:
                return
            yield jobs
            last = jobs[-1].id

    def _remove_jobs(self, jobs: Sequence[Job]) -> None:
        """One that still has its workflow ended lately, however old it is, and a page may be asking."""
        if not jobs:
            return
        recent = {found.workflow_id for found in _list_workflows(workflow_ids=list(map(workflow_id, jobs)))}
        by_school: dict[str, list[str]] = defaultdict(list)
        for job in jobs:
            if workflow_id(job) not in recent:
                by_school[job.tenant_id].append(job.id)
        for tenant_id, ids in by_school.items():
            self._db.write_in_turns(tenant_id, ids, _delete_unless_retried)


def _delete_unless_retried(session: SchoolSession, ids: Iterator[str]) -> None:
    session.execute(delete(Job).where(Job.id.in_(list(ids)), ~OPEN))
