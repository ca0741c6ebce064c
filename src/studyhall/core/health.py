"""How a part reports its state to `studyhall doctor`."""

from dataclasses import dataclass
from typing import Literal

from studyhall.core.messages import Message


@dataclass(frozen=True)
class Check:
    part: str
    state: Literal["ok", "limited", "broken"]
    detail: Message
    """What was found and, unless the state is `ok`, how to mend it."""
