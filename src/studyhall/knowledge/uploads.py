"""Uploads are stored first and read by a job, so one that was acknowledged survives a crash."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from sqlalchemy import delete, select

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.db.blobs import get_blob, put_blob, release_blob
from studyhall.documents import Entry, check_readable, suffix_of, unpack
from studyhall.jobs.service import JobService
from studyhall.jobs.tables import Job
from studyhall.knowledge.batches import Bundle, add_all
from studyhall.knowledge.material import VECTORS_JOB, MaterialService
from studyhall.knowledge.tables import Upload

UPLOAD_JOB = "material_upload"


@dataclass(frozen=True)
class UploadReport:
    id: str
    refusals: list[Message]
    remarks: list[Message]


class UploadService:
    def __init__(self, db: Database, jobs: JobService, material: MaterialService) -> None:
        self._db = db
        self._jobs = jobs
        self._material = material

    def accept(
        self, course: Course, files: Sequence[Entry], *, hidden: bool = False, replaces: str | None = None
    ) -> str:
        """Returns the job's id. A single file that plainly cannot be read is refused at once."""
        if len(files) == 1 and (replaces or suffix_of(files[0].path) != ".zip"):
            check_readable(files[0].path, files[0].read())
        stored, refusals = [], []
        with self._db.write(course.tenant_id) as session:
            for file in files:
                data = file.read()
                try:
                    size = len(unpack(file.path, data))
                except Refused as error:
                    if len(files) == 1:
                        raise
                    refusals.append(asdict(error.message))
                    continue
                stored.append({"name": file.path, "digest": put_blob(session, data), "entries": size})
            upload = Upload(
                course_id=course.id,
                files=stored,
                hidden=hidden,
                replaces=replaces,
                refusals=refusals,
                remarks=[],
            )
            session.add(upload)
            session.flush()
            return self._jobs.submit(session, UPLOAD_JOB, upload.id, course_id=course.id)

    def read(self, course: Course, upload_id: str, progress: Callable[[int, int], None]) -> None:
        """The job. When it is repeated, the files that were done are unchanged and cost nothing."""
        with self._db.read(course.tenant_id) as session:
            upload = session.get(Upload, upload_id)
        if upload is None:
            return
        total = sum(file["entries"] for file in upload.files)
        add = partial(
            self._material.add_file,
            course,
            hidden=upload.hidden,
            replaces=upload.replaces,
            received_at=upload.created_at,
        )
        tally = add_all(self._bundles(upload), add, lambda done: progress(done, total))
        self._material.queue_vectors(course)
        with self._db.write(course.tenant_id) as session:
            finished = session.get(Upload, upload_id, with_for_update=True)
            if finished and finished.files:
                for file in finished.files:
                    release_blob(session, file["digest"])
                finished.files = []
                finished.refusals = [*finished.refusals, *map(asdict, tally.refusals)]
                finished.remarks = list(map(asdict, tally.remarks))
                if not finished.refusals and not finished.remarks:
                    session.delete(finished)
        progress(total, total)
        if tally.refusals and not tally.changes and total == 1:
            raise Refused.of(tally.refusals[0])

    def reports(self, course: Course) -> list[UploadReport]:
        """What finished uploads left out, newest first, until a teacher dismisses it."""
        uploads = select(Upload).where(Upload.course_id == course.id).order_by(Upload.created_at.desc())
        with self._db.read(course.tenant_id) as session:
            return [
                UploadReport(upload.id, _messages(upload.refusals), _messages(upload.remarks))
                for upload in session.scalars(uploads)
                if not upload.files
            ]

    def dismiss(self, course: Course, upload_id: str) -> None:
        if any(report.id == upload_id for report in self.reports(course)):
            with self._db.write(course.tenant_id) as session:
                session.execute(delete(Upload).where(Upload.id == upload_id))

    def unfinished_jobs(self, course: Course) -> list[Job]:
        """Less those that ended in a refusal, which their reports show and no second try would mend."""
        with self._db.read(course.tenant_id) as session:
            uploads = session.scalars(select(Upload).where(Upload.course_id == course.id))
            unread = {upload.id for upload in uploads if upload.files}
        jobs = self._jobs.unfinished(course.tenant_id, course.id)
        vectors = [job for job in jobs if job.kind == VECTORS_JOB and job.state != "failed"]
        return [job for job in jobs if job.subject_id in unread] + vectors[:1]

    def _bundles(self, upload: Upload) -> Iterator[Bundle]:
        for file in upload.files:
            with self._db.read(upload.tenant_id) as session:
                data = get_blob(session, file["digest"])
            yield Bundle(file["name"], unpack(file["name"], data))


def _messages(stored: list[Any]) -> list[Message]:
    return [Message(**fields) for fields in stored]
