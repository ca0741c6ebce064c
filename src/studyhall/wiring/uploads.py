import asyncio

from studyhall.courses.schemas import Course
from studyhall.db.claims import alone
from studyhall.jobs.service import Handler, JobRun
from studyhall.knowledge.material import VECTORS_JOB
from studyhall.knowledge.rereading import REREAD_JOB, reread
from studyhall.knowledge.tidying import TIDY_JOB, Tidying
from studyhall.knowledge.uploads import UPLOAD_JOB, UploadService
from studyhall.wiring import Services


def build(services: Services) -> UploadService:
    return UploadService(services.db, services.jobs, services.material)


def job_handlers(services: Services) -> dict[str, Handler]:
    def course(run: JobRun) -> Course:
        assert run.course_id
        return services.courses.for_operator(run.tenant_id, run.course_id)

    async def read_upload(run: JobRun) -> None:
        await asyncio.to_thread(lambda: services.uploads.read(course(run), run.subject_id, run.progress))

    async def add_vectors(run: JobRun) -> None:
        async with alone(services.db, f"vectors:{run.course_id}"):  # or two workers would encode the same
            await asyncio.to_thread(lambda: services.material.add_vectors(course(run), run.progress))

    async def tidy(run: JobRun) -> None:
        tidying = Tidying(services.db, run.tenant_id, run.course_id)
        while True:
            if await asyncio.to_thread(tidying.run, lambda: run.record(stalls=0)):
                return
            await asyncio.sleep(1)  # for a change that is under way, and may yet be cut short

    async def read_again(run: JobRun) -> None:
        await asyncio.to_thread(lambda: reread(services.db, services.material, course(run), run.progress))

    return {UPLOAD_JOB: read_upload, VECTORS_JOB: add_vectors, TIDY_JOB: tidy, REREAD_JOB: read_again}
