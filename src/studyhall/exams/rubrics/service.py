"""Keeps a course's drafted rubrics, and runs the job that drafts them.

A draft is found by its question's text and reference. So it can be asked for before the paper is saved, and
is never offered for a question that has changed.
"""

import asyncio
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, select, true, update

from studyhall.core.errors import NotFound, Unavailable
from studyhall.core.fields import storable
from studyhall.core.messages import Message
from studyhall.courses.schemas import Course
from studyhall.db import Database, new_id, now
from studyhall.db.claims import alone
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.exams.kinds.short import RubricPoint, ShortQuestion
from studyhall.exams.papers.schema import Paper
from studyhall.exams.rubrics.scoring_lines import ask_for_points
from studyhall.exams.rubrics.shares import shared_out
from studyhall.exams.schemas import Exam
from studyhall.exams.tables import RubricDraftRow, RubricState
from studyhall.jobs.service import Handler, JobRun, JobService
from studyhall.llm import Caller, Gateway, ModelError

DRAFTING_JOB = "rubric_drafting"


@dataclass(frozen=True)
class RubricDraft:
    id: str
    state: RubricState
    text: str
    reference: str
    rubric: list[RubricPoint]
    failure: Message | None


class RubricDrafts:
    def __init__(self, db: Database, jobs: JobService, gateway: Gateway) -> None:
        self._db, self._jobs, self._gateway = db, jobs, gateway

    def handlers(self) -> dict[str, Handler]:
        return {DRAFTING_JOB: self._draft_waiting}

    @property
    def has_model(self) -> bool:
        return self._gateway.in_background.model_for("grading") is not None

    def follow(self, session: SchoolSession, course: Course, old: Paper | None, new: Paper | None) -> None:
        """In the transaction that saves or deletes a paper: asks for the drafts that it lacks."""
        lacking = {_digest(one): one for one in _short(new) if not one.rubric}
        if needless := {_digest(one) for one in _short(old) + _short(new)} - lacking.keys():
            drafts = delete(RubricDraftRow).filter_by(course_id=course.id)
            session.execute(drafts.where(RubricDraftRow.digest.in_(needless)))
        has_failed = RubricDraftRow.state == "failed"
        if lacking and self.has_model and _request(session, course, reversed(lacking.values()), has_failed):
            self._queue(session, course)

    def ask(self, course: Course, question: ShortQuestion) -> tuple[RubricDraft, str]:
        """A new draft in place of any earlier one, and the job that will write it."""
        if not self.has_model:
            raise Unavailable("llm.absent")
        with self._db.write(course.tenant_id) as session:
            [row] = _request(session, course, [question], true())
            return _draft(row, question.points), self._queue(session, course)

    def get(self, course: Course, draft_id: str) -> RubricDraft:
        with self._db.read(course.tenant_id) as session:
            row = _row_of(session, course, draft_id)
            return _draft(row, row.points)

    def dismiss(self, course: Course, draft_id: str) -> None:
        """The row stays, or the paper's next save would ask again."""
        with self._db.write(course.tenant_id) as session:
            row = _row_of(session, course, draft_id)
            row.state, row.lines, row.error = "dismissed", [], None

    def of(self, exam: Exam) -> dict[str, RubricDraft]:
        """By question id, for the questions that have no rubric. Dismissed ones are left out."""
        lacking = [(_digest(one), one) for one in _short(exam.paper) if not one.rubric]
        drafts = select(RubricDraftRow).filter_by(course_id=exam.course.id)
        offered = drafts.where(RubricDraftRow.digest.in_(dict(lacking)), RubricDraftRow.state != "dismissed")
        with self._db.read(exam.tenant_id) as session:
            rows = {row.digest: row for row in session.scalars(offered)}
            return {one.id: _draft(rows[digest], one.points) for digest, one in lacking if digest in rows}

    def _queue(self, session: SchoolSession, course: Course) -> str:
        return self._jobs.submit_unless_queued(session, DRAFTING_JOB, course.id, course_id=course.id)

    async def _draft_waiting(self, job: JobRun) -> None:
        """The model's failure is kept with the draft and fails no job, since nothing waits for a draft."""
        caller = Caller(job.tenant_id, course_id=job.course_id, agent="exam")
        async with alone(self._db, f"{DRAFTING_JOB}:{job.subject_id}"):
            done = 0
            while row := await asyncio.to_thread(self._next, job):
                outcome: dict[str, Any]
                try:
                    lines = await ask_for_points(
                        self._gateway.in_background, caller, row.text, row.reference, row.points
                    )
                    outcome = {"state": "ready", "lines": lines}
                except ModelError as error:
                    unusable = Message("exams.rubric_unusable")
                    cause = unusable if error.cause in ("invalid_reply", "cut_off") else error.public_message
                    outcome = {"state": "failed", "error": asdict(cause)}
                done += 1
                await asyncio.to_thread(self._keep, job, row.id, outcome, done)

    def _next(self, job: JobRun) -> RubricDraftRow | None:
        """The latest first, since a teacher who has just asked is waiting in the editor."""
        with self._db.read(job.tenant_id) as session:
            return session.scalar(_waiting(job).order_by(RubricDraftRow.created_at.desc()).limit(1))

    def _keep(self, job: JobRun, draft_id: str, outcome: dict[str, Any], done: int) -> None:
        """Unless it was dismissed, replaced or deleted meanwhile."""
        with self._db.write(job.tenant_id) as session:
            session.execute(update(RubricDraftRow).filter_by(id=draft_id, state="waiting").values(outcome))
            left = session.scalars(_waiting(job).with_only_columns(func.count(RubricDraftRow.id))).one()
        job.progress(done, done + left)


def _short(paper: Paper | None) -> list[ShortQuestion]:
    return [one for one in paper.questions if isinstance(one, ShortQuestion)] if paper else []


def _digest(question: ShortQuestion) -> str:
    return sha256(json.dumps([question.text.strip(), question.reference.strip()]).encode()).hexdigest()


def _waiting(job: JobRun) -> Select[RubricDraftRow]:
    return select(RubricDraftRow).filter_by(course_id=job.subject_id, state="waiting")


def _request(
    session: SchoolSession, course: Course, questions: Iterable[ShortQuestion], replacing: ColumnElement[bool]
) -> Sequence[RubricDraftRow]:
    """The rows that now wait. One that replaces another has a new id, so nobody takes it unseen."""
    rows: list[dict[str, Any]] = [
        {
            "id": new_id(),
            "tenant_id": course.tenant_id,
            "created_at": now(),
            "course_id": course.id,
            "digest": _digest(question),
            "text": storable(question.text.strip()),
            "reference": storable(question.reference.strip()),
            "points": question.points,
            "state": "waiting",
            "lines": [],
            "error": None,
        }
        for question in questions
    ]
    adding = upsert(session, RubricDraftRow).values(rows)
    afresh = {
        name: adding.excluded[name] for name in ("id", "created_at", "points", "state", "lines", "error")
    }
    saving = adding.on_conflict_do_update(
        index_elements=["course_id", "digest"], set_=afresh, where=replacing
    )
    return session.scalars(saving.returning(RubricDraftRow)).all()


def _row_of(session: SchoolSession, course: Course, draft_id: str) -> RubricDraftRow:
    row = session.scalar(select(RubricDraftRow).filter_by(id=draft_id, course_id=course.id))
    if row is None:
        raise NotFound("exams.rubric_draft_missing")
    return row


def _draft(row: RubricDraftRow, points: Decimal) -> RubricDraft:
    shares = shared_out(points, len(row.lines)) if row.lines else []
    rubric = [RubricPoint(point=line, points=share) for line, share in zip(row.lines, shares, strict=True)]
    failure = Message(**row.error) if row.error else None
    return RubricDraft(row.id, row.state, row.text, row.reference, rubric, failure)
