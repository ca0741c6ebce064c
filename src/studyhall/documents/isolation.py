"""Reads a document in a child process, so that a parser that hangs or crashes loses only that file."""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from studyhall.core.errors import Refused, StudyhallError
from studyhall.documents import limits, ocr
from studyhall.documents.model import Document
from studyhall.documents.reading import check_readable

_COMMAND = [sys.executable, "-P", "-m", "studyhall.documents.child"]
_IDLE_SECONDS = 10


def read_in_child(name: str, data: bytes) -> Document:
    """As `read_document`, within the limits on time and memory."""
    check_readable(name, data)
    return (_Child.take_idle() or _Child()).read(name, data)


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

    def read(self, name: str, data: bytes) -> Document:
        assert self._process.stdin and self._process.stdout
        seconds = _seconds_allowed()
        deadline = threading.Timer(seconds, self._process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump((name, data, seconds), self._process.stdin)
            self._process.stdin.flush()
            result: Document | StudyhallError = pickle.load(self._process.stdout)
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
