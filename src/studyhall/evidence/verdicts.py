"""What is asked of the judge, and what it finds."""

from dataclasses import dataclass
from typing import Literal

from studyhall.core.messages import Message
from studyhall.evidence.replies import Chances, JudgeReply

Span = tuple[int, int]
"""Where a piece of an answer starts and ends."""

State = Literal["met", "partly", "missed", "contradicted"]
Method = Literal["model", "encoder", "terms"]
Flag = Literal[
    "blank", "unsure", "question_copied", "question_echoed", "keywords_only", "instruction", "too_long"
]
"""What is odd about a whole answer. The message `evidence.<flag>` says it in words."""


@dataclass(frozen=True)
class JudgingTask:
    """A question, and the points that a good answer to it makes."""

    question: str
    points: tuple[str, ...]
    reference: str = ""
    """A model answer, if there is one."""
    is_rubric: bool = True
    """False if the points are only the reference's sentences, not all of which a good answer needs."""


@dataclass(frozen=True)
class Example:
    """An answer that the teacher has marked, and the share of the marks that it got."""

    answer: str
    share: float


@dataclass(frozen=True)
class PointReading:
    follows: float
    contradicts: float
    """The chances that the point follows from the words that were read, and that they contradict it."""
    denial: float
    """The chance of a contradiction that holds in both directions. One direction alone is often wrong."""
    shown_by: Span | None
    """One sentence or clause from which the point follows, if there is one."""


@dataclass(frozen=True)
class Verdict:
    point: str
    state: State
    credit: float
    """The share of the point that was earned, from 0 to 1."""
    span: Span | None = None
    quote: str = ""
    """The answer's own words at `span`."""
    reason: str = ""
    """A model's explanation. The offline judge gives none."""
    is_established: bool = False
    """A reader of meaning confirmed it on the words quoted. Likeness to the point is not enough."""
    closeness: float = 0
    """How near the answer comes to the point by offline measures, from 0 to 1, whether or not it earns."""
    reading: PointReading | None = None
    """What the entailment model made of the words nearest to the point, if it read them."""


@dataclass(frozen=True)
class Judgement:
    verdicts: tuple[Verdict, ...]
    """One for each of the task's points, in order."""
    method: Method
    flags: tuple[Flag, ...] = ()
    instructions: tuple[Span, ...] = ()
    """Where the answer speaks to its grader."""
    judged_text: str = ""
    """The part of the answer that may earn, with spaces in place of the rest. Empty if none may."""
    model_failure: Message | None = None
    """Why a model that is configured was not used, so that the answer was judged offline."""
    models: tuple[str, ...] = ()
    """The names of the encoder, the entailment model and the chat model, as far as each was used."""
    whole: Chances | None = None
    """A small model's verdict on the whole answer. The points' verdicts are then the offline judge's."""
    reply: JudgeReply | None = None
    """For the caller to store, so that the model need not be asked again."""

    @property
    def fallback_used(self) -> bool:
        return self.model_failure is not None

    @property
    def is_reasoned(self) -> bool:
        """A strong model gave the verdicts on the points."""
        return self.method == "model" and self.whole is None

    @property
    def suspect(self) -> bool:
        """It seems to address its grader, or earns by the question's words or bare keywords: never sure."""
        return bool({"instruction", "question_echoed", "keywords_only"}.intersection(self.flags))
