"""JavaScript on Node 18 or later: where Node is, and how a program is checked and started."""

import re
import subprocess
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.sandbox.runs import MEGABYTE, Build, Program
from studyhall.sandbox.work_files import free_name

OLDEST = 18
STACK_MEGABYTES = 64
SUFFIXES = (".js", ".mjs", ".cjs")
_ASKS = re.compile(rb"\bquestion\b")
# Time is charged over all threads, and each reserves a stack as large as the program's.
_OPTIONS = ("--no-warnings", "--v8-pool-size=1", "--single-threaded-gc")


@cache
def real_node(found: Path) -> Path:
    """Version managers put a script on the PATH, which needs the user's home to find Node."""
    try:
        asked = [str(found), "-p", "parseInt(process.versions.node) + ' ' + process.execPath"]
        said = subprocess.run(asked, capture_output=True, text=True, check=True, timeout=60).stdout
        release, path = said.strip().split(" ", 1)
        if int(release) < OLDEST:
            raise Unavailable("sandbox.old_node", release=release, oldest=OLDEST)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise Unavailable("sandbox.broken_toolchain", language="JavaScript", cause=str(error)) from error
    return Path(path).resolve()


def node_paths(node: Path) -> list[Path]:
    """Node may be a lone file in someone's `bin`. Debian keeps some of its built-in modules apart."""
    libraries = node.parent.parent / "lib"
    is_split = any(libraries.glob("libnode*"))
    return [node, Path("/usr/share/nodejs"), *([libraries] if is_split else [])]


def node_build(program: Program, name: str, node: Path, megabytes: int, taken: Collection[str]) -> Build:
    ours = free_name(".node", taken)
    written = {name: program.source, **{f"{ours}/{part}.cjs": _script(part) for part in ("check", "start")}}
    if program.setup.strip():
        written[f"{ours}/setup.js"] = program.setup
    others = [path for path in program.files if path.endswith(SUFFIXES) and path != name]
    texts = [
        (program.source + program.setup).encode(errors="replace"),
        *(program.files[one] for one in others),
    ]
    return Build(
        written,
        [str(node), *_OPTIONS, "--experimental-vm-modules", f"{ours}/check.cjs", name, *others],
        [
            str(node),
            *_OPTIONS,
            f"--max-old-space-size={megabytes}",
            f"--stack-size={(STACK_MEGABYTES - 4) * 1024}",
            *("--require", f"./{ours}/start.cjs"),
            *program.flags,
            name,
        ],
        environment={"UV_THREADPOOL_SIZE": "1"}
        | ({"ASKS_QUESTIONS": "1"} if any(map(_ASKS.search, texts)) else {}),
        stack_bytes=STACK_MEGABYTES * MEGABYTE,
    )


@cache
def _script(part: str) -> str:
    return (files("studyhall.sandbox.guest") / f"node_{part}.cjs").read_text(encoding="utf-8")
