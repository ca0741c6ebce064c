"""The files that a teacher's own code asks for. Those that it does not bring are the student's to write."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from studyhall.exams.papers.program_tests import CodeLanguage

FRAMEWORKS = frozenset({"pytest", "_pytest", "pluggy", "unittest"})
_LIBRARIES = frozenset(
    {"numpy", "pandas", "scipy", "sympy", "matplotlib", "sklearn", "torch", "networkx", "PIL", "yaml"}
    | {"requests", "flask", "hypothesis", "mock", "parameterized", "freezegun", "gradescope_utils"}
)
_IMPORT = re.compile(r"^[ \t]*(?:from +(\w[\w.]*) +import\b|import +(\w[\w., ]*))", re.M)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([\w/.-]{1,80})"', re.M)
_REQUIRE = re.compile(r"""(?:\brequire\(|\bfrom )['"]\./([\w/-]{1,80})(\.[cm]?js)?['"]""")


def wanted_files(language: CodeLanguage, given: Mapping[str, str], others: Collection[str]) -> list[str]:
    """In the order in which the files `given` ask for them. `others` are the teacher's too."""
    brought = {*given, *others}
    if language == "python":
        known = FRAMEWORKS | _LIBRARIES | sys.stdlib_module_names
        own = {part for name in brought for part in PurePosixPath(name.removesuffix(".py")).parts}
        modules = [module.split(".") for module in imported_modules(given)]
        names = [
            "/".join(parts) + ".py" for parts in modules if parts[0] not in known and parts[-1] not in own
        ]
    elif language == "javascript":
        names = [stem + (end or ".js") for text in given.values() for stem, end in _REQUIRE.findall(text)]
    else:
        names = [name for text in given.values() for name in _INCLUDE.findall(text)]
    return [name for name in dict.fromkeys(names) if name not in brought]


def imported_modules(files: Mapping[str, str]) -> Iterator[str]:
    for name, text in files.items():
        for origin, listed in _IMPORT.findall(text) if name.endswith(".py") else ():
            yield from [origin] if origin else (part.split()[0] for part in listed.split(",") if part.strip())
