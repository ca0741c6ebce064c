"""Notes when each request arrived."""

import time
from datetime import timedelta

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from studyhall.core.arrival import ARRIVAL, Arrival
from studyhall.db import now


class Arrivals:
    """The time spent waiting for the body counts, or a request could be begun in time and written later.
    The time that the server takes to ask for it does not."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        arrival = Arrival(now())

        async def receive_timed() -> Message:
            asked = time.monotonic()
            message = await receive()
            if message["type"] == "http.request":
                arrival.at += timedelta(seconds=time.monotonic() - asked)
            return message

        token = ARRIVAL.set(arrival)
        try:
            await self._app(scope, receive_timed, send)
        finally:
            ARRIVAL.reset(token)
