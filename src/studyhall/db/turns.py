"""SQLite has one writer at a time. The threads of a process write in the order in which they asked."""

import threading
from collections import deque


class WriteQueue:
    """A lock that is handed to the longest waiter. SQLite's own makes waiters sleep and poll, and with
    Python's, a long job that lets go and asks again would often be first."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._waiting: deque[threading.Lock] = deque()
        self._is_held = False
        self._holder: int | None = None

    @property
    def is_wanted(self) -> bool:
        return bool(self._waiting)

    def __enter__(self) -> None:
        if self._holder == threading.get_ident():
            raise RuntimeError("a write inside a write would wait for itself")
        called = threading.Lock()
        with self._guard:
            if self._is_held:
                called.acquire()
                self._waiting.append(called)
            self._is_held = True
        try:
            called.acquire()
        except KeyboardInterrupt:
            self._give_up(called)
            raise
        self._holder = threading.get_ident()

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._holder = None
            if self._waiting:
                self._waiting.popleft().release()
            else:
                self._is_held = False

    def _give_up(self, called: threading.Lock) -> None:
        with self._guard:
            if called in self._waiting:
                self._waiting.remove(called)
                return
        self.__exit__()  # its turn had just come
