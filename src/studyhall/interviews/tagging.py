"""Tags an interview answer by the share of the question's key points that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from studyhall.core.language import Language
from studyhall.evidence import Judge, Judgement, Task, Verdict
from studyhall.llm import Caller

Tag = Literal["excellent", "adequate", "weak", "no_answer"]

_BARS = (0.3, 0.75)
"""The shares at which an answer is adequate, and excellent."""
_LOCAL_BARS = (0.2, 0.65)
"""Lower, since the local judge misses some points that are made in other words."""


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
    adequate, excellent = _BARS if judgement.method == "model" else _LOCAL_BARS
    states = {verdict.state for verdict in judgement.verdicts}
    admits_a_gap = "unsure" in judgement.flags
    if share >= excellent and "contradicted" not in states and (states == {"met"} or not admits_a_gap):
        return "excellent"
    if share >= adequate:
        return "adequate"
    gave_up = admits_a_gap and share == 0
    return "no_answer" if gave_up or "blank" in judgement.flags else "weak"
