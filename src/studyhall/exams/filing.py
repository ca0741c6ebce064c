"""Making a sheet the one that counts for a student."""

from hashlib import sha256

from sqlalchemy import delete, func, select

from studyhall.core.actor import Actor
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.tables import AnswerRow, SavedAnswer, SheetStatus, Submission

ONLINE = ""
"""The source of a sheet that was typed online."""
HELD = Submission.status.in_(("unmatched", "duplicate"))


def digest_of(sheet: Sheet) -> str:
    """The same for the same work, whatever the file was called, unless only that name identifies it."""
    unnamed = {"source"} if sheet.student_id else None
    return sha256(sheet.model_dump_json(exclude=unnamed).encode()).hexdigest()


def current_submission(session: SchoolSession, exam_id: str, student_id: str) -> Submission | None:
    return session.scalar(
        select(Submission).where(
            Submission.exam_id == exam_id, Submission.student_id == student_id, Submission.status == "current"
        )
    )


def held_count(session: SchoolSession, exam: Exam) -> int:
    return session.scalars(select(func.count(Submission.id)).where(Submission.exam_id == exam.id, HELD)).one()


def keep_sheet(
    session: SchoolSession, exam: Exam, student_id: str | None, sheet: Sheet, status: SheetStatus
) -> None:
    """Stores it, in place of any copy that was waiting for the teacher."""
    digest = digest_of(sheet)
    session.execute(
        delete(Submission).where(Submission.exam_id == exam.id, Submission.digest == digest, HELD)
    )
    session.add(
        Submission(
            exam_id=exam.id,
            student_id=student_id,
            status=status,
            source=sheet.source,
            sheet=sheet.model_dump(mode="json"),
            digest=digest,
        )
    )


def file_sheet(session: SchoolSession, exam: Exam, student_id: str, sheet: Sheet, by_id: str) -> None:
    """An answer that is the same as in the sheet before keeps its draft and the teacher's mark."""
    if earlier := current_submission(session, exam.id, student_id):
        earlier.status = "replaced"
    keep_sheet(session, exam, student_id, sheet, "current")
    own = select(AnswerRow).where(AnswerRow.exam_id == exam.id, AnswerRow.student_id == student_id)
    rows = {row.question_id: row for row in session.scalars(own)}
    for question in exam.paper.questions:
        content = sheet.answers.get(question.id, Answer()).model_dump(mode="json", exclude_defaults=True)
        row = rows.get(question.id)
        if row is None:
            session.add(
                AnswerRow(exam_id=exam.id, student_id=student_id, question_id=question.id, content=content)
            )
        elif row.content != content:
            store.record(session, row, "replaced", by_id, (row.score, None))
            row.content = content
            store.forget_draft(row)
            store.forget_decision(row)


def saved_answers(session: SchoolSession, exam: Exam, student_id: str) -> dict[str, str]:
    own = select(SavedAnswer).where(SavedAnswer.exam_id == exam.id, SavedAnswer.student_id == student_id)
    return {row.question_id: row.text for row in session.scalars(own.order_by(SavedAnswer.question_id))}


def saved_sheet(session: SchoolSession, exam: Exam, student: Actor) -> Sheet | None:
    """What the student has typed online, or None if that is nothing."""
    saved = saved_answers(session, exam, student.id)
    answers = {question_id: Answer(text=text) for question_id, text in saved.items() if text.strip()}
    if not answers:
        return None
    return Sheet(source=ONLINE, student_id=student.student_number, name=student.name, answers=answers)


def unsent_students(session: SchoolSession, exam: Exam) -> set[str]:
    """Those who have typed answers online and handed nothing in."""
    handed_in = select(AnswerRow.student_id).where(AnswerRow.exam_id == exam.id)
    typed = select(SavedAnswer.student_id, SavedAnswer.text).where(
        SavedAnswer.exam_id == exam.id, SavedAnswer.student_id.not_in(handed_in)
    )
    return {student_id for student_id, text in session.execute(typed) if text.strip()}
