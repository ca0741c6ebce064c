"""Gives a Python program its standard streams inside WebAssembly, which has no pipes to offer."""

# pathlib is slow to import.
# ruff: noqa: PTH103, PTH113, PTH120, PTH123
import binascii
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts this file before this one
    from typing import Any

    from studyhall.sandbox.guest.python_case import run_python


GIVEN = "/given"
"""Where the worker shows the input and, by number, the files."""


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
    """The ending, the exit status, and in base 64 the output, errors, report and any collected file."""
    most = request["output_bytes"]
    stdout, stderr = _Capture(most), _Capture(most)
    sys.stdin = io.open(f"{GIVEN}/stdin", encoding="utf-8")  # noqa: SIM115, UP020
    sys.stdout = io.TextIOWrapper(stdout, encoding="utf-8", write_through=True)
    sys.stderr = io.TextIOWrapper(stderr, encoding="utf-8", write_through=True)
    standard = {0: sys.stdin, "/dev/stdin": sys.stdin, 1: sys.stdout, "/dev/stdout": sys.stdout}

    def open_standard(file: "Any", mode: str = "r", *arguments: "Any", **options: "Any") -> "Any":
        if file in standard:
            return standard[file].buffer if "b" in mode else standard[file]
        return io.open(file, mode, *arguments, **options)  # noqa: UP020

    builtins.open = open_standard
    os.environ.clear()
    sys.dont_write_bytecode = True
    os.chdir("/data")  # in memory, and new for each case
    for number, name in enumerate(request["files"]):
        if "/" in name:
            os.makedirs(os.path.dirname(f"/data/{name}"), exist_ok=True)
        with open(f"{GIVEN}/{number}", "rb") as given, open(name, "wb") as file:
            while chunk := given.read(1 << 20):
                file.write(chunk)
    status, report = run_python(request)
    texts = [stdout.getvalue(), stderr.getvalue(), report.encode(errors="replace")]
    if request["collects"] and os.path.isfile(path := f"/data/{request['collects']}"):
        with open(path, "rb") as written:
            texts.append(written.read(min(most + 1, os.fstat(written.fileno()).st_size)))
    ending = "output_limit" if max(map(len, texts)) > most else "exited"
    return [ending, status, *(binascii.b2a_base64(text[:most]).decode() for text in texts)]
