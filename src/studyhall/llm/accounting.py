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
    """One request that the model began to answer. A count is None if the server did not report it."""

    caller: Caller
    purpose: Purpose
    model: str
    prompt_tokens: int | None
    completion_tokens: int | None


class UsageLedger(Protocol):
    async def admit(self, caller: Caller) -> None:
        """Asked before each call. Refuses it with a `ModelError`: `quota` or `school_quota`."""

    async def record(self, usage: Usage) -> None: ...
