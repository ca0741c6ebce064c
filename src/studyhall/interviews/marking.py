"""Marks an interview answer, and tags it by the share of the question's key points that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from studyhall.core.language import Language
from studyhall.evidence import Judge, Judgement, JudgingTask
from studyhall.interviews.offline.chance_likeness import unless_astray
from studyhall.interviews.offline.experience import mark_aspects
from studyhall.interviews.offline.mixups import with_mixups
from studyhall.interviews.schemas import InterviewQuestion, PointMark, Reply, Tag
from studyhall.llm import Caller

_BARS = (0.3, 0.75)
"""The shares at which an answer is adequate, and excellent."""
_OFFLINE_BARS = (0.2, 0.65)
"""Lower, since the offline judge misses some points that are made in other words."""
_NEARLY_ALL = 0.75
"""The share of the points that an excellent answer at least touches: two of three are not enough."""
_COST_OF_ERROR = 0.5
"""Saying the opposite of a point is worse than leaving it out."""
_EXCELLENT, _ADEQUATE = 0.8, 0.3
"""The bars for a single point, and for an account that is marked by cue words."""
_ECHOED = 0.4
"""What a point is worth when made in the question's own words: little enough to be followed up."""


@dataclass(frozen=True)
class Tagged:
    tag: Tag
    judgement: Judgement


async def mark_reply(
    question: InterviewQuestion,
    point: int | None,
    text: str,
    *,
    judge: Judge,
    caller: Caller,
    language: Language,
) -> Reply:
    """An answer to a follow-up is tagged on the `point` that was asked for, and may earn the others too."""
    asked = question.text if point is None else question.points[point].follow_up or question.text
    points = [one.text for one in question.points]
    tagged = await tag_answer(asked, points, text, judge=judge, caller=caller, language=language)
    judgement, tag = tagged.judgement, tagged.tag
    marks = tuple(
        PointMark(state=one.state, credit=one.credit, quote=one.quote) for one in judgement.verdicts
    )
    if question.aspects and not judgement.is_reasoned:
        marks = mark_aspects(question, judgement.judged_text)
        tag = _tag_by_credit(fmean(mark.credit for mark in marks), judgement)
    if point is not None:
        tag = _tag_by_credit(1 if marks[point].state == "met" else marks[point].credit, judgement)
    return Reply(
        action="answer",
        text=text,
        tag=tag,
        marks=marks,
        method=judgement.method,
        fallback_used=judgement.fallback_used,
    )


async def tag_answer(
    question: str, key_points: Sequence[str], answer: str, *, judge: Judge, caller: Caller, language: Language
) -> Tagged:
    """There must be at least one key point."""
    task = JudgingTask(question, tuple(key_points))
    [judgement] = await judge.judge(task, [answer], caller=caller, language=language)
    if judgement.is_reasoned:
        judgement = _unless_echoed(judgement)
    else:
        judgement = with_mixups(task, answer, unless_astray(judgement))
    return Tagged(_beside_verdict(_tag(judgement), judgement), judgement)


def _beside_verdict(tag: Tag, judgement: Judgement) -> Tag:
    """A small model's one word says whether the answer passes. The points say how well."""
    if (whole := judgement.whole) is None:
        return tag
    if whole.wrong > 0.5 and tag != "no_answer":
        return "weak"
    return "adequate" if whole.right > 0.5 and tag == "weak" and not judgement.suspect else tag


def _unless_echoed(judgement: Judgement) -> Judgement:
    """No teacher looks over an interview, so a doubt has to be settled by asking again."""
    if "question_echoed" not in judgement.flags:
        return judgement
    verdicts = (
        replace(one, state="partly", credit=_ECHOED) if one.credit else one for one in judgement.verdicts
    )
    return replace(judgement, verdicts=tuple(verdicts))


def _may_be_excellent(judgement: Judgement) -> bool:
    """The offline judge sets words to the grader aside. A model has read them, and may have been swayed."""
    return not (judgement.method == "model" and judgement.suspect)


def _tag_by_credit(credit: float, judgement: Judgement) -> Tag:
    if credit >= _ADEQUATE:
        return "excellent" if credit >= _EXCELLENT and _may_be_excellent(judgement) else "adequate"
    return "no_answer" if "unsure" in judgement.flags else "weak"


def _tag(judgement: Judgement) -> Tag:
    share = fmean(verdict.credit for verdict in judgement.verdicts)
    adequate, excellent = _BARS if judgement.is_reasoned else _OFFLINE_BARS
    states = {verdict.state for verdict in judgement.verdicts}
    admits_a_gap = "unsure" in judgement.flags
    wrong = fmean(verdict.state == "contradicted" for verdict in judgement.verdicts)
    touched = fmean(verdict.credit > 0 for verdict in judgement.verdicts)
    complete = states == {"met"} or (touched >= _NEARLY_ALL and not wrong and not admits_a_gap)
    if share >= excellent and complete and _may_be_excellent(judgement):
        return "excellent"
    if share - _COST_OF_ERROR * wrong >= adequate:
        return "adequate"
    gave_up = admits_a_gap and share == 0
    return "no_answer" if gave_up or "blank" in judgement.flags else "weak"
