"""Finds the sections, questions and lists of answers of a paper written as a document.

Each line goes to one of them, or is loose. Where numbers begin again, what stands around them tells new
questions from a list inside one; where it does not, the question is marked for the teacher.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.headings import (
    heads_section,
    is_wordy,
    looks_like_title,
    ordinal_of,
    says_more,
    series_of,
)
from studyhall.exams.papers.importing.key_bounds import KeyBounds, Unkeyed
from studyhall.exams.papers.importing.line_cues import (
    answer_start,
    answered_number,
    asks,
    ends_in_pick,
    questions,
)
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.rows import Rows
from studyhall.exams.papers.labels import POINTS_NOTE, Number, Section, leading_number, section_of
from studyhall.exams.papers.lines import BOLD, Line, text_of


@dataclass
class Item:
    number: str | None
    section: Section
    lines: list[Line] = field(default_factory=list)
    run: int = 0
    """Changes with each section, and wherever the numbers begin again."""
    heading: str = ""
    """The line above its run."""
    above: str = ""
    """What stands between its section's heading and the first question."""
    given: list[Line] = field(default_factory=list)
    """The lines under no question that stand just above it, which may be for it and those that follow."""
    answer: list[Line] = field(default_factory=list)
    """What a second printing of the question adds to the first."""
    twin: list[Line] = field(default_factory=list)
    """The lines of its other printing that are not used."""
    listed: str = ""
    """Its entry in a list of answers."""
    notes: list[Note] = field(default_factory=list)


@dataclass
class KeyList:
    runs: range
    """The runs of questions that it follows."""
    lines: list[Line]


@dataclass
class Outline:
    items: list[Item]
    loose: list[Line]
    """Text under no question, and headings that say more than a type and points."""
    keys: list[KeyList]
    preamble: list[Line]
    """What stands above the first section or question."""


def outline_of(lines: list[Line]) -> Outline:
    walk = _Walk(lines)
    walk.run()
    return Outline(walk.items, walk.loose, walk.keys, walk.preamble)


def _depth(line: Line) -> int:
    return line.indent // 200 + len(line.text.expandtabs(4)) - len(line.text.expandtabs(4).lstrip())


class _Walk:
    def __init__(self, source: list[Line]) -> None:
        self.rows = Rows(source)
        self.lines, self.numbers = self.rows.lines, self.rows.numbers
        self.items: list[Item] = []
        self.loose: list[Line] = []
        self.keys: list[KeyList] = []
        self.section = Section(None, "")
        self.heading: Line | None = None
        """The section's, until it has a question."""
        self.current: Item | None = None
        self.unnumbered: list[Line] = []
        self.last, self.style, self.as_heading, self.depth = 0, "", False, 0
        self.listed: Number | None = None
        self.introduced = False
        """Whether a colon or a label leads into the list whose latest item is `listed`."""
        self.answered = False
        """Whether the current question has had an answer's label."""
        self.runs, self.run_heading, self.ordinal = 0, "", 0
        self.series: set[str] = set()
        self.unkeyed = Unkeyed()
        self.preamble: list[Line] = []
        self.above = ""

    def run(self) -> None:
        row = 0
        while row < len(self.lines):
            line, number = self.lines[row], self.numbers[row]
            if row in self.rows.sealed and self.current:
                self._add(row)
                row += 1
                continue
            if (start := KeyBounds(self.rows, self.unkeyed, self.series).start(row)) is not None:
                row = self._take_key(row, start)
                continue
            if section := self._section(row):
                self._detach_title(sure_only=True)
                self._close_section()
                self.section, self.heading, self.current, self.listed = section, line, None, None
                self.ordinal, self.above = ordinal_of(line.text) or self.ordinal, ""
                self._begin_run(line.text)
            elif number and self._is_question(row, number):
                self._open(row, number)
            else:
                self._add(row)
            row += 1
        self._close_section()

    def _begin_run(self, heading: str) -> None:
        self.runs, self.run_heading = self.runs + 1, heading
        self.series |= {series_of(heading)} - {""}

    def _add(self, row: int) -> None:
        line, number = self.lines[row], self.numbers[row]
        if number and number.value == "1":
            self.introduced = self.rows.is_introduced(row)
        if self.current and row not in self.rows.sealed and self._may_be_question(row):
            self.current.notes.append(Note("unclear_start", line.text))
        (self.current.lines if self.current else self.unnumbered).append(line)
        if not self.items and not self.heading:
            self.preamble.append(line)
        start = answer_start(line)
        if self.current and start is not None:
            self.answered = self.unkeyed.has_labels = True
        elif not self.current and len(line.text) < 60:
            self.series |= {series_of(line.text)} - {""}
        inner = leading_number(line.text, start) if start else number
        if inner and (inner.value == "1" or inner.follows(self.listed)):
            self.listed, self.introduced = inner, self.introduced or bool(start)

    def _may_be_question(self, row: int) -> bool:
        """Whether a numbered line that stays inside a question reads like one, and is no plain part."""
        line = self.lines[row]
        number = leading_number(line.text) if line.fence is None and not answered_number(line) else None
        if number is None or number.style in {"()", "①"} or re.match(r"[.:]\d", line.text[number.end - 1 :]):
            return False
        if not number.style:
            return number.value in {"1", str(self.last + 1)} and asks(line.text[number.end :])
        if self.answered and self.numbers[row] and self.rows.is_whole(row) and number.style != ")":
            return True
        if not (asks(line.text) or ends_in_pick(line.text)):
            return False
        if number.value != "1" and not number.follows(self.listed):
            return True
        if number.style != self.style and not self.answered:
            return number.value == "1" and not self.rows.is_list(row)
        if not self.introduced:
            return True
        above = (self.lines[r].text for r in reversed(range(max(row - 30, 0), row)) if self.numbers[r])
        changes_mood = number.value != "1" and number.style == self.style and not asks(next(above, ""))
        is_next = number.value == str(self.last + 1) and not self.rows.recurs(row, self.last + 1)
        return changes_mood or (is_next and number.style == self.style)

    def _open(self, row: int, number: Number) -> None:
        line, value = self.lines[row], int(number.value)
        restarts = bool(self.items) and value == 1 and (self.last > 1 or self.rows.is_list(row))
        is_sure = not restarts or self._is_sure_start(row)
        if self.current and value == 1 and (restarts or self._title_row() is not None):
            self._begin_run(self._detach_title(sure_only=False))
        elif not self.current and not self.run_heading:
            self.run_heading = next(
                (line.text for line in reversed(self.unnumbered) if line.text.strip()), ""
            )
        if self.heading and says_more(self.section.title):
            self.loose.append(self.heading)
        if self.heading:
            self.above = text_of(line for line in self.unnumbered if line.fence is None)
        given = self.unnumbered
        self.loose += given
        self.unnumbered, self.listed, self.heading, self.answered = [], None, None, False
        self.last, self.style, self.as_heading, self.depth = value, number.style, line.heading, _depth(line)
        self.introduced = False
        self.current = self._new(number.value, [line[number.end :]])
        self.current.given = given
        if not is_sure:
            self.current.notes.append(Note("unclear_start", line.text))

    def _new(self, number: str | None, lines: list[Line]) -> Item:
        item = Item(number, self.section, lines, self.runs, self.run_heading, self.above)
        self.items.append(item)
        self.unkeyed.add(number, text_of(lines[:2]), self.runs, self.run_heading)
        return item

    def _close_section(self) -> None:
        """Without numbers, each line that states its points opens a question, or the section is one."""
        lines, title = self.unnumbered, self.section.title
        starts = [row for row, line in enumerate(lines) if POINTS_NOTE.search(line.text)]
        heading = [self.heading] if self.heading and is_wordy(title) else []
        named = [self.heading] if self.heading and says_more(title) else []
        text = text_of(lines)
        is_task = asks(title) or (POINTS_NOTE.search(title) and not (self.section.type and text))
        if heading and is_task and not (len(starts) > 1 and "每" in title):
            start = heading[0].text.rfind(title)
            self._new(None, [heading[0][max(start, 0) :], *lines])
        elif len(starts) > 1 and title:
            self.loose += [*named, *lines[: starts[0]]]
            for start, end in pairwise([*starts, len(lines)]):
                self._new(None, lines[start:end])
        elif self.section.type in {"short", "code"} and not self.current and (len(text) > 60 or asks(text)):
            self.loose += named
            self._new(None, lines)
        else:
            self.loose += [*filter(None, [self.heading]), *lines]
        self.unnumbered, self.heading = [], None

    def _section(self, row: int) -> Section | None:
        line = self.lines[row]
        if (
            line.fence is not None
            or self.numbers[row]
            or (self.current and not text_of(self.current.lines[:3]))
        ):
            return None
        below = self.rows.below(row)
        number = None if below is None else self.numbers[below]
        opens = number and int(number.value) in {1, self.last + 1} and number.style != "()"
        section = section_of(line.text)
        if section and section.type and re.match(r"[^，。]{0,10}题|[ -~]*$", section.title):
            return section
        if section and (opens or (section.type and not self.current)):
            return section
        is_next = section and ordinal_of(line.text) == self.ordinal + 1 and (self.ordinal or not self.items)
        if section and is_next and (POINTS_NOTE.search(section.title) or asks(section.title)):
            return section
        if answer_start(line) is not None or not self.items:
            titled = not self.items and (
                (not line.heading and _is_typed_title(line)) or heads_section(line.text)
            )
        else:
            in_series = series_of(line.text) in self.series and self._opens_soon(row)
            titled, opens = line.heading or _is_typed_title(line) or in_series, opens or in_series
        return section_of(f"一、{line.text.lstrip('# ')}") if titled and opens else None

    def _opens_soon(self, row: int) -> bool:
        number = next(filter(None, self.numbers[row + 1 : row + 6]), None)
        return bool(number and int(number.value) in {1, self.last + 1})

    def _title_row(self) -> int | None:
        """The place among the current question's lines of a last one that may head what follows."""
        lines = self.current.lines if self.current else []
        rows = [row for row in range(len(lines))[-12:] if not lines[row].is_empty]
        if len(rows) < 2 or not looks_like_title(lines[rows[-1]]):
            return None
        above = lines[rows[-2]]
        return None if answer_start(above) == len(above.text) else rows[-1]

    def _detach_title(self, *, sure_only: bool) -> str:
        row = self._title_row()
        if row is None or self.current is None:
            return ""
        title = self.current.lines[row]
        if sure_only and not (title.heading or series_of(title.text) in self.series):
            return ""
        self.loose += self.current.lines[row:]
        del self.current.lines[row:]
        return title.text

    def _is_question(self, row: int, number: Number) -> bool:
        if self.current is None:
            if not self.items and not self.section.title and self._is_rule(row):
                return False
            title = self.section.title
            is_task = (
                "每" not in title and is_wordy(title) and re.search("[。，？]", POINTS_NOTE.sub("", title))
            )
            return number.style != "()" or not (text_of(self.unnumbered) or is_task) or not title
        return self._goes_on(row, number) or self._breaks_in(row, number, self.current)

    def _goes_on(self, row: int, number: Number) -> bool:
        """Whether the number carries on the questions' own numbering."""
        value = int(number.value)
        if self.as_heading or self.style == "named":
            return number.style == self.style and self.lines[row].heading == self.as_heading
        if (number.style == "()") != (self.style == "()"):
            return False
        if number.style == ")" != self.style and "1)" in text_of(self.items[-1].lines[:50]).replace(
            "）", ")"
        ):
            return False
        if number.follows(self.listed):
            return value == self.last + 1 and number.style == self.style and not self._comes_again(row, value)
        return value == self.last + 1 or (self.last < value <= self.last + 3 and number.style == self.style)

    def _breaks_in(self, row: int, number: Number, current: Item) -> bool:
        """Whether a question begins here although its number is out of step."""
        line, value = self.lines[row], int(number.value)
        if re.match(r"[.:]\d", line.text[number.end - 1 :]):  # 94.82
            return False
        if value == 1 and self.rows.is_introduced(row):
            return False
        is_alike = number.style == self.style and line.heading == self.as_heading
        is_alike = is_alike and _depth(line) <= self.depth + 1
        has_options = marked_options(current.lines[-30:]) is not None
        is_whole, is_titled = self.rows.is_whole(row), value == 1 and self._title_row() is not None
        if is_whole and (self.answered or has_options):
            is_part = not is_alike and (number.follows(self.listed) or number.style == "()")
            return is_titled or not is_part
        if is_titled and asks(line.text) and number.style != "()" and (self.answered or has_options):
            return True
        if not is_alike or number.follows(self.listed):
            return has_options and not self.answered and questions(line.text)
        if has_options and not self.answered:
            return True
        if (
            value == 1
            and self.rows.is_list(row)
            and not is_titled
            and self.rows.after_run(row) == self.last + 1
        ):
            return False
        if self.answered:
            return questions(line.text)
        is_asked = self.section.type == "true_false" or any(asks(own.text) for own in current.lines[:30])
        return is_whole or ((asks(line.text) or (is_titled and not is_asked)) and (is_asked or is_titled))

    def _is_sure_start(self, row: int) -> bool:
        """Whether numbers that begin again here can only be new questions."""
        text = self.lines[row].text
        if self.current is None:
            is_headed = self.section.type or series_of(self.run_heading) or section_of(self.run_heading)
            return bool(is_headed or asks(text) or ends_in_pick(text) or self.rows.is_whole(row))
        if self.style == "named" or self.as_heading or self.rows.is_whole(row):
            return True
        title = self._title_row()
        if title is not None and not self.answered:
            return asks(text) or BOLD in self.current.lines[title].looks
        is_closed = self.answered or marked_options(self.current.lines[-30:]) is not None
        return is_closed and (questions(text) or (asks(text) and not self.answered))

    def _is_rule(self, row: int) -> bool:
        above = text_of(self.unnumbered[-12:])
        if not re.search(r"注意事项|须知|说明[:：]|(?im:^\W*(?:instructions|rules))", above):
            return False
        restarts = (number and number.value == "1" for number in self.numbers[row + 1 : row + 20])
        return any(restarts) and not questions(self.lines[row].text)

    def _comes_again(self, row: int, value: int) -> bool:
        """Whether this number is an item of the open list: the question comes later, or there is none."""
        if self.rows.recurs(row, value):
            return True
        text = self.lines[row].text
        return not (questions(text) or POINTS_NOTE.search(text) or self.rows.is_whole(row)) or (
            not self.answered and not asks(text) and bool(marked_options(self.rows.block(row)))
        )

    def _take_key(self, row: int, start: int) -> int:
        """Takes the list of answers that begins here, and gives the row after it."""
        self._close_section()
        origins = self.rows.origins
        end = KeyBounds(self.rows, self.unkeyed, self.series).end(row, self.ordinal)
        last = max(origins[end], origins[row] + 1)
        first, *others = self.rows.source[origins[row] : last]
        lines = [first[start:] if start else first, *others]
        self.keys.append(KeyList(range(self.unkeyed.first_run, self.runs + 1), lines))
        self.current, self.listed, self.unkeyed = None, None, Unkeyed()
        self._begin_run("")
        return bisect_left(origins, last)


def _is_typed_title(line: Line) -> bool:
    return bool(re.match(r"[^\s，。]{2,8}题\s*(?:[(（]|$)", line.text))
