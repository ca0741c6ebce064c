"""Gives each of a program's files the path at which the others, and the teacher's tests, look for it.

That is not always where it lay: IDEs add folders to the search path, Windows ignores case, and learning
platforms put numbers before names.
"""

import posixpath
import re
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import assert_never

from studyhall.documents import suffix_of
from studyhall.exams.papers.program_files import is_file_name
from studyhall.exams.sheets.linking import Links, Use
from studyhall.exams.sheets.needs import Need
from studyhall.exams.sheets.source_file import Source
from studyhall.sandbox.java_source import read_java

_BASE = "/" + "/".join(["src"] * 8)
"""Where the first file and the teacher's stand, with room above for `../`."""


def arranged(links: Links, files: Sequence[Source], wanted: Sequence[Use], code: str) -> dict[str, str]:
    """The first of `files` starts, and `code` is as much of it as is to run. `wanted` is by the teacher."""
    layout = _Layout(links, files)
    start = next((use.need for use in wanted if use.source is files[0] and use.need.written), None)
    layout.place(files[0], start)
    for use in wanted:
        layout.place(use.source, use.need)
    for source in files:
        layout.place(source, None)
    texts = {path: code if source is files[0] else source.code for path, source in layout.paths.items()}
    texts |= layout.forwards
    top = posixpath.commonpath([_BASE, *map(posixpath.dirname, texts)])
    for source in files:
        for written, text in source.data.items():
            is_imported = source.language == "javascript" and suffix_of(written) == ".json"
            folder = posixpath.dirname(layout.first[source]) if is_imported else top
            path = posixpath.normpath(f"{folder}/{written}")
            texts.setdefault(
                path if path.startswith(f"{top}/") else f"{top}/{posixpath.basename(path)}", text
            )
    named: dict[str, str] = {}
    for path, text in texts.items():
        named[_free(_allowed(posixpath.relpath(path, top)), named)] = text
    return named


class _Layout:
    def __init__(self, links: Links, files: Sequence[Source]) -> None:
        self._links, self._files, self._root = links, set(files), files[0]
        self.paths: dict[str, Source] = {}
        self.first: dict[Source, str] = {}
        self.forwards: dict[str, str] = {}
        """Headers that only include one that is asked for by two names."""

    def place(self, source: Source, need: Need | None) -> None:
        waiting = [(source, need, f"{_BASE}/file")]
        for source, need, user in waiting:
            asked = _asked_path(source, need, user) if need and need.written else None
            if source not in self.first:
                path = self.first[source] = _free(asked or self._own_path(source), self.paths)
                self.paths[path] = source
                uses = self._links.used_by(source)
                waiting += [(use.source, use.need, path) for use in uses if use.source in self._files]
            elif asked is None or asked in self.paths:
                continue
            elif not source.is_compiled:
                self.paths[asked] = source
            elif source.is_header and need and not self.first[source].endswith(f"/{need.written}"):
                way = posixpath.relpath(self.first[source], posixpath.dirname(asked))
                self.forwards[asked] = f'#include "{way}"\n'

    def _own_path(self, source: Source) -> str:
        if source.language == "java":
            name = read_java(source.code).public_class or source.stem
            return posixpath.join(_BASE, *filter(None, source.package.split(".")), f"{name}.java")
        if source is self._root:
            is_taken = source.language == "python" and source.stem in sys.stdlib_module_names
            return f"{_BASE}/{'main.py' if is_taken else source.name.replace('.pyw', '.py')}"
        folder, start = (posixpath.dirname(f"/{one.path}") for one in (source, self._root))
        below = PurePosixPath(folder).relative_to(posixpath.commonpath([folder, start]))
        return posixpath.normpath(f"{_BASE}/{below}/{source.name}")


def _asked_path(source: Source, need: Need, user: str) -> str | None:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(user), need.written.replace("\\", "/")))
    path = path if path.startswith("/src/") else f"{_BASE}/{posixpath.basename(path)}"
    match source.language:
        case "python" if need.key.startswith("module "):
            dotted = need.written.lstrip(".")
            level = len(need.written) - len(dotted)
            folder = posixpath.normpath(posixpath.join(user, *[".."] * level)) if level else _BASE
            ending = "/__init__.py" if source.stem == "__init__" else ".py"
            return posixpath.join(folder, *dotted.split(".")) + ending
        case "javascript" if not re.search(r"\.[cm]?js$", path):
            is_folder = source.stem == "index" and not path.endswith("/index")
            return f"{path}/{source.name}" if is_folder else path + suffix_of(source.path)
        case "python" | "javascript" | "c" | "cpp" | "sql":
            return path
        case "java":  # its package and its class decide
            return None
        case _:
            assert_never(source.language)


def _allowed(path: str) -> str:
    steps = [re.sub(r"^[^\w$]|[^\w$.+() -]", "_", step[-70:]) for step in path.split("/")]
    return name if is_file_name(name := "/".join(steps)) else steps[-1]


def _free(path: str, taken: dict[str, Source] | dict[str, str]) -> str:
    stem, suffix = posixpath.splitext(path)
    return path if path not in taken else _free(f"{stem}_{len(taken)}{suffix}", taken)
