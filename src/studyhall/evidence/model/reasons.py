"""Asks a strong model for a verdict, a quote and a reason on each point, and checks the quotes."""

from collections.abc import Sequence
from pathlib import Path

from studyhall.core.text import find_quote
from studyhall.evidence.protocol import AnswerBatch
from studyhall.evidence.replies import PointVerdict, PointVerdicts
from studyhall.evidence.verdicts import Example, Judgement, JudgingTask, Span, Verdict
from studyhall.llm import Gateway, Prompt

JUDGE_POINTS = Prompt(Path(__file__).with_suffix(".jinja"), output=PointVerdicts)
CREDIT = {"met": 1.0, "partly": 0.5, "missed": 0.0, "contradicted": 0.0}


async def ask_for_reasons(
    gateway: Gateway, batch: AnswerBatch, answer: str, examples: Sequence[Example]
) -> PointVerdicts:
    """Raises `ModelError` if the model fails, or twice quotes what is not in the answer."""
    return await gateway.ask(
        JUDGE_POINTS,
        {"task": batch.task, "answer": answer, "examples": examples, "language": batch.language},
        purpose="grading",
        caller=batch.caller,
        check=lambda reply: _complaint(reply, batch.task, answer),
    )


def reasoned_judgement(task: JudgingTask, answer: str, reply: PointVerdicts) -> Judgement:
    given = sorted(reply.verdicts, key=lambda verdict: verdict.point)
    instruction = _locate(reply.to_grader, answer)
    return Judgement(
        tuple(_verdict(*pair, answer) for pair in zip(task.points, given, strict=True)),
        "model",
        flags=("unsure",) if reply.admits_not_knowing else (),
        instructions=(instruction,) if instruction else (),
        judged_text=answer,
    )


def _complaint(reply: PointVerdicts, task: JudgingTask, answer: str) -> str | None:
    count = len(task.points)
    if sorted(verdict.point for verdict in reply.verdicts) != list(range(1, count + 1)):
        return f"Give exactly one verdict for each of the points 1 to {count}."
    for verdict in reply.verdicts:
        if verdict.state != "missed" and not _locate(verdict.quote, answer):
            return f"The quote for point {verdict.point} is not in the answer. Copy the answer's exact words."
    return None


def _locate(quote: str, answer: str) -> Span | None:
    return find_quote(quote.strip(' "“”….。'), answer)


def _verdict(point: str, given: PointVerdict, answer: str) -> Verdict:
    span = None if given.state == "missed" else _locate(given.quote, answer)
    quote = answer[slice(*span)] if span else ""
    return Verdict(point, given.state, CREDIT[given.state], span, quote, given.reason, is_established=True)
