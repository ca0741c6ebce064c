"""What the model's judge and the offline one have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studyhall.core.language import Language
from studyhall.core.messages import Message
from studyhall.evidence.replies import JudgeReply
from studyhall.evidence.verdicts import Example, Flag, JudgingTask
from studyhall.llm import Caller

_LONGEST_ANSWER = 10_000


@dataclass(frozen=True)
class AnswerBatch:
    """Different answers to one task."""

    task: JudgingTask
    answers: Sequence[str]
    caller: Caller
    language: Language
    examples: Sequence[Example]
    replies: Mapping[str, JudgeReply]
    """What a model has said of them before, by answer."""


@dataclass(frozen=True)
class JudgeFailure:
    cause: Message


def outside_limits(answer: str) -> Flag | None:
    """The only reasons for which an answer is not read."""
    return "blank" if not answer.strip() else "too_long" if len(answer) > _LONGEST_ANSWER else None
