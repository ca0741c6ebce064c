"""Which question a number or a printed stem means, and whether a text could be its answer."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from studyhall.core.text import fold
from studyhall.exams.kinds.code import CodeQuestion, code_questions
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of, writing_of
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.schema import Paper
from studyhall.exams.papers.values import BLANK
from studyhall.exams.sheets.cells import tested_names
from studyhall.exams.sheets.expected import ExpectedFiles
from studyhall.exams.sheets.printed import letters_of, subtract
from studyhall.exams.sheets.repair import looks_like_code

_OPENING = 4
_BRACKETED = re.compile(r"[(（\[【]([^()（）\[\]【】]{0,20})[)）\]】]|(?<![_＿])[_＿]+([^_＿]{1,12})[_＿]+")


class QuestionIndex:
    """Questions go by their position in the paper."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.questions = paper.questions
        self.programs = code_questions(paper.questions)
        self.languages = frozenset(question.language for question in self.programs.values())
        ids = [fold(question.id) for question in self.questions]
        digits = [re.sub(r"^\D*0*(?=\d)", "", name) for name in ids]
        if len(set(digits)) < len(digits) or not all(name[:1].isdigit() for name in digits):
            digits = [str(at + 1) for at in range(len(digits))]
        self._by_name = {name: at for names in (digits, ids) for at, name in enumerate(names)}
        self._stems = [question.text.split("\n")[0] for question in self.questions]
        self._by_opening = defaultdict(list)
        for at, stem in enumerate(self._stems):
            self._by_opening[letters_of(BLANK.split(stem)[0])[:_OPENING]].append(at)

    @cached_property
    def expected_files(self) -> dict[int, ExpectedFiles]:
        return {at: ExpectedFiles(question) for at, question in self.programs.items()}

    @cached_property
    def tested_names(self) -> dict[int, set[str]]:
        return {at: tested_names(question) for at, question in self.programs.items()}

    def is_code(self, text: str) -> bool:
        """In any language that the paper asks for."""
        return looks_like_code(text, "python", *self.languages - {"python", "c", "cpp", "java"})

    def named(self, name: str) -> int | None:
        return self._by_name.get(fold(name).strip())

    def headed(self, heading: str) -> int | None:
        """The question that a cell such as `3`, `Q3`, `第3题（2 分）` or its own text names."""
        if (at := self.named(heading)) is not None:
            return at
        number = leading_number(heading)
        rest = heading[number.end :] if number else heading
        if number and (number.style or not _BRACKETED.sub("", rest).strip()):
            return self.named(number.value)
        return next((at for at in self.opening(rest) if self.is_stem(at, rest)), None)

    def in_file_name(self, path: str) -> int | None:
        """The one question that a name such as `007_q3.txt` or `第3题.ipynb` spells out."""
        words = re.split(r"[\s_-]+|(?=第)|(?<=题)", PurePosixPath(path).stem)
        numbers = [number for word in words if (number := leading_number(word)) and number.style == "named"]
        return self.named(numbers[0].value) if len(numbers) == 1 else None

    def opening(self, text: str) -> list[int]:
        """The questions that begin like this text."""
        opening = letters_of(text[:40])[:_OPENING]
        return self._by_opening.get(opening, []) if len(opening) == _OPENING else []

    def is_stem(self, at: int, text: str) -> bool:
        stem = self._stems[at]
        found = subtract(stem, take_bracketed(self.questions[at], text)[1])
        return bool(found and letters_of(stem) and len(letters_of(found.before)) < 2 + _OPENING)


def is_code_for(question: Question, text: str) -> bool:
    languages = [question.language] if isinstance(question, CodeQuestion) else []
    return looks_like_code(text, *languages)


def is_closed(question: Question) -> bool:
    return writing_of(question).is_closed


def fits(question: Question, text: str) -> bool:
    return kind_of(question).fits(question, text)


def take_bracketed(question: Question, text: str) -> tuple[list[str], str]:
    """The answers written into brackets or onto a line in a stem, and the stem without them."""
    taken: list[str] = []

    def take(found: re.Match[str]) -> str:
        inside = (found[1] or found[2] or "").strip()
        if len(inside) > 9 or not fits(question, inside) or fold(found[0]) in fold(question.text):
            return found[0]
        taken.append(inside)
        return "（）"

    return taken, _BRACKETED.sub(take, text) if is_closed(question) else text
