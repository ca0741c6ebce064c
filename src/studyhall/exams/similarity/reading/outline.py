"""What is kept of a program's file, in any language."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Lines = tuple[int, int]
"""The first and the last, counted from 0."""
WordKind = Literal["name", "called", "member", "type", "string", "number", "sign"]


class CodeWord(NamedTuple):
    kind: WordKind
    text: str


EQUALS = CodeWord("sign", "=")
LOOP = CodeWord("sign", "while")


@dataclass(slots=True, eq=False)
class PlainStatement:
    """A simple statement, or the head of a compound one."""

    words: list[CodeWord]
    lines: Lines
    parent: "PlainStatement | None"
    defines: str | None = None
    """The function or class that it opens."""
    is_class: bool = False
    is_dead: bool = False
    """It never runs, or nothing uses what it makes."""

    @property
    def target(self) -> str | None:
        """The variable that it assigns."""
        words = self.words
        return words[0].text if len(words) > 2 and words[1] == EQUALS and words[0].kind == "name" else None


@dataclass(slots=True)
class PlainProgram:
    statements: list[PlainStatement] = field(default_factory=list)
    """A parent comes before its children."""
    comments: list[tuple[str, Lines]] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    """The names that the author chose."""
    members: set[str] = field(default_factory=set)
    """Those that may follow a dot. A variable `size` does not make `list.size()` the author's."""
    is_broken: bool = False
