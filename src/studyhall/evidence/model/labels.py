"""Asks a small model for one word on the whole answer. Code finds the points and their quotes.

Asked about one point at a time, such a model says yes to nearly anything on the subject.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from studyhall.evidence.protocol import AnswerBatch
from studyhall.evidence.replies import Chances
from studyhall.evidence.verdicts import Example, Judgement, Verdict
from studyhall.llm import Gateway, Prompt

# The question and the key are in the system turn, which a server reads once for the whole class.
JUDGE_WHOLE = Prompt[str](Path(__file__).with_suffix(".jinja"))
_LABELS = ("Correct", "Partial", "Wrong")
_BARE_LABEL = 0.8
"""What a label counts for when the server gives no probabilities."""


async def ask_for_label(
    gateway: Gateway, batch: AnswerBatch, answer: str, examples: Sequence[Example]
) -> Chances:
    variables = {"task": batch.task, "answer": answer, "examples": examples}
    verdict = await gateway.verdict(JUDGE_WHOLE, variables, _LABELS, purpose="grading", caller=batch.caller)
    bare = dict.fromkeys(_LABELS, (1 - _BARE_LABEL) / 2) | {verdict.label: _BARE_LABEL}
    right, partly, wrong = ((verdict.probabilities or bare)[label] for label in _LABELS)
    return Chances(right=right, partly=partly, wrong=wrong)


def labelled_judgement(answer: str, whole: Chances, offline: Judgement) -> Judgement:
    verdicts = tuple(_beside(whole, verdict) for verdict in offline.verdicts)
    gave_up = "unsure" in offline.flags and whole.right < 0.5
    return Judgement(verdicts, "model", ("unsure",) if gave_up else (), judged_text=answer, whole=whole)


def _beside(whole: Chances, verdict: Verdict) -> Verdict:
    """A finding on one point is established only if the model's verdict does not speak against it."""
    against = whole.wrong if verdict.credit else whole.right
    return replace(verdict, is_established=verdict.is_established and against < 0.5)
