"""Each answer's share of the marks before the teacher has given any."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from studyhall.evidence import Judgement, JudgingTask, ramp
from studyhall.evidence.offline.statements import Word, all_words
from studyhall.exams.grading.short.classmates import USUAL_COUNTS_AS, ClassStanding, stand_in_class
from studyhall.exams.grading.short.fitted import FittedWeights, Traits, chance, log_odds


@dataclass(frozen=True)
class MeasuredAnswer:
    judgement: Judgement
    words: Sequence[Word]
    traits: Traits
    by_points: float
    """The share that the verdicts add up to."""
    ceiling: float
    """The share of the points that it is not known to contradict."""
    has_rubric: bool

    @property
    def is_by_points(self) -> bool:
        """A strong model has judged each point, or there is a rubric and no verdict to weigh against it."""
        return self.judgement.is_reasoned or (self.has_rubric and self.judgement.whole is None)

    @property
    def is_entailed(self) -> bool:
        """The entailment model has read it."""
        return any(verdict.reading for verdict in self.judgement.verdicts)

    def with_offline_odds(self, fitted: FittedWeights) -> Traits:
        odds = log_odds(self.traits, fitted.shares["entailment" if self.is_entailed else "likeness"])
        if self.has_rubric:
            odds = (odds + math.log((self.by_points + 0.05) / (1.05 - self.by_points))) / 2
        if whole := self.judgement.whole:  # being in the key's words does not lift what a model calls wrong
            odds -= whole.wrong * max(0, odds)
        return {**self.traits, "offline": odds}

    def first_share(self, fitted: FittedWeights) -> float:
        if self.is_by_points:
            return self.by_points
        weights = fitted.shares["verdict"] if self.judgement.whole else {"offline": 1}
        # Some graders reward any attempt, and the regression learns that. What is off the subject gets 0.
        on_the_subject = ramp(self.traits["relevance"], 0.05, 0.25)
        share = min(on_the_subject * chance(self.with_offline_odds(fitted), weights), self.ceiling)
        if self.has_rubric and (whole := self.judgement.whole):  # points that neither found earn nothing
            return min(share, max(self.by_points, whole.credit))
        return share


def measure_class(
    task: JudgingTask, weights: Sequence[float], judgements: Sequence[Judgement]
) -> dict[int, MeasuredAnswer]:
    """By index in `judgements`, the answers in which something can earn."""

    def weighted(values: Sequence[float]) -> float:
        return sum(weight * value for weight, value in zip(weights, values, strict=True))

    live = {index: one for index, one in enumerate(judgements) if one.judged_text.strip()}
    words = [all_words(one.judged_text) for one in live.values()]
    closeness = [weighted([verdict.closeness for verdict in one.verdicts]) for one in live.values()]
    standings = stand_in_class(closeness, words, {word.key for word in all_words(task.question)})
    key_length = sum(len(all_words(point)) for point in task.points)
    own_traits = [
        _traits(one, weights, near, standing, (1 + len(said)) / (1 + key_length))
        for one, said, near, standing in zip(live.values(), words, closeness, standings, strict=True)
    ]
    # Where the entailment model finds a denial in most answers, it is the key that it has misread.
    usual_denial = sum(traits["denial"] for traits in own_traits) / (len(live) + USUAL_COUNTS_AS)
    measured = {}
    for (index, one), said, traits in zip(live.items(), words, own_traits, strict=True):
        denied = [verdict.state == "contradicted" and verdict.is_established for verdict in one.verdicts]
        measured[index] = MeasuredAnswer(
            one,
            said,
            {**traits, "denial": traits["denial"] - usual_denial},
            by_points=weighted([verdict.credit for verdict in one.verdicts]),
            ceiling=max(0, 1 - weighted(denied)),
            has_rubric=task.is_rubric,
        )
    return measured


def _traits(
    judgement: Judgement, weights: Sequence[float], closeness: float, standing: ClassStanding, length: float
) -> Traits:
    read = [
        (weight, verdict.closeness, verdict.reading)
        for weight, verdict in zip(weights, judgement.verdicts, strict=True)
        if verdict.reading
    ]
    total, whole = sum(weight for weight, _, _ in read) or 1, judgement.whole
    return {
        "base": 1,
        "agreement": standing.agreement,
        "lead": standing.lead,
        "opposite": any(verdict.state == "contradicted" for verdict in judgement.verdicts),
        "length": min(0.5, math.log(length)),
        "entailment": sum(weight * _log_ratio(one.follows, one.contradicts) for weight, _, one in read)
        / total,
        "denial": sum(weight * near * one.denial for weight, near, one in read) / total,
        "right": _log_ratio(whole.right, whole.partly + whole.wrong, 1e-5) if whole else 0,
        "not_wrong": _log_ratio(whole.right + whole.partly, whole.wrong, 1e-5) if whole else 0,
        "relevance": max(closeness, standing.agreement, whole.credit if whole else 0),
    }


def _log_ratio(in_favour: float, against: float, least: float = 1e-3) -> float:
    """From -1 to 1. Chances below `least` tell no more."""
    return math.log((in_favour + least) / (against + least)) / -math.log(least)
