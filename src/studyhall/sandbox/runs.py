"""What goes into the sandbox, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

ProgramLanguage = Literal["python", "c", "cpp", "java", "javascript"]
Ending = Literal["finished", "crashed", "time_limit", "memory_limit", "output_limit", "not_compiled"]

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Program:
    language: ProgramLanguage
    source: str
    setup: str = ""
    """The teacher's code, which comes before the student's."""
    flags: tuple[str, ...] = ()
    """For the compiler."""
    probe: Literal["with_input", "without_input"] | None = None
    """Set by `Sandbox.probe`."""
    name: str | None = None
    """Of the file that holds `source`. Unset, the language's usual one."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The other files of the work folder, by path. Those in the program's language are compiled with it."""
    main_class: str | None = None
    """The Java class to start, if not the one that has `main`."""
    libraries: tuple[Path, ...] = ()
    """Of the host, and shown read-only: jars for Java's class path, or folders and zips for Python's."""
    reusable: bool = False
    """Its build is kept for the next program of the same content. For a teacher's checker."""


@dataclass(frozen=True)
class Case:
    stdin: str = ""
    call: str | None = None
    """A Python expression to evaluate once the program has run."""
    code: str = ""
    """Python statements to run after the program."""
    prompts: bool = True
    """Whether Python's `input` prints its prompt."""
    arguments: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """In the work folder for this case alone."""
    collects: str | None = None
    """A file of the work folder to read once the program has ended."""


@dataclass(frozen=True)
class Limits:
    """For each case. Unset, the language's default."""

    seconds: float | None = None
    megabytes: int | None = None
    output_bytes: int = MEGABYTE


@dataclass(frozen=True)
class Build:
    """What a toolchain makes of a program: the files that it adds, and two command lines."""

    files: dict[str, str]
    compile: list[str]
    run: list[str]
    binary: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    stack_bytes: int | None = None


@dataclass(frozen=True)
class Run:
    ending: Ending
    status: int = 0
    """The exit status, or minus the number of the signal that ended it."""
    stdout: str = ""
    stderr: str = ""
    values: tuple[str, ...] = ()
    """The `repr` of the call's value; then, if different, of the same value in built-in containers."""
    report: str = ""
    """Of a probed program, for `read_stop`. Of a Python loop that was proved so, `endless`."""
    collected: str | None = None
    """The file that the case collects, if the program left one."""


@dataclass(frozen=True)
class Execution:
    runs: tuple[Run, ...] = ()
    """One for each case, unless the program did not compile."""
    compile_error: str | None = None
    warnings: str = ""
    """What the compiler said of a program that did compile."""
