"""Drafts against teachers' scores: with no marks, with one or two, and with a quarter marked."""

import asyncio
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from studyhall.core.language import language_of
from studyhall.core.text import sentences
from studyhall.evals.report import Figures, Report, read_rows
from studyhall.evidence import Judge, Judgement
from studyhall.exams.grading.drafts import DraftMark, number
from studyhall.exams.grading.short.drafting import JudgedClass
from studyhall.exams.grading.short.fitted import FittedWeights
from studyhall.exams.grading.short.points import scoring_points
from studyhall.exams.kinds.short import RubricPoint, ShortQuestion
from studyhall.llm import Caller
from studyhall.services import Services

Row = dict[str, Any]
Drafted = list[tuple[Row, DraftMark]]

FIELDS = ("id", "question_id", "question", "answer", "score", "max_score")
_DRAWS = 5
_WORTH = re.compile(r"[(（]?(\d+(?:\.\d+)?) ?(?:分|points?|marks?|pts?)[)）]?[.。；;]?$", re.IGNORECASE)


@dataclass(frozen=True)
class ScoredClass:
    """The answers to one question. They are judged once, so a model never sees the scores."""

    rows: Sequence[Row]
    judged: JudgedClass

    def marks(self, count: int, draw: int) -> dict[int, float]:
        """The teacher's shares for a seeded choice of the answers."""
        usable = [index for index, row in enumerate(self.rows) if not _is_damaged(row)]
        order = random.Random(f"{self.rows[0]['question_id']}/{draw}").sample(usable, len(usable))
        return {index: teachers_share(self.rows[index]) for index in order[:count]}

    def drafted(self, marks: dict[int, float], fitted: FittedWeights | None) -> Drafted:
        """But for the answers that are marked, lost, or could not be judged."""
        pairs = enumerate(zip(self.rows, self.judged.drafts(marks, fitted), strict=True))
        return [
            (row, draft)
            for index, (row, draft) in pairs
            if index not in marks and draft.score is not None and not _is_damaged(row)
        ]


def evaluate(data: Path, services: Services) -> Report:
    rows = read_rows(data, "answers.jsonl", *FIELDS)
    classes = scored_classes(rows, asyncio.run(judge_rows(rows, services.judge)))
    drafts = {
        row["id"]: number(draft.score)
        for one in classes
        for row, draft in zip(one.rows, one.judged.drafts({}), strict=True)
        if draft.score is not None
    }
    figures: Figures = {"answers": len(rows), "questions": len({row["question_id"] for row in rows})}
    figures |= agreement_with_teachers(classes, len(rows))
    return Report(figures, {row["id"]: drafts.get(row["id"]) for row in rows})


async def judge_rows(rows: Sequence[Row], judge: Judge) -> dict[str, Judgement]:
    found: dict[str, Judgement] = {}
    for question, own in _by_question(rows):
        judgements = await judge.judge(
            scoring_points(question)[0],
            [_text(row) for row in own],
            caller=Caller(agent="eval"),
            language=language_of(question.text),
            in_background=True,
        )
        found.update(zip((row["id"] for row in own), judgements, strict=True))
    return found


def scored_classes(rows: Sequence[Row], judgements: dict[str, Judgement]) -> list[ScoredClass]:
    return [
        ScoredClass(own, JudgedClass(question, list(map(_text, own)), [judgements[row["id"]] for row in own]))
        for question, own in _by_question(rows)
    ]


def agreement_with_teachers(
    classes: Sequence[ScoredClass], count: int, fitted: FittedWeights | None = None
) -> Figures:
    unseen = [pair for one in classes for pair in one.drafted({}, fitted)]
    after: dict[str, Drafted] = defaultdict(list)
    for one in classes:
        quarter = round(len(one.rows) / 4)
        for draw in range(_DRAWS):
            for label, most in (("quarter", quarter), ("one_mark", 1), ("two_marks", 2)):
                after[label] += one.drafted(one.marks(min(most, quarter), draw), fitted)
    figures: Figures = {
        "skipped": count - len(unseen),
        "judged_by": ", ".join(sorted({str(draft.judged_by) for _, draft in unseen})),
    }
    for label, drafted in {"unseen": unseen, **after}.items():
        figures |= {f"{label}_{name}": value for name, value in figures_of(drafted).items()}
    return figures


def figures_of(drafted: Drafted) -> Figures:
    if not drafted:
        return {}
    drafts, scores, out_of = np.array(
        [(float(draft.score or 0), row["score"], row["max_score"]) for row, draft in drafted]
    ).T
    # A blank is sure by rule, and says nothing of the judge.
    written = np.array([bool(_text(row).strip()) for row, _ in drafted])
    sure = written & [not draft.needs_review for _, draft in drafted]
    errors, full = np.abs(drafts - scores), scores == out_of
    figures: Figures = {
        "r": float(np.corrcoef(drafts, scores)[0, 1]) if drafts.std() and scores.std() else None,
        "rmse": float(np.sqrt(np.mean(errors**2))),
        "sure_share": _mean(sure[written]),
        "sure_off_by_more_than_half": _mean((2 * errors > out_of)[sure]),
        "sure_mae": _mean(errors[sure]),
    }
    if (full | (scores == 0)).all() and out_of.all():  # the set says only right or wrong
        figures["auc"] = _area_under_curve(drafts / out_of, full)
        figures["right_side"] = _mean((2 * drafts > out_of) == full)
    return figures


def _mean(values: NDArray[Any]) -> float | None:
    return float(values.mean()) if len(values) else None


def _area_under_curve(shares: NDArray[np.float64], is_right: NDArray[np.bool_]) -> float | None:
    """The chance that a right answer is drafted above a wrong one. A tie counts half."""
    right, wrong = shares[is_right], np.sort(shares[~is_right])
    below = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return _mean(below / (2 * len(wrong))) if len(wrong) else None


def teachers_share(row: Row) -> float:
    return min(1.0, float(row["score"] / row["max_score"])) if row["max_score"] else 0


def _by_question(rows: Sequence[Row]) -> Iterator[tuple[ShortQuestion, list[Row]]]:
    """But for questions with neither a reference nor a rubric."""
    classes: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        classes[row["question_id"]].append(row)
    return ((question, own) for own in classes.values() if (question := _question(own[0])).has_key)


def _text(row: Row) -> str:
    return "" if row["answer"] is None else str(row["answer"])


def _is_damaged(row: Row) -> bool:
    """The text that was marked is lost: a spreadsheet's error stands in its place, or nothing does."""
    answer = _text(row).strip()
    return answer == "#NAME?" or (not answer and row["score"] > 0)


def _question(row: Row) -> ShortQuestion:
    lines = sentences(str(row.get("rubric") or ""))
    worths = [_WORTH.search(line) for line in lines]
    rubric = [
        RubricPoint(point=line[: worth.start()] or line, points=Decimal(worth[1]))
        if worth and all(worths)
        else RubricPoint(point=line, points=Decimal(1))
        for line, worth in zip(lines, worths, strict=True)
    ]
    return ShortQuestion(
        id="1",
        text=row["question"],
        points=Decimal(str(row["max_score"])),
        reference=row.get("reference") or "",
        rubric=tuple(rubric),
    )
