"""Where each of a program's files stands in its one text, and which language a file is in."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.program_tests import CodeLanguage

HEADER_SUFFIXES = frozenset({".h", ".hpp", ".hh"})
SUFFIX_LANGUAGES: dict[str, CodeLanguage] = {
    ".py": "python", ".pyw": "python", ".c": "c", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".java": "java",
    ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".sql": "sql",
    **dict.fromkeys(HEADER_SUFFIXES, "c"),
}  # fmt: skip
_HEADING = re.compile(r"^==> (.+) <==(?:\r?\n|\Z)", re.M)


@dataclass(frozen=True)
class ProgramPart:
    name: str
    """Empty for a plain program."""
    text: str
    start: int
    lines_above: int


def is_written_in(name: str, language: CodeLanguage) -> bool:
    """By its suffix. C and C++ count as one, since they share their headers."""
    own = SUFFIX_LANGUAGES.get(PurePosixPath(name).suffix.lower())
    return own == language or {own, language} == {"c", "cpp"}


def code_parts(text: str, language: CodeLanguage) -> list[ProgramPart]:
    """The file that starts, whatever it is called, and the others that are code rather than data."""
    if not (names := files_in(text)):
        return [ProgramPart("", text, 0, 0)]
    headings = [found for found in _HEADING.finditer(text) if found[1] in names]
    parts: list[ProgramPart] = []
    lines_above = 0
    for heading, end in zip(headings, [*(one.start() for one in headings[1:]), len(text)], strict=True):
        if not parts or is_written_in(heading[1], language):
            parts.append(ProgramPart(heading[1], text[heading.end() : end], heading.end(), lines_above + 1))
        lines_above += text.count("\n", heading.start(), end)
    return parts
