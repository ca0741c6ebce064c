"""Where the libraries are kept. Each change makes a new folder, and one file says which is in use."""

import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from studyhall.core.errors import Unavailable

MOST_PRELOADED = 60
# Not only at the start of a line: a diagnosis holds the student's program in a string.
_NAME = r"[A-Za-z][\w.]{0,99}"
_LIST = rf"{_NAME}(?: +as +\w{{1,99}})?(?:\s{{0,20}},\s{{0,20}}{_NAME}(?: +as +\w{{1,99}})?){{0,20}}"
_IMPORT = re.compile(rf"(?:from +({_NAME}) +)?import(?: ?\(| )\s{{0,20}}({_LIST}|\*)", re.ASCII)


class LibrarySet(BaseModel, frozen=True):
    folder: str
    python: str
    """The kind of Python that they were installed for, such as `cpython-311-x86_64-linux-gnu`."""
    asked: dict[str, str]
    """What the admin wrote, by the library's name."""
    versions: dict[str, str]
    """Of those, and of what they need."""
    modules: frozenset[str]

    def imported_by(self, texts: Iterable[str]) -> list[str]:
        """The modules of these libraries that a program seems to import. Some may not exist."""
        found: list[str] = []
        for text in texts:
            for package, listed in _IMPORT.findall(text):
                names = [part.split()[0] for part in listed.split(",") if part != "*"]
                found += [package, *(f"{package}.{name}" for name in names)] if package else names
        ours = (name for name in found if name.partition(".")[0] in self.modules and "._" not in name)
        return list(dict.fromkeys(ours))[:MOST_PRELOADED]

    def described(self) -> str:
        return ", ".join(f"{name} {self.versions[name]}" for name in sorted(self.asked))


class LibraryStore:
    def __init__(self, home: Path) -> None:
        self.root = home / "libraries"
        self.record = self.root / "current.json"

    def current(self) -> LibrarySet | None:
        """Read anew each time, which is how a running server learns of a change."""
        try:
            return LibrarySet.model_validate_json(self.record.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            raise Unavailable("sandbox.libraries_damaged", path=str(self.root)) from error
