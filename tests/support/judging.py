"""Judges and questions for the tests of free-text answers."""

import asyncio
from decimal import Decimal
from functools import cache

from studyhall.encoder import load_encoder, load_entailer
from studyhall.evidence import Judge
from studyhall.exams.grading.short import draft_short
from studyhall.exams.kinds.short import RubricPoint, ShortQuestion
from studyhall.llm import Caller
from tests.support.programs import missing


@cache
def encoder_judge():
    return Judge(load_encoder() or missing("the encoder cannot be had"), None, entailer)


def entailer():
    return load_entailer() or missing("the entailment model cannot be had")


def judged(judge, task, answer, **options):
    [judgement] = asyncio.run(judge.judge(task, [answer], caller=Caller(), language="en", **options))
    return judgement


def short_question(text, reference="", rubric=(), points=10):
    items = [RubricPoint(point=point, points=weight) for point, weight in dict(rubric).items()]
    return ShortQuestion(id="1", text=text, reference=reference, rubric=items, points=points)


def drafted(judge, question, answers, marks=None):
    """A draft for each answer. `marks` go by index."""
    given = {index: Decimal(mark) for index, mark in (marks or {}).items()}
    options = {"judge": judge, "caller": Caller(), "language": "en"}
    return list(asyncio.run(draft_short(question, dict(enumerate(answers)), given, **options)).values())


def keys(draft):
    return [evidence.message.key for evidence in draft.evidence]


def verdicts(*pairs):
    """A scripted model's reply: a state and a quote for each point."""
    rows = enumerate(pairs, 1)
    return {
        "verdicts": [
            {"point": n, "quote": quote, "reason": "why", "state": state} for n, (state, quote) in rows
        ]
    }
