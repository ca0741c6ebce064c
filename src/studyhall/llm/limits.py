"""What holds calls back. The server and its jobs run separate event loops, so all of it is thread-safe."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Hashable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from studyhall.llm.errors import ModelError
from studyhall.llm.settings import ModelSettings


class Slots:
    """A first-come, first-served semaphore that several event loops can share."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._eager: dict[Hashable, deque[Future[None]]] = {}
        self._patient: dict[Hashable, deque[Future[None]]] = {}
        self._lock = threading.Lock()

    @asynccontextmanager
    async def held(self, *, patient: bool = False, group: Hashable = None) -> AsyncIterator[None]:
        """The `patient` let all others go first. A caller joins any of its `group` who are waiting."""
        turn: Future[None] = Future()
        with self._lock:
            (self._patient if patient else self._eager).setdefault(group, deque()).append(turn)
            self._hand_out()
        try:
            if not turn.done():
                await asyncio.wrap_future(turn)
            yield
        finally:
            with self._lock:
                if not turn.cancel():  # too late to cancel: the slot was ours
                    self._free += 1
                    self._hand_out()

    def _hand_out(self) -> None:
        while self._free and (waiting := self._eager or self._patient):
            group, members = next(iter(waiting.items()))
            turn = members.popleft()
            if not members:
                del waiting[group]
            if turn.set_running_or_notify_cancel():
                self._free -= 1
                turn.set_result(None)


class Pace:
    """Spaces requests evenly, since providers also apply a limit per minute to parts of a minute."""

    def __init__(self, per_minute: float | None) -> None:
        self._gap = 60 / per_minute if per_minute else 0
        self._next = 0.0
        self._queue = Slots(1)

    async def wait(self) -> None:
        if self._gap:
            async with self._queue.held():
                await asyncio.sleep(self._next - time.monotonic())
                self._next = time.monotonic() + self._gap


class Caps(Protocol):
    """The provider's limits, which hold for all of a server's processes together."""

    def slot(self, *, patient: bool) -> AbstractAsyncContextManager[None]: ...
    async def pace(self) -> None: ...


class OwnCaps:
    def __init__(self, settings: ModelSettings) -> None:
        self.slot = Slots(settings.llm_concurrency).held
        self.pace = Pace(settings.llm_requests_per_minute).wait


class Breaker:
    """After an outage, refuses calls at once, but for one trial each `wait` seconds."""

    def __init__(self, wait: float) -> None:
        self._wait = wait
        self._failure: ModelError | None = None
        self._next_trial = 0.0
        self._lock = threading.Lock()

    def refuse_if_open(self) -> None:
        if (failure := self._failure) and time.monotonic() < self._next_trial:
            raise ModelError("down", failure.detail or failure.cause)

    def enter(self, trial_seconds: float) -> bool:
        """Whether this call is the trial. Others are refused while it lasts."""
        with self._lock:
            self.refuse_if_open()
            if self._failure:
                self._next_trial = time.monotonic() + trial_seconds
            return self._failure is not None

    def end_trial(self) -> None:
        """A trial that was cancelled proved nothing, so the next call is one too."""
        self._next_trial = 0.0

    def trip(self, failure: ModelError) -> None:
        with self._lock:
            self._failure, self._next_trial = failure, time.monotonic() + self._wait

    def reset(self) -> None:
        self._failure = None
