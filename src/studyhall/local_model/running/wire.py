"""What the model's process and its callers send each other, as JSON."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter


class Launch(BaseModel):
    """The process's argument."""

    folder: Path
    threads: int | None
    idle_seconds: float
    cores_of: int
    """The process whose cores it may use."""


class Door(BaseModel):
    """A socket in a private folder, or on Windows a named pipe. Each side proves that it knows the key."""

    model_id: str
    address: str
    key: str


class WriteOrder(BaseModel):
    kind: Literal["write"] = "write"
    turns: list[tuple[str, str]]
    most_tokens: int
    chances: bool
    """Asks for one token, and what else it could have been."""
    background: bool


class MeasureOrder(BaseModel):
    kind: Literal["measure"] = "measure"


class SignOfLife(BaseModel):
    kind: Literal["there"] = "there"


class TextWritten(BaseModel):
    kind: Literal["text"] = "text"
    text: str


class ReplyEnded(BaseModel):
    kind: Literal["ended"] = "ended"
    reason: Literal["stop", "length"]
    prompt_tokens: int
    reused_tokens: int
    """Those of the prompt that did not have to be read again."""
    reply_tokens: int
    log_chances: list[tuple[str, float]] = []


class SpeedMeasured(BaseModel):
    kind: Literal["measured"] = "measured"
    reads: float
    writes: float


class OrderFailed(BaseModel):
    kind: Literal["failed"] = "failed"
    cause: Literal["too_long", "local_failed"]
    detail: str


ModelOrder = Annotated[WriteOrder | MeasureOrder, Field(discriminator="kind")]
LastEvent = ReplyEnded | SpeedMeasured | OrderFailed
ModelEvent = Annotated[SignOfLife | TextWritten | LastEvent, Field(discriminator="kind")]
ORDERS: TypeAdapter[ModelOrder] = TypeAdapter(ModelOrder)
EVENTS: TypeAdapter[ModelEvent] = TypeAdapter(ModelEvent)
