"""Whose sheet it is, from its own lines or from its path."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from studyhall.core.language import HAN
from studyhall.exams.papers.lines import Line, text_of, unfold

ID_HEADINGS = (
    "学号", "学生学号", "学生编号", "考号", "准考证号", "student number", "student no", "id number",
    "sis user id", "student id", "id", "sid", "username", "student",
)  # fmt: skip
NAME_HEADINGS = ("姓名", "学生姓名", "名字", "student name", "full name")

_ID = (
    r"(?:学生)?学\s*号|学生编号|(?:准)?考证?号|student[ _]?(?:id|number|no\b\.?|#)"
    r"|\bid(?: number)?\b|roll (?:no\b\.?|number)"
)
_NAME = r"(?:学生|考生)?姓\s*名|名字|(?:student |full )?\bname\b"
_OTHER = (
    r"班\s*级|专\s*业|学\s*院|院\s*系|日\s*期|得\s*分|成\s*绩|座位号"
    r"|\b(?:class|date|section|course|score|email)\b"
)
_FIELD = re.compile(rf"(?P<id>{_ID})|(?P<name>{_NAME})|{_OTHER}", re.I)
_FILLER = " \t\xa0\u3000_＿:：|,，;；*#/()（）[]【】-"
_NUMBER = re.compile(r"(?<![A-Za-z0-9])(?:[A-Za-z]{0,4}\d{3,20}[A-Za-z]?|[Ss]\d{1,2})(?![A-Za-z0-9])")
_NOT_A_STUDENT = re.compile(
    r"(?:19|20)\d\d[-._]\d\d?[-._]\d\d?|(?<!\d)(?:19|20)\d\d(?!\d)(?=.)|\d+[班级年届]|_\d+_assignsubmission\w*"
    r"|(?i:(?<![a-z])(?:cs|hw|lab|quiz|exam|test|img|ex|q)_?\d+)"
)
_HAN_NAME = re.compile(rf"(?<![{HAN}])[{HAN}·]{{2,4}}(?![{HAN}])")
_NOT_A_NAME = re.compile("[答卷题班]|作业|测验|考试|副本|期[中末]")


@dataclass(frozen=True)
class Identity:
    student_id: str | None = None
    name: str | None = None

    def __or__(self, other: "Identity") -> "Identity":
        return Identity(self.student_id or other.student_id, self.name or other.name)


def identity_in_line(text: str) -> Identity | None:
    """What a line such as `姓名：林晓舟  学号：007123` says. None if it is no such line."""
    fields = list(_FIELD.finditer(text)) if len(text) < 200 else []
    values: dict[str | None, str] = {}
    for field, following in zip(fields, [*fields[1:], None], strict=False):
        value = text[field.end() : following.start() if following else len(text)]
        # `name = input()` and "the name of a list" are answers.
        if re.match(r"[\s*]*(?:[:：|_＿\t]|[A-Za-z]{0,4}\d{3})", value) or not field[0].isascii():
            values.setdefault(field.lastgroup, value.strip(_FILLER))
    if not values:
        return None
    number = re.match(
        r"[A-Za-z0-9][A-Za-z0-9._-]*(?: \d+\b)*", unicodedata.normalize("NFKC", values.get("id", ""))
    )
    name = re.split(r"\s{2,}|[\t|(（]|\d", values.get("name", ""))[0].strip(_FILLER)
    return Identity(number[0].replace(" ", "").rstrip("._") if number else None, name[:60] or None)


def identity_alone(text: str) -> Identity | None:
    """A number and a name with no labels, as in `007126 乔以南`."""
    number = _NUMBER.search(_NOT_A_STUDENT.sub(" ", text)) if len(text) < 50 else None
    if not number or len(number[0]) < 4:
        return None
    rest = text.replace(number[0], " ").strip(_FILLER)
    if re.fullmatch(r"(?:[A-Z][A-Za-z'.-]+ ?){0,4}", rest):
        return Identity(number[0], rest or None)
    return Identity(number[0], name) if (name := _han_name(rest)) else None


def identity_in(lines: Iterable[Line]) -> Identity:
    found = Identity()
    for line in lines:
        found |= identity_in_line(line.text) or Identity()
        found |= identity_in(unfold(labels_beside(line))) if line.rows else Identity()
    return found


def labels_beside(line: Line) -> Line:
    """A table with 姓名 and 学号 above their values, turned into one line."""
    if len(line.rows) != 2:
        return line
    labels, values = ([text_of(cell) for cell in row] for row in line.rows)
    if len(labels) < 2 or not all(_FIELD.fullmatch(label.strip(_FILLER)) for label in labels):
        return line
    pairs = "  ".join(f"{label}: {value}" for label, value in zip(labels, values, strict=False))
    return Line(rows=(((Line(pairs),),),))


def identity_in_path(path: str) -> Identity:
    """The number in the file's name, or else in the nearest folder's."""
    file = PurePosixPath(path)
    for part in (file.stem, *reversed(file.parent.parts)):
        bare = _NOT_A_STUDENT.sub(" ", part.removesuffix(".zip"))
        if numbers := _NUMBER.findall(bare):
            number = max(numbers, key=len)
            latin = re.fullmatch(r"[A-Z][a-z]+(?:[ _][A-Z][a-z]+)+", bare.replace(number, "").strip(_FILLER))
            return Identity(number, latin[0].replace("_", " ") if latin else _han_name(bare))
    return Identity(name=_han_name(file.stem))


def _han_name(text: str) -> str | None:
    return next((name for name in _HAN_NAME.findall(text) if not _NOT_A_NAME.search(name)), None)
