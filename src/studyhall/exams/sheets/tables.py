"""A class's answers in one table: a row for each student, or for each answer."""

import re
from collections.abc import Iterator

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.documents import Record, read_table
from studyhall.documents.class_lists import NAME_COLUMNS, full_name, row_text, without_other_rows
from studyhall.exams.sheets.answers import read_cell
from studyhall.exams.sheets.identity import ID_HEADINGS
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import Answer, Sheet

QUESTION_HEADINGS = ("题号", "题目", "question id", "question no", "item")

_COLUMNS = {
    "student_id": ID_HEADINGS,
    **NAME_COLUMNS,
    "question": QUESTION_HEADINGS,
    "answer": ("答案", "作答", "response"),
}
_BOOKKEEPING = re.compile(
    r"time|date|mail|class|section|group|name|state|status|grade|score|total|start|complet|^(?:no\.?|#|id|ip)$"
    r"|时间|日期|班|序号|邮|专业|院|来源|[总得]分|成绩|备注",
    re.I,
)


class RowLeftOut(Refused):
    """A total or a note. It is named in case it was a student's after all, but is no fault in the table."""


def read_class_table(index: QuestionIndex, path: str, data: bytes) -> Iterator[Sheet | Refused]:
    records = read_table(path, data).records(_COLUMNS, required=["student_id"])
    if not records:
        raise Refused("exams.sheet_no_rows", name=path)
    by_answer = any(record.fields["question"] for record in records)
    headings = {heading for record in records for heading in record.others}
    if not by_answer and all(index.headed(heading) is None for heading in headings):
        ids = ", ".join(question.id for question in index.questions[:5])
        raise Refused("exams.sheet_no_columns", name=path, ids=ids)
    asked = {heading for heading in headings if index.headed(heading) is not None}

    def has_answers(record: Record) -> bool:
        return bool(record.fields["answer"]) or any(
            record.others.get(heading, "").strip() for heading in asked
        )

    records, others = without_other_rows(records, has_answers)
    if not records:
        raise Refused("exams.sheet_no_rows", name=path)
    for record in others:
        yield RowLeftOut("exams.sheet_row_left_out", name=path, line=record.line, text=row_text(record))
    students: dict[object, tuple[Record, str, list[tuple[str, str]]]] = {}
    for record in records:
        try:
            number = record.identifier("student_id")
        except Refused as refusal:
            yield refusal
            continue
        cells = students.setdefault(number if by_answer else id(record), (record, number, []))[2]
        cells += (
            [(record.fields["question"], record.fields["answer"])] if by_answer else record.others.items()
        )
    places = {heading: index.headed(heading) for *_, cells in students.values() for heading, _ in cells}
    for record, number, cells in students.values():
        answers, unassigned = _answers(index, cells, places)
        yield Sheet(
            source=path,
            student_id=number or None,
            name=full_name(record) or None,
            answers=answers,
            unassigned=unassigned,
        )


def _answers(
    index: QuestionIndex, cells: list[tuple[str, str]], places: dict[str, int | None]
) -> tuple[dict[str, Answer], tuple[str, ...]]:
    answers: dict[str, Answer] = {}
    unassigned = []
    for heading, text in cells:
        at = places[heading]
        if at is None:
            unassigned += [f"{heading}: {text}"] if text.strip() and not _BOOKKEEPING.search(heading) else []
            continue
        question = index.questions[at]
        answer, earlier = read_cell(question, text), answers.get(question.id)
        if answer.is_empty:
            continue
        if earlier and question.type == "blank":  # a column for each blank
            answer = Answer(text=f"{earlier.text}\n{answer.text}")
        elif earlier and earlier != answer:
            unassigned.append(f"{heading}: {text}")
            answer = earlier.doubted(Message("exams.sheet_doubt_twice"))
        answers[question.id] = answer
    present = {places[heading] for heading, _ in cells}
    for at, question in enumerate(index.questions) if unassigned else ():
        if at not in present:
            answers[question.id] = Answer(doubts=(Message("exams.sheet_doubt_unassigned"),))
    return answers, tuple(unassigned)
