"""The pipelines: which agents run in which order, and what stops them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pydantic import Field

from studyhall.core.agents import AgentResponse
from studyhall.core.messages import Message
from studyhall.core.settings import EnvSettings

DEFAULT_PIPELINE = "job_preparation"


class AssistantSettings(EnvSettings):
    resume_gate: float = Field(default=60, ge=0, le=100)
    """The weighted score that a resume needs before the pipeline goes on to an interview."""


@dataclass(frozen=True)
class Gate:
    name: str
    objection: Callable[[AgentResponse], Message | None]
    """Why the pipeline should stop after a step with this result."""


@dataclass(frozen=True)
class Step:
    agent: str
    gate: Gate | None = None


def pipelines(settings: AssistantSettings) -> dict[str, tuple[Step, ...]]:
    good_enough = Gate("resume_score", partial(_resume_too_weak, needed=settings.resume_gate))
    return {DEFAULT_PIPELINE: (Step("resume", good_enough), Step("interview"))}


def _resume_too_weak(review: AgentResponse, needed: float) -> Message | None:
    score = review.structured["weighted_score"]
    if score >= needed:
        return None
    first = "".join(f"\n- {advice}" for advice in review.structured["mend_first"])
    return Message("assistant.resume_gate", {"score": f"{score:g}", "needed": f"{needed:g}", "first": first})
