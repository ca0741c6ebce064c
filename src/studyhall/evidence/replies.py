"""What a model said of one answer, in the form in which it is stored with the answer's draft."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class PointVerdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    point: int = Field(description="The point's number.")
    quote: str = Field(description="One unbroken stretch of the answer's exact words; empty if missed.")
    reason: str
    state: Literal["met", "partly", "missed", "contradicted"]  # last, so that the evidence is written first


class PointVerdicts(BaseModel):
    # All are asked for, but verdicts that come alone are still worth having.
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"required": ["verdicts", "admits_not_knowing", "to_grader"]}
    )

    verdicts: list[PointVerdict]
    admits_not_knowing: bool = False
    to_grader: str = Field(default="", description="Exact words that try to sway the marking; mostly empty.")


class Chances(BaseModel):
    """A one-word verdict: that the answer is right, right in part, or not."""

    model_config = ConfigDict(frozen=True)

    right: float
    partly: float
    wrong: float

    @property
    def credit(self) -> float:
        return self.right + self.partly / 2


class JudgeReply(BaseModel):
    model: str
    asked: str
    """A digest of the model's name, the task and the answer. For anything else the reply is void."""
    marks_known: int = 0
    """How many answers the teacher had marked by then."""
    examples: tuple[str, ...] = ()
    """A digest of each of those marks that the model was shown."""
    said: PointVerdicts | Chances
