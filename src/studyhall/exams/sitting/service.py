"""A student's side of an open exam: saving, trying code and handing in."""

import asyncio
import json
from hashlib import sha256

from sqlalchemy import bindparam, func, select

from studyhall.core.actor import Actor
from studyhall.core.arrival import arrived_at
from studyhall.core.errors import Conflict, NotFound, Refused, TooLarge
from studyhall.core.exclusion import OneAtATime
from studyhall.core.fields import storable
from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession, prebuilt
from studyhall.exams import store
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.hints.schemas import CodeHint
from studyhall.exams.kinds.code import CodeQuestion, code_questions
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.papers.schema import Paper
from studyhall.exams.schemas import Edit, Exam, Phase, Sitting, SittingState
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sitting import late, submissions
from studyhall.exams.sitting.standing import standing_of
from studyhall.exams.tables import ExamRow, SavedAnswer
from studyhall.jobs.service import JobService

LONGEST_ANSWER = 100_000
_ONE_SAVE_AT_A_TIME = prebuilt(
    select(ExamRow.id, func.pg_advisory_xact_lock(func.hashtextextended(bindparam("student"), 0)))
    .where(ExamRow.id == bindparam("exam"))
    .with_for_update(read=True)
)
"""On PostgreSQL, students save side by side, but not beside a change of the exam or a save of their own."""
_SAVED = prebuilt(
    select(SavedAnswer).filter_by(
        **{name: bindparam(name) for name in ("exam_id", "student_id", "question_id")}
    )
)


class SittingService:
    """What changes a student's work is judged by when its request arrived."""

    def __init__(self, db: Database, jobs: JobService, code: CodeGrader) -> None:
        self._db, self._jobs, self._code = db, jobs, code
        self._trying = OneAtATime("exams.still_running")

    def state(self, exam: Exam, student: Actor) -> SittingState:
        with self._db.read(exam.tenant_id) as session:
            return _state(session, exam, student.id)

    def view(self, exam: Exam, student: Actor) -> Sitting:
        with self._db.read(exam.tenant_id) as session:
            state = _state(session, exam, student.id)
            submission = submissions.current_submission(session, exam.id, student.id)
            return Sitting(
                **dict(state),
                paper=None if state.phase == "upcoming" else exam.paper.for_students(),
                sheet=Sheet.model_validate(submission.sheet) if submission else None,
            )

    def save(self, exam: Exam, student: Actor, question_id: str, text: str, edit: Edit | None = None) -> None:
        if exam.paper.question(question_id) is None:
            raise NotFound("exams.no_question", id=question_id)
        if len(text) > LONGEST_ANSWER:
            raise TooLarge("exams.answer_too_long", limit=LONGEST_ANSWER)
        text = storable(text)
        with self._db.write(exam.tenant_id) as session:
            if not self._db.is_sqlite:
                session.execute(_ONE_SAVE_AT_A_TIME, {"exam": exam.id, "student": student.id})
            phase = standing_of(session, exam.id, student.id, arrived_at()).phase
            if phase == "open":
                _save(session, exam, student, question_id, text, edit)
            elif phase != "upcoming":
                typed = Sheet(source=submissions.ONLINE, answers={question_id: Answer(text=text)})
                late.keep_late(session, exam, student, typed)
        _require_open(phase)

    def preview(self, exam: Exam, student: Actor, sheet: Sheet) -> tuple[Sheet, set[str]]:
        """What handing the sheet in would make of the student's work, and whose answers it would replace."""
        _require_open(self.phase_on_arrival(exam, student))
        with self._db.read(exam.tenant_id) as session:
            working = submissions.working_sheet(session, exam, student)
        result = submissions.laid_over(sheet, working)
        given = {name: one.text.strip() for name, one in working.answers.items() if one.text.strip()}
        return result, {name for name, text in given.items() if result.answer(name).text.strip() != text}

    def hand_in(
        self, exam: Exam, student: Actor, sheet: Sheet | None = None, seen: str | None = None
    ) -> Sitting:
        """Hands in the student's work, with the sheet laid over it, whatever name is on that.

        `seen` is the digest of the work as the student saw it.
        """
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            standing = standing_of(session, exam.id, student.id, arrived_at())
            if standing.phase == "open":
                if seen and seen != _digest(submissions.working_texts(session, exam, student.id)):
                    raise Conflict("exams.work_changed_elsewhere")
                work = submissions.working_sheet(session, exam, student)
                if not (sheet or standing.handed_in_at or work.answers):
                    raise Refused("exams.nothing_to_hand_in")
                work = submissions.laid_over(sheet, work) if sheet else work
                submissions.file_sheet(session, exam, student.id, work, student.id)
                store.queue_grading(session, self._jobs, exam)
            elif sheet and standing.phase != "upcoming":
                late.keep_late(session, exam, student, sheet)
        _require_open(standing.phase)
        return self.view(exam, student)

    def phase_on_arrival(self, exam: Exam, student: Actor) -> Phase:
        with self._db.read(exam.tenant_id) as session:
            return standing_of(session, exam.id, student.id, arrived_at()).phase

    async def try_code(
        self, exam: Exam, student: Actor, question_id: str, source: str, typed: str | None = None
    ) -> list[Evidence]:
        """Runs the visible tests, or else the program on the input that was `typed`."""
        question = await self._open_program(exam, student, question_id)
        with self._trying.for_person(student.id):
            if typed is not None:
                return await self._code.try_input(question, source, typed)
            return await self._code.try_visible(question, source, exam.tenant_id)

    async def hint(self, exam: Exam, student: Actor, question_id: str, source: str) -> CodeHint:
        """From the visible tests alone: that a hidden one fails is itself a secret until publishing."""
        question = await self._open_program(exam, student, question_id)
        if not question.hints:
            raise Conflict("exams.hint_turned_off")
        question = await asyncio.to_thread(self._code.whole, question, exam.tenant_id, visible_only=True)
        return await self._code.hinter.for_student(student.id, question, question.visible_tests, source)

    async def _open_program(self, exam: Exam, student: Actor, question_id: str) -> CodeQuestion:
        _require_open(await asyncio.to_thread(self.phase_on_arrival, exam, student))
        question = exam.paper.question(question_id)
        if not isinstance(question, CodeQuestion):
            raise NotFound("exams.no_question", id=question_id)
        return question


def readmit_late(session: SchoolSession, exam: Exam) -> None:
    """For students who have been given more time, what they typed after the close is no longer late."""
    for sheet in session.scalars(late.late_sheets(exam).filter_by(source=submissions.ONLINE)).all():
        if sheet.student_id and standing_of(session, exam.id, sheet.student_id).phase == "open":
            for question_id, answer in Sheet.model_validate(sheet.sheet).answers.items():
                saved = _saved_row(session, exam, sheet.student_id, question_id)
                saved.text, saved.writer = answer.text, None
                session.add(saved)
            session.delete(sheet)


def _require_open(phase: Phase) -> None:
    if phase != "open":
        raise Conflict(f"exams.not_open_{phase}")


def _saved_row(session: SchoolSession, exam: Exam, student_id: str, question_id: str) -> SavedAnswer:
    place = {"exam_id": exam.id, "student_id": student_id, "question_id": question_id}
    return session.scalar(_SAVED, place) or SavedAnswer(**place)


def _save(
    session: SchoolSession, exam: Exam, student: Actor, question_id: str, text: str, edit: Edit | None
) -> None:
    saved = _saved_row(session, exam, student.id, question_id)
    if edit and edit.writer == saved.writer:
        if edit.number <= saved.number:  # sent again, or overtaken on its way
            return
    elif edit:
        standing = submissions.working_texts(session, exam, student.id).get(question_id, "")
        if standing not in (edit.replaces, text):
            raise Conflict("exams.answer_changed_elsewhere", id=question_id)
    saved.text = text
    saved.writer, saved.number = (edit.writer, edit.number) if edit else (None, 0)
    session.add(saved)


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


def _paper_digest(paper: Paper) -> str:
    """Each open page asks every few seconds, so a picture counts by its length alone."""
    words = paper.for_students().model_dump_json(exclude={"questions": {"__all__": {"pictures"}}})
    pictures = [len(picture) for question in paper.questions for picture in question.pictures]
    tables = [one.setup for one in code_questions(paper.questions).values() if one.language == "sql"]
    return _digest([words, pictures, tables])


def _state(session: SchoolSession, exam: Exam, student_id: str) -> SittingState:
    standing = standing_of(session, exam.id, student_id)
    texts = submissions.working_texts(session, exam, student_id)
    changes_at = exam.schedule.opens_at if standing.phase == "upcoming" else standing.closes_at
    return SittingState(
        phase=standing.phase,
        closes_at=standing.closes_at,
        seconds_left=max((changes_at - now()).total_seconds(), 0) if changes_at else None,
        paper_digest="" if standing.phase == "upcoming" else _paper_digest(exam.paper),
        saved=texts,
        entered={
            one.id: kind_of(one).as_entered(one, texts[one.id])
            for one in exam.paper.questions
            if one.id in texts
        },
        digest=_digest(texts),
        late=late.late_questions(session, exam, student_id) if standing.is_over else [],
        handed_in_at=standing.handed_in_at,
        published=exam.published_at is not None,
    )
