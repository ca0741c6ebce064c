"""A zip or a folder as files by path. Each is read only when asked for, and none from outside it."""

import os
import posixpath
import re
import stat
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import decode_text, limits, suffix_of
from studyhall.documents.archives import open_zip, read_member
from studyhall.exams.papers.data_references import PACKAGE_BYTES
from studyhall.exams.papers.named_files import too_much_data

ARCHIVE_SUFFIXES = frozenset({".zip", ".kpp"})
MOST_PATHS = 50_000
_MOST_HOPS = 8
_LONGEST_PATH = 1000
_UTF8_NAME = 0x800
_LITTER = {"__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"}


@dataclass
class _Store:
    name: str
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """Their targets, from the top. Those that lead to no file or folder of the store stay here."""
    paths: list[str] = field(default_factory=list)
    declared_bytes: int = 0
    read_bytes: int = 0

    def add_zip(self, name: str, data: bytes, prefix: str) -> None:
        limits.check_file(name, data, PACKAGE_BYTES)
        archive = open_zip(name, data)
        self.declared_bytes += sum(member.file_size for member in archive.infolist())
        if self.declared_bytes > PACKAGE_BYTES:
            raise too_much_data(self.name)
        for member in archive.infolist():
            written = _name_of(member).replace("\\", "/")
            parts = [part for part in written.split("/") if part not in ("", ".")]
            if ".." in parts or re.match(r"/|[A-Za-z]:/", written) or len(written) > _LONGEST_PATH:
                raise Refused("exams.package_escapes", name=name, path=written[:200])
            if not parts or written.endswith("/") or any(map(_is_litter, parts)):
                continue
            path = prefix + "/".join(parts)
            read = partial(read_member, archive, member, path)
            if stat.S_ISLNK(member.external_attr >> 16):
                target = read()[:_LONGEST_PATH].decode(errors="replace")
                self.links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            else:
                self.files[path] = read
            self._check_count()

    def add_folder(self, folder: Path) -> None:
        top = folder.resolve()
        for parent, folders, names in os.walk(top):
            folders[:] = [name for name in folders if not _is_litter(name)]
            for file in (Path(parent, name) for name in (*folders, *names) if not _is_litter(name)):
                path = os.fsencode(file.relative_to(top).as_posix()).decode(errors="replace")
                target = Path(os.path.realpath(file))
                if target != file:
                    is_inside = target.is_relative_to(top)
                    self.links[path] = target.relative_to(top).as_posix() if is_inside else ".."
                elif file.is_file():
                    self.files[path] = partial(_read_file, file)
                self._check_count()

    def follow_links(self) -> None:
        """A link to a folder waits until the links within that folder are followed, so a loop never is."""
        for _ in range(_MOST_HOPS):
            known, waiting = sorted(self.files), sorted(self.links)
            for path, target in list(self.links.items()):
                if next(_below(waiting, f"{target}/"), None):
                    continue
                for found in [target] if target in self.files else _below(known, f"{target}/"):
                    self.files[path + found.removeprefix(target)] = self.files[found]
                    self.links.pop(path, None)
                    self._check_count()
        self.paths = sorted([*self.files, *self.links])

    def _check_count(self) -> None:
        if len(self.files) + len(self.links) > MOST_PATHS:
            raise TooLarge("documents.too_many_entries", name=self.name, limit=MOST_PATHS)


@dataclass(frozen=True)
class PackageTree:
    """The files below one folder. All that is read of one import counts towards one limit."""

    _store: _Store
    prefix: str = ""

    @classmethod
    def of_zip(cls, name: str, data: bytes) -> "PackageTree":
        store = _Store(name)
        store.add_zip(name, data, "")
        store.follow_links()
        return cls(store)

    @classmethod
    def of_folder(cls, folder: Path) -> "PackageTree":
        store = _Store(folder.resolve().name)
        store.add_folder(folder)
        store.follow_links()
        return cls(store)

    def unpack(self, paths: list[str]) -> None:
        """Each of these zips becomes a folder of its name."""
        for path in paths:
            data = self.read(path)
            self._store.read_bytes -= len(data)
            del self._store.files[self.prefix + path]
            self._store.add_zip(path, data, f"{self.prefix}{path}/")
        self._store.follow_links()

    @property
    def name(self) -> str:
        name = posixpath.basename(self.prefix.rstrip("/")) or self._store.name
        return name.rpartition(".")[0] if suffix_of(name) in ARCHIVE_SUFFIXES else name

    def at(self, folder: str) -> "PackageTree":
        return PackageTree(self._store, f"{self.prefix}{folder}/" if folder else self.prefix)

    def __contains__(self, path: str) -> bool:
        return self.prefix + path in self._store.files or self.prefix + path in self._store.links

    def __bool__(self) -> bool:
        return next(_below(self._store.paths, self.prefix), None) is not None

    def names(self) -> list[str]:
        return [path.removeprefix(self.prefix) for path in _below(self._store.paths, self.prefix)]

    def all_files(self) -> list[str]:
        """For a folder that is needed whole: a link that leads nowhere could have been to more of it."""
        for path in (names := self.names()):
            self._check_link(path)
        return names

    def read(self, path: str) -> bytes:
        self._check_link(path)
        if (read := self._store.files.get(self.prefix + path)) is None:
            raise Refused("exams.package_file_absent", path=self.prefix + path[:200])
        data = read()
        self._store.read_bytes += len(data)
        if self._store.read_bytes > PACKAGE_BYTES:
            raise too_much_data(self._store.name)
        return data

    def text(self, path: str) -> str:
        return text_in(self.prefix + path, self.read(path))

    def _check_link(self, path: str) -> None:
        if self.prefix + path in self._store.links:
            raise Refused("exams.package_link", path=self.prefix + path)


def text_in(name: str, data: bytes) -> str:
    """Telling the encoding is slow, and nearly all test data is ASCII."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        return decode_text(name, data)
    if "\0" in text:
        raise Refused("documents.not_text", name=name)
    return text.replace("\r\n", "\n")


def natural(path: str) -> list[tuple[int, str]]:
    """The order in which 2 comes before 10."""
    parts = re.split(r"0*([0-9]+)", path)
    return [(len(part) * (at % 2), part) for at, part in enumerate(parts)]


def _below(paths: list[str], prefix: str) -> Iterator[str]:
    for at in range(bisect_left(paths, prefix), len(paths)):
        if not paths[at].startswith(prefix):
            return
        yield paths[at]


def _name_of(member: zipfile.ZipInfo) -> str:
    """Windows writes names in its own code page."""
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename
    raw = member.filename.encode("cp437", errors="replace")
    try:
        return raw.decode()
    except UnicodeError:
        return raw.decode("gb18030", errors="replace")


def _read_file(file: Path) -> bytes:
    try:
        limits.check_size(file.name, file.stat().st_size, PACKAGE_BYTES)
        return file.read_bytes()
    except OSError as error:
        raise Refused("documents.unreadable", name=str(file), cause=error.strerror) from None


def _is_litter(name: str) -> bool:
    return name in _LITTER or (name.startswith(".") and name != ".timelimit")
