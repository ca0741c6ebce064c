"""An answer of several files, taken apart for a page without losing the places that evidence points at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from studyhall.exams.grading.drafts import Outcome
from studyhall.exams.papers.program_files import files_in

Piece = tuple[str, Outcome | None]

_SIGNED_LINE = re.compile(r"^(?P<extra>=*)(?P<heading>==> .*\n?)", re.M)


@dataclass(frozen=True)
class FileSection:
    name: str | None
    """None for the whole of a plain program."""
    start: int
    end: int
    escapes: tuple[int, ...] = ()
    """Where the text has an `=` that the file does not."""


def file_sections(answer: str) -> list[FileSection]:
    if not files_in(answer):
        return [FileSection(None, 0, len(answer))]
    starts: list[tuple[str, re.Match[str], list[int]]] = []
    for line in _SIGNED_LINE.finditer(answer):
        if line["extra"] and files_in(line["heading"].removesuffix("\n") + "\n"):
            starts[-1][2].append(line.start())
        elif named := files_in(line[0]):
            starts.append((next(iter(named)), line, []))
    ends = [line.start() - 1 for _, line, _ in starts[1:]] + [len(answer)]
    return [
        FileSection(name, line.end(), max(end, line.end()), tuple(escapes))
        for (name, line, escapes), end in zip(starts, ends, strict=True)
    ]


def by_file(pieces: Sequence[Piece]) -> list[tuple[str | None, list[Piece]]]:
    """The pieces that `highlighted` cut, for each file."""
    answer = "".join(text for text, _ in pieces)
    spans, start = [], 0
    for text, outcome in pieces:
        spans.append((start, start + len(text), outcome))
        start += len(text)

    def within(part: FileSection) -> list[Piece]:
        kept = zip((part.start, *(at + 1 for at in part.escapes)), (*part.escapes, part.end), strict=True)
        cut = [(answer[max(a, c) : min(b, d)], outcome) for a, b in kept for c, d, outcome in spans]
        return [piece for piece in cut if piece[0]]

    return [(part.name, within(part)) for part in file_sections(answer)]
