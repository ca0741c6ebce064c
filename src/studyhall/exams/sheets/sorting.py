"""Gathers a sheet's answers, and says which of them the rest of the sheet puts in doubt."""

import re
from collections.abc import Mapping

from studyhall.core.messages import Message
from studyhall.exams.papers.lines import text_of
from studyhall.exams.papers.schema import CodeQuestion
from studyhall.exams.sheets.answers import read_region
from studyhall.exams.sheets.cells import tested_names
from studyhall.exams.sheets.numbers import QuestionIndex, fits, is_closed
from studyhall.exams.sheets.regions import Region
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.sharing import borrowing

UNASSIGNED = Message("exams.sheet_doubt_unassigned")
_PICTURE = Message("exams.sheet_doubt_picture")
_SOME_PICTURE = Message("exams.sheet_doubt_some_picture")
_ELSEWHERE = Message("exams.sheet_caution_elsewhere")
_LEFT_OUT = Message("exams.sheet_caution_left_out")
_BOUNDARY = Message("exams.sheet_doubt_boundary")
_MOST_SKIPPED = 20


class Sorting:
    def __init__(self, index: QuestionIndex, from_word: bool, programs: Mapping[int, Answer]) -> None:
        """`programs` are answers that were already taken from a notebook's cells."""
        self.index, self.questions, self.from_word = index, index.questions, from_word
        self.found = dict(programs)
        self.unassigned: list[str] = []
        self._programs = programs
        self._suspects: set[int] = set()
        """The questions that stray text was likely meant for, if they have no answer."""
        self._if_empty: dict[int, Message] = {}
        """Why a question with no answer may have been answered all the same."""
        self._anywhere: Message | None = None
        """The same, of every question."""
        self._cautions: list[tuple[int, Message]] = []
        self._code_astray = self._strays_at_end = False
        self._last = -1
        self._loose_pictures: tuple[str, ...] | None = None

    def add(self, region: Region, following: int) -> None:
        """`following` is the next question that has a region."""
        if region.may_continue:
            self._cautions += [(at, _BOUNDARY) for at in (self._last, region.at) if at is not None]
        self._cautions += [(at, _ELSEWHERE) for at in region.passed_over]
        self._if_empty |= dict.fromkeys(region.mentioned, _ELSEWHERE)
        if any(line.in_box and line.text.strip() for line in region.lines):
            near = {self._last, following, *range(self._last, following)}
            self._cautions += [(at, Message("exams.sheet_caution_box")) for at in near]
        if region.at is None:
            self._add_loose(region, following)
        else:
            self._add_answer(region, region.at, following)

    def may_be_anywhere(self, cause: Message) -> None:
        self._anywhere = self._anywhere or cause

    def _add_loose(self, region: Region, following: int) -> None:
        text, anywhere = text_of(region.lines), self._anywhere
        self._stray(text, following, misnumbered=region.misnumbered)
        is_title = all(line.heading for line in region.lines if line.text.strip())
        if is_title and not looks_like_code(text):
            self._anywhere = anywhere
        if pictures := [line.picture for line in region.lines if line.picture is not None]:
            self._loose_pictures = tuple(filter(None, pictures))
            self._suspects.update(range(self._last + 1, following))
            self.may_be_anywhere(_SOME_PICTURE)

    def _add_answer(self, region: Region, at: int, following: int) -> None:
        question = self.questions[at]
        reading = read_region(question, region, from_word=self.from_word, program=self._programs.get(at))
        answer = reading.answer
        earlier = Answer() if at in self._programs else self.found.get(at, Answer())
        if region.guessed:
            answer = answer.doubted(_BOUNDARY)
            self.found[self._last] = self.found[self._last].doubted(_BOUNDARY)
        self._last = at
        if earlier.text and answer.text and earlier.text != answer.text:
            self._stray(answer.original or answer.text, following)
            answer = earlier.doubted(Message("exams.sheet_doubt_twice"))
        elif not answer.text:
            pictures = earlier.pictures + answer.pictures
            answer = earlier.doubted(*answer.doubts).model_copy(update={"pictures": pictures})
        self.found[at] = answer.doubted(*earlier.doubts).cautioned(*earlier.cautions)
        if reading.stray:
            self._stray(reading.stray, following)
            self._cautions.append((at, _LEFT_OUT))
        if any(line.cell is not None for line in region.lines) and not isinstance(question, CodeQuestion):
            self._cautions.append((at, Message("exams.sheet_caution_output")))
        if _PICTURE in answer.doubts:
            self.may_be_anywhere(_SOME_PICTURE)
            if following == len(self.questions):
                self._loose_pictures = answer.pictures
        if answer.text and not is_closed(question):
            for skipped in range(at + 1, min(following, at + _MOST_SKIPPED)):
                self._weigh_skipped(at, skipped, answer)

    def _weigh_skipped(self, at: int, skipped: int, answer: Answer) -> None:
        """A question whose number is missing may have been answered below the one before it."""
        question, other, text = self.questions[at], self.questions[skipped], answer.original or answer.text
        lines = [line for line in text.split("\n") if line.strip()]
        is_next, is_program = skipped == at + 1, isinstance(question, CodeQuestion)
        if isinstance(other, CodeQuestion):
            likely = looks_like_code(text) and not is_program
            possible = is_program and is_next and _holds_another_program(text, other)
            self._cautions += [(at, Message("exams.sheet_caution_blocks"))] if possible else []
        elif is_closed(other):
            likely, possible = False, any(fits(other, line) for line in lines[1:][-_MOST_SKIPPED:])
        else:
            likely = is_next and question.type == other.type == "short" and bool(re.search(r"\n\s*\n", text))
            possible = is_next and bool(answer.original or answer.cautions if is_program else lines[1:])
        number = rf"(?<=[\s。；;.])(?:Q|第)?{re.escape(other.id)}(?:[.、．:：)）](?!\d)|题)"
        if likely:
            self._suspects.add(skipped)
        elif possible or (not is_program and any(re.search(number, line) for line in lines)):
            self._if_empty[skipped] = Message("exams.sheet_caution_run_on")

    def _stray(self, text: str, following: int, *, misnumbered: bool = False) -> None:
        if not text:
            return
        self.unassigned.append(text)
        self.may_be_anywhere(UNASSIGNED)
        self._strays_at_end |= misnumbered or following == len(self.questions)
        self._suspects.update(range(self._last + 1, following))
        self._code_astray |= looks_like_code(text)

    def answers(self) -> dict[str, Answer]:
        found = {at: self.found.get(at, Answer()) for at in range(len(self.questions))}
        empty = [at for at, answer in found.items() if answer.is_empty]
        # With most questions empty, a picture is likely a photo of the whole sheet.
        photographed = self._loose_pictures is not None and 2 * len(empty) > len(self.questions)
        programs = {at for at in found if self._code_astray and self.questions[at].type == "code"}
        for at in empty:
            if photographed:
                found[at] = Answer(pictures=self._loose_pictures or (), doubts=(_PICTURE,))
            elif self._strays_at_end or at in self._suspects or at in programs:
                found[at] = Answer(doubts=(UNASSIGNED,))
            elif cause := self._if_empty.get(at) or self._anywhere:
                found[at] = Answer(cautions=(cause,))
        astray = [(at, Message("exams.sheet_caution_code_astray")) for at in programs if found[at].text]
        for at, caution in [*self._cautions, *astray, *borrowing(self.questions, found)]:
            if at in found:
                found[at] = found[at].cautioned(caution)
        return {self.questions[at].id: answer for at, answer in found.items() if not answer.is_empty}


def _holds_another_program(code: str, other: CodeQuestion) -> bool:
    """It has the other question's function, starts twice, or reads again after it has printed."""
    if other.language != "python":
        return len(re.findall(r"\bmain\s*\(", code)) > 1
    after_output = code.partition("print(")[2]
    defined = set(re.findall(r"(?:def|class) (\w+)", code))
    return bool(defined & tested_names(other) or re.search(r"(?m)^\S.{0,80}input\(", after_output))
