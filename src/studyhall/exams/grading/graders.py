"""Has a question's kind draft its answers, and adds the doubts that hold for every kind."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import get_args

from studyhall.core.messages import Message
from studyhall.evidence import Judge
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.kinds import Track
from studyhall.exams.kinds.common.parts import Engines
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.sheets.schema import Answer
from studyhall.llm import Caller

log = logging.getLogger(__name__)

TRACKS: tuple[Track, ...] = get_args(Track)


@dataclass(frozen=True)
class Batch:
    """Answers to one question, and the teacher's own marks for any of them, by the same keys."""

    question: Question
    answers: Mapping[str, Answer]
    marks: Mapping[str, Decimal]
    drafts: Mapping[str, DraftMark] = field(default_factory=dict)
    """Of those that were drafted before."""


class Graders:
    def __init__(self, judge: Callable[[], Judge], code: CodeGrader) -> None:
        """The judge is asked for only if there are short answers, since it loads the encoder."""
        self._judge, self._code = judge, code

    async def draft(self, batch: Batch, caller: Caller) -> dict[str, DraftMark]:
        """Never raises: answers that could not be drafted go to the teacher, and the others go on."""
        try:
            drafts = await self._draft_texts(batch, caller)
        except Exception:
            log.exception("question %s could not be drafted", batch.question.id)
            failed = DraftMark.unjudged(batch.question.points, Message("exams.track_failed"))
            return dict.fromkeys(batch.answers, failed)
        if batch.question.to_check:  # its key or its rules may not be the teacher's
            unchecked = _warning(Message("exams.question_unchecked"))
            answered = (key for key, answer in batch.answers.items() if answer.text.strip())
            drafts |= {key: drafts[key].doubted(unchecked) for key in answered}
        return {key: _as_read(drafts[key], answer) for key, answer in batch.answers.items()}

    async def _draft_texts(self, batch: Batch, caller: Caller) -> dict[str, DraftMark]:
        texts = {key: answer.text for key, answer in batch.answers.items()}
        # A mark given for a picture says nothing about the words beside it.
        marks = {key: mark for key, mark in batch.marks.items() if not batch.answers[key].pictures}
        engines = Engines(self._code, self._judge, caller, batch.drafts)
        return await kind_of(batch.question).draft(batch.question, texts, marks, engines)


def _as_read(draft: DraftMark, answer: Answer) -> DraftMark:
    """The draft, with what was repaired or in doubt when the answer was read from its sheet."""
    if answer.doubts and not answer.text.strip():
        cause, *others = answer.doubts
        return DraftMark.unjudged(draft.max, cause, *map(_warning, (*others, *answer.cautions)))
    repairs = [
        Evidence(outcome="note", message=repair) for repair in answer.repairs if repair not in answer.doubts
    ]
    draft = draft.model_copy(update={"evidence": (*draft.evidence, *repairs)})
    doubts = list(answer.doubts)
    if draft.score != draft.max:  # full marks show that the reading cost the student nothing
        doubts += answer.cautions
        if "\ufffd" in answer.text:
            doubts.append(Message("exams.unread_sign"))
        if answer.repairs and not doubts:
            doubts.append(Message("exams.sheet_caution_repaired"))
    return draft.doubted(*map(_warning, doubts)) if doubts else draft


def _warning(doubt: Message) -> Evidence:
    return Evidence(outcome="warning", message=doubt, teacher_only=True)
