"""The contract between the orchestrator and its agents."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from pydantic import BaseModel, Field, ValidationError

from studyhall.core.actor import Actor
from studyhall.core.errors import Refused
from studyhall.core.language import Language

Event = dict[str, Any]
"""One event of the chat stream: its `type` and that type's fields."""
Emit = Callable[[Event], None]
Context = TypeVar("Context", bound=BaseModel)


def ignore(event: Event) -> None:
    """For a caller who wants only the result."""


class AgentRequest(BaseModel):
    student_id: str
    tenant_id: str
    session_id: str = Field(default_factory=lambda: uuid4().hex)
    agent_type: str = "qa"
    user_message: str = ""
    context: dict[str, Any] = Field(default_factory=dict)
    pipeline_mode: bool = False


class AgentResponse(BaseModel):
    success: bool
    agent_type: str
    content: str
    structured: dict[str, Any] = Field(default_factory=dict)
    fallback_used: bool = False
    error_msg: str | None = None

    @classmethod
    def failure(cls, agent_type: str, explanation: str) -> "AgentResponse":
        return cls(success=False, agent_type=agent_type, content=explanation, error_msg=explanation)


@dataclass(frozen=True)
class AgentCall:
    """A request whose caller is known. `context` is the caller's own data, and never says who they are."""

    actor: Actor
    session_id: str
    message: str
    context: dict[str, Any]
    language: Language
    emit: Emit = ignore

    def context_as(self, model: type[Context]) -> Context:
        try:
            return model.model_validate(self.context)
        except ValidationError as error:
            raise Refused("core.bad_context", field=error.errors()[0]["loc"][0]) from None


class Agent(Protocol):
    async def run(self, call: AgentCall) -> AgentResponse:
        """Falls back to its no-model path by itself. What it raises becomes a plain explanation."""
