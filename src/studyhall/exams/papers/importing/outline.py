"""Finds the sections and numbered questions of a paper written as a document."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from rapidfuzz import fuzz

from studyhall.exams.papers.importing.gaps import take_gaps
from studyhall.exams.papers.labels import (
    ANSWER_LABEL,
    POINTS_NOTE,
    Number,
    Section,
    leading_number,
    section_of,
)
from studyhall.exams.papers.lines import UNDERLINED, Line, text_of, unfold
from studyhall.exams.papers.options import find_options

_KEY_HEADING = re.compile(
    r"[#\s【]*(?:.{0,20}(?:参考|标准)答案(?:[及与和].{2,6})?|答案(?:[及与和].{2,6})?"
    r"|answer key|answers|solutions|key)[】:：\s]*",
    re.I,
)
_FURNITURE = re.compile(r"装订线|密封线|得分\|?|评卷人|第\d+页.{0,8}|题号\|.*总分|-{3,}")
_SCORE_BOX = re.compile(r"(?:(?:得\s*分|评卷人)\s*\|\s*)*")
_GLUED = re.compile(r"(?<=[)）。])\s*(?=\d{1,3}[、．])")
_QUESTION_STYLES = {".", "、", ")", ":", "。", "named", "()"}
_REPRINT_RATIO = 85


@dataclass
class Item:
    number: str | None
    section: Section
    lines: list[Line] = field(default_factory=list)
    answer: list[Line] = field(default_factory=list)
    """What a second printing of the question adds to the first."""


@dataclass
class Outline:
    items: list[Item]
    loose: list[Line]
    """Text under no question."""
    key: list[Line]
    """A list of answers at the end."""


def outline_of(lines: list[Line]) -> Outline:
    cut = _key_start(lines)
    walk = _Walk([part for line in lines[:cut] for part in _plain_lines(line)])
    return Outline(_without_reprints(walk.run()), walk.loose, lines[cut + 1 :])


def _key_start(lines: list[Line]) -> int:
    numbered = 0
    for row, line in enumerate(lines):
        if line.fence is None and numbered > 1 and len(line.text) < 60 and _KEY_HEADING.fullmatch(line.text):
            below = next((later for later in lines[row + 1 : row + 5] if not later.is_empty), Line())
            number = leading_number(below.text)
            if below.rows or section_of(below.text) or (number and number.value == "1"):
                return row
        if ANSWER_LABEL.match(line.text):  # the answers stand with their questions
            break
        numbered += bool(leading_number(line.text))
    return len(lines)


def _plain_lines(line: Line) -> list[Line]:
    plain = []
    for part in unfold(line) if line.rows else [line]:
        if part.fence is None and _FURNITURE.fullmatch("".join(part.text.split())):
            continue
        box = _SCORE_BOX.match(part.text)
        cuts = [
            box.end() if box else 0,
            *(found.end() for found in _GLUED.finditer(part.text)),
            len(part.text),
        ]
        plain += [part[start:end] for start, end in pairwise(cuts)]
    return plain


class _Walk:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.numbers = [self._number(line) for line in lines]
        self.items: list[Item] = []
        self.loose: list[Line] = []
        self.section = Section(None, "")
        self.current: Item | None = None
        self.unnumbered: list[Line] = []
        self.last, self.style, self.as_heading = 0, "", False
        self.listed: Number | None = None

    @staticmethod
    def _number(line: Line) -> Number | None:
        number = leading_number(line.text) if line.fence is None else None
        if number and "." in number.value and number.value.replace(".", "").isdigit() and not number.style:
            return None
        return number if number and number.value.isdigit() and number.style in _QUESTION_STYLES else None

    def run(self) -> list[Item]:
        for row, line in enumerate(self.lines):
            number = self.numbers[row]
            if section := self._section(row):
                self._close_section()
                self.section, self.current, self.listed = section, None, None
            elif number and self._is_question(row, number):
                self.loose += self.unnumbered
                self.unnumbered, self.listed = [], None
                self.last, self.style, self.as_heading = int(number.value), number.style, line.heading
                self.current = Item(number.value, self.section, [line[number.end :]])
                self.items.append(self.current)
            else:
                (self.current.lines if self.current else self.unnumbered).append(line)
                label = ANSWER_LABEL.match(line.text)
                inner = leading_number(line.text, label.end()) if label else number
                if inner and (inner.value == "1" or inner.follows(self.listed)):
                    self.listed = inner
        self._close_section()
        return self.items

    def _close_section(self) -> None:
        """Without numbers, each line that states its points opens a question, or the section is one."""
        starts = [row for row, line in enumerate(self.unnumbered) if POINTS_NOTE.search(line.text)]
        if len(starts) > 1 and self.section.title:
            self.loose += self.unnumbered[: starts[0]]
            spans = pairwise([*starts, len(self.unnumbered)])
            self.items += [Item(None, self.section, self.unnumbered[start:end]) for start, end in spans]
        elif (
            self.section.type in {"short", "code"} and not self.current and len(text_of(self.unnumbered)) > 60
        ):
            self.items.append(Item(None, self.section, self.unnumbered))
        else:
            self.loose += self.unnumbered
        self.unnumbered = []

    def _section(self, row: int) -> Section | None:
        line = self.lines[row]
        if (
            line.fence is not None
            or self.numbers[row]
            or (self.current and not text_of(self.current.lines[:3]))
        ):
            return None
        below = next((r for r in range(row + 1, len(self.lines))[:5] if not self.lines[r].is_empty), None)
        number = None if below is None else self.numbers[below]
        opens = number and int(number.value) in {1, self.last + 1} and number.style != "()"
        section = section_of(line.text)
        if section and section.type and re.match(r"[^，。]{0,10}题|[ -~]*$", section.title):
            return section
        if section and (opens or (section.type and not self.current)):
            return section
        titled = line.heading or re.match(r"[^\s，。]{2,8}题\s*(?:[(（]|$)", line.text)
        if titled and opens and not ANSWER_LABEL.match(line.text) and (self.items or not line.heading):
            return section_of(f"一、{line.text.lstrip('# ')}")
        return None

    def _is_question(self, row: int, number: Number) -> bool:
        value = int(number.value)
        if self.current is None:
            if not self.items and not self.section.title and self._is_rule(row):
                return False
            return number.style != "()" or not text_of(self.unnumbered) or not self.section.title
        if self.as_heading or self.style == "named":
            return number.style == self.style and self.lines[row].heading == self.as_heading
        if (number.style == "()") != (self.style == "()") or (number.style == ")" != self.style):
            return False
        if number.follows(self.listed):
            return value == self.last + 1 and number.style == self.style and not self._comes_again(row, value)
        if value == 1:
            return (
                self.last > 1 and self.section.type is None and bool(find_options(self.current.lines[-30:]))
            )
        return value == self.last + 1 or (self.last < value <= self.last + 3 and number.style == self.style)

    def _is_rule(self, row: int) -> bool:
        above = text_of(self.unnumbered[-12:])
        if not re.search(r"注意事项|须知|说明[:：]|(?im:^\W*(?:instructions|rules))", above):
            return False
        restarts = (number and number.value == "1" for number in self.numbers[row + 1 : row + 20])
        return any(restarts)

    def _comes_again(self, row: int, value: int) -> bool:
        """Whether this number is an item of the open list: the question comes later, or there is none."""
        for later in range(row + 1, min(row + 200, len(self.lines))):
            number = self.numbers[later]
            if section_of(self.lines[later].text) or (number and number.value == "1"):
                break
            if number and number.style == self.style and int(number.value) == value:
                return True
        asks = re.search(r"[?？]|_{3}|[(（]\s*[)）]", self.lines[row].text)
        own_label = any(ANSWER_LABEL.match(line.text) for line in self.lines[row + 1 : row + 6])
        return not (asks or own_label or POINTS_NOTE.search(self.lines[row].text))


def _without_reprints(items: list[Item]) -> list[Item]:
    """A paper printed again with its answers gives each question once, with its answer."""
    sections: list[list[Item]] = []
    for _, group in groupby(items, key=lambda item: id(item.section)):
        section = list(group)
        first = next((earlier for earlier in sections[-20:] if _is_reprint(earlier, section)), None)
        if first is None:
            sections.append(section)
        else:
            first[:] = map(_with_answer, first, section)
    return [item for section in sections for item in section]


def _is_reprint(first: list[Item], second: list[Item]) -> bool:
    if len(first) != len(second) or first[0].section.title[:3] != second[0].section.title[:3]:
        return False
    alike = sum(
        fuzz.ratio(_opening(a), _opening(b)) >= _REPRINT_RATIO for a, b in zip(first, second, strict=True)
    )
    return 3 * alike > 2 * len(first)


def _opening(item: Item) -> str:
    line = next((line for line in item.lines if line.text.strip()), Line())
    return "".join(filter(str.isalnum, take_gaps(line, brackets=True)[0]))[:200]


def _with_answer(first: Item, second: Item) -> Item:
    has_gaps = any(UNDERLINED in line.looks for line in first.lines)
    if has_gaps or first.section.type not in {"short", "code"}:
        return second
    printed = {"".join(line.text.split()) for line in first.lines} | {""}
    added = (row for row, line in enumerate(second.lines) if "".join(line.text.split()) not in printed)
    return replace(first, answer=second.lines[next((row for row in added if row), len(second.lines)) :])
