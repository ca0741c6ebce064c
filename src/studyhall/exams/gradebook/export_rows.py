"""A class's stored marks as the rows of an export."""

from collections import defaultdict
from collections.abc import Sequence

from studyhall.core.actor import Actor
from studyhall.db import Database
from studyhall.exams import store
from studyhall.exams.gradebook.export import ResultRow
from studyhall.exams.review.overview import StudentLine
from studyhall.exams.schemas import Exam
from studyhall.exams.sitting import submissions
from studyhall.exams.tables import AnswerRow


def result_rows(db: Database, exam: Exam, students: Sequence[Actor]) -> list[ResultRow]:
    """The marks as publishing would make them. An answer that awaits review, or its sample, has none.

    Nor has a sheet whose student has saved changes that are yet to be collected.
    """
    by_student: dict[str, dict[str, AnswerRow]] = defaultdict(dict)
    with db.read(exam.tenant_id) as session:
        store.require_corrected(store.row_of(session, exam))
        outdated = submissions.unsent_students(session, exam)
        acceptable = set(session.scalars(store.answers_of(exam, AnswerRow.id).where(store.acceptable(exam))))
        for answer in session.scalars(store.answers_of(exam)):
            by_student[answer.student_id][answer.question_id] = answer
    rows = []
    for student in students:
        own = by_student[student.id]
        answers = [own[question.id] for question in exam.paper.questions if question.id in own]
        scores = {a.question_id: a.draft_score if a.id in acceptable else a.score for a in answers}
        if student.id in outdated:
            scores = dict.fromkeys(scores)
        feedback = "\n".join(f"{a.question_id}: {a.comment}" for a in answers if a.comment)
        rows.append(ResultRow(student.student_number or "", student.name, scores, feedback, student.username))
    return rows


def left_out(students: Sequence[StudentLine]) -> dict[str, list[StudentLine]]:
    """By cause, those whom `export.exported_rows` keeps out of the files for Moodle and Canvas."""
    numbered = any(student.student_number for student in students)
    causes: dict[str, list[StudentLine]] = defaultdict(list)
    for student in students:
        awaited = student.progress.to_review + student.progress.awaiting_sample
        if not student.handed_in_at and not student.has_unsent_answers:
            causes["absent"].append(student)
        elif student.total is None or awaited or student.has_unsent_answers:
            causes["unmarked"].append(student)
        elif numbered and not student.student_number:
            causes["no_number"].append(student)
    return dict(causes)
