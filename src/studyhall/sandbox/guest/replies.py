"""A guest's half of the channel: a request is a marshalled dict, a reply is a header and its texts."""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STDERR_KEPT = 8192


def read_exactly(size: int) -> bytes:
    """Less only at the end. Nothing is read ahead, since the bytes that follow may be left to the kernel."""
    parts = []
    while size and (part := os.read(0, min(size, 1 << 20))):
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def read_request() -> "dict[str, Any] | None":
    """Its `attached` gives the names and sizes of the bytes that follow it."""
    size = int.from_bytes(read_exactly(8), "big")
    return marshal.loads(read_exactly(size)) if size else None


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
    sys.stdout.buffer.writelines([header.encode(), *texts])
    sys.stdout.buffer.flush()
