"""What a source file asks of other files: its imports, its includes, and the names that it uses."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import assert_never

from studyhall.exams.sheets.cells import parsed
from studyhall.exams.sheets.source_file import INCLUDE, JAVA_TYPE, Source

_C_EXTERN = re.compile(r"\bextern +(?:\w+[ *]+){1,4}(\w+)")
_JAVA_IMPORT = re.compile(r"\bimport\s+([\w.]+)\.(\w+)\s*;")
_PYTHON_IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from) +(\.*)([\w.]+)")
_SCRIPT = re.compile(r"""\b(?:require|import|from)\s*\(?\s*["'`](\.\.?/[^"'`\n]{1,200})["'`]""")
_MOST_FOLDERS = 8

Folders = tuple[str, ...]


@dataclass(frozen=True)
class Need:
    key: str
    """One of the `keys` of the file that meets it."""
    written: str = ""
    """A Python module's dotted name, or a path. Empty if the file may have any name."""
    below: tuple[Folders, ...] = ((),)
    """The folders through which it may be reached, likeliest first."""
    package: str | None = None
    """The Java package that it is imported from, or the Python package that holds it."""

    def is_met_by(self, source: Source) -> bool:
        if self.key not in source.keys or self.package is None:
            return self.key in source.keys
        if source.language == "java":
            return source.package == self.package
        folder = PurePosixPath(source.path).parent
        return (folder.parent if source.stem == "__init__" else folder).name == self.package


def needs_of(source: Source) -> list[Need]:
    match source.language:
        case "python":
            return list(dict.fromkeys(_modules(source.code)))
        case "javascript":
            return [_script(written) for written in dict.fromkeys(_SCRIPT.findall(source.code))]
        case "java":
            packages = {name: package for package, name in _JAVA_IMPORT.findall(source.bare)}
            words = words_in(source) - set(JAVA_TYPE.findall(source.bare))
            return [Need(f"type {word}", package=packages.get(word)) for word in sorted(words)]
        case "c" | "cpp":
            return list(_for_c(source))
        case "sql":
            return []
        case _:
            assert_never(source.language)


def words_in(source: Source) -> set[str]:
    """But for those after an object's dot, in the languages where they are no file's."""
    return set(re.findall(r"\w+" if source.language == "java" else r"(?<![\w.])\w+", source.bare))


def file_need(written: str) -> Need:
    *below, name = _steps(written)
    return Need(f"file {name.lower()}", written, (tuple(below),))


def _steps(written: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", written) if part not in ("", ".", "..")] or [written]


def _script(written: str) -> Need:
    *below, name = _steps(written)
    stem = re.sub(r"\.[cm]?js$", "", name.lower())
    return Need(f"script {stem}", written, (tuple(below), (*below, name)))


def _for_c(source: Source) -> Iterator[Need]:
    headers = [file_need(written) for written in dict.fromkeys(INCLUDE.findall(source.code))]
    yield from headers
    for header in headers:
        yield Need(f"body {PurePosixPath(_steps(header.written)[-1]).stem.lower()}", below=header.below)
    yield from (Need(f"variable {name}") for name in _C_EXTERN.findall(source.bare))
    folders = tuple(dict.fromkeys([(), *(header.below[0] for header in headers)]))[:_MOST_FOLDERS]
    for word in sorted(words_in(source) - source.defines):
        yield Need(f"function {word}", below=folders)


def _modules(code: str) -> Iterator[Need]:
    for level, dotted in _imports(code):
        parts = tuple(dotted.split("."))
        if not level and parts[0] in sys.stdlib_module_names:
            continue
        for length in range(1, len(parts) + 1):
            yield Need(
                f"module {parts[length - 1]}",
                "." * level + ".".join(parts[:length]),
                (parts[: length - 1], parts[:length]),
                parts[length - 2] if length > 1 else None,
            )


def _imports(code: str) -> Iterator[tuple[int, str]]:
    """The number of leading dots, and the name, of all that may be a module."""
    if (tree := parsed(code)) is None:
        yield from ((len(dots), name) for dots, name in _PYTHON_IMPORT.findall(code))
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.level, ".".join(filter(None, [node.module, alias.name]))
