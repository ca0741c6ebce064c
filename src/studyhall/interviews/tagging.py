"""Tags an interview answer by the share of the question's key points that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from studyhall.core.language import Language
from studyhall.evidence import Judge, Judgement, Task, Verdict
from studyhall.llm import Caller

Tag = Literal["excellent", "adequate", "weak", "no_answer"]

_EXCELLENT = 0.7
_ADEQUATE = 0.3


@dataclass(frozen=True)
class Tagged:
    tag: Tag
    share: float
    """How much of the key points was made, from 0 to 1."""
    judgement: Judgement

    @property
    def made(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.judgement.verdicts if verdict.state == "met")

    @property
    def missed(self) -> tuple[Verdict, ...]:
        """The points not fully made, the one most worth a follow-up first."""
        rest = [verdict for verdict in self.judgement.verdicts if verdict.state != "met"]
        return tuple(sorted(rest, key=lambda verdict: (verdict.state != "contradicted", verdict.credit)))


async def tag_answer(
    question: str, key_points: Sequence[str], answer: str, *, judge: Judge, caller: Caller, language: Language
) -> Tagged:
    """There must be at least one key point."""
    task = Task(question, tuple(key_points))
    [judgement] = await judge.judge(task, [answer], caller=caller, language=language)
    share = fmean(verdict.credit for verdict in judgement.verdicts)
    return Tagged(_tag(share, judgement), share, judgement)


def _tag(share: float, judgement: Judgement) -> Tag:
    if share >= _ADEQUATE:
        return "excellent" if share >= _EXCELLENT else "adequate"
    return "no_answer" if {"blank", "unsure"} & set(judgement.flags) else "weak"
