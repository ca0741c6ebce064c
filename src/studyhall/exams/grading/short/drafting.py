"""Turns the judge's verdicts on a class's answers into drafts."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from studyhall.core.language import Language
from studyhall.core.messages import Message
from studyhall.evidence import Example, Judge, Judgement, JudgeReply, State, Verdict
from studyhall.exams.grading.drafts import DraftMark, Evidence, Outcome, number, share_of
from studyhall.exams.grading.short.estimates import (
    STEPS,
    Estimate,
    estimate,
    even_out,
    follow_marked_twins,
    once_for_each_group,
)
from studyhall.exams.grading.short.first_shares import measure_class
from studyhall.exams.grading.short.fitted import FittedWeights, shipped_weights
from studyhall.exams.grading.short.grouping import Key, group_answers
from studyhall.exams.grading.short.points import scoring_points
from studyhall.exams.kinds.short import ShortQuestion
from studyhall.llm import Caller

_OUTCOMES: dict[State, Outcome] = {
    "met": "met",
    "partly": "partial",
    "missed": "missed",
    "contradicted": "missed",
}


async def draft_short(
    question: ShortQuestion,
    answers: Mapping[Key, str],
    marks: Mapping[Key, Decimal],
    *,
    judge: Judge,
    caller: Caller,
    language: Language,
    earlier: Mapping[Key, DraftMark] | None = None,
) -> dict[Key, DraftMark]:
    """A draft for each of a class's answers to one question, given the teacher's own marks so far.

    A marked answer's draft ignores its own mark. `earlier` drafts spare a model's being asked again.
    """
    if not question.has_key:
        return {key: _without_key(question, answer) for key, answer in answers.items()}
    task, _ = scoring_points(question)
    texts = list(answers.values())
    shares = {
        index: min(1, float(marks[key] / question.points))
        for index, key in enumerate(answers)
        if key in marks and question.points
    }
    examples = [Example(texts[index], share) for index, share in shares.items()]
    judgements = await judge.judge(
        task,
        texts,
        caller=caller,
        language=language,
        examples=examples,
        replies=_replies(answers, earlier or {}),
        in_background=True,
    )
    drafts = await asyncio.to_thread(lambda: JudgedClass(question, texts, judgements).drafts(shares))
    return dict(zip(answers, drafts, strict=True))


def _replies(answers: Mapping[Key, str], earlier: Mapping[Key, DraftMark]) -> dict[str, JudgeReply]:
    """An answer with no draft is asked about, even if the same words have a reply elsewhere in the class."""
    undrafted = {text for key, text in answers.items() if key not in earlier}
    return {
        answers[key]: JudgeReply.model_validate(draft.model_reply)
        for key, draft in earlier.items()
        if draft.model_reply and answers[key] not in undrafted
    }


def _without_key(question: ShortQuestion, answer: str) -> DraftMark:
    if answer.strip():
        return DraftMark.unjudged(question.points, Message("exams.short_no_key"))
    blank = Evidence(outcome="missed", message=Message("evidence.blank"))
    return DraftMark.certain(Decimal(0), question.points, "rule", blank)


class JudgedClass:
    def __init__(
        self, question: ShortQuestion, texts: Sequence[str], judgements: Sequence[Judgement]
    ) -> None:
        self._points, self._texts, self._judgements = question.points, texts, judgements
        self._task, weights = scoring_points(question)
        self.measured = measure_class(self._task, weights, judgements)
        # A mark for a blank is for something else, such as a picture, and says nothing of other blanks.
        self._groups = group_answers(question, {at: text for at, text in enumerate(texts) if text.strip()})

    def estimates(self, marks: Mapping[int, float], fitted: FittedWeights) -> list[Estimate]:
        """`marks` are shares, by index. An answer in which nothing can earn stays at 0."""
        live = estimate(self._task, self.measured, once_for_each_group(self._groups, marks), fitted)
        estimates = [live.get(index, Estimate()) for index in range(len(self._judgements))]
        even_out(estimates, [group for group in self._groups if marks.keys().isdisjoint(group)])
        follow_marked_twins(estimates, self._texts, self._groups, marks)
        return estimates

    def drafts(self, marks: Mapping[int, float], fitted: FittedWeights | None = None) -> list[DraftMark]:
        estimates = self.estimates(marks, fitted or shipped_weights())
        return [_draft(self._points, *pair) for pair in zip(self._judgements, estimates, strict=True)]


def _draft(points: Decimal, judgement: Judgement, found: Estimate) -> DraftMark:
    if "too_long" in judgement.flags:
        return DraftMark.unjudged(points, Message("evidence.too_long"))
    score, is_blank = _score(points, judgement, found), "blank" in judgement.flags
    draft = DraftMark(
        score=score,
        max=points,
        confidence=1 if is_blank else round(1 - found.risk, 3),
        needs_review=not (is_blank or found.is_sure),
        judged_by=judgement.method if judgement.judged_text or judgement.method == "model" else "rule",
        evidence=(*_findings(judgement), *_notes(points, score, judgement, found)),
        teaches=round(found.teaches, 4),
        model_reply=judgement.reply.model_dump(mode="json") if judgement.reply else None,
    )
    warning = Message("evidence.instruction")
    orders = [Evidence(outcome="warning", message=warning, span=span) for span in judgement.instructions]
    unconfirmed = judgement.fallback_used or judgement.method == "terms"
    is_weak = judgement.judged_text and unconfirmed and found.basis != "same_as_marked"
    return draft.doubted(*orders) if judgement.suspect or is_weak else draft


def _score(points: Decimal, judgement: Judgement, found: Estimate) -> Decimal:
    """A mark of the teacher's as it is. Anything else to a twentieth of the points, or to their own sum."""
    if found.basis == "same_as_marked":
        return share_of(points, Fraction(found.share))
    return _rounded(points, found.share, judgement, found)


def _rounded(points: Decimal, share: float, judgement: Judgement, found: Estimate) -> Decimal:
    """A sum of whole points is a step of its own, so that a trifling correction cannot turn 1 into 1.05."""
    whole_points = all(verdict.credit in (0, 0.5, 1) for verdict in judgement.verdicts)
    if whole_points and abs(share - found.by_points) < 0.5 / STEPS:
        return share_of(points, Fraction(found.by_points))
    return share_of(points, Fraction(round(STEPS * share), STEPS))


def _findings(judgement: Judgement) -> Iterator[Evidence]:
    for flag in judgement.flags:
        if flag != "instruction":  # all but a blank are found by word lists, which can be wrong
            yield Evidence(outcome="note", message=Message(f"evidence.{flag}"), teacher_only=flag != "blank")
    yield from (_finding(verdict, "blank" in judgement.flags) for verdict in judgement.verdicts)


def _finding(verdict: Verdict, is_blank: bool) -> Evidence:
    """What is not established is worded as a guess, and is for the teacher alone."""
    is_fact = verdict.is_established or is_blank
    name = f"exams.short_{verdict.state}" if is_fact else f"exams.short_maybe_{verdict.state}"
    return Evidence(
        outcome=_OUTCOMES[verdict.state],
        message=Message(name, {"point": verdict.point}),
        span=verdict.span,
        detail=verdict.reason,
        teacher_only=not is_fact,
    )


def _notes(points: Decimal, score: Decimal, judgement: Judgement, found: Estimate) -> Iterator[Evidence]:
    """How the draft was reached, for the teacher."""
    messages = []
    if judgement.model_failure:
        messages += [Message("exams.short_fallback"), judgement.model_failure]
    if judgement.method == "terms" and judgement.judged_text:
        messages.append(Message("exams.short_terms_only"))
    if whole := judgement.whole:
        chances = {"right": whole.right, "partly": whole.partly, "wrong": whole.wrong}
        messages.append(Message(f"exams.short_model_{max(chances, key=chances.__getitem__)}"))
    by_points = _rounded(points, found.by_points, judgement, found)
    if found.basis == "same_as_marked" or (found.basis != "points" and score != by_points):
        messages.append(Message(f"exams.short_by_{found.basis}", {"score": number(by_points)}))
    return (Evidence(outcome="note", message=message, teacher_only=True) for message in messages)
