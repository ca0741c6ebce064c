"""Tags an interview answer by the share of the question's key points that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from studyhall.core.language import Language
from studyhall.evidence import Judge, Judgement, Task, Verdict
from studyhall.interviews.mixups import with_mixups
from studyhall.llm import Caller

Tag = Literal["excellent", "adequate", "weak", "no_answer"]

_BARS = (0.3, 0.75)
"""The shares at which an answer is adequate, and excellent."""
_LOCAL_BARS = (0.2, 0.65)
"""Lower, since the local judge misses some points that are made in other words."""
_NEARLY_ALL = 0.75
"""The share of the points that an excellent answer at least touches: two of three are not enough."""
_COST_OF_ERROR = 0.5
"""Saying the opposite of a point is worse than leaving it out."""
_NEAR, _PARAPHRASE = 0.45, 0.6
"""The closeness to some point, or else the share of them all, that shows an answer to be on the subject."""


@dataclass(frozen=True)
class Tagged:
    tag: Tag
    judgement: Judgement


async def tag_answer(
    question: str, key_points: Sequence[str], answer: str, *, judge: Judge, caller: Caller, language: Language
) -> Tagged:
    """There must be at least one key point."""
    task = Task(question, tuple(key_points))
    [judgement] = await judge.judge(task, [answer], caller=caller, language=language)
    if judgement.method == "encoder":
        judgement = _unless_astray(judgement)
    if judgement.method != "model":
        judgement = with_mixups(task, answer, judgement)
    share = fmean(verdict.credit for verdict in judgement.verdicts)
    return Tagged(_tag(share, judgement), judgement)


def _unless_astray(judgement: Judgement) -> Judgement:
    """To the encoder, a fluent answer on another subject often resembles a point or two by chance."""
    verdicts = judgement.verdicts
    if (
        max(one.closeness for one in verdicts) >= _NEAR
        or fmean(one.credit for one in verdicts) >= _PARAPHRASE
    ):
        return judgement
    unearned = (Verdict(one.point, "missed", 0) if one.credit else one for one in verdicts)
    return replace(judgement, verdicts=tuple(unearned))


def _tag(share: float, judgement: Judgement) -> Tag:
    adequate, excellent = _BARS if judgement.method == "model" else _LOCAL_BARS
    states = {verdict.state for verdict in judgement.verdicts}
    admits_a_gap = "unsure" in judgement.flags
    wrong = fmean(verdict.state == "contradicted" for verdict in judgement.verdicts)
    touched = fmean(verdict.credit > 0 for verdict in judgement.verdicts)
    complete = states == {"met"} or (touched >= _NEARLY_ALL and not wrong and not admits_a_gap)
    if share >= excellent and complete:
        return "excellent"
    if share - _COST_OF_ERROR * wrong >= adequate:
        return "adequate"
    gave_up = admits_a_gap and share == 0
    return "no_answer" if gave_up or "blank" in judgement.flags else "weak"
