"""Watches a program's processes from process 1, and ends them."""

# pathlib is slow to import.
# ruff: noqa: PTH123, PTH208
import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow
import os
import select
import sys
import time

assert sys.platform == "linux"

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts this file before this one
    from typing import Any

    from studyhall.sandbox.guest.work_folder import used_bytes

TICK = 0.02
DOUBTS = (0.01, 0.3)
"""After so many seconds of computing, a Python program is asked whether it is in an endless loop."""
DOUBT_SECONDS = 0.02
CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def watch(
    child: int, request: "dict[str, Any]", received: "dict[int, bytearray]", exits: int
) -> "str | None":
    """Collects output until the program exits (None) or passes a limit (its name).

    The time charged is what the program computed or slept. Waiting for a busy machine's processor is free.
    """
    readers = [exits, *received]
    looked = time.monotonic()
    slept = computed = 0.0
    doubts = list(DOUBTS) if request.get("may_loop") else []
    while True:
        for reader in select.select(readers, [], [], TICK)[0]:
            chunk = os.read(reader, 1 << 16)
            if reader == exits:
                if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    return None
            elif not chunk:
                readers.remove(reader)
            else:
                received[reader] += chunk
                if len(received[reader]) > request["output_bytes"]:
                    return "output_limit"
        elapsed = time.monotonic() - looked
        if elapsed < TICK:
            continue
        looked += elapsed
        processes = [name for name in os.listdir("/proc") if name.isdigit() and name != "1"]
        seconds, resident_bytes = _usage(processes)
        if seconds == computed and not _any_runnable(processes):
            slept += min(elapsed, 2 * TICK)
        computed = seconds
        if resident_bytes > request["memory_bytes"]:
            return "memory_limit"
        if computed + slept > request["seconds"]:
            return "time_limit"
        if doubts and computed >= doubts[0]:
            del doubts[0]
            # The copy that it makes is charged to it, so it needs room for that and gets the time back.
            if len(processes) == 1 and 3 * resident_bytes < request["memory_bytes"]:
                request["seconds"] += DOUBT_SECONDS
                os.kill(child, _signal.SIGURG)
        if used_bytes() - request["given_bytes"] > request["disk_bytes"]:
            return "output_limit"


def _usage(processes: "list[str]") -> "tuple[float, int]":
    """The processor seconds and resident bytes of them all, so that forking multiplies no limit."""
    ticks = pages = 0
    for process in processes:
        if fields := _stat(f"/proc/{process}/stat"):
            ticks += sum(map(int, fields[11:15]))
            pages += int(fields[21])
    return ticks / CLOCK_TICKS, pages * PAGE_BYTES


def _any_runnable(processes: "list[str]") -> bool:
    try:
        return any(
            _stat(f"/proc/{process}/task/{thread}/stat")[:1] in ([b"R"], [b"D"])
            for process in processes
            for thread in os.listdir(f"/proc/{process}/task")
        )
    except OSError:  # one has just ended
        return True


def _stat(path: str) -> "list[bytes]":
    """The fields of proc_pid_stat(5) from the third on, or none if the process has gone."""
    try:
        with open(path, "rb") as file:
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def end_all(child: int) -> "tuple[int, float, int]":
    """Ends the program and all that it started. Gives its status, processor seconds and peak bytes."""
    status, seconds, peak_bytes = 0, 0.0, 0
    os.kill(-1, _signal.SIGKILL)  # from process 1, this reaches the sandbox's other processes and no more
    while True:
        try:
            process, wait_status, usage = os.wait4(-1, 0)
        except ChildProcessError:
            return status, seconds, peak_bytes
        seconds += usage.ru_utime + usage.ru_stime
        peak_bytes = max(peak_bytes, usage.ru_maxrss * 1024)
        if process == child:
            status = os.waitstatus_to_exitcode(wait_status)
