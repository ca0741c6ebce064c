"""Zips and folders as lists of files."""

import io
import lzma
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from studyhall.core.errors import Refused, StudyhallError, TooLarge
from studyhall.documents import limits
from studyhall.documents.text import decode_text

_LITTER = {"__macosx", "__pycache__", "node_modules", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_NESTING = 2  # a class's zip may hold each student's zip

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class Entry:
    path: str
    """Below the zip or folder, with forward slashes; for a file given singly, its name."""
    read: Callable[[], bytes]
    """Reads it only now. Raises `Refused` if this one file is locked, damaged or too large."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


def unpack(name: str, data: bytes) -> list[Entry]:
    """The files of a `.zip`, sorted by path. Any other file is its own only entry."""
    if not _is_zip(name):
        return [Entry(name, lambda: data)]
    return sorted(_Unpacking(name).entries(name, data, "", 1), key=lambda entry: entry.path)


def collect(paths: Iterable[Path]) -> Iterator[Entry]:
    """The files at and below `paths`, zips unpacked. A path that fails is an entry whose `read` raises."""
    for path in paths:
        if not path.is_dir():
            yield from _file_entries(path, path.name, "")
            continue
        empty = True
        for file in _files_below(path):
            relative = file.relative_to(path).as_posix()
            empty = False
            yield from _file_entries(file, relative, f"{relative}/")
        if empty:
            yield _failed(str(path), Refused("documents.no_files", name=str(path)))


def open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    # Counted before parsing, since the parser builds an object for every entry.
    if data.count(b"PK\x01\x02") > 10 * limits.ZIP_ENTRIES:
        raise TooLarge("documents.too_many_entries", name=name, limit=limits.ZIP_ENTRIES)
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (*ZIP_FAULTS, NotImplementedError):
        raise corrupt(name) from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Refused("documents.locked", name=name)
    # Only these two are unpacked in bounded steps, whatever size the entry claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("documents.zip_method", name=name)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (*ZIP_FAULTS, NotImplementedError):
        raise corrupt(name) from None


def corrupt(name: str) -> Refused:
    return Refused("documents.corrupt", name=name, suffix=suffix_of(name))


def suffix_of(name: str) -> str:
    return PurePosixPath(name.strip()).suffix.lower()


class _Unpacking:
    """One zip and those inside it, which share its limits."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.count = 0
        self.size = 0

    def entries(self, name: str, data: bytes, prefix: str, depth: int) -> list[Entry]:
        limits.check_file(name, data, limits.ZIP_BYTES)
        archive = open_zip(name, data)
        named = [(prefix + path, member) for path, member in _named_members(name, archive)]
        if not named:
            raise Refused("documents.no_files", name=name)
        self._charge([member for _, member in named])
        entries = []
        for path, member in named:
            entry = Entry(path, partial(_read_within_limit, archive, member, path))
            entries += self._nested(entry, depth) if _is_zip(path) else [entry]
        return entries

    def _nested(self, entry: Entry, depth: int) -> list[Entry]:
        if depth == _NESTING:
            return [_failed(entry.path, Refused("documents.nested_zip", name=entry.path))]
        try:
            return self.entries(entry.path, entry.read(), f"{entry.path}/", depth + 1)
        except Refused as error:
            return [_failed(entry.path, error)]

    def _charge(self, members: list[zipfile.ZipInfo]) -> None:
        self.count += len(members)
        self.size += sum(member.file_size for member in members)
        if self.count > limits.ZIP_ENTRIES:
            raise TooLarge("documents.too_many_entries", name=self.name, limit=limits.ZIP_ENTRIES)
        if self.size > limits.ZIP_EXPANDED_BYTES:
            limit = limits.ZIP_EXPANDED_BYTES // limits.MB
            raise TooLarge("documents.expands_too_much", name=self.name, limit=limit)


def _named_members(name: str, archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    members = archive.infolist()
    unmarked = [m for m in members if not m.flag_bits & _UTF8_NAME and not m.filename.isascii()]
    # Windows writes names in its own code page. Decoded together, they give more to tell it by.
    raw = b"\n".join(b" ".join(member.filename.encode("cp437").splitlines()) for member in unmarked)
    decoded = dict(zip(unmarked, decode_text(name, raw).split("\n"), strict=False))
    for member in members:
        path = unicodedata.normalize("NFC", decoded.get(member, member.filename)).replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        if parts and not path.endswith("/") and not any(map(_is_litter, parts)):
            yield "/".join(parts), member


def _read_within_limit(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    limits.check_size(path, member.file_size, limits.FILE_BYTES)
    return read_member(archive, member, path)


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        files = (Path(parent, name) for name in sorted(names) if not _is_litter(name))
        yield from filter(Path.is_file, files)


def _file_entries(file: Path, path: str, zip_prefix: str) -> list[Entry]:
    path = os.fsencode(path).decode(errors="replace")
    if not _is_zip(path):
        return [Entry(path, partial(_read_file, file, path, limits.FILE_BYTES))]
    try:
        entries = unpack(path, _read_file(file, path, limits.ZIP_BYTES))
    except Refused as error:
        return [_failed(path, error)]
    return [Entry(zip_prefix + entry.path, entry.read) for entry in entries]


def _read_file(file: Path, path: str, limit: int) -> bytes:
    try:
        limits.check_size(path, file.stat().st_size, limit)
        return file.read_bytes()
    except OSError as error:
        raise Refused("documents.unreadable", name=str(file), cause=error.strerror) from None


def _failed(path: str, error: StudyhallError) -> Entry:
    def read() -> bytes:
        raise error

    return Entry(path, read)


def _is_zip(name: str) -> bool:
    return suffix_of(name) == ".zip"


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER
