"""The first process of a bubblewrap sandbox. For each request it forks a process in a fresh folder.

As process 1 it cannot be signalled from inside, it inherits every stray process, and it sees no others.
"""

# pathlib is slow to import.
# ruff: noqa: SIM115
import _ctypes
import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow
import gc
import os
import resource
import sys

assert sys.platform == "linux"

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts these files before this one
    from types import CodeType
    from typing import Any, NoReturn

    from studyhall.sandbox.guest.endless_loops import listen_for_doubt
    from studyhall.sandbox.guest.preloading import preload, preload_standard, reseed
    from studyhall.sandbox.guest.python_case import run_python
    from studyhall.sandbox.guest.replies import STDERR_KEPT, read_request, reply
    from studyhall.sandbox.guest.watching import end_all, watch
    from studyhall.sandbox.guest.work_folder import (
        WORK,
        collect,
        pack,
        receive,
        renew_folder,
        unpack,
        used_bytes,
    )

MAX_PROCESSES = 64
MAX_OPEN_FILES = 64
STACK_BYTES = 16 << 20
THREAD_STARTERS = (b"pthread_create", b"thrd_create", b"_M_start_thread", b"GOMP_")
"""glibc reserves the first thread's stack size for every other one, which a large size leaves no room for."""
SANITIZER_BYTES = 1 << 50
"""AddressSanitizer reserves an eighth of all addresses. Once it has, the probe takes back what is left."""
REPORT_FD = 3
PR_SET_DUMPABLE = 4
ADDR_NO_RANDOMIZE = 0x40000


class _CFunction(_ctypes.CFuncPtr):  # `ctypes` itself would add a fifth to the start-up
    _flags_ = _ctypes.FUNCFLAG_CDECL


LIBC = _ctypes.dlopen(None)  # type: ignore[arg-type]
prctl, personality = (_CFunction(_ctypes.dlsym(LIBC, name)) for name in ("prctl", "personality"))


def serve() -> None:
    if os.getpid() != 1:
        raise SystemExit("the supervisor runs only as the first process of a sandbox")
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # programs can neither trace it nor open its pipes
    personality(ADDR_NO_RANDOMIZE)  # an uninitialised variable gives the same result on every run
    os.nice(5)  # the server comes first, and a time limit does not count the wait for a processor
    os.environ.clear()
    exits, on_exit = os.pipe()
    os.set_blocking(on_exit, False)
    _signal.set_wakeup_fd(on_exit, warn_on_full_buffer=False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    files = receive(0)
    _open_input(files)
    gc.freeze()
    resident = reserved = 0
    while request := read_request():
        preload_standard(request.get("standard_modules", ()))
        if "preload" in request:
            resident, reserved = preload(request)
        request["memory_bytes"] += resident
        request["reserved_bytes"] = request.get("reserved_bytes", 0) + reserved
        files = _answer(request, files, exits)


def _open_input(empty: int) -> None:
    """Makes the `sys.stdin` that each program inherits unread: that of a file, and not of the host's pipe."""
    channel = os.dup(0)
    os.dup2(empty, 0)
    sys.stdin = sys.__stdin__ = open(0, encoding="utf-8", closefd=False)  # type: ignore[misc]
    os.dup2(channel, 0)
    os.close(channel)


def _answer(request: "dict[str, Any]", files: int, exits: int) -> int:
    """Takes the archive of the program's files, and gives that for the next request."""
    attached = {name: receive(size) for name, size in request["attached"].items()}
    if "files" in attached:
        os.close(files)
        files = attached.pop("files")
    if "stdin" not in attached:  # there is nothing to run yet
        reply("exited")
        return files
    renew_folder()
    unpack(files)
    if "case_files" in attached:
        unpack(attached["case_files"])
    request |= {"given_bytes": used_bytes(), "stdin": attached["stdin"], "stack_bytes": _stack_bytes(request)}
    ending, status, stdout, stderr, report = _run(request, exits)
    for held in attached.values():
        os.close(held)

    collected = None
    if request.get("collects"):
        collected = collect(request["collects"], request["output_bytes"] + 1)
        if collected and len(collected) > request["output_bytes"]:
            ending, collected = "output_limit", collected[:-1]
    if request.get("keep"):
        os.close(files)
        files = pack()
        if "archive_bytes" in request and (size := os.fstat(files).st_size) <= request["archive_bytes"]:
            collected = os.pread(files, size, 0)
    reply(ending, status, stdout, stderr, report, collected, request.get("stderr_bytes", STDERR_KEPT))
    return files


def _stack_bytes(request: "dict[str, Any]") -> int:
    if request.get("binary"):
        code = collect(request["binary"], request["disk_bytes"]) or b""
        if any(sign in code for sign in THREAD_STARTERS):
            return STACK_BYTES
    return int(request.get("stack_bytes") or STACK_BYTES)


def _run(request: "dict[str, Any]", exits: int) -> "tuple[str, int, bytes, bytes, bytes]":
    pipes = [os.pipe() for _ in range(3)]  # standard output, standard error, report
    child = os.fork()
    if child == 0:
        _become_program(request, [writer for _, writer in pipes])
    received = {reader: bytearray() for reader, _ in pipes}
    for reader, writer in pipes:
        os.close(writer)
        os.set_blocking(reader, False)

    ending = watch(child, request, received, exits)
    if ending and request.get("probed"):  # the probe gets a little more of each, to say where it stands
        os.kill(child, _signal.SIGUSR2 if ending == "memory_limit" else _signal.SIGXCPU)
        more = {"seconds": 1, "memory_bytes": 64 << 20, "output_bytes": 1 << 20}
        watch(child, request | {name: request[name] + more[name] for name in more}, received, exits)
    status, seconds, peak_bytes = end_all(child)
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
        os.lseek(request["stdin"], 0, os.SEEK_SET)
        for target, source in enumerate([request["stdin"], *outputs]):
            os.dup2(source, target)
        os.closerange(REPORT_FD + 1, MAX_OPEN_FILES)
        prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(score, b"1000")  # if the machine runs short, the kernel takes this before the server
        os.close(score)
        _confine(request)
        if "argv" in request:
            if request.get("probed"):
                request["environment"]["PROBE_DATA_BYTES"] = str(_data_bytes(request))
            else:
                os.close(REPORT_FD)
            for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores them, and that is inherited
                _signal.signal(number, _signal.SIG_DFL)
            os.execve(request["argv"][0], request["argv"], request["environment"])
        reseed()

        def listen(code: "CodeType") -> None:
            listen_for_doubt(request["source"], code, REPORT_FD)

        status, report = run_python(request, listen if request["may_loop"] else None)
        unsent = report.encode(errors="replace")
        while unsent:
            unsent = unsent[os.write(REPORT_FD, unsent) :]
    except BaseException as error:
        os.write(2, repr(error).encode())
    finally:
        os._exit(status)


def _data_bytes(request: "dict[str, Any]") -> int:
    """Memory that is only reserved counts here, so it gets room above the limit."""
    return int(2 * request["memory_bytes"] + (128 << 20))


def _confine(request: "dict[str, Any]") -> None:
    """Hard stops behind the watch."""
    reserved = SANITIZER_BYTES if request.get("probed") else request["reserved_bytes"]
    for kind, most in {
        resource.RLIMIT_CPU: int(request["seconds"]) + 2,
        resource.RLIMIT_DATA: _data_bytes(request) + reserved,
        resource.RLIMIT_STACK: request["stack_bytes"],
        resource.RLIMIT_FSIZE: request["disk_bytes"] + request["given_bytes"],
        resource.RLIMIT_NPROC: MAX_PROCESSES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        _, ceiling = resource.getrlimit(kind)
        allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


if __name__ == "__main__":
    serve()
