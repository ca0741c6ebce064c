"""A class list, as a school's office hands it over."""

import re
from dataclasses import dataclass

from studyhall.accounts.service import canonical_name
from studyhall.core.errors import Refused, TooLarge
from studyhall.core.language import HAN
from studyhall.core.messages import Message

MAX_STUDENTS = 5000

_COLUMNS = {
    "student_id": (
        *("学号", "student number", "学生学号", "学生编号", "学籍号", "学工号", "学号/工号", "student no"),
        *("id number", "sis user id", "matriculation number", "考号", "id", "number", "编号"),
    ),
    "name": ("姓名", "full name", "student name", "学生姓名", "名字", "student", "学生"),
    "first": ("first name", "given name", "forename", "名"),
    "last": ("last name", "surname", "family name", "姓", "姓氏"),
}
_CHINESE_NAME = re.compile(rf"[{HAN}\s]+")


@dataclass(frozen=True)
class RosterRow:
    line: int
    number: str
    name: str


@dataclass(frozen=True)
class Roster:
    rows: list[RosterRow]
    problems: list[Message]


def read_roster(name: str, data: bytes) -> Roster:
    from studyhall.documents import read_table

    records = read_table(name, data).records(_COLUMNS, required=["student_id"])
    if len(records) > MAX_STUDENTS:
        raise TooLarge("courses.roster_too_long", name=name, limit=MAX_STUDENTS)
    rows: dict[str, RosterRow] = {}
    problems = []
    for record in records:
        try:
            row = RosterRow(record.line, record.identifier("student_id"), _full_name(record.fields))
        except Refused as error:
            problems.append(error.message)
            continue
        if not re.fullmatch(r"[!-~]+", row.number):  # also a closing row such as "合计 60 人"
            problems.append(Message("courses.no_number", {"line": row.line}))
        elif not same_name((first := rows.setdefault(row.number, row)).name, row.name):
            where = {"line": row.line, "number": row.number, "first": first.line}
            problems.append(Message("courses.number_twice", where))
    if not records:
        raise Refused("courses.roster_empty", name=name)
    return Roster(list(rows.values()), problems)


def same_name(one: str, other: str) -> bool:
    return "".join(canonical_name(one).split()) == "".join(canonical_name(other).split())


def _full_name(fields: dict[str, str]) -> str:
    first, last = fields["first"], fields["last"]
    name = fields["name"] or (last + first if _CHINESE_NAME.fullmatch(first + last) else f"{first} {last}")
    # Offices pad two-character names with a space, to line them up with longer ones.
    return ("" if _CHINESE_NAME.fullmatch(name) else " ").join(name.split())
