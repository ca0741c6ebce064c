"""What the supervisor in a bubblewrap sandbox is asked: to take or compile a program, and to start it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from studyhall.sandbox.confinement import ALLOWED_LIBRARIES
from studyhall.sandbox.engine import (
    DEFAULT_MEGABYTES,
    DISK_BYTES,
    Request,
    own_modules,
)
from studyhall.sandbox.libraries.store import LibrarySet
from studyhall.sandbox.probe import STACK_BYTES, probe_environment
from studyhall.sandbox.runs import MEGABYTE, Case, Limits, Program
from studyhall.sandbox.toolchains import LOCALE, main_file, plan_build
from studyhall.sandbox.work_files import archive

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
# Importing one of these has no effect but to take time. `random` seeds itself anew after a fork.
_STANDARD_IMPORT = re.compile(
    r"^(?:import|from) +(bisect|collections|copy|dataclasses|datetime|decimal|enum|fractions|functools|heapq"
    r"|itertools|json|math|operator|random|re|sqlite3|statistics|string|typing)\b",
    re.M,
)


def python_requests(
    program: Program, libraries: LibrarySet | None, cases: Sequence[Case], limits: Limits
) -> tuple[Request, list[Request]]:
    """The request that brings a Python program's files, and for each case how it is started."""
    files = {**program.files, main_file(program): program.source.encode(errors="replace")}
    loading = COMPILE_LIMITS | {"attached": {"files": archive(files)}}
    start: Request = {"stack_bytes": (limits.megabytes or DEFAULT_MEGABYTES) * MEGABYTE}
    start["may_loop"] = "while" in program.source
    if len(cases) > 1 and not own_modules(program):
        loading["standard_modules"] = sorted(
            set(_STANDARD_IMPORT.findall(f"{program.setup}\n{program.source}"))
        )
    if libraries:
        texts = [data.decode(errors="replace") for path, data in files.items() if path.endswith(".py")]
        texts += [program.setup, *{text for case in cases for text in (case.code, case.call or "")}]
        start["allowed_libraries"] = ALLOWED_LIBRARIES
        loading |= {"allowed_libraries": ALLOWED_LIBRARIES, "preload": libraries.imported_by(texts)}
    return loading, [start] * len(cases)


def attachments(case: Case) -> Request:
    stdin = {"stdin": case.stdin.encode(errors="replace")}
    return {"attached": stdin | ({"case_files": archive(case.files)} if case.files else {})}


def room_for(files: Iterable[bytes]) -> int:
    return sum(len(data) + PAGE_BYTES for data in files)


def compiled_requests(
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
