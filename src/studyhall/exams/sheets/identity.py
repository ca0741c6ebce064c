"""Whose sheet it is, by its own lines."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from studyhall.core.messages import Message
from studyhall.documents.class_lists import PERSON_NUMBERS
from studyhall.exams.papers.lines import Line, text_of, unfold
from studyhall.exams.sheets.names import is_personal
from studyhall.exams.sheets.paths import (
    FILLER,
    NUMBER,
    Form,
    form_of,
    han_name,
    is_like,
    opens_with_year,
    read_path,
    without_spelled_out,
)

ID_HEADINGS = (
    "学号", "学生学号", "学生编号", "考号", "准考证号", "student number", "student no", "id number",
    "sis user id", "student id", *PERSON_NUMBERS, "id", "sid", "username", "student",
)  # fmt: skip

_ID = (
    r"(?:学生)?学\s*号|学生编号|(?:准)?考证?号|student[ _]?(?:id|number|no\b\.?|#)"
    r"|\bid(?: number)?\b|roll (?:no\b\.?|number)"
)
_NAME = r"(?:学生|考生)?姓\s*名|名字|(?:student |full )?\bname\b"
_OTHER = (
    r"班\s*级|专\s*业|学\s*院|院\s*系|日\s*期|得\s*分|成\s*绩|座位号|电\s*话|手机号?"
    r"|\b(?:class|date|section|course|score|email|phone)\b"
)
_FIELD = re.compile(rf"(?P<id>{_ID})|(?P<name>{_NAME})|{_OTHER}", re.I)
# As in `Problem ID:` and `File name:`, a word before the label gives it to something else.
_OF_A_THING = re.compile(
    r"(?:.*(?:\s\s|[,;，；|]))?[\W_]*"
    r"(?!(?:my|your|first|last|given|family|real|author|user|student|candidate|learner|school|campus"
    r"|college|uni(?:versity)?|matric\w*|registration|english|chinese)\b)(?:[a-z]+|题目|题|课程|试卷) ?",
    re.I,
)
_UNFILLED = re.compile(
    r"\d*[x×*?？某]{2,}|<.*>|(?:your|enter|student) (?:\w+ )?name(?: here)?|your|todo|.*填写.*", re.I
)


@dataclass(frozen=True)
class Identity:
    student_id: str | None = None
    name: str | None = None
    possible_ids: tuple[str, ...] = ()
    """Numbers that may as well be a date, a phone's or an exercise's. `student_id` may be one of them."""
    conflict: Message | None = None

    @property
    def is_sure(self) -> bool:
        return self.student_id is not None and self.student_id not in self.possible_ids

    def __or__(self, other: "Identity") -> "Identity":
        number = (
            other.student_id if other.is_sure and not self.is_sure else self.student_id or other.student_id
        )
        possible = self.possible_ids + other.possible_ids
        return Identity(number, self.name or other.name, possible, self.conflict or other.conflict)


def identity_in_line(text: str) -> Identity | None:
    """What a line such as `姓名：林晓舟  学号：007123` says. None if it is no such line."""
    fields = list(_FIELD.finditer(text)) if len(text) < 200 else []
    values: dict[str | None, str] = {}
    is_vague = False
    for field, following in zip(fields, [*fields[1:], None], strict=False):
        value = text[field.end() : following.start() if following else len(text)]
        # `name = input()` and "the name of a list" are answers.
        if re.match(r"[\s*]*(?:[:：|_＿\t]|[A-Za-z]{0,4}\d{3})", value) or not field[0].isascii():
            is_bare = field[0].lower() in ("id", "id number", "name")
            kind = None if is_bare and _OF_A_THING.fullmatch(text[: field.start()]) else field.lastgroup
            if kind == "id" and (is_vague or kind not in values):
                values[kind], is_vague = value.strip(FILLER), is_bare
            values.setdefault(kind, value.strip(FILLER))
    if not values:
        return None
    number = re.match(
        r"[A-Za-z0-9][A-Za-z0-9._-]*(?: \d{1,6}\b(?![-./:]\d|[.、)] ?\S))*",
        unicodedata.normalize("NFKC", values.get("id", "")),
    )
    name = re.split(r"\s{2,}|[\t|(（]|\d", values.get("name", ""))[0].strip(FILLER)
    student_id = number[0].replace(" ", "").rstrip("._") if number else None
    if student_id and _UNFILLED.fullmatch(student_id):
        student_id = None
    possible = (student_id,) if student_id and is_vague and not name else ()
    return Identity(student_id, None if _UNFILLED.fullmatch(name) else name[:60] or None, possible)


def identity_alone(text: str, path: str, among_answers: bool) -> Identity | None:
    """A number and a name with no labels, as in `007126 乔以南`.

    With no name it may be an answer. It is left for one `among_answers`, or if `path` has a better number.
    """
    found = NUMBER.findall(without_spelled_out(text)) if len(text) < 50 else []
    numbers = [number for number in found if len(number) > 3 and form_of(number) < Form.TIME]
    numbers = [number for number in numbers if not re.match(r"(?i)cs|hw|lab|quiz|exam|test|ex|q", number)]
    if not numbers:
        return None
    rest = re.sub("|".join(numbers), " ", text).strip(FILLER)
    if re.fullmatch(r"(?:[A-Z][A-Za-z'.-]+(?: |$)){0,4}", rest):
        name = rest or None
    elif not (name := han_name(rest)):
        return None
    plain = [number for number in numbers if form_of(number) < Form.DATE]
    if not plain:
        return Identity(None, name, tuple(numbers))
    number = min(plain, key=form_of)
    if is_personal(name) or (name and (" " in name or form_of(number) == Form.PLAIN)):
        return Identity(number, name)
    named = [one.text for one in read_path(path).numbers if one.form <= Form.PLAIN or is_personal(one.name)]
    is_outdone = named and not any(is_like(number, one) for one in named)
    if (among_answers or is_outdone) and number not in named and not opens_with_year(number):
        return None
    return Identity(number, name, (number,))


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
    if len(labels) < 2 or not all(_FIELD.fullmatch(label.strip(FILLER)) for label in labels):
        return line
    pairs = "  ".join(f"{label}: {value}" for label, value in zip(labels, values, strict=False))
    return Line(rows=(((Line(pairs),),),))
