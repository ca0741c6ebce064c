"""The source files of a repository, found without following links and read only on demand."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from studyhall.core.errors import Refused
from studyhall.core.messages import Message

MAX_FILE_BYTES = 2_000_000
MAX_SQL_BYTES = 64_000_000  # a dump holds its seed rows beside its tables

_FOREIGN_FOLDERS = frozenset({"node_modules", "bower_components", "__pycache__", "site-packages"})
# These are also fair names for a package or a page, so they are skipped only beside a build file.
_BUILD_FOLDERS = frozenset({"target", "build", "dist", "out", "coverage"})
_BUILD_FILES = frozenset(
    {"pom.xml", "build.gradle", "build.gradle.kts", "package.json", "pyproject.toml", "setup.py"}
)
_TEST_PATH = re.compile(
    r"(?:^|/)src/(?:test|it)/|(?:^|/)(?:__tests__|__mocks__)/|\.(?:test|spec)\.[cm]?[jt]sx?$"
    r"|(?:^|/)(?:tests/.*|tests|conftest|test_[^/]*)\.py$"
)


class SourceFile:
    """One file. If it cannot be read its content is empty, and `problem` says why."""

    def __init__(self, path: str, entry: os.DirEntry[str]) -> None:
        self.path = path
        """Relative to the repository, with forward slashes."""
        self.name = entry.name
        self.problem: Message | None = None
        self._entry = entry

    @property
    def stat(self) -> os.stat_result:
        return self._entry.stat(follow_symlinks=False)

    @cached_property
    def data(self) -> bytes:
        """The content as tree-sitter wants it: UTF-8 with no byte order mark, lines ending in LF."""
        limit = MAX_SQL_BYTES if self.name.lower().endswith(".sql") else MAX_FILE_BYTES
        try:
            if self.stat.st_size > limit:
                self.problem = Message("codedocs.file_too_large", {"megabytes": limit // 1_000_000})
                return b""
            with open(self._entry, "rb") as stream:  # noqa: PTH123
                data = _as_utf8(self.path, stream.read())
        except (OSError, Refused):
            self.problem = Message("codedocs.file_unreadable")
            return b""
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data

    @cached_property
    def text(self) -> str:
        return self.data.decode()


class SourceTree:
    """Leaves out links, hidden folders, dependencies, build output, tests and the folders in `exclude`."""

    def __init__(self, root: Path, exclude: Iterable[Path] = ()) -> None:
        self.root = root.resolve()
        self._excluded = {str(folder.resolve()) for folder in exclude}
        self.files = {file.path: file for file in sorted(self._walk(), key=lambda file: file.path)}
        """By path, in the order of their paths."""

    def ending(self, *suffixes: str) -> list[SourceFile]:
        return [file for file in self.files.values() if file.name.lower().endswith(suffixes)]

    def _walk(self) -> Iterator[SourceFile]:
        pending = [(str(self.root), "")]
        while pending:
            folder, prefix = pending.pop()
            entries = _entries(folder)
            names = {entry.name for entry in entries}
            if prefix and "pyvenv.cfg" in names:
                continue
            has_build_file = not names.isdisjoint(_BUILD_FILES)
            for entry in entries:
                path = prefix + entry.name
                if entry.is_file(follow_symlinks=False):
                    if not _TEST_PATH.search(path):
                        yield SourceFile(path, entry)
                elif entry.is_dir(follow_symlinks=False) and self._enters(entry, has_build_file):
                    pending.append((entry.path, path + "/"))

    def _enters(self, folder: os.DirEntry[str], beside_build_file: bool) -> bool:
        return not (
            folder.name.startswith(".")
            or folder.name in _FOREIGN_FOLDERS
            or (beside_build_file and folder.name in _BUILD_FOLDERS)
            or folder.path in self._excluded
        )


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """A name that is not text (it holds surrogates) could not be written in a document."""
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not re.search("[\ud800-\udfff]", entry.name)]
    except OSError:
        return []


def _as_utf8(name: str, data: bytes) -> bytes:
    try:
        data.decode()
    except UnicodeDecodeError:
        # Imported late: nearly all source is UTF-8 already, and the import costs more than parsing it.
        from studyhall.documents import decode_text

        return decode_text(name, data).encode()
    return data.removeprefix(codecs.BOM_UTF8)
