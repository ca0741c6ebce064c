"""A teacher's side of handing in: a whole class at once, and the sheets that need a decision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from studyhall.core.actor import Actor
from studyhall.core.errors import NotFound, StudyhallError
from studyhall.core.text import fold
from studyhall.courses.service import CourseService
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.documents import Entry
from studyhall.exams import filing, store
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.reading import read_sheets
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.sittings import standing_of
from studyhall.exams.tables import Submission
from studyhall.jobs.service import JobService


@dataclass
class Intake:
    """What became of an upload. The lists name sheets by their source."""

    matched: int = 0
    unchanged: int = 0
    unmatched: list[str] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    refused: list[StudyhallError] = field(default_factory=list)
    job_id: str | None = None


class Roster:
    """Finds a sheet's student. `482` and `000482` may be two people, so a likeness is only ever a guess."""

    def __init__(self, students: Sequence[Actor]) -> None:
        self._by_number = {fold(student.username): student for student in students}
        self._by_number |= {fold(student.student_number or student.username): student for student in students}
        self._students = students
        self._names = {_bare_name(student.name) for student in students}

    def match(self, sheet: Sheet) -> Actor | None:
        student = self._by_number.get(fold(sheet.student_id or "").strip())
        name = _bare_name(sheet.name or "")
        # One student's number beside another's name is a slip in one of them.
        if student and name in self._names and name != _bare_name(student.name):
            return None
        return student

    def guess(self, sheet: Sheet) -> Actor | None:
        number, name = (sheet.student_id or "").lstrip("0"), _bare_name(sheet.name or "")
        by_name = [student for student in self._students if _bare_name(student.name) == name]
        by_number = [s for s in self._students if number and (s.student_number or "").lstrip("0") == number]
        return next((found[0] for found in (by_name, by_number) if len(found) == 1), None)


def _bare_name(name: str) -> str:
    return "".join(fold(name).split())


class IntakeService:
    def __init__(self, db: Database, courses: CourseService, jobs: JobService) -> None:
        self._db, self._courses, self._jobs = db, courses, jobs

    def upload(self, exam: Exam, entries: Iterable[Entry], by: Actor) -> Intake:
        read = list(read_sheets(exam.paper, entries))
        intake = self.take(exam, [sheet for sheet in read if isinstance(sheet, Sheet)], by)
        intake.refused = [error for error in read if isinstance(error, StudyhallError)]
        return intake

    def take(self, exam: Exam, sheets: Sequence[Sheet], by: Actor) -> Intake:
        """Deadlines do not bind a teacher. No sheet replaces another until the teacher says so."""
        roster = Roster(self._courses.students(exam.course))
        intake = Intake()
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            counting = select(Submission.digest).where(
                Submission.exam_id == exam.id, Submission.status == "current"
            )
            known = set(session.scalars(counting))
            for sheet in sheets:
                student = roster.match(sheet)
                if (digest := filing.digest_of(sheet)) in known:
                    intake.unchanged += 1
                elif student is None:
                    filing.keep_sheet(session, exam, None, sheet, "unmatched")
                    intake.unmatched.append(sheet.source)
                elif filing.current_submission(session, exam.id, student.id):
                    filing.keep_sheet(session, exam, student.id, sheet, "duplicate")
                    intake.duplicates.append(sheet.source)
                else:
                    filing.file_sheet(session, exam, student.id, sheet, by.id)
                    intake.matched += 1
                known.add(digest)
            if intake.matched:
                intake.job_id = store.queue_grading(session, self._jobs, exam)
        return intake

    def assign(self, exam: Exam, submission_id: str, student: Actor, by: Actor) -> str:
        """Makes a held sheet the one that counts for this student. Gives the grading job."""
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            sheet = Sheet.model_validate(_held(session, exam, submission_id).sheet)
            filing.file_sheet(session, exam, student.id, sheet, by.id)
            return store.queue_grading(session, self._jobs, exam)

    def discard(self, exam: Exam, submission_id: str) -> None:
        with self._db.write(exam.tenant_id) as session:
            store.lock(session, exam)
            session.delete(_held(session, exam, submission_id))

    def collect(self, exam: Exam, by: Actor) -> str:
        """Hands in the saved answers of those whose time ran out first. Gives the grading job."""
        students = self._courses.students(exam.course)
        with self._db.write(exam.tenant_id) as session:
            row, exam = store.lock(session, exam)
            unsent = filing.unsent_students(session, exam)
            for student in students:
                is_late = student.id in unsent and standing_of(session, row, student.id).phase == "closed"
                if is_late and (sheet := filing.saved_sheet(session, exam, student)):
                    filing.file_sheet(session, exam, student.id, sheet, by.id)
            return store.queue_grading(session, self._jobs, exam)


def _held(session: SchoolSession, exam: Exam, submission_id: str) -> Submission:
    held = select(Submission).where(
        Submission.id == submission_id, Submission.exam_id == exam.id, filing.HELD
    )
    submission = session.scalar(held)
    if submission is None:
        raise NotFound("exams.sheet_dealt_with")
    return submission
