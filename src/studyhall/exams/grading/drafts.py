"""What every grading track says of one answer. A draft becomes a mark only when a teacher decides."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from studyhall.core.messages import Message

Judge = Literal["rule", "terms", "encoder", "model", "sandbox", "teacher"]
PROVERS: tuple[Judge, ...] = ("rule", "sandbox")
"""What the others say is an opinion."""
Outcome = Literal["met", "partial", "missed", "warning", "note"]

HUNDREDTH = Decimal("0.01")
MISS = Fraction(1, 2)
"""A draft off by this share or more has missed. Half counts, or a draft of half the points never could."""


class RowTable(BaseModel):
    """Rows that a query gave, or that a table holds."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    caption: Message
    columns: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    """None is NULL."""
    marked: tuple[int, ...] = ()
    """The rows that the table beside it lacks, counted from 0."""
    more: int = 0
    """How many rows are left out."""


class Evidence(BaseModel):
    """One checked finding: a scoring point, a test, or something that a person should look at."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    outcome: Outcome
    message: Message
    span: tuple[int, int] | None = None
    """Where in the answer's text it was found, as slice bounds."""
    detail: str = ""
    """Text shown as it is below the message, such as a compiler's output."""
    tables: tuple[RowTable, ...] = ()
    """A page shows these side by side in place of `detail`, which says the same as text."""
    teacher_only: bool = False
    """Never shown to a student, even after publishing."""


class DraftMark(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    score: Decimal | None
    """None if the answer could not be judged. That is not a zero, and no total counts it."""
    max: Decimal
    confidence: float = Field(ge=0, le=1)
    needs_review: bool
    judged_by: Judge | None
    evidence: tuple[Evidence, ...] = ()
    cause: Message | None = None
    """Why it could not be judged."""
    teaches: float = 0
    """How much a teacher's mark for this answer would tell about the question's other answers."""
    model_reply: dict[str, JsonValue] | None = None
    """What a chat model said of the answer. It goes with the draft, so "Grade again" asks anew."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.score is None:
            if self.cause is None or not self.needs_review:
                raise ValueError("an unjudged answer has a cause and needs review")
        elif not 0 <= self.score <= self.max:
            raise ValueError("the score is outside the question's points")
        return self

    @classmethod
    def certain(cls, score: Decimal, max: Decimal, judged_by: Judge, *evidence: Evidence) -> Self:
        return cls(
            score=score, max=max, confidence=1, needs_review=False, judged_by=judged_by, evidence=evidence
        )

    @classmethod
    def unjudged(cls, max: Decimal, cause: Message, *evidence: Evidence) -> Self:
        return cls(
            score=None,
            max=max,
            confidence=0,
            needs_review=True,
            judged_by=None,
            evidence=evidence,
            cause=cause,
        )

    def doubted(self, *evidence: Evidence) -> Self:
        """The same score, sent to a person for these reasons."""
        changes = {
            "needs_review": True,
            "confidence": min(self.confidence, 0.5),
            "evidence": (*evidence, *self.evidence),
        }
        return self.model_copy(update=changes)


def share_of(points: Decimal, share: Fraction) -> Decimal:
    """That share of the points, to the hundredth in which all marks are kept."""
    return (points * share.numerator / share.denominator).quantize(HUNDREDTH, ROUND_HALF_UP)


def number(score: Decimal) -> int | float:
    """A score as JSON and people write it: 2 and 2.5, not 2.00 and 2.50."""
    return int(score) if score == int(score) else float(score)
