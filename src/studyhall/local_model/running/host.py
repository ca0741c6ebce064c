"""Reaches the model's process, and starts it if no process of this user on this machine has done so."""

import asyncio
import subprocess
import sys
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from typing import Any

from filelock import FileLock

from studyhall.llm import ModelError
from studyhall.local_model.folder import ModelFolder, read_stored, store
from studyhall.local_model.running.wire import (
    EVENTS,
    Door,
    LastEvent,
    Launch,
    ModelEvent,
    ModelOrder,
    OrderFailed,
)

SILENCE_SECONDS = 300.0
"""The process speaks twice a second, except perhaps while it loads the model."""
_POLL_SECONDS = 0.2
_ENDING_SECONDS = 5
_BROKEN = (OSError, EOFError, AuthenticationError)


class ModelHost:
    def __init__(self, launch: Launch) -> None:
        self._launch, self._folder = launch, ModelFolder(launch.folder)
        self._process: subprocess.Popen[bytes] | None = None
        self._own_door: Door | None = None
        """Containers that share the folder cannot use each other's doors, and overwrite the file."""

    async def events(self, order: ModelOrder) -> AsyncGenerator[ModelEvent, None]:
        """Every failure is a `ModelError`. Closing this withdraws the order."""
        loop, left = asyncio.get_running_loop(), threading.Event()
        heard: asyncio.Queue[ModelEvent] = asyncio.Queue()

        def hear(event: ModelEvent) -> None:
            with suppress(RuntimeError):  # the loop has ended
                loop.call_soon_threadsafe(heard.put_nowait, event)

        threading.Thread(target=self._exchange, args=(order, hear, left), daemon=True).start()
        try:
            event = None
            while not isinstance(event, LastEvent):
                async with asyncio.timeout(SILENCE_SECONDS):
                    event = await heard.get()
                if isinstance(event, OrderFailed):
                    raise ModelError(event.cause, event.detail)
                yield event
        except TimeoutError:
            if self._process:
                self._process.kill()
            raise ModelError("local_failed", f"silent for {SILENCE_SECONDS:g} s") from None
        finally:
            left.set()

    def close(self) -> None:
        """Ends the process, if this host started it. Its other callers then start one of their own."""
        if process := self._process:
            assert process.stdin
            process.stdin.close()
            try:
                process.wait(_ENDING_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()

    def _exchange(self, order: ModelOrder, hear: Callable[[ModelEvent], None], left: threading.Event) -> None:
        try:
            with self._connect() as connection:
                connection.send_bytes(order.model_dump_json().encode())
                event = None
                while not (isinstance(event, LastEvent) or left.is_set()):
                    if connection.poll(_POLL_SECONDS):
                        hear(event := EVENTS.validate_json(connection.recv_bytes()))
        except Exception as error:  # whatever it is, the caller must hear of it
            hear(OrderFailed(cause="local_failed", detail=str(error) or "its process ended"))

    def _connect(self) -> Any:
        if connection := self._knock():
            return connection
        if self._folder.record() is None:  # the lock would make the folder again
            raise FileNotFoundError("it is no longer installed")
        with FileLock(self._folder.path / "start.lock", timeout=SILENCE_SECONDS):
            return self._knock() or _enter(self._start())

    def _knock(self) -> Any:
        record = self._folder.record()
        for door in (self._own_door, read_stored(self._folder.door_file, Door)):
            if door and record and door.model_id == record.id:
                with suppress(*_BROKEN):
                    return _enter(door)
        return None

    def _start(self) -> Door:
        self.close()
        command = [sys.executable, "-P", "-m", __package__, self._launch.model_dump_json()]
        process = self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=process.wait, daemon=True).start()  # one that ends when idle is no zombie
        assert process.stdout
        with process.stdout:
            printed = process.stdout.readline()
        if not printed:
            raise ChildProcessError("its process did not start")
        self._own_door = Door.model_validate_json(printed)
        store(self._folder.door_file, self._own_door)
        return self._own_door


def _enter(door: Door) -> Any:
    return Client(door.address, authkey=door.key.encode())
