"""A guest's half of the channel: a request is a line holding a dict, a reply is a header and its texts."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STDERR_KEPT = 8192


def read_request() -> "dict[str, Any] | None":
    line = sys.stdin.buffer.readline()
    return eval(line) if line else None  # written by the host; importing json would double the start-up


def reply(
    ending: str,
    status: int = 0,
    stdout: bytes = b"",
    stderr: bytes = b"",
    report: bytes = b"",
    collected: "bytes | None" = None,
    kept: int = STDERR_KEPT,
) -> None:
    if len(stderr) > kept:  # a compiler's first words matter most, and a traceback's last
        stderr = stderr[: kept // 2] + b"\n...\n" + stderr[-kept // 2 :]
    texts = (stdout, stderr, report) if collected is None else (stdout, stderr, report, collected)
    header = f"{ending} {status} {' '.join(str(len(text)) for text in texts)}\n"
    sys.stdout.buffer.write(header.encode() + b"".join(texts))
    sys.stdout.buffer.flush()
