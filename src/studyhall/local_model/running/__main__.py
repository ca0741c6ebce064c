"""The process that holds the model. It prints its `Door`, and ends when its standard input does."""

import os
import secrets
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener, answer_challenge, deliver_challenge
from queue import Empty
from typing import TYPE_CHECKING, Any

import psutil

from studyhall.local_model.folder import ModelFolder, ModelRecord
from studyhall.local_model.priority import give_way
from studyhall.local_model.running.desk import OrderDesk
from studyhall.local_model.running.wire import ORDERS, Door, LastEvent, Launch, SignOfLife

if TYPE_CHECKING:
    from studyhall.local_model.running.engine import ChatEngine

_TICK_SECONDS = 0.5
_STUCK_SECONDS = 30 * 60
"""The longest prompt is read in minutes, even on a small machine that has other work."""
_MOST_THREADS = 8


def serve(launch: Launch) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, whose end is this one's too
    give_way()
    threads = launch.threads or min(psutil.cpu_count(logical=False) or 1, _MOST_THREADS)
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores := os.sched_getaffinity(launch.cores_of))
        threads = min(threads, len(cores))
    folder = ModelFolder(launch.folder)
    if (record := folder.record()) is None:
        return
    desk, ending = OrderDesk(lambda: _load(folder, record, threads)), threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="studyhall-") as private:
        address = rf"\\.\pipe\{secrets.token_hex()}" if sys.platform == "win32" else f"{private}/model"
        listener = Listener(address, backlog=64)
        door = Door(model_id=record.id, address=address, key=secrets.token_hex())
        sys.stdout.buffer.write(f"{door.model_dump_json()}\n".encode())
        sys.stdout.flush()
        os.dup2(2, 1)  # nobody reads that pipe any more
        # On Windows, a thread that waits on standard input itself would keep libraries from loading.
        parent = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for task in (
            desk.work,
            lambda: _admit(listener, door.key.encode(), desk),
            lambda: os.read(parent, 1),
        ):
            _start(_end_after, task, ending)
        while not ending.wait(_TICK_SECONDS) and folder.record() == record:
            if time.monotonic() - desk.stirred_at > (_STUCK_SECONDS if desk.busy else launch.idle_seconds):
                break


def _load(folder: ModelFolder, record: ModelRecord, threads: int) -> "ChatEngine":
    from studyhall.local_model.running.engine import ChatEngine

    return ChatEngine(folder, record, threads)


def _start(task: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=task, args=arguments, daemon=True).start()


def _end_after(task: Callable[[], object], ending: threading.Event) -> None:
    try:
        task()
    finally:
        ending.set()


def _admit(listener: Listener, key: bytes, desk: OrderDesk) -> None:
    while True:
        _start(_attend, listener.accept(), key, desk)


def _attend(connection: Any, key: bytes, desk: OrderDesk) -> None:
    """One order. The key is checked here and not by the listener, where a silent caller would hold up all."""
    with connection, suppress(OSError, EOFError, AuthenticationError):
        deliver_challenge(connection, key)
        answer_challenge(connection, key)
        held = desk.take(ORDERS.validate_json(connection.recv_bytes()))
        try:
            event = None
            while not isinstance(event, LastEvent):
                try:
                    event = held.events.get(timeout=_TICK_SECONDS)
                except Empty:
                    event = SignOfLife()
                connection.send_bytes(event.model_dump_json().encode())
        finally:
            held.abandoned = True


if __name__ == "__main__":
    with suppress(SystemExit):
        serve(Launch.model_validate_json(sys.argv[1]))
    os._exit(0)  # Python would wait for CTranslate2 to finish its prompt
