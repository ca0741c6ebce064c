"""Tells a student's work from what an IDE or a build left beside it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from studyhall.core.errors import StudyhallError
from studyhall.documents import TABLE_SUFFIXES, Entry, decode_text, suffix_of
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES
from studyhall.exams.sheets.files import DOCUMENT_SUFFIXES
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES

_TOOL_FOLDER = re.compile(r"cmake-?(?:build-.*|files)|site-packages|nbproject|.*\.(?:tlog|dsym|xcodeproj)")
# Students save their work in these too.
_BUILD_FOLDER = re.compile(r"x64|x86|win32|debug|release|obj|bin|out|build|target|venv|gradle")
_TOOL_FILE = re.compile(
    r".*\.(?:class|o|obj|exe|pyc|pdb|ilk|idb|pch|iml|slnx?|suo|dev|layout|cbp|depend|ds[pw]|ncb|opt|plg"
    r"|gradle(?:\.kts)?|(?:vcx?|py)proj(?:\..*)?)"
    r"|cmake(?:lists|cache)\.txt|makefile(?:\.win)?|a\.out|(?:pom|build)\.xml|(?:module|package)-info\.java"
    r"|requirements\.txt|pyproject\.toml|activate_this\.py|gradlew(?:\.bat)?"
    r"|gradle\.properties|mvnw(?:\.cmd)?|pytest\.ini|setup\.cfg|tox\.ini|licen[cs]e|manifest\.mf|.*\.lock"
    r"|package(?:-lock)?\.json|[jt]sconfig\.json|(?:babel|eslint|jest)\.config\.[cm]?js"
)
_MAY_BE_WORK = {
    *SOURCE_SUFFIXES, *DOCUMENT_SUFFIXES, *TABLE_SUFFIXES,
    ".png", ".jpg", ".jpeg", ".heic", ".zip", ".rar", ".7z", ".wps", ".odt", ".rtf", ".pages",
}  # fmt: skip
_LONG_NUMBER = re.compile(r"\d{4,}")


def work_among(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A by-product with no work beside it stays, to be refused: it is all that its student handed in."""
    listed = [(entry, _project_of(entry.path)) for entry in entries]
    work = [PurePosixPath(entry.path) for entry, project in listed if project is None]
    folders = {folder for path in work for folder in path.parents}
    numbers = {number for path in work for number in _LONG_NUMBER.findall(str(path))}
    for entry, project in listed:
        if project is None:
            yield _as_source(entry)
        elif project not in folders or not (
            project != PurePosixPath(entry.path).parent or numbers >= set(_LONG_NUMBER.findall(entry.name))
        ):
            yield entry


def _project_of(path: str) -> PurePosixPath | None:
    """The folder whose tools made the file, or None if a student may have."""
    file = PurePosixPath(path)
    folders = [part.lower() for part in file.parent.parts]
    built = [at for at, name in enumerate(folders) if _BUILD_FOLDER.fullmatch(name)]
    owned = [at for at, name in enumerate(folders) if _TOOL_FOLDER.fullmatch(name)]
    if owned or _TOOL_FILE.fullmatch(file.name.lower()) or (built and suffix_of(path) not in _MAY_BE_WORK):
        return PurePosixPath(*file.parts[: min([*built, *owned, len(folders)])])
    return None


def _as_source(entry: Entry) -> Entry:
    """Notepad saves `sum.py` as `sum.py.txt`."""
    name = entry.path[: -len(".txt")]
    if suffix_of(entry.path) != ".txt" or suffix_of(name) not in SOURCE_SUFFIXES:
        return entry
    try:
        is_code = looks_like_code(decode_text(name, entry.read()), SUFFIX_LANGUAGES[suffix_of(name)])
        return Entry(name, entry.read) if is_code else entry
    except StudyhallError:  # reported when it is read as a sheet
        return entry
