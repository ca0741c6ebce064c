"""The first process of a bubblewrap sandbox. For each request it forks a process in a fresh folder.

As process 1 it cannot be signalled from inside, it inherits every stray process, and it sees no others.
"""

# pathlib is slow to import.
# ruff: noqa: PTH101, PTH103, PTH106, PTH108, PTH120, PTH123, PTH208, SIM115
import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow
import ctypes
import gc
import os
import resource
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts these files before this one
    from typing import Any, NoReturn

    from studyhall.sandbox.guest.python_case import run_python
    from studyhall.sandbox.guest.replies import STDERR_KEPT, read_request, reply

assert sys.platform == "linux"

SCRATCH = "/scratch"
WORK = "/scratch/work"
TICK = 0.02
MAX_PROCESSES = 64
MAX_OPEN_FILES = 64
STACK_BYTES = 16 << 20
THREAD_STARTERS = (b"pthread_create", b"thrd_create", b"_M_start_thread", b"GOMP_")
"""glibc reserves the first thread's stack size for every other one, which a large size leaves no room for."""
SANITIZER_BYTES = 1 << 50
"""AddressSanitizer reserves an eighth of all addresses. Once it has, the probe takes back what is left."""
REPORT_FD = 3
FILE_TYPE, PLAIN_FILE = 0o170000, 0o100000
PR_SET_DUMPABLE = 4
ADDR_NO_RANDOMIZE = 0x40000
CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
LIBC = ctypes.CDLL(None)


def serve() -> None:
    if os.getpid() != 1:
        raise SystemExit("the supervisor runs only as the first process of a sandbox")
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # programs can neither trace it nor open its pipes
    LIBC.personality(ADDR_NO_RANDOMIZE)  # an uninitialised variable gives the same result on every run
    os.nice(5)  # the server comes first, and a time limit does not count the wait for a processor
    os.environ.clear()
    exits, on_exit = os.pipe()
    os.set_blocking(on_exit, False)
    _signal.set_wakeup_fd(on_exit, warn_on_full_buffer=False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    gc.freeze()
    files: dict[str, bytes] = {}
    while request := read_request():
        files.update(request.get("files", {}))
        _empty(SCRATCH)
        for name, data in {**files, **request.get("case_files", {}), "../input": request["stdin"]}.items():
            os.makedirs(os.path.dirname(f"{WORK}/{name}"), exist_ok=True)
            with open(os.open(f"{WORK}/{name}", os.O_WRONLY | os.O_CREAT, 0o700), "wb") as file:
                file.write(data)
        has_threads = any(sign in files.get("main", b"") for sign in THREAD_STARTERS)
        is_deep = request.get("deep_stack") and not has_threads
        deepest = request.get("stack_bytes", request["memory_bytes"])
        request["stack_bytes"] = deepest if is_deep else STACK_BYTES
        result = _run(request, exits)
        if request.get("keep"):
            files = _read_work_folder()
        reply(*result, collected=_collected(request), kept=request.get("stderr_bytes", STDERR_KEPT))


def _run(request: "dict[str, Any]", exits: int) -> "tuple[str, int, bytes, bytes, bytes]":
    pipes = [os.pipe() for _ in range(3)]  # standard output, standard error, report
    child = os.fork()
    if child == 0:
        _become_program(request, [writer for _, writer in pipes])
    received = {reader: bytearray() for reader, _ in pipes}
    for reader, writer in pipes:
        os.close(writer)
        os.set_blocking(reader, False)

    ending = _watch(child, request, received, exits)
    if ending and request.get("probed"):  # the probe gets a little more of each, to say where it stands
        os.kill(child, _signal.SIGUSR2 if ending == "memory_limit" else _signal.SIGXCPU)
        more = {"seconds": 1, "memory_bytes": 64 << 20, "output_bytes": 1 << 20}
        _watch(child, request | {name: request[name] + more[name] for name in more}, received, exits)
    status, seconds, peak_bytes = _end_all(child)
    for reader, data in received.items():
        while len(data) <= request["output_bytes"] and (chunk := os.read(reader, 1 << 16)):
            data += chunk
        os.close(reader)
    stdout, stderr, report = (bytes(data[: request["output_bytes"]]) for data in received.values())

    if ending is None:
        if max(map(len, received.values())) > request["output_bytes"] or status == -_signal.SIGXFSZ:
            ending = "output_limit"
        elif peak_bytes > request["memory_bytes"]:
            ending = "memory_limit"
        elif seconds > request["seconds"]:
            ending = "time_limit"
    return ending or "exited", status, stdout, stderr, report


def _become_program(request: "dict[str, Any]", outputs: "list[int]") -> "NoReturn":
    status = 127
    try:
        _signal.set_wakeup_fd(-1)
        _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
        os.setsid()
        os.chdir(WORK)
        for target, source in enumerate([os.open("../input", os.O_RDONLY), *outputs]):
            os.dup2(source, target)
        os.closerange(REPORT_FD + 1, MAX_OPEN_FILES)
        LIBC.prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
        with open("/proc/self/oom_score_adj", "wb") as score:
            score.write(b"1000")  # if the machine runs short, the kernel takes this before the server
        _confine(request)
        if "argv" in request:
            if request.get("probed"):
                request["environment"]["PROBE_DATA_BYTES"] = str(_data_bytes(request))
            else:
                os.close(REPORT_FD)
            for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores them, and that is inherited
                _signal.signal(number, _signal.SIG_DFL)
            os.execve(request["argv"][0], request["argv"], request["environment"])
        sys.stdin = sys.__stdin__ = open(0, encoding="utf-8", closefd=False)  # type: ignore[misc]
        status, report = run_python(request)
        with open(REPORT_FD, "wb") as channel:
            channel.write(report.encode(errors="replace"))
    except BaseException as error:
        os.write(2, repr(error).encode())
    finally:
        os._exit(status)


def _data_bytes(request: "dict[str, Any]") -> int:
    """Memory that is only reserved counts here, so it gets room above the limit."""
    return int(2 * request["memory_bytes"] + (128 << 20))


def _confine(request: "dict[str, Any]") -> None:
    """Hard stops behind the watch."""
    reserved = SANITIZER_BYTES if request.get("probed") else 0
    for kind, most in {
        resource.RLIMIT_CPU: int(request["seconds"]) + 2,
        resource.RLIMIT_DATA: _data_bytes(request) + reserved,
        resource.RLIMIT_STACK: request["stack_bytes"],
        resource.RLIMIT_FSIZE: request["disk_bytes"],
        resource.RLIMIT_NPROC: MAX_PROCESSES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        _, ceiling = resource.getrlimit(kind)
        allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def _watch(
    child: int, request: "dict[str, Any]", received: "dict[int, bytearray]", exits: int
) -> "str | None":
    """Collects output until the program exits (None) or passes a limit (its name).

    The time charged is what the program computed or slept. Waiting for a busy machine's processor is free.
    """
    readers = [exits, *received]
    looked = time.monotonic()
    slept = computed = 0.0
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
        disk = os.statvfs(SCRATCH)
        blocks = disk.f_blocks - disk.f_bfree + disk.f_files - disk.f_ffree  # an empty file costs one too
        if blocks * disk.f_bsize > request["disk_bytes"]:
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


def _end_all(child: int) -> "tuple[int, float, int]":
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


def _empty(folder: str) -> None:
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            _empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)


def _collected(request: "dict[str, Any]") -> "bytes | None":
    """Only a plain file is read: a link could lead to this process's own pipes."""
    name = request.get("collects")
    try:
        if name and os.lstat(f"{WORK}/{name}").st_mode & FILE_TYPE == PLAIN_FILE:
            with open(f"{WORK}/{name}", "rb") as file:
                return file.read(request["output_bytes"])
    except OSError:
        pass
    return None


def _read_work_folder() -> "dict[str, bytes]":
    files = {}
    for folder, _, names in os.walk(WORK):
        for name in names:
            with open(f"{folder}/{name}", "rb") as file:
                files[os.path.relpath(file.name, WORK)] = file.read()
    return files


if __name__ == "__main__":
    serve()
