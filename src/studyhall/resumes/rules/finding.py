"""Ways to point at a resume's words."""

import re
from collections.abc import Callable, Iterable

from studyhall.core.messages import Message
from studyhall.resumes import cues
from studyhall.resumes.checklists import Found
from studyhall.resumes.schemas import Finding, Line

_CLAUSE = re.compile(r"(?:[^，；。;,]|(?<=\d),(?=\d))+")


def at(line: Line, note: str = "", /, quote: str = "", **params: object) -> Finding:
    return Finding(
        line=line.number, quote=quote or line.text, note=Message(f"resumes.{note}", params) if note else None
    )


def absent(note: str) -> Finding:
    return Finding(note=Message(f"resumes.{note}"))


def lines_where(lines: Iterable[Line], holds: Callable[[str], object]) -> Found:
    return Found([at(line) for line in lines if holds(line.text)])


def clauses_with(cue: str, lines: Iterable[Line]) -> Found:
    """One finding for each line that has the cue, quoting the clause that holds it."""
    found = ((line, cues.cue(cue).search(line.text)) for line in lines)
    return Found([at(line, quote=_clause(line.text, match.end() - 1)) for line, match in found if match])


def each_use(cue: str, lines: Iterable[Line]) -> Found:
    return Found([at(line, quote=match[0]) for line in lines for match in cues.cue(cue).finditer(line.text)])


def _clause(text: str, position: int) -> str:
    return next((clause[0].strip() for clause in _CLAUSE.finditer(text) if clause.end() > position), text)
