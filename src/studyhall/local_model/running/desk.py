"""Carries out orders one at a time, those that a person waits for first."""

import heapq
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from queue import SimpleQueue
from typing import TYPE_CHECKING

from studyhall.local_model.running.wire import (
    LastEvent,
    MeasureOrder,
    ModelEvent,
    ModelOrder,
    OrderFailed,
    TextWritten,
)

if TYPE_CHECKING:
    from studyhall.local_model.running.engine import ChatEngine


@dataclass(order=True)
class OrderInHand:
    background: bool
    number: int
    order: ModelOrder = field(compare=False)
    events: SimpleQueue[ModelEvent] = field(compare=False, default_factory=SimpleQueue)
    written: list[int] = field(compare=False, default_factory=list)
    abandoned: bool = field(compare=False, default=False)


class OrderDesk:
    def __init__(self, load: Callable[[], "ChatEngine"]) -> None:
        self._load = load
        self._engine: ChatEngine | None = None
        self._waiting: list[OrderInHand] = []
        self._numbers = count()
        self._arrival = threading.Condition()
        self.busy = False
        self.stirred_at = time.monotonic()
        """When an order last came, began or ended, or a token was written."""

    def take(self, order: ModelOrder) -> OrderInHand:
        with self._arrival:
            background = not isinstance(order, MeasureOrder) and order.background
            held = OrderInHand(background, next(self._numbers), order)
            if not self.busy:
                self.stirred_at = time.monotonic()
            self._enqueue(held)
        return held

    def work(self) -> None:
        while True:
            with self._arrival:
                self.busy, self.stirred_at = bool(self._waiting), time.monotonic()
                self._arrival.wait_for(lambda: self._waiting)
                self.busy, held = True, heapq.heappop(self._waiting)
            if held.abandoned:
                continue
            try:
                last = self._carry_out(held)
            except Exception as error:  # whatever it is, the caller must hear of it
                last = OrderFailed(cause="local_failed", detail=str(error) or type(error).__name__)
            if last:
                held.events.put(last)
            else:
                self._enqueue(held)

    def _enqueue(self, held: OrderInHand) -> None:
        with self._arrival:
            heapq.heappush(self._waiting, held)
            self._arrival.notify()

    def _carry_out(self, held: OrderInHand) -> LastEvent | None:
        engine = self._engine = self._engine or self._load()
        if isinstance(held.order, MeasureOrder):
            return engine.measure()

        def pause() -> bool:
            with self._arrival:
                self.stirred_at = time.monotonic()
                return held.abandoned or (bool(self._waiting) and self._waiting[0] < held)

        return engine.reply(
            held.order, held.written, lambda text: held.events.put(TextWritten(text=text)), pause
        )
