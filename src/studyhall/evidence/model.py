"""Asks a chat model for a verdict on each point, and believes only those whose quote is in the answer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from studyhall.core.language import Language
from studyhall.core.text import find_quote
from studyhall.evidence.cache import Cache
from studyhall.evidence.guards import Screened
from studyhall.evidence.verdicts import Example, Judgement, Span, Task, Verdict
from studyhall.llm import Caller, Gateway, Prompt

_CREDIT = {"met": 1.0, "partly": 0.5, "missed": 0.0, "contradicted": 0.0}
_EXAMPLES = 3
_LONGEST_EXAMPLE = 600


class PointVerdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    point: int = Field(description="The point's number.")
    quote: str = Field(description="One unbroken stretch of the answer's exact words; empty if missed.")
    reason: str
    state: Literal["met", "partly", "missed", "contradicted"]  # last, so that the evidence is written first


class PointVerdicts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verdicts: list[PointVerdict]


JUDGE_POINTS = Prompt(Path(__file__).with_suffix(".jinja"), output=PointVerdicts)


class ModelJudge:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        # A class is redrafted whenever the teacher gives a mark. New examples do not warrant new calls.
        self._replies: Cache[tuple[object, ...], PointVerdicts] = Cache(20_000)

    async def judge(
        self,
        task: Task,
        answer: Screened,
        local: Judgement,
        examples: Sequence[Example],
        caller: Caller,
        language: Language,
    ) -> Judgement:
        """Raises `ModelError` if the model fails, or twice quotes what is not in the answer."""
        key = (caller.tenant_id, task, answer.text, language)
        reply = self._replies.get(key) or await self._gateway.ask(
            JUDGE_POINTS,
            {
                "task": task,
                "answer": answer.text,
                "examples": _spread(examples, answer),
                "language": language,
            },
            purpose="grading",
            caller=caller,
            check=lambda reply: _complaint(reply, task, answer.text),
        )
        self._replies.put(key, reply)
        given = sorted(reply.verdicts, key=lambda verdict: verdict.point)
        verdicts = tuple(_settle(*pair, answer) for pair in zip(local.verdicts, given, strict=True))
        # Models' own confidence says little, so it comes from how far an independent judge agrees.
        gap = fmean(
            abs(ours.credit - theirs.credit) for ours, theirs in zip(verdicts, local.verdicts, strict=True)
        )
        halves = fmean(verdict.state == "partly" for verdict in verdicts)
        return replace(local, verdicts=verdicts, method="model", confidence=0.95 - 0.45 * gap - 0.2 * halves)


def _spread(examples: Sequence[Example], answer: Screened) -> list[Example]:
    """The lowest, a middling and the highest of the marks given to other answers."""
    usable = [
        one for one in examples if one.answer != answer.original and len(one.answer) <= _LONGEST_EXAMPLE
    ]
    usable.sort(key=lambda example: example.share)
    return usable if len(usable) <= _EXAMPLES else [usable[0], usable[len(usable) // 2], usable[-1]]


def _complaint(reply: PointVerdicts, task: Task, answer: str) -> str | None:
    count = len(task.points)
    if sorted(verdict.point for verdict in reply.verdicts) != list(range(1, count + 1)):
        return f"Give exactly one verdict for each of the points 1 to {count}."
    for verdict in reply.verdicts:
        if verdict.state != "missed" and not _locate(verdict.quote, answer):
            return f"The quote for point {verdict.point} is not in the answer. Copy the answer's exact words."
    return None


def _locate(quote: str, answer: str) -> Span | None:
    quote = quote.strip(' "“”….。')
    return find_quote(quote, answer)


def _settle(local: Verdict, given: PointVerdict, answer: Screened) -> Verdict:
    span = None if given.state == "missed" else _locate(given.quote, answer.text)
    quote = answer.original[slice(*span)] if span else ""
    return Verdict(local.point, given.state, _CREDIT[given.state], span, quote, given.reason, local.closeness)
