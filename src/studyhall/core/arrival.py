"""When the request being served reached us. A deadline is judged by that, however busy the server is."""

from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime


@dataclass
class Arrival:
    at: datetime


ARRIVAL: ContextVar[Arrival] = ContextVar("arrival")


def arrived_at() -> datetime:
    """Outside a request, now."""
    arrival = ARRIVAL.get(None)
    return arrival.at if arrival else datetime.now(UTC)
