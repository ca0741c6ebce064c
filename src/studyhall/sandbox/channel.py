"""The host's end of a conversation with a confined process. Nothing that comes back is trusted."""

import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, Self

from studyhall.sandbox.runs import Ending, Run

LIMITS: dict[bytes, Ending] = {
    b"time_limit": "time_limit",
    b"memory_limit": "memory_limit",
    b"output_limit": "output_limit",
}
OUT_OF_MEMORY = ("java.lang.OutOfMemoryError: Java heap space", "std::bad_alloc")
BASE_PATIENCE = 60
PATIENCE_PER_SECOND = 30
"""The guest enforces the time limit. The host only gives up on a guest that has gone silent."""


class GuestLost(Exception):
    """The guest ended, went silent or broke the protocol. Its last words are the argument."""


@cache
def guest_source(*names: str) -> str:
    folder = files("studyhall.sandbox.guest")
    return "\n".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in names)


class Channel:
    def __init__(self, command: Sequence[str], **options: Any) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, **options)
        except OSError as error:
            raise GuestLost(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def ask(self, request: Mapping[str, Any]) -> Run:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        alarm = threading.Timer(BASE_PATIENCE + PATIENCE_PER_SECOND * request["seconds"], self._process.kill)
        alarm.daemon = True
        alarm.start()
        try:
            stdin.write(ascii(request).encode() + b"\n")
            stdin.flush()
            ending, status, *lengths = stdout.readline(100).split()
            sizes = [int(length) for length in lengths]
            if not all(0 <= size <= request["output_bytes"] for size in sizes):
                raise ValueError("a reply is over the limit")
            output, errors, report, *collected = (stdout.read(size) for size in sizes)
            run = _interpret(ending, int(status), output, errors, report)
            return replace(run, collected=_text(collected[0])) if collected else run
        except (OSError, ValueError) as error:
            self._process.kill()
            raise GuestLost(self._close()) from error
        finally:
            alarm.cancel()

    def _close(self) -> str:
        """A guest ends when its input does. Gives the last line of its standard error."""
        words = b""
        if self._process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                _, words = self._process.communicate(timeout=5)
            self._process.kill()
            self._process.wait()
        return words.decode(errors="replace").strip().rpartition("\n")[2][:300]


def _text(data: bytes) -> str:
    """PostgreSQL stores no NUL, and a page shows none."""
    return data.decode(errors="replace").replace("\0", "␀")


def _interpret(stopped_by: bytes, status: int, output: bytes, errors: bytes, report: bytes) -> Run:
    stdout, stderr = _text(output), _text(errors)
    said, *values = report.decode(errors="replace").split("\0")
    ending: Ending = "crashed" if status else "finished"
    if stopped_by in LIMITS:
        ending = LIMITS[stopped_by]
    elif said == "memory_limit" or (status and any(sign in stderr for sign in OUT_OF_MEMORY)):
        ending = "memory_limit"
    elif said == "not_compiled":
        ending = "not_compiled"
    return Run(ending, status, stdout, stderr, tuple(values), said if said.startswith("stop ") else "")
