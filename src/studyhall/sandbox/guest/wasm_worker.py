"""Hosts WebAssembly Python in a process of its own, so that nothing a program does is felt by the server."""

import binascii
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import eryx

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts this file before this one
    from typing import Any

    from studyhall.sandbox.guest.replies import read_request, reply

SLOWDOWN = 3
"""Python takes up to this many times as long in WebAssembly."""
TICK = 0.05
OUTPUT_COPIES = 12
"""What it takes of the runtime's memory to keep the output and hand it out."""
PATIENCE = 5
"""The clock time allowed, as a multiple of the processor time. It ends a program that only sleeps."""


def serve() -> None:
    # The runtime passes on what a program writes to descriptor 1 or 2, so replies move to another.
    sys.stdout = open(os.dup(1), "w")  # noqa: PTH123, SIM115
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    eryx.Sandbox().execute("pass")  # loading the runtime is not charged to the first case
    os.dup2(nowhere, 2)
    while request := read_request():
        result: list[tuple[Any, ...]] = []
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as given:
            _lay_out(request, Path(given))
            thread = threading.Thread(target=_execute, args=(request, given, result), daemon=True)
            deadline = time.process_time() + request["seconds"] * SLOWDOWN
            thread.start()
            while thread.is_alive() and time.process_time() < deadline:
                thread.join(TICK)
        if not result:
            reply("time_limit")
            os._exit(0)  # the only way to stop the thread; the host starts another worker
        reply(*result[0])


def _lay_out(request: "dict[str, Any]", folder: Path) -> None:
    """As part of the script, they would take several times their size of the program's memory."""
    files = request["files"]
    (folder / "stdin").write_bytes(request.pop("stdin"))
    for number, data in enumerate(files.values()):
        (folder / str(number)).write_bytes(data)
    request["files"] = list(files)
    request["disk_bytes"] += sum(map(len, files.values()))


def _execute(request: "dict[str, Any]", given: str, result: "list[tuple[Any, ...]]") -> None:
    limits = eryx.ResourceLimits(
        execution_timeout_ms=int(request["seconds"] * SLOWDOWN * PATIENCE * 1000),
        max_memory_bytes=request["memory_bytes"] + OUTPUT_COPIES * request["output_bytes"],
        max_vfs_bytes=request["disk_bytes"],
    )
    script = request.pop("runner") + f"\nresult = run_in_wasm({request!a})"
    try:
        sandbox = eryx.Sandbox(resource_limits=limits, volumes=[(given, "/given", True)])
        ending, status, *texts = sandbox.execute(script).result
        result.append((ending, status, *map(binascii.a2b_base64, texts)))
    except TimeoutError:
        result.append(("time_limit",))
    except eryx.ResourceLimitError:
        result.append(("memory_limit",))
    except (eryx.EryxError, TypeError, ValueError) as error:
        result.append(("exited", 1, b"", str(error).partition("\n")[0].encode()))


if __name__ == "__main__":
    serve()
