"""The job that reads an upload and stores what was found. A later upload or a deletion may overtake it."""

import asyncio

from pydantic_core import to_jsonable_python
from sqlalchemy import delete

from studyhall.courses.service import CourseService
from studyhall.db import Database
from studyhall.db.blobs import get_blob, release_blob
from studyhall.db.tenancy import SchoolSession
from studyhall.jobs.service import JobRun
from studyhall.knowledge.material import MaterialService
from studyhall.projects.isolation import analyse_isolated
from studyhall.projects.schemas import Analysis
from studyhall.projects.service import text_prefix
from studyhall.projects.tables import ProjectDocument, ProjectRow


class ProjectReader:
    def __init__(self, db: Database, courses: CourseService, material: MaterialService) -> None:
        self._db = db
        self._courses = courses
        self._material = material

    async def read(self, run: JobRun) -> None:
        if waiting := await asyncio.to_thread(self._waiting, run):
            row, data = waiting
            analysis = await analyse_isolated(row.name, data, row.language, run.progress)
            await asyncio.to_thread(self._store, run, analysis)

    def _waiting(self, run: JobRun) -> tuple[ProjectRow, bytes] | None:
        with self._db.read(run.tenant_id) as session:
            row = session.get(ProjectRow, run.subject_id)
            return (
                (row, get_blob(session, row.upload)) if row and row.upload and row.job_id == run.id else None
            )

    def _store(self, run: JobRun, analysis: Analysis) -> None:
        """The upload is let go last, so that a job that is cut short can start again."""
        if run.course_id:
            self._teach(run, run.course_id, analysis)
        with self._db.write(run.tenant_id) as session:
            if (row := session.get(ProjectRow, run.subject_id, with_for_update=True)) is None:
                return
            _keep(session, row, analysis)
            if row.job_id == run.id and row.upload:
                release_blob(session, row.upload)
                row.upload = row.job_id = None

    def _teach(self, run: JobRun, course_id: str, analysis: Analysis) -> None:
        course, prefix = self._courses.for_operator(run.tenant_id, course_id), text_prefix(run.subject_id)
        for key, text in analysis.texts.items():
            self._material.add_text(course, prefix + key, text.title, text.markdown)
        with self._db.read(run.tenant_id) as session:
            current = analysis.texts if session.get(ProjectRow, run.subject_id) else {}
        for material in self._material.documents(course):
            if material.key.startswith(prefix) and material.key.removeprefix(prefix) not in current:
                self._material.remove_text(course, material.key)


def _keep(session: SchoolSession, row: ProjectRow, analysis: Analysis) -> None:
    row.summary = analysis.summary.model_dump()
    row.questions = to_jsonable_python(analysis.questions)
    row.skills = to_jsonable_python(analysis.skills)
    session.execute(delete(ProjectDocument).where(ProjectDocument.project_id == row.id))
    session.add_all(
        ProjectDocument(project_id=row.id, path=path, content=content)
        for path, content in analysis.documents.items()
    )
