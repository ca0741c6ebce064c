from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Grouping = Literal["day", "agent", "course", "user", "model"]
_Tokens = Annotated[int, Field(ge=0, le=10**12, strict=True)]


class Quotas(BaseModel):
    """Tokens a day, prompts and replies together. Null is no limit, and 0 allows no call."""

    model_config = ConfigDict(extra="forbid", from_attributes=True)

    per_student: _Tokens | None = None
    per_school: _Tokens | None = None


class Spending(BaseModel):
    key: str
    """The day, agent or model, or the course's or user's id. Empty for calls made for none."""
    name: str | None
    """The course's title or the user's name, unless it has been deleted."""
    calls: int
    estimated_calls: int
    prompt_tokens: int
    completion_tokens: int

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens
