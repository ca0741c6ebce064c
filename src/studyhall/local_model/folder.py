"""The files of an installed model."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Stored = TypeVar("Stored", bound=BaseModel)


class ChatFormat(BaseModel):
    """How the model wants a conversation written."""

    template: str
    bos_token: str
    eos_token: str


class ModelRecord(BaseModel):
    id: str
    """New with each installation."""
    name: str
    licence: str | None
    weight_bytes: int
    context_tokens: int
    state_bytes_per_token: int
    """The keys and values that attention keeps of each token read."""
    end_ids: list[int]
    chat: ChatFormat


@dataclass(frozen=True)
class ModelFolder:
    """Beside CTranslate2's own files, it holds these."""

    path: Path

    @property
    def tokenizer(self) -> Path:
        return self.path / "tokenizer.json"

    @property
    def record_file(self) -> Path:
        return self.path / "record.json"

    @property
    def speed_file(self) -> Path:
        return self.path / "speed.json"

    @property
    def door_file(self) -> Path:
        """How to reach the process that was last started on this model."""
        return self.path / "door.json"

    def record(self) -> ModelRecord | None:
        return read_stored(self.record_file, ModelRecord)


def read_stored(file: Path, kind: type[Stored]) -> Stored | None:
    """None if it is not there. Another process may be installing or removing the model."""
    try:
        return kind.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return None


def store(file: Path, value: BaseModel) -> None:
    """Whole or not at all, and readable by this user alone."""
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as partial:
        partial.write(value.model_dump_json().encode())
    Path(partial.name).replace(file)
