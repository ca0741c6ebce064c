"""Divides a sheet's lines among the questions.

A number alone proves little, since answers hold numbered lists. It is weighed with the text after it, the
style of the numbers before it, and the numbers that follow.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from studyhall.exams.kinds.registry import kind_of, writing_of
from studyhall.exams.papers.labels import (
    ANSWER_LABEL,
    POINTS_NOTE,
    Number,
    Section,
    leading_number,
    section_of,
)
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.compact import END_OF_TABLE, is_range
from studyhall.exams.sheets.numbers import QuestionIndex, fits, is_closed, is_code_for
from studyhall.exams.sheets.printed import is_either, letters_of
from studyhall.exams.sheets.sections import Heading, SheetOutline, after_title
from studyhall.exams.sheets.sql_text import SqlLine, sql_lines
from studyhall.exams.sheets.syntax import enclosures

_LOOK_AHEAD = 40
_LOOSE_STYLES = {"", ",", "=", "-"}
_NUMERIC = re.compile(r"\s*\d+(?:[.:]\d|\s*[,，=-]|\s+\S)")
_TIGHT = re.compile(r"\s*\d+[.:]\S")
_TWO_NUMBERS = re.compile(r"\s*\d+[.:]\d+[.:)]")
_MARGIN = re.compile(r"\s*(?:#+|//|/\*|--|[-*•])?")
_COMMENT_SIGNS = ("#", "/", "--")
_SQL_COMMENT = re.compile(r"\s*(?:--+|[–—]+)[ \t]*")


@dataclass
class Region:
    at: int | None
    """The question's position, or None for text that is under no question."""
    lines: list[Line] = field(default_factory=list)
    printed: bool = False
    """It opens with the question's own text."""
    guessed: bool = False
    """Its number could as well go on with a list in the answer above."""
    misnumbered: bool = False
    may_continue: bool = False
    """What opened it is not plainly a heading, so its lines may be the rest of the answer above."""
    mentioned: set[int] = field(default_factory=set)
    """Other questions, whose numbers open lines of this region that were not taken for headings."""
    passed_over: set[int] = field(default_factory=set)
    """Those of them for which such a line could be the answer."""
    is_answered: bool = False
    """It holds more than the question's text and an answer's label."""
    is_cut: bool = False
    """A line that may be the answer's was taken out of it."""
    unsure: set[int] = field(default_factory=set)
    """The questions whose answers may be misplaced, if its section was taken for another."""


def find_regions(lines: list[Line], index: QuestionIndex, *, has_sections: bool = True) -> list[Region]:
    """Without `has_sections`, as in a file that is named for one question, a bare `一、` heads nothing."""
    return _Walk(lines, index, SheetOutline(lines if has_sections else [], index)).regions()


def _starts_list(line: Line, number: Number | None) -> bool:
    """Whether a list's first item follows the line's label or number, as in `5. (1) …`."""
    label = ANSWER_LABEL.match(line.text)
    inner = leading_number(line.text, label.end() if label else number.end if number else 0)
    return bool(inner and inner.style and inner.value == "1")


class _Walk:
    def __init__(self, lines: list[Line], index: QuestionIndex, outline: SheetOutline) -> None:
        self.outline = outline
        self.lines, self.index, self.questions = lines, index, index.questions
        self.numbers = [self._number(line) for line in lines]
        self.starts_list = [_starts_list(*pair) for pair in zip(lines, self.numbers, strict=True)]
        self.found = [Region(None)]
        self.seen: set[int] = set()
        self.last = -1
        self.style: str | None = None
        self.listed: Number | None = None
        """The latest item of a list in the current answer."""
        self.step: Number | None = None
        """The same, within a program."""
        self.section: Section | None = None
        """A section in which no question has begun yet."""
        self.first: int | None = None
        """Where the outline has that section begin."""
        self.ordinal = self.last_ordinal = 0
        """Of the current section, and of that which holds the latest question."""
        self.guess: int | None = None
        """The first question to be misplaced, should the current section begin elsewhere."""
        self.guesses: list[int] = []
        self.restarts = False
        self.at_face_value: list[int] = []
        self.taken = -1
        """The last row that was read with a heading."""
        self.offset: int | None = None
        """The position of question 1, in a section that counts from 1 again."""
        self.start = 0
        """The row on which the current region begins."""
        self.margins: set[str] = set()
        """What stands before the numbers of the questions so far, such as `##` or nothing."""
        self.enclosures: dict[CodeLanguage, list[int]] = {}

    def _number(self, line: Line) -> Number | None:
        if is_range(line.text):
            return None
        if "sql" in self.index.languages and (dashes := _SQL_COMMENT.match(line.text)):
            return leading_number(line.text, dashes.end())
        number = leading_number(line.text.partition("*/")[0] if "/*" in line.text else line.text)
        own = re.match(r"[\s#]*([^\s.、:：)]{1,40}(?:\.\d+)?)(?:[.、:：)]\s*|\s*$)", line.text)
        if own and not own[1].isdigit() and self.index.named(own[1]) is not None and line.fence is None:
            return Number(own[1], "named", own.end())
        if number and not number.style and line.heading and number.end == len(line.text):
            return Number(number.value, "named", number.end)
        return number if number and (line.fence is None or number.style == "named") else None

    def regions(self) -> list[Region]:
        for row, line in enumerate(self.lines):
            if row <= self.taken:
                continue
            above, margin = self.found[-1], self._margin(row)
            is_plain, is_program = self._is_plain_heading(row), self._is_program(row)
            if self._opens_by_stem(row):
                is_plain = not is_program
            elif self._stays_verbatim(row):
                self._note_number(row)
                self._add(line, is_program=True)
                continue
            elif not is_program and self._opens_heading(row):
                self.start = row
                continue
            elif is_program or not (self._opens_section(row) or self._opens_by_number(row)):
                self._note_number(row)
                self._add(line, is_program=is_program)
                continue
            runs_on = above.at is not None and not is_closed(self.questions[above.at])
            self.found[-1].may_continue = runs_on and not is_plain
            self.start = row
            if self.found[-1].at is not None and (is_plain or not runs_on):
                self.margins.add(margin)
        places = [region.at for region in self.found if region.at is not None]
        self.guesses += self.at_face_value if self.restarts else []
        if self.guesses and places != list(range(len(self.questions))):
            back = [at for above, at in pairwise(places) if at < above]
            self.found[-1].unsure.update(range(min(self.guesses + back), len(self.questions)))
        self.found[-1].unsure.update(self._begun_earlier())
        return self.found

    def _begun_earlier(self) -> Iterator[int]:
        """The verbatim answers whose numbers also open a line such as `5.1. a`, or one under no question.

        That line may be the heading, and what was taken for the heading a line of the answer.
        """
        for region in self.found:
            above = -1 if region.at is None else region.at
            for line in region.lines:
                number = leading_number(line.text) if line.fence is None else None
                if number and (region.at is None or "." in number.value or _TWO_NUMBERS.match(line.text)):
                    at = self.index.named(number.value.partition(".")[0])
                    if at is not None and at > above and writing_of(self.questions[at]).is_verbatim:
                        yield at

    def _margin(self, row: int) -> str:
        found = _MARGIN.match(self.lines[row].text)
        return found[0] if found else ""

    def _is_plain_heading(self, row: int) -> bool:
        """Whether the line, if it opens a region, does so in the manner of the headings before it."""
        line, number = self.lines[row], self.numbers[row]
        if number is None:
            section = section_of(line.text)
            is_styled = line.heading and self._margin(row) != "#" and not self._is_in_verbatim()
            return is_styled or bool(section and (section.type or "题" in section.title))
        at = self._place(number)
        if at is None or (at in self.seen and not self.found[-1].printed):
            return False
        if self._is_in_verbatim() and not POINTS_NOTE.search(line.text):
            goes_on = number.follows(self.step) and self.lines[row - 1].fence is None
            if goes_on or self._is_value(row) or number.style != self.style or self.found[-1].printed:
                return False
        if number.style == "named":
            return True
        in_list = number.follows(self.listed)
        alike = number.style == self.style and self._margin(row) in self.margins
        return alike and at > self.last and not in_list and bool(number.style)

    def _is_program(self, row: int) -> bool:
        """Whether the line is inside the current answer's program, or is one of its comments."""
        line, number, current = self.lines[row], self.numbers[row], self.found[-1].at
        question = None if current is None else self.index.programs.get(current)
        if current is None and number and number.style in _LOOSE_STYLES and "sql" in self.index.languages:
            return self._sql[row].is_due
        if question is None or line is END_OF_TABLE:
            return False
        if question.language not in self.enclosures:
            texts = [line.text for line in self.lines]
            self.enclosures[question.language] = enclosures(texts, question.language)
        if self.enclosures[question.language][row] >= self.start:
            return True
        margin = self._margin(row)
        at = self._place(number) if number else None
        if not margin.strip().startswith(_COMMENT_SIGNS):
            is_heading = number is None or number.style in {"named", self.style}
            return question.language == "sql" and not is_heading and self._sql[row].is_due
        if number is None:
            return margin.strip() in {"#", "//"} and margin not in self.margins and "题" not in line.text
        if at is None or at in self.seen:
            return margin.strip() in {"#", "//", "/*", "--"} or number.style != "named"
        if margin[0].isspace() or self._claimed_later(row, at):
            return True
        if number.style == "named":
            return False
        return not margin.startswith("##") and (margin not in self.margins or number.follows(self.step))

    @cached_property
    def _sql(self) -> list[SqlLine]:
        """The sheet's lines as if all were SQL, without the numbers that head questions."""
        texts = (
            line.text[number.end if number and number.style in ("named", ".", "、") else 0 :]
            for line, number in zip(self.lines, self.numbers, strict=True)
        )
        return sql_lines("\n".join(text.replace("\n", " ") for text in texts))

    def _is_in_verbatim(self) -> bool:
        at = self.found[-1].at
        return at is not None and writing_of(self.questions[at]).is_verbatim

    def _is_value(self, row: int) -> bool:
        """Whether the line's number runs on, as in `3.5` and `3:00`."""
        number, text = self.numbers[row], self.lines[row].text
        return bool(number and text[number.end :][:1].isdigit() and text[number.end - 1] in ".:")

    def _stays_verbatim(self, row: int) -> bool:
        """Whether the line is part of a verbatim answer. Only a question's heading ends one."""
        line, number, region = self.lines[row], self.numbers[row], self.found[-1]
        if region.at is None or not self._is_in_verbatim():
            return False
        if line.fence is not None and self.lines[self.start].fence is None:
            return True
        if number is None or POINTS_NOTE.search(line.text):
            return False
        at = self._place(number)
        is_tight = bool(_TIGHT.match(self.lines[self.start].text))  # after `2.x`, `3.5` may be a heading
        if at is None:
            return not (is_tight and "." in number.value)
        if at == self.last + 1 and self._is_labelled(row):
            return False
        if at in self.seen or self._is_printed_later(row, at):
            return True
        is_next = at == self.last + 1 and number.style not in _LOOSE_STYLES
        if not (is_next or number.style in {self.style, "named"}):
            return True
        if self._is_value(row) and not is_tight:
            return True
        if not self._claimed_later(row, at, by_values=is_tight):
            return False
        if number.style == self.style:  # either line may be the heading
            region.unsure |= {region.at, at}
        return True

    def _is_labelled(self, row: int) -> bool:
        """Whether the line is a heading such as `5. Answer:`, as the current question's is."""
        numbers = ((self.numbers[at], self.lines[at].text) for at in (self.start, row))
        return all(number and ANSWER_LABEL.match(text, number.end) for number, text in numbers)

    def _is_printed_later(self, row: int, at: int) -> bool:
        for later in range(row + 1, min(row + 10 * _LOOK_AHEAD, len(self.lines))):
            if (number := self.numbers[later]) and number.style and self._place(number) == at:
                rest = self.lines[later].text[number.end :]
                if POINTS_NOTE.search(rest) or self.index.is_stem(at, rest) or self._is_labelled(later):
                    return True
        return False

    def _note_number(self, row: int) -> None:
        line, region = self.lines[row], self.found[-1]
        number = self.numbers[row] or leading_number(line.text)
        if number and "." in number.value and self._is_in_verbatim() and self._place(number) is None:
            number = self._whole(row, number)
        at = self._place(number) if number else None
        if number is None or at is None or at == region.at or self._is_printed(line):
            return
        rest = line.text[number.end :]
        is_item = self._is_listed(number) or number.follows(self.step)
        is_ahead = at > self.last and (number.style or line.fence is None)
        is_like_heading = number.style == self.style and not (is_item or self._margin(row))
        if fits(self.questions[at], rest) and (number.style or rest.strip()):
            region.passed_over.add(at)
        elif number.style == "named" or is_ahead or is_like_heading:
            region.mentioned.add(at)

    def _add(self, line: Line, *, is_program: bool = False) -> None:
        region = self.found[-1]
        if region.lines or not region.printed:
            region.is_answered |= not (line.is_empty or ANSWER_LABEL.fullmatch(line.text))
        region.lines.append(line)
        label = ANSWER_LABEL.match(line.text)
        number = leading_number(line.text, label.end() if label else 0)
        if not number or not number.style:
            return
        if is_program and (number.value == "1" or number.follows(self.step)):
            self.step = number
        elif not is_program and (number.value == "1" or number.follows(self.listed)):
            self.listed = number

    def _open(self, region: Region, line: Line, number: Number | None) -> bool:
        self.found.append(region)
        self.listed = self.step = self.section = None
        if region.at is not None:
            self.seen.add(region.at)
            self.last, self.last_ordinal = region.at, self.ordinal
        if number and number.style != "named":
            self.style = number.style
        elif number and self.style is None:
            self.style = "named"
        rest = line[number.end :] if number and region.at is not None else line
        if rest is not line and line.text.lstrip().startswith("/*") and "*/" in rest.text:
            self._add(rest[: rest.text.index("*/")])
            rest = rest[rest.text.index("*/") + 2 :]
        self._add(rest)
        return True

    def _opens_by_stem(self, row: int) -> bool:
        line, number = self.lines[row], self.numbers[row]
        for label in (number, None) if number else (None,):
            text = line.text[label.end :] if label else line.text.lstrip("# ")
            named = self._place(label) if label else None
            likely = [at for at in (named, self.last + 1) if at is not None and at < len(self.questions)]
            fresh = [at for at in self.index.opening(text) if at not in self.seen]
            for at in (likely if label else [at for at in likely if at in fresh]) + fresh[:_LOOK_AHEAD]:
                if at not in self.seen and line.fence is None and self.index.is_stem(at, text):
                    if label and label.value.isdigit() and self.index.named(label.value) != at:
                        self.offset = at - int(label.value) + 1
                    return self._open(Region(at, printed=True), line, label)
        return False

    def _opens_heading(self, row: int) -> bool:
        """A heading of the outline, with the answers that have no number but its own."""
        heading = self.outline.headings.get(row)
        if heading is None or self.last + 1 == len(self.questions):
            return False
        rows = [r for r in range(row + 1, heading.end) if not self.lines[r].is_empty]
        texts = [self.lines[r].text for r in rows]
        number = self.numbers[rows[0]] if rows else None
        opening = texts[0][number.end if number else 0 :] if rows else ""
        first, is_sure = self.outline.start(heading, self.last, self.last_ordinal, opening or heading.rest)
        if heading.rest:
            rows, texts = [row, *rows], [heading.rest, *texts]
        numbered = (r for r in rows if r != row and self._numbers_section(r, first, alone=len(rows) == 1))
        head = next(numbered, None)
        is_numbered = head is not None and (head == rows[0] or not self._is_own_list(head, first))
        picks = self.outline.picks(first, texts) if rows and not is_numbered else []
        is_whole = bool(rows) and not (is_numbered or picks) and self._is_one_answer(heading, first)
        is_bare = heading.is_title and not heading.rest
        if not (picks or is_whole or is_bare or (heading.is_title and heading.section.type)):
            self.ordinal = heading.ordinal
            return False
        above = self.found[-1].at
        may_continue = (
            above is not None and writing_of(self.questions[above]).is_essay and not heading.is_title
        )
        self.found.append(Region(None))
        self.listed, self.section, self.first, self.ordinal = None, heading.section, first, heading.ordinal
        self.guess = None if is_sure else self.last + 1
        if len(rows) == 1 and not is_closed(self.questions[first]) and _NUMERIC.match(texts[0]):
            self.found[-1].unsure.add(first)  # `1.5` is an answer with its number, or without
        if picks or is_whole:
            self._note_guess()
            self.offset = first
        if picks:
            for at, pick in enumerate((pick for line in picks for pick in line), first):
                self._open(Region(at), Line(pick), None)
            self.taken = rows[len(picks) - 1]
        elif is_whole:
            line = self.lines[row]
            rest = line[len(line.text.rstrip()) - len(heading.rest) :] if heading.rest else Line()
            self._open(Region(first, may_continue=may_continue), rest, None)
            self.taken = rows[0] if len(rows) == 1 else row
            if self.taken > row:
                self._add(self.lines[self.taken])
        elif heading.rest:
            self._add(Line(heading.rest))
        return True

    def _numbers_section(self, row: int, first: int, *, alone: bool) -> bool:
        """Whether the line may open a question of the section that begins with `first`."""
        line, number = self.lines[row], self.numbers[row]
        if self.index.is_stem(first, line.text) or is_range(line.text):
            return True
        if number is None or (alone and not number.style and number.end == len(line.text)):
            return False
        if number.style != "named" and self._margin(row).strip() in {"#", "//", "/*"}:
            return False
        at = self.index.named(number.value)
        is_ahead = at is not None and at > self.last
        return number.value == "1" or is_ahead or (number.style == "named" and not alone)

    def _is_own_list(self, row: int, at: int) -> bool:
        """Whether the line, below an essay's first words, begins a list in it."""
        number = self.numbers[row]
        is_essay = writing_of(self.questions[at]).is_essay
        if not number or number.value != "1" or number.style == "named" or not is_essay:
            return False
        return not self.index.is_stem(at, self.lines[row].text[number.end :])

    def _is_one_answer(self, heading: Heading, first: int) -> bool:
        if is_closed(self.questions[first]) or self.outline.end_of_run(first) > first + 1:
            return False
        if heading.is_title:
            return not heading.rest
        return bool(self.seen) and not heading.rest.endswith("题")

    def _note_counting(self, number: int, at: int) -> None:
        """Where one section counts from 1 again, a number in another need not be the paper's."""
        if self.index.named(str(number)) != at or (number == 1 and self.ordinal > 1):
            self.restarts = True
        elif self.ordinal > 1:
            self.at_face_value.append(min(at, self.last + 1))

    def _note_guess(self) -> None:
        self.guesses += [] if self.guess is None else [self.guess]

    def _opens_section(self, row: int) -> bool:
        line = self.lines[row]
        section = section_of(line.text) if line.fence is None else None
        above = self.found[-1].at
        is_mixed = len(line.styles) > 1 or len(set(line.looks)) > 1
        is_verdict = above is not None and "true_false" in writing_of(self.questions[above]).sections
        if is_mixed and is_verdict and is_either(line.text):
            return False  # one of the two is marked
        below = next((r for r in range(row + 1, len(self.lines))[:5] if not self.lines[r].is_empty), None)
        number = self.numbers[below] if below is not None else None
        # An answer may have its own 一、二、, and a program its comments.
        next_is_question = bool(number and number.style and self._place(number) == self.last + 1)
        named = section and re.match(r"[^，。,]{0,8}题|[A-Za-z /-]{0,30}(?:[(（:]|$)", section.title)
        in_essay = self.last >= 0 and writing_of(self.questions[self.last]).is_essay and "题" not in line.text
        brief = section and len(section.title) < 12 and next_is_question and not in_essay
        titled = section and ((named and section.type) or brief)
        styled = line.heading and not self.numbers[row] and not ANSWER_LABEL.match(line.text)
        if line is not END_OF_TABLE and not titled and not (styled and next_is_question and self.seen):
            return False
        self.found.append(Region(None))
        self.listed = None
        if line is not END_OF_TABLE:
            self.section = section or Section(None, line.text)
            self.first = self.guess = None
            if not section or not (section.type or re.search("题|部分|(?i:part|section)", line.text)):
                self._add(replace(line, heading=True))
            elif rest := after_title(section.title):
                self._add(Line(rest))
        return True

    def _place(self, number: Number) -> int | None:
        if self.section and self.first is not None and number.value.isdigit():
            at = self.first + int(number.value) - 1
            is_again = self.index.named(number.value) in self.seen
            if at == self.first or (is_again and at < self.outline.end_of_run(self.first)):
                return at
        if self.section and number.value == "1":
            ahead = range(self.last + 1, len(self.questions))
            first = self.outline.first_under(self.section, ahead.start)
            if first is not None or (ahead and 0 in self.seen):
                return ahead[0] if first is None else first
        if self.offset and not self.section and number.value.isdigit():
            at = self.offset + int(number.value) - 1
            if at < len(self.questions) and self.index.named(number.value) in self.seen | {None}:
                return at
            in_run = self.first is not None and self.last < at < self.outline.end_of_run(self.first)
            if at == self.last + 1 < len(self.questions) or (in_run and int(number.value) <= self.last):
                return at
        return self.index.named(number.value)

    def _whole(self, row: int, number: Number) -> Number:
        """The 5 of `5.3`."""
        return Number(number.value.partition(".")[0], ".", self.lines[row].text.index(".") + 1)

    def _opens_by_number(self, row: int) -> bool:
        line, number = self.lines[row], self.numbers[row]
        if number and self._place(number) is None and "." in number.value:  # "5.3 apples"
            number = self._whole(row, number)
        if number is None or self._is_printed(line):
            return False
        at = self._place(number)
        if at is None:
            stray = number.style in {"named", self.style} - _LOOSE_STYLES and not self._is_listed(number)
            stray = stray and number.value.isdigit() and not line.text[number.end :][:1].isdigit()
            return stray and self._open(Region(None, misnumbered=True), line, number)
        region = self._weigh(row, number, at)
        if region and self.first is not None and number.value.isdigit():
            self._note_counting(int(number.value), at)
        if region and self.section:
            restarts = number.value.isdigit() and self.index.named(number.value) != at
            self.offset = at - int(number.value) + 1 if restarts else None
            if restarts or number.value == "1":
                self._note_guess()
        return bool(region and self._open(region, line, number))

    def _is_printed(self, line: Line) -> bool:
        """A numbered line of the paper's instructions, or of the current question's text."""
        at, letters = self.found[-1].at, letters_of(line.text)
        printed = self.index.paper.instructions if at is None else self.questions[at].text
        return len(letters) > 3 and letters in map(letters_of, printed.split("\n"))

    def _is_listed(self, number: Number) -> bool:
        at = self.found[-1].at
        can_list = at is not None and not is_closed(self.questions[at])
        return can_list and (number.value == "1" or number.follows(self.listed))

    def _weigh(self, row: int, number: Number, at: int) -> Region | None:
        line, question, current = self.lines[row], self.questions[at], self.found[-1].at
        rest = line.text[number.end :]
        if number.style == "named":
            in_comment = line.text.lstrip().startswith(_COMMENT_SIGNS) and at == current
            return None if in_comment else Region(at)
        plain = fits(question, rest) and (len(rest) < 12 or not self._is_listed(number))
        if not number.style and self._claimed_later(row, at):
            return None  # `2n` below question 1
        if plain and (number.style or at not in self.seen or at == self.last + 1):
            return Region(at)
        if number.style in _LOOSE_STYLES or (rest[:1].isdigit() and line.text[number.end - 1] in ".:"):
            return Region(at) if self._is_loose_number(row, number, at) else None
        if self._is_listed(number):
            return self._ends_list(row, number, at)
        if current is None or is_closed(self.questions[current]) or at == self.last + 1:
            in_list = not self.seen and (number.value == "1" or number.follows(self.listed))
            return None if in_list and self._is_instruction(row) else Region(at)
        alike = number.style == self.style
        if at in self.seen:
            return Region(at) if alike and not is_closed(question) else None
        return Region(at) if alike or not rest.strip() or not self._claimed_later(row, at) else None

    def _is_loose_number(self, row: int, number: Number, at: int) -> bool:
        """`7` and `5 len` are numbers only where nothing else explains them; `3.5` is mostly a value."""
        current = self.found[-1]
        waiting = current.at is not None and not current.is_answered
        alone = not self.lines[row].text[number.end :].strip()
        if at in self.seen or (waiting and not is_closed(self.questions[at])) or self._claimed_later(row, at):
            return False
        if number.style == self.style:
            return at > self.last
        blank = kind_of(self.questions[at]).blanks(self.questions[at]) > 0
        after_closed = current.at is None or is_closed(self.questions[current.at])
        if self.style is None:
            return at == self.last + 1 or (alone and not number.style)
        return at == self.last + 1 and after_closed and (blank or not number.style)

    def _ends_list(self, row: int, number: Number, at: int) -> Region | None:
        """A number that goes on with a list may yet be the next question's."""
        question, rest = self.questions[at], self.lines[row].text[number.end :]
        if at <= self.last or number.value == "1" or self._claimed_later(row, at):
            return None
        if not rest.strip() or ANSWER_LABEL.match(rest):
            return Region(at)
        if writing_of(question).is_program:
            below = "\n".join(line.text for line in self.lines[row + 1 : row + 3])
            return Region(at) if is_code_for(question, f"{rest}\n{below}") else None
        return Region(at, guessed=True) if number.style == self.style and not is_closed(question) else None

    def _claimed_later(self, row: int, at: int, *, by_values: bool = True) -> bool:
        """Whether the numbers below come back to this question, other than by a new list or in a comment."""
        counted = 0
        for later in range(row + 1, min(row + 10 * _LOOK_AHEAD, len(self.lines))):
            number = self.numbers[later]
            margin = self._margin(later) if number else ""
            is_comment = margin.strip().startswith(_COMMENT_SIGNS) and margin not in self.margins
            if is_comment and number and number.style != "named":
                continue
            if number and number.style not in _LOOSE_STYLES and (by_values or not self._is_value(later)):
                if number.value == "1" or (counted and number.value == str(counted + 1)):
                    counted += 1
                    continue
                counted, place = 0, self._place(number)
                if place is not None and self.last < place <= at and number.style in {self.style, "named"}:
                    return True
            if self.starts_list[later]:
                counted = 1
        return False

    def _is_instruction(self, row: int) -> bool:
        """Numbered instructions stand above the first question, whose numbers then begin again."""
        for later in range(row + 1, min(row + _LOOK_AHEAD, len(self.lines))):
            if (number := self.numbers[later]) and self._place(number) == 0:
                rest = self.lines[later].text[number.end :]
                if self.index.is_stem(0, rest) or fits(self.questions[0], rest):
                    return True
        return False
