"""Keeps one person from filling the sandbox."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from studyhall.core.errors import Throttled


class OneAtATime:
    """Within this process. A second piece of work is refused with the message `busy`, and does not wait."""

    def __init__(self, busy: str) -> None:
        self._busy = busy
        self._working: set[str] = set()
        self._lock = threading.Lock()

    @contextmanager
    def for_person(self, user_id: str) -> Iterator[None]:
        with self._lock:
            if user_id in self._working:
                raise Throttled(self._busy)
            self._working.add(user_id)
        try:
            yield
        finally:
            self._working.discard(user_id)
