"""Reads a document in a child process, so that a parser that hangs or crashes loses only that file."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from studyhall.core.errors import Refused, StudyhallError
from studyhall.documents import limits, ocr
from studyhall.documents.handouts import handout, may_hide
from studyhall.documents.model import Document
from studyhall.documents.reading import check_readable, read_document

_COMMAND = [sys.executable, "-P", "-m", "studyhall.documents.child"]
_IDLE_SECONDS = 10

Result = TypeVar("Result")


def read_in_child(name: str, data: bytes) -> Document:
    """As `read_document`, within the limits on time and memory."""
    check_readable(name, data)
    return (_Child.take_idle() or _Child()).run(read_document, name, data)


def handout_in_child(name: str, data: bytes) -> bytes | None:
    """The file less what is marked as hidden in it, or None if nothing is."""
    check_readable(name, data)
    return (_Child.take_idle() or _Child()).run(handout, name, data) if may_hide(name, data) else None


def _seconds_allowed() -> int:
    return limits.OCR_SECONDS if ocr.is_on() else limits.READ_SECONDS


class _Child:
    """Starting one takes longer than reading most files, so it waits a little for the next file."""

    _idle: "list[_Child]" = []  # noqa: RUF012 (shared on purpose)
    _lock = threading.Lock()

    def __init__(self) -> None:
        self._process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._timer = threading.Timer(0, self._retire)

    @classmethod
    def take_idle(cls) -> "_Child | None":
        with cls._lock:
            while cls._idle:
                child = cls._idle.pop()
                child._timer.cancel()
                if child._process.poll() is None:
                    return child
                child._end()
        return None

    def run(self, task: Callable[[str, bytes], Result], name: str, data: bytes) -> Result:
        assert self._process.stdin and self._process.stdout
        seconds = _seconds_allowed()
        deadline = threading.Timer(seconds, self._process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump((task, name, data, seconds), self._process.stdin)
            self._process.stdin.flush()
            result: Result | StudyhallError = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end()
            if deadline.finished.wait(0.1):
                raise Refused("documents.too_slow", name=name, limit=seconds) from None
            raise Refused("documents.too_complex", name=name) from None
        finally:
            deadline.cancel()
        self._rest()
        if isinstance(result, StudyhallError):
            raise result
        return result

    def _rest(self) -> None:
        with self._lock:
            self._timer = threading.Timer(_IDLE_SECONDS, self._retire)
            self._timer.daemon = True
            self._timer.start()
            self._idle.append(self)

    def _retire(self) -> None:
        with self._lock:
            if self in self._idle:
                self._idle.remove(self)
                self._end()

    def _end(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()
