"""Fits the two regressions behind a short answer's draft: its first share, and its risk."""

from statistics import fmean

import numpy as np

from studyhall.evals.short_answers import teachers_share
from studyhall.exams.grading.short.estimates import STEPS
from studyhall.exams.grading.short.fitted import FittedWeights
from studyhall.exams.grading.short.risk import MISS

LIKENESS = ["agreement", "lead", "opposite", "length"]
ENTAILMENT = ["entailment", "denial"]
VERDICT = ["offline", "not_wrong"]
RISK = [
    "any_partial_mark",
    "partial_marks",
    "misses_among_alike",
    "spread",
    "nearest_that_agrees",
    "extreme",
    "entailment",
    "length",
]
RISK_WITH_VERDICT = [*RISK, "right"]
RIDGE = 0.002


def logistic_regression(tables, free):
    """Rows have traits and then the outcome. Tables count alike. The last `free` traits are not shrunk."""
    rows = np.vstack(tables)
    traits, outcomes = rows[:, :-1], rows[:, -1]
    counts = np.concatenate([np.full(len(table), 1 / len(table) / len(tables)) for table in tables])
    penalty = np.diag([*(RIDGE * traits[:, :-free].var(axis=0) + 1e-9), *[1e-9] * free])
    weights = np.zeros(traits.shape[1])
    for _ in range(15):
        chances = 1 / (1 + np.exp(-traits @ weights))
        curvature = traits.T * (counts * chances * (1 - chances)) @ traits + penalty
        weights -= np.linalg.solve(curvature, traits.T @ (counts * (chances - outcomes)) + penalty @ weights)
    return weights.round(3).tolist()


def fit_shares(sets, names, traits_of=lambda answer: answer.traits):
    """Each set has a strictness of its own. Drafts take the mean of the sets that give partial credit.

    Too few of those have been judged by a model, so for its verdicts they take the mean of all.
    """
    tables = [
        np.array(
            [
                [*(traits_of(answer)[name] for name in names), *own, teachers_share(one.rows[index])]
                for one in classes
                for index, answer in one.judged.measured.items()
            ]
        )
        for classes, own in zip(sets, np.eye(len(sets)), strict=True)
    ]
    weights = logistic_regression(tables, free=len(sets))
    strictness = zip(weights[len(names) :], tables, strict=True)
    base = fmean(own for own, table in strictness if names == VERDICT or (table[:, -1] % 1).any())
    return {"base": round(base, 3), **dict(zip(names, weights, strict=False))}


def risk_table(classes, names, fitted):
    """Drafts at each stage of a review, from no marks to half."""
    rows = []
    for one in classes:
        for draw, part in enumerate([0, 0.1, 0.25, 0.25, 0.25, 0.5]):
            marks = one.marks(round(part * len(one.rows)), 100 + draw)
            for index, found in enumerate(one.judged.estimates(marks, fitted)):
                if index not in marks and found.risk_traits and found.basis != "same_as_marked":
                    error = abs(round(found.share * STEPS) / STEPS - teachers_share(one.rows[index]))
                    rows.append([*(found.risk_traits[name] for name in names), 1, error >= MISS])
    return np.array(rows)


def fit_risk(sets, names, shares):
    unfinished = FittedWeights(shares=shares, risks={"entailment": {}, "verdict": {}})
    weights = logistic_regression([risk_table(classes, names, unfinished) for classes in sets], free=1)
    return dict(zip([*names, "base"], weights, strict=True))


def fit(offline, with_verdicts):
    """Each is a list of sets, and a set is a list of classes. A model's verdict corrects the offline odds."""
    shares = {
        "likeness": fit_shares(offline, LIKENESS),
        "entailment": fit_shares(offline, LIKENESS + ENTAILMENT),
    }
    risks = {"entailment": fit_risk(offline, RISK, shares)}
    if with_verdicts:
        first = FittedWeights(shares=shares, risks={})
        shares["verdict"] = fit_shares(with_verdicts, VERDICT, lambda answer: answer.with_offline_odds(first))
        risks["verdict"] = fit_risk(with_verdicts, RISK_WITH_VERDICT, shares)
    classes = (one for classes in offline + with_verdicts for one in classes)
    models = {
        name for one in classes for answer in one.judged.measured.values() for name in answer.judgement.models
    }
    return FittedWeights(shares=shares, risks=risks, models=sorted(models))
