"""One student's sheet from its lines."""

import re

from studyhall.core.language import LANGUAGES
from studyhall.core.messages import Message, translate
from studyhall.exams.papers.labels import POINTS_NOTE
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.schema import CodeQuestion, Paper
from studyhall.exams.sheets.answers import read_region
from studyhall.exams.sheets.compact import one_to_a_line
from studyhall.exams.sheets.identity import (
    Identity,
    identity_alone,
    identity_in,
    identity_in_line,
    labels_beside,
)
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.printed import letters_of
from studyhall.exams.sheets.regions import Region, find_regions
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.schema import Answer, Sheet

_UNASSIGNED = Message("exams.sheet_doubt_unassigned")
_FORM_TEXT = re.compile(r"答题[卡纸卷区]|答卷|客观题|主观题|答案|answers?(?:sheet)?")
_SIGNATURE = re.compile(r"[\s#*]*(?:学\s*号|姓\s*名|Student (?:ID|[Nn]umber|No)|Name)[\s*]*[:：]")


def read_lines_as_sheet(
    index: QuestionIndex, source: str, lines: list[Line], margins: list[Line], *, from_word: bool = False
) -> Sheet:
    regions = find_regions(list(one_to_a_line([labels_beside(line) for line in lines], index)), index)
    identity = _take_identity(index.paper, regions) | identity_in(margins)
    if len(index.questions) == 1 and all(region.at is None for region in regions):
        regions = [Region(0, [line for region in regions for line in region.lines])]
    sorting = _Sorting(index, from_word)
    for position, region in enumerate(regions):
        following = next((r.at for r in regions[position + 1 : position + 9] if r.at is not None), None)
        sorting.add(region, len(index.questions) if following is None else following)
    return Sheet(
        source=source,
        student_id=identity.student_id,
        name=identity.name,
        possible_ids=identity.possible_ids,
        answers=sorting.answers(),
        unassigned=tuple(sorting.unassigned),
    )


def _take_identity(paper: Paper, regions: list[Region]) -> Identity:
    """Removes the student's name and number from the regions, and with them the paper's title and rules."""
    labelled, alone = Identity(), Identity()
    advice = "".join(translate("exams.sheet_blank_advice", language) for language in LANGUAGES)
    printed = letters_of(paper.title + paper.instructions + advice)
    for region in regions:
        kept = []
        for line in region.lines:
            outside = region.at is None
            may_sign = outside or (
                line.fence is None and region is regions[-1] and _SIGNATURE.match(line.text)
            )
            if may_sign and (found := identity_in_line(line.text)):
                labelled |= found
            elif outside and line.text.strip() and _is_printed(line.text, printed):
                continue
            elif region is regions[0] and (found := identity_alone(line.text)):
                alone |= found
            else:
                kept.append(line)
        region.lines = kept
    return labelled | alone


def _is_printed(text: str, printed: str) -> bool:
    letters = letters_of(POINTS_NOTE.sub("", text))
    rest = _FORM_TEXT.sub("", letters)
    if not re.search(r"[\w√×✓✗]", text):
        return True
    return (len(letters) > 3 and letters in printed) or (rest != letters and rest in printed)


class _Sorting:
    """Gathers the answers, and sends to review the questions that stray text may have been meant for."""

    def __init__(self, index: QuestionIndex, from_word: bool) -> None:
        self.questions, self.from_word = index.questions, from_word
        self.found: dict[int, Answer] = {}
        self.unassigned: list[str] = []
        self.suspects: set[int] = set()
        self.last = -1
        self.loose_pictures: tuple[str, ...] | None = None

    def add(self, region: Region, following: int) -> None:
        if region.at is None:
            pictures = [line.picture for line in region.lines if line.picture is not None]
            self._stray(text_of(region.lines), following, anywhere=region.misnumbered)
            if pictures:
                self.loose_pictures = tuple(filter(None, pictures))
                self.suspects.update(range(self.last + 1, following))
            return
        reading = read_region(self.questions[region.at], region, from_word=self.from_word)
        answer, earlier = reading.answer, self.found.get(region.at, Answer())
        if region.guessed:
            unsure = Message("exams.sheet_doubt_boundary")
            answer = answer.doubted(unsure)
            self.found[self.last] = self.found[self.last].doubted(unsure)
        self.last = region.at
        if not earlier.is_empty and not answer.is_empty and earlier.text != answer.text:
            self._stray(answer.text, following)
            answer = earlier.doubted(Message("exams.sheet_doubt_twice"))
        self.found[region.at] = earlier if answer.is_empty else answer
        self._stray(reading.stray, following)
        if answer.pictures and following == len(self.questions):
            self.loose_pictures = answer.pictures
        skipped = range(region.at + 1, following)
        if not isinstance(self.questions[region.at], CodeQuestion) and looks_like_code(answer.text):
            self.suspects.update(at for at in skipped if isinstance(self.questions[at], CodeQuestion))
        if re.search(r"\n\s*\n", answer.text) and self.questions[region.at].type == "short":
            self.suspects.update(at for at in skipped[:1] if self.questions[at].type == "short")

    def _stray(self, text: str, following: int, *, anywhere: bool = False) -> None:
        if not text:
            return
        self.unassigned.append(text)
        everywhere = range(len(self.questions))
        at_end = following == len(self.questions)
        self.suspects.update(everywhere if anywhere or at_end else range(self.last + 1, following))
        if looks_like_code(text):
            self.suspects.update(at for at in everywhere if isinstance(self.questions[at], CodeQuestion))

    def answers(self) -> dict[str, Answer]:
        empty = [at for at in range(len(self.questions)) if self.found.get(at, Answer()).is_empty]
        # With most questions empty, a picture is likely a photo of the whole sheet.
        photographed = self.loose_pictures is not None and 2 * len(empty) > len(self.questions)
        for at in empty:
            if photographed:
                photo = Answer(pictures=self.loose_pictures or ())
                self.found[at] = photo.doubted(Message("exams.sheet_doubt_picture"))
            elif at in self.suspects:
                self.found[at] = Answer(doubts=(_UNASSIGNED,))
        return {
            self.questions[at].id: found for at, found in sorted(self.found.items()) if not found.is_empty
        }
