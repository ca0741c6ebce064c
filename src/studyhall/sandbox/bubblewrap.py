"""The Linux sandbox: new namespaces, no network, and of the host's files only the toolchain, read-only."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from studyhall.core.errors import Unavailable
from studyhall.sandbox.channel import Channel, GuestLost, guest_source
from studyhall.sandbox.confinement import Confinement
from studyhall.sandbox.engine import (
    DISK_BYTES,
    Engine,
    Plan,
    case_request,
)
from studyhall.sandbox.libraries.store import LibrarySet, LibraryStore
from studyhall.sandbox.runs import Case, Limits, Program
from studyhall.sandbox.supervisor_requests import attachments, compiled_requests, python_requests, room_for
from studyhall.sandbox.toolchains import find_compiler, toolchain_paths

GUEST = (
    "python_case",
    "pure_loops",
    "endless_loops",
    "replies",
    "preloading",
    "work_folder",
    "watching",
    "supervisor",
)
COMPILER = """
import marshal, sys
marshal.dump(compile(sys.stdin.buffer.read(), "<string>", "exec", optimize=2), sys.stdout.buffer)
"""
LOADER = """
import marshal, posix
code = b""
while len(code) < {size}:
    code += posix.read(0, {size} - len(code)) or posix._exit(1)
exec(marshal.loads(code))
"""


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
            build, starts = python_requests(program, libraries, cases, limits)
        else:
            compiler = find_compiler(program.language)
            toolchain = toolchain_paths(program.language, compiler)
            build, starts = compiled_requests(program, compiler, cases, limits)
        requests = [
            case_request(program, case, limits) | attachments(case) | start
            for case, start in zip(cases, starts, strict=True)
        ]
        room = 2 * DISK_BYTES + room_for(program.files.values())
        room += max((room_for(case.files.values()) + limits.output_bytes for case in cases), default=0)
        return Plan(build, requests, self._confinement.command(toolchain, program.libraries, allowed, room))

    def open(self, plan: Plan) -> Channel:
        guest = _compiled_guest(self.python)
        return Channel(
            [*plan.command, str(self.python), "-sSB", "-X", "utf8", "-c", LOADER.format(size=len(guest))],
            guest,
            env={"PYTHONHASHSEED": "0"},  # a set prints in the same order on every run
            cwd="/",
            process_group=0,
        )


@cache
def _compiled_guest(python: Path) -> bytes:
    """Compiling it would be a third of every start. It is our own code, so that is done outside."""
    command = [str(python), "-IS", "-c", COMPILER]
    try:
        return subprocess.run(
            command, input=guest_source(*GUEST).encode(), capture_output=True, check=True
        ).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise GuestLost(f"{python} does not run the sandbox's supervisor") from error
