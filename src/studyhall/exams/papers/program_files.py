"""A program's files. Several are kept as one text, so that an answer is text wherever it goes.

The text then starts with a line `==> NAME <==`, and such a line starts each further file. A line of a file
that looks like one is written with one more `=`.
"""

import base64
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from studyhall.exams.papers.values import fault

MOST_FILES = 100
_NAME = r"[\w$][\w$.+() -]{0,79}(?:/[\w$][\w$.+() -]{0,79}){0,9}"
_HEADING = re.compile(rf"^==> ({_NAME}) <==(?:\r?\n|\Z)", re.M)
_LIKE_A_HEADING = re.compile(rf"^(?===+> {_NAME} <==\r?$)", re.M)
_ESCAPE = re.compile(rf"^=(?===+> {_NAME} <==\r?$)", re.M)
_BINARY = "data:application/octet-stream;base64,"


def is_file_name(name: str) -> bool:
    """A path below the work folder, which no program could take for an option."""
    return bool(re.fullmatch(_NAME, name))


def _checked(name: str) -> str:
    if not is_file_name(name):
        raise fault("file_name", word=name[:80])
    return name


FileName = Annotated[str, AfterValidator(_checked)]


def joined_files(files: Mapping[str, str]) -> str:
    """Each file but the last is followed by a line break that is not its own."""
    return "\n".join(f"==> {name} <==\n{_LIKE_A_HEADING.sub('=', text)}" for name, text in files.items())


def files_in(text: str) -> dict[str, str]:
    """By name. Nothing if the text is a plain program. Files of one name are put together."""
    if not _HEADING.match(text):
        return {}
    _, *parts = _HEADING.split(text)
    files: dict[str, list[str]] = {}
    for at in range(0, len(parts), 2):
        body = parts[at + 1] if at + 2 == len(parts) else parts[at + 1].removesuffix("\n")
        files.setdefault(parts[at], []).append(_ESCAPE.sub("", body))
    return {name: "\n".join(bodies) for name, bodies in files.items()}


def as_binary(data: bytes) -> str:
    """How a paper holds a file that is not text."""
    return _BINARY + base64.b64encode(data).decode()


def file_bytes(content: str) -> bytes:
    if content.startswith(_BINARY):
        return base64.b64decode(content.removeprefix(_BINARY))
    return content.encode(errors="replace")
