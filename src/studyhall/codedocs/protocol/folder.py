"""The output folder. Writes are atomic, and none lands outside it."""

import os
import posixpath
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock, Timeout

from studyhall.codedocs.protocol.layout import LOG, STATE
from studyhall.core.errors import Conflict, Refused

SCRATCH = f"{STATE}/scratch"
FORMAT = 1
"""Of the records and the file names. A release that changes either raises it, and converts older folders."""
FORMAT_FILE = f"{STATE}/format"


class Folder:
    """Paths are relative to it, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._checked: dict[str, Path] = {}

    def locate(self, path: str) -> Path:
        """The folder may have come with the analysed repository, so its links and records are not trusted."""
        folder, name = posixpath.split(path)
        if folder not in self._checked:
            self._checked[folder] = (self.root / folder).resolve()
        target = self._checked[folder] / name
        if not self._checked[folder].is_relative_to(self.root) or name == ".." or target.is_symlink():
            raise Refused("codedocs.leaves_folder", path=path)
        return target

    def read(self, path: str) -> bytes | None:
        """Line ends and a byte order mark, which Git and editors change, are not a difference."""
        try:
            return self.locate(path).read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def text(self, path: str) -> str:
        data = self.read(path) or b""
        try:
            return data.decode()
        except UnicodeDecodeError:
            from studyhall.documents import decode_text  # slow to import, and seldom needed

            return decode_text(path, data)

    def matching(self, pattern: str) -> list[str]:
        folder, name = posixpath.split(pattern)
        place = self.locate(pattern).parent
        names = (entry.name for entry in place.iterdir()) if place.is_dir() else ()
        return sorted(posixpath.join(folder, found) for found in names if fnmatchcase(found, name))

    def write(self, path: str, content: str | bytes) -> None:
        target, draft = self.locate(path), self.locate(f"{SCRATCH}/{os.getpid()}-{threading.get_ident()}")
        for folder in (target.parent, draft.parent):
            folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)

    def remove(self, path: str) -> None:
        self.locate(path).unlink(missing_ok=True)

    def log(self, step: str, path: str, outcome: str) -> None:
        time = datetime.now(UTC).astimezone().isoformat(timespec="seconds")
        with self.locate(LOG).open("a", encoding="utf-8") as log:
            log.write(f"{step}\t{path}\t{time}\t{' '.join(outcome.split())}\n")

    def check_format(self) -> None:
        """A newer release's records would be taken for damaged ones, and overwritten."""
        found = self.text(FORMAT_FILE).strip()
        if found.isdecimal() and int(found) > FORMAT:
            raise Refused("codedocs.newer", folder=str(self.root), found=found, known=FORMAT)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lets the lock go when its process dies."""
        scratch = self.locate(SCRATCH)
        scratch.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.locate(f"{STATE}/lock"), timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise Conflict("codedocs.busy", folder=str(self.root)) from None
        try:
            if self.text(FORMAT_FILE) != f"{FORMAT}\n":
                self.write(FORMAT_FILE, f"{FORMAT}\n")
            yield
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()
