"""A student's side of an open exam: saving, trying code and handing in."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, NotFound, Refused, TooLarge
from studyhall.core.exclusion import OneAtATime
from studyhall.core.fields import storable
from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.exams import store
from studyhall.exams.code.grading import CodeGrader
from studyhall.exams.drafts import Evidence
from studyhall.exams.filing import current_submission, file_sheet, saved_answers, saved_sheet
from studyhall.exams.papers.schema import CodeQuestion
from studyhall.exams.schemas import Exam, Phase, Schedule, Sitting
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.tables import ExamRow, Extension, SavedAnswer, Submission
from studyhall.jobs.service import JobService

LONGEST_ANSWER = 100_000


@dataclass(frozen=True)
class Standing:
    phase: Phase
    closes_at: datetime | None
    submission: Submission | None


def standing_of(session: SchoolSession, exam: ExamRow, student_id: str) -> Standing:
    extension = session.scalar(
        select(Extension.deadline).where(Extension.exam_id == exam.id, Extension.student_id == student_id)
    )
    submission = current_submission(session, exam.id, student_id)
    schedule = Schedule.model_validate(exam)
    published = bool(exam.published_at or exam.publishing_by)
    phase = schedule.phase(now(), extension, handed_in=submission is not None, published=published)
    return Standing(phase, schedule.closes_at(extension), submission)


class SittingService:
    def __init__(self, db: Database, jobs: JobService, code: CodeGrader) -> None:
        self._db, self._jobs, self._code = db, jobs, code
        self._trying = OneAtATime("exams.still_running")

    def view(self, exam: Exam, student: Actor) -> Sitting:
        with self._db.read(exam.tenant_id) as session:
            standing = standing_of(session, session.get_one(ExamRow, exam.id), student.id)
            submission = standing.submission
            return Sitting(
                phase=standing.phase,
                closes_at=standing.closes_at,
                paper=None if standing.phase == "upcoming" else exam.paper.for_students(),
                saved=saved_answers(session, exam, student.id),
                sheet=Sheet.model_validate(submission.sheet) if submission else None,
                handed_in_at=submission.created_at if submission else None,
                published=exam.published_at is not None,
            )

    def save(self, exam: Exam, student: Actor, question_id: str, text: str) -> None:
        if exam.paper.question(question_id) is None:
            raise NotFound("exams.no_question", id=question_id)
        if len(text) > LONGEST_ANSWER:
            raise TooLarge("exams.answer_too_long", limit=LONGEST_ANSWER)
        text = storable(text)
        place = {"exam_id": exam.id, "student_id": student.id, "question_id": question_id}
        with self._db.write(exam.tenant_id) as session:
            _require_open(session, exam, student)
            saving = upsert(session, SavedAnswer).values(tenant_id=exam.tenant_id, text=text, **place)
            session.execute(saving.on_conflict_do_update(index_elements=list(place), set_={"text": text}))

    def hand_in(self, exam: Exam, student: Actor, sheet: Sheet | None = None) -> Sitting:
        """Hands in the sheet, whatever name is on it; with none, the answers saved online."""
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            _require_open(session, exam, student)
            sheet = sheet or saved_sheet(session, exam, student)
            if sheet is None:
                raise Refused("exams.nothing_to_hand_in")
            file_sheet(session, exam, student.id, sheet, student.id)
            store.queue_grading(session, self._jobs, exam)
        return self.view(exam, student)

    def try_code(self, exam: Exam, student: Actor, question_id: str, source: str) -> list[Evidence]:
        """Runs the visible tests."""
        with self._db.read(exam.tenant_id) as session:
            _require_open(session, exam, student)
        question = exam.paper.question(question_id)
        if not isinstance(question, CodeQuestion):
            raise NotFound("exams.no_question", id=question_id)
        with self._trying.for_person(student.id):
            return self._code.try_visible(question, source)


def _require_open(session: SchoolSession, exam: Exam, student: Actor) -> None:
    phase = standing_of(session, session.get_one(ExamRow, exam.id), student.id).phase
    if phase != "open":
        raise Conflict(f"exams.not_open_{phase}")
