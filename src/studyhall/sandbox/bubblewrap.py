"""The Linux sandbox: new namespaces, no network, and of the host's files only the toolchain, read-only."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Self

from studyhall.core.errors import Unavailable
from studyhall.sandbox.channel import Channel, guest_source
from studyhall.sandbox.confinement import ALLOWED_LIBRARIES, Confinement
from studyhall.sandbox.engine import (
    DEFAULT_MEGABYTES,
    DISK_BYTES,
    Engine,
    Plan,
    Request,
    case_request,
)
from studyhall.sandbox.libraries.store import LibrarySet, LibraryStore
from studyhall.sandbox.probe import STACK_BYTES, probe_environment
from studyhall.sandbox.runs import MEGABYTE, Case, Limits, Program
from studyhall.sandbox.toolchains import LOCALE, find_compiler, main_file, plan_build, toolchain_paths
from studyhall.sandbox.work_files import archive

GUEST = ("python_case", "replies", "preloading", "work_folder", "watching", "supervisor")
PAGE_BYTES = 1 << 16
"""The most that a file can waste."""
NODE_RESERVED_BYTES = 512 * MEGABYTE
"""For its threads' stacks and its compiled code, of which it touches little."""
PROBED_STDERR_BYTES = 1 << 16
COMPILE_LIMITS: Request = {
    "seconds": 30,
    "memory_bytes": 1024 * MEGABYTE,
    "output_bytes": MEGABYTE,
    "disk_bytes": DISK_BYTES,
}


def candidate_engines(store: LibraryStore) -> Iterator["Bubblewrap"]:
    """One for each Python that might serve. Root's own is often in a home folder closed to `nobody`."""
    bwrap = shutil.which("bwrap")
    if bwrap is None or sys.platform != "linux":
        return
    usage = subprocess.run([bwrap, "--help"], capture_output=True, text=True, check=False).stdout
    pythons = (Path(sys.executable), Path(sys.base_prefix, "bin", "python3"), Path("/usr/bin/python3"))
    for python in dict.fromkeys(path.resolve() for path in pythons if path.exists()):
        if not (python.parent.parent / "pyvenv.cfg").exists():
            yield Bubblewrap(Path(bwrap).resolve(), usage, python, store)


class Bubblewrap(Engine):
    def __init__(self, bwrap: Path, usage: str, python: Path, store: LibraryStore) -> None:
        super().__init__()
        self.python = python
        self._confinement = Confinement(bwrap, usage, python)
        self._store = store
        self._current: Callable[[], LibrarySet | None] = store.current

    @cached_property
    def kind(self) -> str:
        """Of its Python, as far as a wheel cares."""
        asked = "import sysconfig; print(sysconfig.get_config_var('SOABI'))"
        return subprocess.check_output([self.python, "-IS", "-c", asked], text=True).strip()

    def libraries(self) -> LibrarySet | None:
        """The admin's, if its programs can use them."""
        try:
            found = self._current()
        except Unavailable:  # `doctor` tells of it, and programs that need none of them still run
            return None
        is_fit = found and found.asked and found.python == self.kind
        return found if found and is_fit and (self._store.root / found.folder).is_dir() else None

    def having(self, libraries: LibrarySet | None) -> Self:
        other = copy(self)
        other._current = lambda: libraries
        return other

    def plan(self, program: Program, cases: Sequence[Case], limits: Limits) -> Plan:
        toolchain, allowed = [], None
        if program.language == "python":
            libraries = self.libraries()
            allowed = self._store.root / libraries.folder if libraries else None
            build, starts = _interpreted(program, libraries, cases, limits)
        else:
            compiler = find_compiler(program.language)
            toolchain = toolchain_paths(program.language, compiler)
            build, starts = _compiled(program, compiler, cases, limits)
        requests = [
            case_request(program, case, limits) | _attachments(case) | start
            for case, start in zip(cases, starts, strict=True)
        ]
        room = 2 * DISK_BYTES + _room(program.files.values())
        room += max((_room(case.files.values()) + limits.output_bytes for case in cases), default=0)
        return Plan(build, requests, self._confinement.command(toolchain, program.libraries, allowed, room))

    def open(self, plan: Plan) -> Channel:
        return Channel(
            [*plan.command, str(self.python), "-sSB", "-X", "utf8", "-c", guest_source(*GUEST)],
            env={"PYTHONHASHSEED": "0"},  # a set prints in the same order on every run
            cwd="/",
            process_group=0,
        )


def _interpreted(
    program: Program, libraries: LibrarySet | None, cases: Sequence[Case], limits: Limits
) -> tuple[Request, list[Request]]:
    """The request that brings a Python program's files, and for each case how it is started."""
    files = {**program.files, main_file(program): program.source.encode(errors="replace")}
    loading = COMPILE_LIMITS | {"attached": {"files": archive(files)}}
    start: Request = {"stack_bytes": (limits.megabytes or DEFAULT_MEGABYTES) * MEGABYTE}
    if libraries:
        texts = [data.decode(errors="replace") for path, data in files.items() if path.endswith(".py")]
        texts += [program.setup, *{text for case in cases for text in (case.code, case.call or "")}]
        start["allowed_libraries"] = ALLOWED_LIBRARIES
        loading |= {"allowed_libraries": ALLOWED_LIBRARIES, "preload": libraries.imported_by(texts)}
    return loading, [start] * len(cases)


def _attachments(case: Case) -> Request:
    stdin = {"stdin": case.stdin.encode(errors="replace")}
    return {"attached": stdin | ({"case_files": archive(case.files)} if case.files else {})}


def _room(files: Iterable[bytes]) -> int:
    return sum(len(data) + PAGE_BYTES for data in files)


def _compiled(
    program: Program, compiler: Path, cases: Sequence[Case], limits: Limits
) -> tuple[Request, list[Request]]:
    """The request that compiles it, and for each case how it is started."""
    megabytes = limits.megabytes or DEFAULT_MEGABYTES
    case_paths = {path for case in cases for path in (*case.files, case.collects) if path}
    build = plan_build(program, compiler, megabytes, case_paths)
    files = {**program.files, **{name: text.encode(errors="replace") for name, text in build.files.items()}}
    compiling = COMPILE_LIMITS | {
        "attached": {"files": archive(files), "stdin": b""},
        "argv": build.compile,
        "environment": {"PATH": f"{compiler.parent}:/usr/bin", **LOCALE},
        "keep": True,
    }
    start: Request = {
        "environment": build.environment,
        "binary": build.binary,
        "stack_bytes": build.stack_bytes,
    }
    if program.language == "javascript":
        start["reserved_bytes"] = NODE_RESERVED_BYTES
    if program.probe:
        environment = probe_environment(megabytes * MEGABYTE, has_input=program.probe == "with_input")
        start |= {"environment": environment, "probed": True, "stack_bytes": STACK_BYTES}
        for request in (compiling, start):
            request["stderr_bytes"] = min(PROBED_STDERR_BYTES, limits.output_bytes // 2)
    starts = [start | {"argv": [*build.run, *case.arguments]} for case in cases]
    for one, case in zip(starts, cases, strict=True):
        if program.language == "javascript" and not case.prompts:
            one["environment"] = build.environment | {"NO_PROMPTS": "1"}
    return compiling, starts
