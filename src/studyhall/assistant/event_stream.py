"""Sends events to the browser as they come."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from starlette.types import Send

from studyhall.core.agents import Event

PING_SECONDS = 15.0


class EventStream(StreamingResponse):
    """FastAPI's own passes each event through two more tasks and a timer, at several times the cost."""

    media_type = "text/event-stream"

    def __init__(self, events: AsyncGenerator[Event, None], status_code: int = 200) -> None:
        super().__init__((), status_code, {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"})
        self._events = events

    async def stream_response(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        pinging = asyncio.create_task(_ping(send))
        try:
            async with aclosing(self._events) as events:
                async for event in events:
                    await _write(send, format_sse_event(data_str=json.dumps(event, ensure_ascii=False)))
        finally:
            pinging.cancel()
        await send({"type": "http.response.body", "body": b""})


async def _ping(send: Send) -> None:
    """Keeps a proxy from closing the connection while a model thinks."""
    while True:
        await asyncio.sleep(PING_SECONDS)
        await _write(send, KEEPALIVE_COMMENT)


async def _write(send: Send, data: bytes) -> None:
    await send({"type": "http.response.body", "body": data, "more_body": True})
