"""The Linux sandbox: new namespaces, no network, and of the host's files only the toolchain, read-only."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from studyhall.sandbox.channel import Channel, guest_source
from studyhall.sandbox.engine import (
    DEFAULT_MEGABYTES,
    DISK_BYTES,
    Engine,
    Plan,
    Request,
    case_request,
)
from studyhall.sandbox.probe import STACK_BYTES, probe_environment
from studyhall.sandbox.runs import MEGABYTE, Case, Limits, Program, ProgramLanguage
from studyhall.sandbox.toolchains import find_compiler, folders_of, plan_build

# Root is exempt from the limit on processes, so it is given up before the sandbox is made. Popen's own
# `user` would fork the whole server, which hangs in OpenBLAS if another thread is multiplying matrices.
GIVE_UP_ROOT = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
SYSTEM_PATHS = [
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64"),
    *("/etc/ld.so.cache", "/etc/alternatives"),
]
PROBED_STDERR_BYTES = 1 << 16
COMPILE_LIMITS: Request = {
    "seconds": 30,
    "memory_bytes": 1024 * MEGABYTE,
    "output_bytes": MEGABYTE,
    "disk_bytes": DISK_BYTES,
    "stdin": b"",
}


def candidate_engines() -> Iterator["Bubblewrap"]:
    """One for each Python that might serve. Root's own is often in a home folder closed to `nobody`."""
    bwrap = shutil.which("bwrap")
    if bwrap is None or sys.platform != "linux":
        return
    usage = subprocess.run([bwrap, "--help"], capture_output=True, text=True, check=False).stdout
    pythons = (Path(sys.executable), Path(sys.base_prefix, "bin", "python3"), Path("/usr/bin/python3"))
    for python in dict.fromkeys(path.resolve() for path in pythons if path.exists()):
        if not (python.parent.parent / "pyvenv.cfg").exists():
            yield Bubblewrap(Path(bwrap).resolve(), usage, python)


class Bubblewrap(Engine):
    def __init__(self, bwrap: Path, usage: str, python: Path) -> None:
        self.bwrap = bwrap
        self.usage = usage
        self.python = python
        self.command = cache(self._command)

    def plan(self, program: Program, cases: Sequence[Case], limits: Limits) -> Plan:
        requests = [case_request(program, case, limits) for case in cases]
        if program.language == "python":
            source = program.source.encode(errors="replace")  # for the lines of a traceback
            files = {**program.files, program.name or "main.py": source}
            return Plan(None, [request | {"files": files, "deep_stack": True} for request in requests])
        compiler = find_compiler(program.language)
        build = plan_build(program, compiler, limits.megabytes or DEFAULT_MEGABYTES)
        locale = {"LC_ALL": "C.UTF-8"}  # Java reads file names, and so class names, by it
        compile_request = COMPILE_LIMITS | {
            "files": {
                **program.files,
                **{n: text.encode(errors="replace") for n, text in build.files.items()},
            },
            "argv": build.compile,
            "environment": {"PATH": f"{compiler.parent}:/usr/bin", **locale},
            "keep": True,
        }
        is_java = program.language == "java"  # it sizes its own stacks
        start = {"environment": locale if is_java else {}, "deep_stack": program.language in ("c", "cpp")}
        if program.probe:
            memory_bytes = (limits.megabytes or DEFAULT_MEGABYTES) * MEGABYTE
            environment = probe_environment(memory_bytes, has_input=program.probe == "with_input")
            start |= {"environment": environment, "probed": True, "stack_bytes": STACK_BYTES}
            for request in (compile_request, start):
                request["stderr_bytes"] = min(PROBED_STDERR_BYTES, limits.output_bytes // 2)
        starts = [start | {"argv": [*build.run, *case.arguments]} for case in cases]
        return Plan(compile_request, [request | one for request, one in zip(requests, starts, strict=True)])

    def open(self, program: Program) -> Channel:
        supervisor = guest_source("python_case", "replies", "supervisor")
        python = [str(self.python), "-sSB", "-X", "utf8", "-c", supervisor]
        is_root = sys.platform == "linux" and os.geteuid() == 0
        return Channel(
            [*(GIVE_UP_ROOT if is_root else []), *self.command(program.language, program.libraries), *python],
            env={"PYTHONHASHSEED": "0"},  # a set prints in the same order on every run
            cwd="/",
        )

    def _command(self, language: ProgramLanguage, libraries: tuple[Path, ...]) -> list[str]:
        """The `bwrap` command line, up to the program that it starts."""
        command = [str(self.bwrap), "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
        command += ["--as-pid-1", "--cap-drop", "ALL", "--hostname", "sandbox"]
        if "--disable-userns" in self.usage:
            command.append("--disable-userns")
        paths = [*map(Path, SYSTEM_PATHS), *folders_of(self.python), *libraries]
        if language != "python":
            paths += folders_of(find_compiler(language))
        for path in _outermost(paths):
            is_link = path.is_symlink() and str(path) in SYSTEM_PATHS
            command += ["--symlink", str(path.readlink())] if is_link else ["--ro-bind", str(path)]
            command.append(str(path))
        for device in ("/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"):
            command += ["--dev-bind", device, device]
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            command += ["--symlink", f"/proc/self/fd/{number}", f"/dev/{name}"]
        command += ["--symlink", "/scratch", "/dev/shm", "--proc", "/proc"]
        if "--size" in self.usage:  # older releases rely on the supervisor's watch alone
            command += ["--size", str(2 * DISK_BYTES)]
        command += ["--tmpfs", "/scratch"]
        if not any(path.is_relative_to("/tmp") for path in paths):
            command += ["--symlink", "/scratch", "/tmp"]
        return [*command, "--remount-ro", "/", "--"]


def _outermost(paths: Sequence[Path]) -> list[Path]:
    found: list[Path] = []
    for path in sorted(set(paths)):
        if not (found and path.is_relative_to(found[-1])) and path.exists():
            found.append(path)
    return found
