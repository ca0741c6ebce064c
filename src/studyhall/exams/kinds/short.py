"""A short answer in the student's own words, judged against a reference or a rubric."""

import asyncio
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import model_validator

from studyhall.core.language import language_of
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds import Kind, Track
from studyhall.exams.kinds.common.parts import AnswerFound, EditorForm, Engines, Writing, Written
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.papers.respelling import aliases, answer_as, as_amount, as_text, converted, each, renamed
from studyhall.exams.papers.values import PaperPart, Points, Text, fault
from studyhall.exams.sheets.printed import is_rule
from studyhall.exams.sheets.schema import Answer

_RUBRIC_FIELDS = aliases(point="text 要点", points="score marks 分值")


class RubricPoint(PaperPart):
    point: Text
    points: Points


class ShortQuestion(Question):
    type: Literal["short"] = "short"
    reference: str = ""
    rubric: tuple[RubricPoint, ...] = ()
    """Its points need not add up to the question's: they are weights."""

    @model_validator(mode="after")
    def _rubric_has_weight(self) -> Self:
        if self.rubric and not any(item.points for item in self.rubric):
            raise fault("weightless")
        return self

    @property
    def has_key(self) -> bool:
        return bool(self.reference.strip() or self.rubric)


class ShortKind(Kind[ShortQuestion]):
    """`grading.short` is imported on use: reading a paper does not need the libraries that it loads."""

    model = ShortQuestion
    names = ("short_answer", "essay", "open", "简答", "简答题", "问答题")
    field_aliases = aliases(reference="参考答案")
    key_fields = frozenset({"reference", "rubric"})
    editor = EditorForm(script="short.js", model_answer="reference")
    writing = Writing(("short",), is_essay=True, room=2)
    track: Track = "short"
    is_estimated = True

    def respell(self, fields: dict[str, Any]) -> dict[str, Any]:
        return converted(answer_as("reference", fields), reference=as_text, rubric=each(_rubric_point))

    def read(self, question: ShortQuestion, written: Written) -> AnswerFound:
        kept = [line.text for line in written.lines if not is_rule(line.text)]
        return AnswerFound(Answer(text=textwrap.dedent("\n".join([*written.inline, *kept])).strip()))

    async def draft(
        self,
        question: ShortQuestion,
        texts: Mapping[str, str],
        marks: Mapping[str, Decimal],
        engines: Engines,
    ) -> dict[str, DraftMark]:
        from studyhall.exams.grading.short import draft_short

        judge, language = await asyncio.to_thread(engines.judge), language_of(question.text)
        return await draft_short(
            question,
            texts,
            marks,
            judge=judge,
            caller=engines.caller,
            language=language,
            earlier=engines.earlier,
        )

    def alike(self, question: ShortQuestion, texts: Mapping[str, str]) -> Mapping[str, object]:
        from studyhall.exams.grading.short import group_answers

        return {key: index for index, keys in enumerate(group_answers(question, texts)) for key in keys}


def _rubric_point(value: Any) -> Any:
    if isinstance(value, str):
        return {"point": value, "points": 1}
    if not isinstance(value, dict):
        return value
    return converted(renamed(value, _RUBRIC_FIELDS), point=as_text, points=as_amount)
