"""The host's end of a conversation with a confined process. Nothing that comes back is trusted."""

import marshal
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, Self

from studyhall.sandbox.deadlines import Deadlines
from studyhall.sandbox.runs import Ending, Run

LIMITS: dict[bytes, Ending] = {
    b"time_limit": "time_limit",
    b"memory_limit": "memory_limit",
    b"output_limit": "output_limit",
}
OUT_OF_MEMORY = (
    "java.lang.OutOfMemoryError: Java heap space",
    "std::bad_alloc",
    "JavaScript heap out of memory",
    "RangeError: Array buffer allocation failed",
    "Fatal JavaScript invalid size error",
)
_NOT_THE_PROGRAMS = re.compile(
    r'(?<=File ")(?:/scratch/work|/data)/'
    r"|(?:file://)?/scratch/work/(?=[^:\n]{1,300}\.[cm]?js\b)"
    r"|^    at (?:[^(\n]{1,200}\()?node:[^{\n]*\n|\nNode\.js v[\d.]+\n",
    re.M,
)
"""A traceback names a file as the student does, and leaves out Node's own frames."""
MARSHAL_VERSION = 4
"""Every Python since 3.4 reads it."""
BASE_PATIENCE = 60
PATIENCE_PER_SECOND = 30
"""The guest enforces the time limit. The host only gives up on a guest that has gone silent."""
_DEADLINES = Deadlines()


class GuestLost(Exception):
    """The guest ended, went silent or broke the protocol. Its last words are the argument."""


@cache
def guest_source(*names: str) -> str:
    folder = files("studyhall.sandbox.guest")
    return "\n".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in names)


class Channel:
    def __init__(self, command: Sequence[str], opening: bytes = b"", **options: Any) -> None:
        """`opening` is sent before the first request."""
        self._opening = opening
        pipe = subprocess.PIPE
        self._leads_group = options.get("process_group") == 0
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, **options)
        except OSError as error:
            raise GuestLost(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def ask(self, request: Mapping[str, Any]) -> Run:
        run, collected = self.exchange(request)
        return run if collected is None else replace(run, collected=_text(collected))

    def exchange(self, request: Mapping[str, Any]) -> tuple[Run, bytes | None]:
        """The run, and the file or the build that was asked for with it."""
        attached: Mapping[str, bytes] = request.get("attached", {})
        lengths = {name: len(data) for name, data in attached.items()}
        body = marshal.dumps({**request, "attached": lengths}, MARSHAL_VERSION)
        parts = [self._opening, len(body).to_bytes(8, "big"), body, *attached.values()]
        self._opening = b""
        with _DEADLINES.within(BASE_PATIENCE + PATIENCE_PER_SECOND * request["seconds"], self._kill):
            return self._converse(parts, request.get("archive_bytes", request["output_bytes"]))

    def _converse(self, parts: list[bytes], longest: int) -> tuple[Run, bytes | None]:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        try:
            stdin.writelines(parts)
            stdin.flush()
            ending, status, *numbers = stdout.readline(100).split()
            sizes = [int(number) for number in numbers]
            if not all(0 <= size <= longest for size in sizes):
                raise ValueError("a reply is over the limit")
            texts = [stdout.read(size) for size in sizes]
            if list(map(len, texts)) != sizes:
                raise ValueError("a reply is cut short")
            output, errors, report, *collected = texts
            return _interpret(ending, int(status), output, errors, report), next(iter(collected), None)
        except (OSError, ValueError) as error:
            self._kill()
            raise GuestLost(self._close()) from error

    def _kill(self) -> None:
        if self._leads_group and sys.platform != "win32" and self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def _close(self) -> str:
        """A guest ends when its input does. Gives the last line of its standard error."""
        words = b""
        if self._process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                _, words = self._process.communicate(timeout=5)
            self._kill()
            self._process.wait()
        return words.decode(errors="replace").strip().rpartition("\n")[2][:300]


def _text(data: bytes) -> str:
    """PostgreSQL stores no NUL, and a page shows none."""
    return data.decode(errors="replace").replace("\0", "␀")


def _interpret(stopped_by: bytes, status: int, output: bytes, errors: bytes, report: bytes) -> Run:
    stdout, stderr = _text(output), _NOT_THE_PROGRAMS.sub("", _text(errors))
    said, *values = report.decode(errors="replace").split("\0")
    ending: Ending = "crashed" if status else "finished"
    if stopped_by in LIMITS:
        ending = LIMITS[stopped_by]
    elif said == "memory_limit" or (status and any(sign in stderr for sign in OUT_OF_MEMORY)):
        ending = "memory_limit"
    elif said == "endless":
        ending = "time_limit"
    elif said == "not_compiled":
        ending = "not_compiled"
    return Run(
        ending, status, stdout, stderr, tuple(values), said if said.startswith(("stop ", "endless")) else ""
    )
