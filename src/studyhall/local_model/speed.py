"""How fast the model was on this machine, and what that is enough for."""

import os
import platform
from dataclasses import dataclass

from pydantic import BaseModel

from studyhall.llm import Purpose


@dataclass(frozen=True)
class TypicalCall:
    read_tokens: int
    written_tokens: int


A_VERDICT = TypicalCall(60, 1)
"""After its question, which is read once for a class."""
WHILE_A_PERSON_WAITS: dict[Purpose, tuple[TypicalCall, float]] = {
    "routing": (TypicalCall(500, 30), 3),
    "answering": (TypicalCall(2500, 200), 30),
    "grading": (TypicalCall(1500, 300), 30),
}
"""A call of each purpose, and the most seconds that it may take."""


class ModelSpeed(BaseModel):
    machine: str
    reads: float
    writes: float
    """Both in tokens a second."""

    def seconds_for(self, call: TypicalCall) -> float:
        return call.read_tokens / self.reads + call.written_tokens / self.writes

    @property
    def quick_purposes(self) -> list[Purpose]:
        return [name for name, (call, most) in WHILE_A_PERSON_WAITS.items() if self.seconds_for(call) <= most]


def this_machine(threads: int | None) -> str:
    """A model's folder may be copied to a smaller machine. A container's name changes, so that is no use."""
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {threads or 'all'} threads"
