"""What no JSON body may hold, whichever route it is for."""

import json
import math
import re
from typing import Any

from starlette.types import Message, Receive

from studyhall.core.errors import Refused, TooLarge

MAX_DEPTH = 32
MAX_VALUES = 500_000
# PostgreSQL cannot store a NUL, and half a surrogate pair cannot be written as UTF-8.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def checked(receive: Receive) -> Receive:
    """Values are counted before they are parsed, by their separators: 20 MB of `[],` would take 500 MB."""
    body, values = bytearray(), 0

    async def receive_checked() -> Message:
        nonlocal values
        message = await receive()
        if message["type"] == "http.request":
            body.extend(piece := message.get("body", b""))
            values += sum(map(piece.count, (b",", b"[", b"{")))
            if values > MAX_VALUES:
                raise TooLarge("server.too_many_values", limit=MAX_VALUES)
            if not message.get("more_body"):
                _check(_parsed(body), MAX_DEPTH)
                body.clear()
        return message

    return receive_checked


def _parsed(body: bytearray) -> Any:
    try:
        return json.loads(body)
    except RecursionError:
        raise Refused("server.too_deep", limit=MAX_DEPTH) from None
    except ValueError:
        return None  # FastAPI says what is wrong with it


def _check(value: Any, levels_left: int) -> None:
    if isinstance(value, list | dict):
        if not levels_left:
            raise Refused("server.too_deep", limit=MAX_DEPTH)
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, levels_left - 1)
    elif isinstance(value, str) and (found := _UNSTORABLE.search(value)):
        raise Refused("server.bad_character", code=f"U+{ord(found[0]):04X}")
    elif isinstance(value, float) and not math.isfinite(value):
        raise Refused("server.bad_number")
