"""Gives a Python program its standard streams inside WebAssembly, which has no pipes to offer."""

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts this file before this one
    from typing import Any

    from studyhall.sandbox.guest.python_case import run_python


class _Capture(io.BytesIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self.most = most

    def write(self, data: "Any") -> int:
        if self.tell() > self.most:
            raise SystemExit(1)
        return super().write(data)

    def close(self) -> None:
        """It is read after the program has ended."""


def run_in_wasm(request: "dict[str, Any]") -> "list[Any]":
    """The ending, the exit status, and the output, errors and report as hexadecimal text."""
    most = request["output_bytes"]
    stdout, stderr = _Capture(most), _Capture(most)
    sys.stdin = io.TextIOWrapper(io.BytesIO(request["stdin"]), encoding="utf-8")
    sys.stdout = io.TextIOWrapper(stdout, encoding="utf-8", write_through=True)
    sys.stderr = io.TextIOWrapper(stderr, encoding="utf-8", write_through=True)
    standard = {0: sys.stdin, "/dev/stdin": sys.stdin, 1: sys.stdout, "/dev/stdout": sys.stdout}

    def open_standard(file: "Any", mode: str = "r", *arguments: "Any", **options: "Any") -> "Any":
        if file in standard:
            return standard[file].buffer if "b" in mode else standard[file]
        return io.open(file, mode, *arguments, **options)  # noqa: UP020

    builtins.open = open_standard
    os.environ.clear()
    os.chdir("/data")  # in memory, and new for each case
    status, report = run_python(request)
    texts = [stdout.getvalue(), stderr.getvalue(), report.encode(errors="replace")]
    ending = "output_limit" if max(map(len, texts)) > most else "exited"
    return [ending, status, *(text[:most].hex() for text in texts)]
