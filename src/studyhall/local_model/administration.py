"""What an admin may do about the local model from a browser."""

import asyncio
from dataclasses import dataclass

from studyhall.accounts.service import AccountService
from studyhall.core.actor import Actor
from studyhall.core.errors import Forbidden
from studyhall.db import Database
from studyhall.jobs.service import JobRun, JobService
from studyhall.jobs.subjects import forget_jobs, unfinished_job
from studyhall.local_model.installing.progress import InstallProgress
from studyhall.local_model.service import LocalModel
from studyhall.local_model.settings import DEFAULT_MODEL

INSTALL_JOB = "local_model"
_SUBJECT = "local-model"
_PERCENTS = {"downloading": (0, 85), "converting": (85, 97), "measuring": (97, 97)}


@dataclass(frozen=True)
class LocalModelAdmin:
    """The model takes the machine's disk and memory, and grades for every school on it. So where there are
    several, it is left to whoever can run a command. Only the default model is offered, so that no request
    names an address or a folder."""

    local: LocalModel
    db: Database
    jobs: JobService
    accounts: AccountService

    def may_change(self, tenant_id: str) -> bool:
        return self.accounts.is_only_school(tenant_id)

    def job(self, admin: Actor) -> str | None:
        """An installation that is under way, or has failed."""
        with self.db.read(admin.tenant_id) as session:
            return unfinished_job(session, _SUBJECT)

    def start_install(self, admin: Actor) -> str:
        self.local.require_switched_on()
        self._require_right(admin.tenant_id)
        if (job_id := self.job(admin)) and self.jobs.get(admin.tenant_id, job_id).state != "failed":
            return job_id
        with self.db.write(admin.tenant_id) as session:
            forget_jobs(session, _SUBJECT)
            return self.jobs.submit(session, INSTALL_JOB, _SUBJECT)

    def remove(self, admin: Actor) -> None:
        self.local.require_switched_on()
        self._require_right(admin.tenant_id)
        self.local.remove()
        with self.db.write(admin.tenant_id) as session:
            forget_jobs(session, _SUBJECT)

    async def install(self, run: JobRun) -> None:
        def report(progress: InstallProgress) -> None:
            first, last = _PERCENTS[progress.stage]
            run.progress(first + (last - first) * progress.done // max(progress.total, 1), 100)

        await asyncio.to_thread(self._require_right, run.tenant_id)  # a failed job can be retried much later
        if self.local.installed() is None:
            await self.local.install(DEFAULT_MODEL, report)

    def _require_right(self, tenant_id: str) -> None:
        if not self.may_change(tenant_id):
            raise Forbidden("local_model.several_schools")
