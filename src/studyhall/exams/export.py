"""A class's marks as a spreadsheet, or as a file for Moodle's or Canvas's gradebook import."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.documents import write_csv, write_xlsx
from studyhall.exams.drafts import number
from studyhall.exams.papers.schema import Paper

ExportKind = Literal["xlsx", "csv", "moodle", "canvas"]
_Row = list[str | int | float | None]

# Canvas drops a column whose heading holds one of these.
_CANVAS_RESERVED = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")


@dataclass(frozen=True)
class ResultRow:
    student_id: str
    name: str
    scores: Mapping[str, Decimal | None]
    """By question id, None where it is not judged yet. Empty if the student handed in nothing."""
    feedback: str = ""
    login: str = ""

    @property
    def total(self) -> int | float | None:
        """None until every answer is judged: a gradebook would take a part of the sum for the whole."""
        judged = [score for score in self.scores.values() if score is not None]
        return number(sum(judged, Decimal(0))) if judged and len(judged) == len(self.scores) else None


def export_marks(paper: Paper, rows: Sequence[ResultRow], kind: ExportKind, language: Language) -> bytes:
    if kind == "xlsx":
        return write_xlsx({paper.title: _by_question(paper, rows, language)})
    if kind == "csv":
        return write_csv(_by_question(paper, rows, language))
    return write_csv((_moodle if kind == "moodle" else _canvas)(paper, rows), keep_digits=False)


def _by_question(paper: Paper, rows: Sequence[ResultRow], language: Language) -> list[_Row]:
    student_id, name, total, feedback = translate("exams.export_headings", language).split(",")
    table: list[_Row] = [[student_id, name, *(question.id for question in paper.questions), total, feedback]]
    for row in rows:
        scores = (row.scores.get(question.id) for question in paper.questions)
        cells = (None if score is None else number(score) for score in scores)
        table.append([row.student_id, row.name, *cells, row.total, row.feedback or None])
    return table


def _moodle(paper: Paper, rows: Sequence[ResultRow]) -> list[_Row]:
    """One unknown student stops Moodle's import, so sheets with no number are left out."""
    known = [row for row in rows if row.student_id or row.login]
    return [
        ["ID number", "Username", "Full name", paper.title, "Feedback"],
        *([row.student_id, row.login, row.name, row.total, row.feedback] for row in known),
    ]


def _canvas(paper: Paper, rows: Sequence[ResultRow]) -> list[_Row]:
    """`ID` is Canvas's own number for a student, which we do not know."""
    title = _CANVAS_RESERVED.sub(r"\1-\2", paper.title)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["Points Possible", None, None, None, None, number(paper.points)],
        *([row.name or row.student_id, None, row.student_id, row.login, None, row.total] for row in rows),
    ]
