"""A table of the teacher's own marks."""

import re
from decimal import Decimal

from studyhall.core.errors import Refused
from studyhall.core.text import fold
from studyhall.documents import read_table
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.identity import ID_HEADINGS
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import TeacherMarks
from studyhall.exams.sheets.tables import QUESTION_HEADINGS

_COLUMNS = {
    "student_id": ID_HEADINGS,
    "question": QUESTION_HEADINGS,
    "score": (
        "得分",
        "分数",
        "成绩",
        "mark",
        "marks",
        "grade",
        "points",
    ),  # beside a grade, points are the most
}
_SCORE = re.compile(r"(\d{1,6}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?|\.\d+)\s*(?:分|points?|pts?|marks?)?")


def read_marks(paper: Paper, name: str, data: bytes) -> TeacherMarks:
    """A row with an empty score is not marked yet. Any row that cannot be used refuses the whole table."""
    index, marks = QuestionIndex(paper), TeacherMarks()
    for record in read_table(name, data).records(_COLUMNS, required=list(_COLUMNS)):
        written, student = record.fields["score"], record.identifier("student_id")
        if written in {"", "-"}:
            continue
        at = index.headed(record.fields["question"])
        if not student:
            raise Refused("exams.marks_no_student", name=name, line=record.line)
        if at is None:
            raise Refused(
                "exams.marks_no_question", name=name, line=record.line, id=record.fields["question"]
            )
        question, found = paper.questions[at], _SCORE.fullmatch(fold(written))
        if not found or (score := Decimal(found[1].replace(",", "."))) > question.points:
            points = f"{question.points.normalize():f}"
            raise Refused("exams.marks_bad_score", name=name, line=record.line, value=written, points=points)
        if marks.setdefault((student, question.id), score) != score:
            raise Refused(
                "exams.marks_repeated", name=name, line=record.line, student=student, id=question.id
            )
    if not marks:
        raise Refused("exams.marks_none", name=name)
    return marks
