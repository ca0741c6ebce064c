"""Gathers a sheet's answers, and says which of them the rest of the sheet puts in doubt."""

import re
from collections.abc import Mapping

from studyhall.core.language import HAN
from studyhall.core.messages import Message
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of, writing_of
from studyhall.exams.papers.lines import text_of
from studyhall.exams.sheets.answers import read_region
from studyhall.exams.sheets.numbers import QuestionIndex, fits, is_closed, is_code_for
from studyhall.exams.sheets.printed import letters_of
from studyhall.exams.sheets.regions import Region
from studyhall.exams.sheets.remarks import (
    Concern,
    about_any,
    hinted_in,
    is_sentence,
    named_in,
    numbered_in,
    picked_in,
    remarked,
)
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.sharing import borrowing, misplaced
from studyhall.exams.sheets.sql_text import comments_in
from studyhall.exams.sheets.syntax import bare, foreign_line

UNASSIGNED = Message("exams.sheet_doubt_unassigned")
_PICTURE = Message("exams.sheet_doubt_picture")
_SOME_PICTURE = Message("exams.sheet_doubt_some_picture")
_ELSEWHERE = Message("exams.sheet_caution_elsewhere")
_LEFT_OUT = Message("exams.sheet_caution_left_out")
_BOUNDARY = Message("exams.sheet_doubt_boundary")
_PROSE = re.compile(rf"[{HAN}]|(?i:question) |(?:\b[A-Za-z]{{1,20}}\d?,? ){{4}}")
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
        self._remarks: list[Concern] = []
        self._about_any: list[Concern] = []
        self._code_astray = self._strays_at_end = False
        self._last = -1
        self._loose_pictures: tuple[str, ...] | None = None

    def add(self, region: Region, following: int) -> None:
        """`following` is the next question that has a region."""
        if region.may_continue:
            self._cautions += [(at, _BOUNDARY) for at in (self._last, region.at) if at is not None]
        self._cautions += [(at, _ELSEWHERE) for at in region.passed_over]
        self._cautions += [(at, Message("exams.sheet_caution_numbering")) for at in region.unsure]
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

    def add_aside(self, text: str) -> None:
        """A line that is no answer, such as the student's name or a footer, may yet name a question."""
        if len(self.questions) > 1 and (named := list(named_in(self.index, text))):
            self.unassigned.append(text)
            self._remarks += named

    def is_guessed(self, cause: Message) -> None:
        """No answer is sure to be under its own question."""
        self._cautions += [(at, cause) for at in range(len(self.questions))]

    def _add_loose(self, region: Region, following: int) -> None:
        text, anywhere = text_of(region.lines), self._anywhere
        self._stray(text, following, misnumbered=region.misnumbered)
        is_title = all(line.heading for line in region.lines if line.text.strip())
        if is_title and not self.index.is_code(text):
            self._anywhere = anywhere
        elif self._last >= 0 or following == len(self.questions):
            self._note_loose(text)
        else:  # above the first question, where a school prints its own notices
            self._remarks += hinted_in(self.index, text, options=True)
        if pictures := [line.picture for line in region.lines if line.picture is not None]:
            self._loose_pictures = tuple(filter(None, pictures))
            self._suspects.update(range(self._last + 1, following))
            self.may_be_anywhere(_SOME_PICTURE)

    def _note_loose(self, text: str) -> None:
        self._about_any = self._about_any or list(about_any(self.index, text))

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
            answer = earlier.doubted(*answer.doubts).cautioned(*answer.cautions)
            answer = answer.model_copy(update={"pictures": pictures})
        self.found[at] = answer.doubted(*earlier.doubts).cautioned(*earlier.cautions)
        if reading.stray:
            self._stray(reading.stray, following)
            self._cautions.append((at, _LEFT_OUT))
            self._note_loose(reading.stray if following == len(self.questions) else "")
            self._remarks += hinted_in(self.index, reading.stray, options=False)
        self._weigh_remarks(at, reading.answer, following)
        if any(line.cell is not None for line in region.lines) and at not in self.index.programs:
            self._cautions.append((at, Message("exams.sheet_caution_output")))
        self._cautions += [(at, _LEFT_OUT)] if region.is_cut else []
        numbered = region.mentioned | region.passed_over
        if writing_of(question).is_verbatim and numbered.intersection(range(at + 1, following)):
            self._cautions.append((at, _BOUNDARY))
        if _PICTURE in answer.doubts:
            self.may_be_anywhere(_SOME_PICTURE)
            if following == len(self.questions):
                self._loose_pictures = answer.pictures
        if answer.text and not fits(question, answer.text):
            for skipped in range(at + 1, min(following, at + _MOST_SKIPPED)):
                self._weigh_skipped(at, skipped, answer)

    def _weigh_remarks(self, at: int, answer: Answer, following: int) -> None:
        """An answer, or what was trimmed off a program, may speak of another question."""
        question = self.questions[at]
        given = question.text + kind_of(question).starter(question)
        own = "\n".join(line for line in answer.text.split("\n") if line.strip() not in given)
        program = self.index.programs.get(at)
        spoken = comments_in(own) if program and program.language == "sql" else own  # `q1` is a usual alias
        found = list(named_in(self.index, spoken, in_code=writing_of(question).is_listing))
        if writing_of(question).is_verbatim:  # its last lines may be a change of mind
            found += [one for one in picked_in(self.index, own) if one[0] in self.found]
        for line in _trimmed(question, answer):
            named = [one for one in named_in(self.index, line) if one[0] != at]
            is_closing = following == len(self.questions) and (answer.original or "").rstrip().endswith(line)
            if named or (is_closing and is_sentence(line)):
                self.unassigned.append(line)
                self._note_loose("" if named else line)
                found += named
        if program:  # a sentence that was run with the program
            foreign = foreign_line(answer.text, program.language) or ""
            self._note_loose(
                foreign if following == len(self.questions) and answer.text.endswith(foreign) else ""
            )
            statements = [foreign] if program.language == "sql" else bare(own, program.language).split("\n")
            found += named_in(self.index, "\n".join(line for line in statements if _PROSE.search(line)))
        self._remarks += [one for one in found if one[0] != at]

    def _weigh_skipped(self, at: int, skipped: int, answer: Answer) -> None:
        """A question whose number is missing may have been answered below the one before it."""
        question, other, text = self.questions[at], self.questions[skipped], answer.original or answer.text
        lines = [line for line in text.split("\n") if line.strip()]
        writing, blanks = writing_of(question), kind_of(question).blanks(question)
        is_next, is_program = skipped == at + 1, writing.is_program
        if writing_of(other).is_program:
            likely = is_code_for(other, text) and not is_program
            possible = False
        elif is_closed(other):
            likely, possible = False, any(fits(other, line) for line in lines[1:][-_MOST_SKIPPED:])
        else:
            are_essays = writing.is_essay and writing_of(other).is_essay
            likely = is_next and are_essays and bool(re.search(r"\n\s*\n", text))
            possible = is_next and bool(answer.original or answer.cautions if is_program else lines[1:])
        number = rf"(?<=[\s。；;.])(?:Q|第)?{re.escape(other.id)}(?:[.、．:：)）](?!\d)|题)"
        if writing.is_closed or blanks:  # it holds more than was asked for
            wanted = blanks or 1
            is_numbered = re.search(rf"[\s,，;；、。]{re.escape(other.id)}[\s.,，=-]\s*\S", text)
            possible |= bool(is_numbered) or (is_next and len(re.split(r"[\s,，;；、]+", text)) > wanted)
        if likely:
            self._suspects.add(skipped)
        elif possible or (not is_program and any(re.search(number, line) for line in lines)):
            self._if_empty[skipped] = Message("exams.sheet_caution_run_on")
            self._cautions += [(at, _BOUNDARY)] if blanks else []

    def _stray(self, text: str, following: int, *, misnumbered: bool = False) -> None:
        if not text:
            return
        self.unassigned.append(text)
        self._remarks += [*named_in(self.index, text), *numbered_in(self.index, text)]
        self.may_be_anywhere(UNASSIGNED)
        self._strays_at_end |= misnumbered or following == len(self.questions)
        self._suspects.update(range(self._last + 1, following))
        self._code_astray |= self.index.is_code(text)

    def answers(self) -> dict[str, Answer]:
        found = {at: self.found.get(at, Answer()) for at in range(len(self.questions))}
        empty = [at for at, answer in found.items() if answer.is_empty]
        # With most questions empty, a picture is likely a photo of the whole sheet.
        photographed = self._loose_pictures is not None and 2 * len(empty) > len(self.questions)
        programs = set(self.index.programs if self._code_astray else ())
        for at in empty:
            if photographed:
                found[at] = Answer(pictures=self._loose_pictures or (), doubts=(_PICTURE,))
            elif self._strays_at_end or at in self._suspects or at in programs:
                found[at] = Answer(doubts=(UNASSIGNED,))
            elif cause := self._if_empty.get(at) or self._anywhere:
                found[at] = Answer(cautions=(cause,))
        astray = [(at, Message("exams.sheet_caution_code_astray")) for at in programs if found[at].text]
        for at, caution in [
            *self._cautions,
            *astray,
            *borrowing(self.questions, found),
            *misplaced(self.questions, found),
        ]:
            if at in found:
                found[at] = found[at].cautioned(caution)
        for at, remark in (*self._remarks, *self._about_any):
            found[at] = remarked(found[at], remark)
        return {self.questions[at].id: answer for at, answer in found.items() if not answer.is_empty}


def _trimmed(question: Question, answer: Answer) -> list[str]:
    """The lines of prose that were under the question but are not in its program."""
    kept = {letters_of(line) for line in answer.text.split("\n")}
    lines = (line.strip() for line in (answer.original or "").split("\n"))
    return [
        line
        for line in lines
        if letters_of(line) and letters_of(line) not in kept and not is_code_for(question, line)
    ]
