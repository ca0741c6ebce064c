"""Asks a small model for one word on each point, or on the whole answer. Code finds the quotes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from studyhall.evidence.protocol import AnswerBatch
from studyhall.evidence.replies import Chances
from studyhall.evidence.spans import trimmed
from studyhall.evidence.verdicts import Example, Judgement, JudgingTask, State, Verdict
from studyhall.llm import Gateway, Prompt

# The question and the key are in the system turn, which a server reads once for the whole class.
WHOLE_VERDICT = Prompt[str](Path(__file__).with_name("whole_verdict.jinja"))
POINT_VERDICT = Prompt[str](Path(__file__).with_name("point_verdict.jinja"))
_WHOLE_LABELS = ("Correct", "Partial", "Wrong")
_POINT_LABELS = ("Yes", "Partly", "No")
_BARE_LABEL = 0.8
"""What a label counts for when the server gives no probabilities."""
_CONVINCED = 0.95
_CREDIT: dict[State, float] = {"met": 1, "partly": 0.5, "missed": 0}


async def ask_for_labels(
    gateway: Gateway, batch: AnswerBatch, answer: str, examples: Sequence[Example]
) -> list[Chances]:
    async def ask(prompt: Prompt[str], labels: tuple[str, str, str], point: str = "") -> Chances:
        variables = {"task": batch.task, "answer": answer, "examples": examples, "point": point}
        verdict = await gateway.verdict(prompt, variables, labels, purpose="grading", caller=batch.caller)
        bare = dict.fromkeys(labels, (1 - _BARE_LABEL) / 2) | {verdict.label: _BARE_LABEL}
        right, partly, wrong = ((verdict.probabilities or bare)[label] for label in labels)
        return Chances(right=right, partly=partly, wrong=wrong)

    if not batch.task.is_rubric:
        return [await ask(WHOLE_VERDICT, _WHOLE_LABELS)]
    return [await ask(POINT_VERDICT, _POINT_LABELS, point) for point in batch.task.points]


def labelled_judgement(
    task: JudgingTask, answer: str, chances: Sequence[Chances], offline: Judgement
) -> Judgement:
    if task.is_rubric:
        verdicts = tuple(_verdict(answer, *pair) for pair in zip(chances, offline.verdicts, strict=True))
        whole = None
    else:
        [whole] = chances
        verdicts = tuple(_beside(whole, verdict) for verdict in offline.verdicts)
    earns = whole.credit >= 0.5 if whole else any(verdict.credit for verdict in verdicts)
    gave_up = "unsure" in offline.flags and not earns
    return Judgement(verdicts, "model", ("unsure",) if gave_up else (), judged_text=answer, whole=whole)


def _verdict(answer: str, chances: Chances, offline: Verdict) -> Verdict:
    """The model read the whole answer, so a part of it is quoted only if that part was shown to suffice."""
    by_chance: dict[State, float] = {"met": chances.right, "partly": chances.partly, "missed": chances.wrong}
    state = max(by_chance, key=by_chance.__getitem__)
    if state == "missed":
        if offline.state == "contradicted":
            return offline
        return Verdict(offline.point, "missed", 0, is_established=chances.wrong >= _CONVINCED)
    is_confirmed = offline.is_established and offline.state == "met"
    span = offline.span if offline.span and offline.state == "met" else trimmed(answer, (0, len(answer)))
    is_established = state == "met" and is_confirmed
    return Verdict(offline.point, state, _CREDIT[state], span, answer[slice(*span)], "", is_established)


def _beside(whole: Chances, verdict: Verdict) -> Verdict:
    """A finding on one sentence of the reference stands only if the model's verdict is of its kind."""
    against = whole.wrong if verdict.credit else whole.right
    return replace(verdict, is_established=verdict.is_established and against < 0.5)
