"""A class list, as a school's office hands it over."""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from studyhall.accounts.service import canonical_name
from studyhall.core.errors import Refused, TooLarge
from studyhall.core.messages import Message

if TYPE_CHECKING:
    from studyhall.documents import Record

MAX_STUDENTS = 5000

_NUMBER_HEADINGS = (
    *("学号", "student number", "学生学号", "学生编号", "学籍号", "学工号", "学号/工号", "student no"),
    *("id number", "sis user id", "matriculation number", "考号"),
)
_VAGUE_HEADINGS = ("id", "number", "编号")


@dataclass(frozen=True)
class RosterRow:
    line: int
    number: str
    name: str


@dataclass(frozen=True)
class Roster:
    rows: list[RosterRow]
    problems: list[Message]
    notes: list[Message] = field(default_factory=list)
    """What the user is told although nothing is wrong, such as that a total was left out."""


def read_roster(name: str, data: bytes) -> Roster:
    from studyhall.documents import class_lists, read_table

    numbers = (*_NUMBER_HEADINGS, *class_lists.PERSON_NUMBERS, *_VAGUE_HEADINGS)
    columns = {"student_id": numbers, **class_lists.NAME_COLUMNS}
    every_row = read_table(name, data).records(columns, required=["student_id"])
    last = max((row.line for row in every_row if re.search(r"\d{3}", row.fields["student_id"])), default=0)
    records, others = class_lists.without_other_rows(every_row, partial(_could_be_student, last))
    lengths = {len(record.fields["student_id"]) for record in records}
    astray = [record for record in others if _has_stray_number(record, lengths)]
    notes = [
        Message("courses.not_a_student", {"line": record.line, "text": class_lists.row_text(record)})
        for record in others
        if record not in astray
    ]
    if len(records) > MAX_STUDENTS:
        raise TooLarge("courses.roster_too_long", name=name, limit=MAX_STUDENTS)
    rows: dict[str, RosterRow] = {}
    problems = [
        Message("courses.number_astray", {"line": record.line, "text": class_lists.row_text(record)})
        for record in astray
    ]
    for record in records:
        try:
            row = RosterRow(record.line, record.identifier("student_id"), class_lists.full_name(record))
        except Refused as error:
            problems.append(error.message)
            continue
        if not re.fullmatch(r"[!-~]+", row.number):
            problems.append(Message("courses.no_number", {"line": row.line}))
        elif not same_name((first := rows.setdefault(row.number, row)).name, row.name):
            where = {"line": row.line, "number": row.number, "first": first.line}
            problems.append(Message("courses.number_twice", where))
    if not records:
        raise Refused("courses.roster_empty", name=name)
    if rows and not any(row.name for row in rows.values()):
        if unread := list(records[0].others):
            problems.append(Message("courses.no_name_column", {"headings": ", ".join(unread[:10])}))
        else:
            notes.append(Message("courses.no_names"))
    elif nameless := [str(row.line) for row in rows.values() if not row.name]:
        notes.append(Message("courses.rows_without_name", {"lines": ", ".join(nameless)}))
    return Roster(list(rows.values()), problems, notes)


def same_name(one: str, other: str) -> bool:
    return "".join(canonical_name(one).split()) == "".join(canonical_name(other).split())


def _has_stray_number(record: "Record", lengths: set[int]) -> bool:
    """Whether a row that was left out has what looks like a student number, in another column."""
    cells = [cell.strip() for cell in record.cells]
    is_caption = any(cell.endswith((":", "：")) or re.search("日期|date", cell, re.I) for cell in cells)
    return not is_caption and any(
        len(one) in lengths and re.fullmatch(r"[A-Za-z]{0,4}\d{5,}", one) for one in cells
    )


def _could_be_student(last_numbered: int, record: "Record") -> bool:
    """A login name may stand among student numbers. Below them all, it has to resemble the name beside it."""
    from studyhall.documents.class_lists import full_name

    login, name = record.fields["student_id"], full_name(record)
    if not login:  # named as a student whose number is missing
        return True
    if not name or not re.fullmatch(r"[A-Za-z\d][!-~]*", login):
        return False
    if record.line < last_numbered or re.search(r"[\d@]", login):
        return True
    in_pinyin = not name.isascii() and login.islower()
    return in_pinyin or any(len(word) > 2 and word in login.lower() for word in name.lower().split())
