"""Who a model call is for, and what it cost."""

from dataclasses import dataclass
from typing import Literal, Protocol

Purpose = Literal["routing", "answering", "grading"]


@dataclass(frozen=True)
class Caller:
    """A command that needs no school gives only `agent`."""

    tenant_id: str | None = None
    user_id: str | None = None
    course_id: str | None = None
    agent: str = ""


@dataclass(frozen=True)
class Usage:
    """One request that the model began to answer."""

    caller: Caller
    model: str
    prompt_tokens: int
    completion_tokens: int
    estimated: bool
    """The server gave no count, as when a stream is stopped. Such a call must not look free."""


class UsageLedger(Protocol):
    async def admit(self, caller: Caller) -> None:
        """Asked before each call. Raises `ModelError` to refuse it."""

    def record(self, usage: Usage) -> None:
        """Must neither block nor raise: it is called on the event loop, also while a call is cancelled."""
