"""What the router is told, and what it decides."""

from dataclasses import dataclass
from typing import Literal, get_args

from studyhall.core.messages import Message

Label = Literal[
    "hello", "thanks", "bye", "identity", "capability",
    "qa", "exam", "resume", "interview", "multi_agent", "clarify",
]  # fmt: skip
LABELS: tuple[Label, ...] = get_args(Label)
TEMPLATE_LABELS: tuple[Label, ...] = ("hello", "thanks", "bye", "identity", "capability")
AGENT_LABELS: tuple[Label, ...] = ("qa", "exam", "resume", "interview")

SURE = 0.6
Decider = Literal["rule", "encoder", "model", "fallback"]
Odds = dict[Label, float]
"""The probability of each label."""


@dataclass(frozen=True)
class PreviousTurn:
    message: str
    label: str
    reply: str = ""


@dataclass(frozen=True)
class Route:
    label: Label
    confidence: float
    reason: Message
    decided_by: Decider
    choices: tuple[Label, ...] = ()
    """For `clarify` the agents to offer, likeliest first; for `multi_agent` those that the message names."""

    @property
    def sure(self) -> bool:
        """Whether rules and the encoder settle it, so that no chat model is asked even if there is one."""
        return self.decided_by in ("rule", "encoder") and self.confidence >= SURE
