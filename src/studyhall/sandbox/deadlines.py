"""Calls a function if some work outlasts its time. A thread for each test would cost more than many tests."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOOK_SECONDS = 1


class Deadlines:
    def __init__(self) -> None:
        self._due: dict[object, tuple[float, Callable[[], None]]] = {}
        self._lock = threading.Lock()
        self._watcher: threading.Thread | None = None

    @contextmanager
    def within(self, seconds: float, otherwise: Callable[[], None]) -> Iterator[None]:
        key = object()
        with self._lock:
            self._due[key] = time.monotonic() + seconds, otherwise
            if not (self._watcher and self._watcher.is_alive()):
                self._watcher = threading.Thread(target=self._watch, name="sandbox deadlines", daemon=True)
                self._watcher.start()
        try:
            yield
        finally:
            with self._lock:
                self._due.pop(key, None)

    def _watch(self) -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            with self._lock:
                if not self._due:
                    self._watcher = None
                    return
                late = [key for key, (due, _) in self._due.items() if due < time.monotonic()]
                for key in late:
                    self._due.pop(key)[1]()
