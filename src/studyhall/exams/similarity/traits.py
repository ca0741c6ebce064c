"""A program as a set of traits: small facts that survive a disguise, each with the lines that show it.

A trait is a text whose first letter gives its sort.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal
from zlib import crc32

from studyhall.core.language import HAN
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.similarity.reading.dead_code import mark_unused
from studyhall.exams.similarity.reading.outline import CodeWord, Lines, PlainProgram, PlainStatement
from studyhall.exams.similarity.reading.statements import outline_of

PHRASE, SHAPE, NESTING, FLOW, STRING, TEXT = "p", "s", "n", "f", "q", "t"
"""What a program does: three words in a row, a whole statement, a statement under its head, a value going
from one statement to another, a string as it was typed, and a string's words or an unusual number."""
ORDER, LINE, NAME, COMMENT, HEADER = "o", "l", "v", "c", "h"
"""How it is written: which statement follows which, a line as it was typed, a chosen name, and two words of
a comment among the code or above it. These are easy to change, so they count only where they are shared."""
HABITS = ORDER + LINE + NAME + COMMENT + HEADER
AGAIN = "\0"

MOST_CHARACTERS = 200_000
_MOST_REPEATS = 4
_SHORTEST_LINE = 8
_NOT_PRINTED = re.compile(r"\\[a-z]|%[-+0#]?\d{0,3}(?:\.\d{1,3})?l{0,2}[a-z]")
_PROSE_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")

Place = tuple[int, Lines]
"""A file's position in the program, and lines of it."""


@dataclass(frozen=True, slots=True)
class CodePiece:
    sort: Literal["code", "comment", "line"]
    place: Place
    shape: str
    """The same for two that match. A typed line has none."""
    traits: list[str]
    is_dead: bool = False


def program_files(text: str) -> dict[str, str]:
    text = text[:MOST_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    return files_in(text) or {"": text}


def prose_words(text: str) -> list[str]:
    return _PROSE_WORD.findall(_NOT_PRINTED.sub(" ", text).lower())


def passages_of(text: str, language: str, asked_for: Collection[str] = ()) -> list[CodePiece]:
    sources = list(program_files(text).values())
    outlines = [_outline(source, language) for source in sources]
    # In a broken tree, the uses of a name may have been lost.
    if language != "sql" and not any(outline.is_broken for outline in outlines):
        mark_unused([statement for outline in outlines for statement in outline.statements], asked_for)
    declared = {name for outline in outlines for name in outline.declared}
    members = {name for outline in outlines for name in outline.members}
    passages: list[CodePiece] = []
    for file, (source, outline) in enumerate(zip(sources, outlines, strict=True)):
        passages += _statements(file, outline, declared, members)
        passages += _writing(file, outline, source)
    return passages


def traits_of(passages: Sequence[CodePiece]) -> list[str]:
    """Each once. What a program does again is a further trait, up to a few times."""
    counts = Counter(trait for passage in passages for trait in passage.traits)
    repeated = [
        f"{trait}{AGAIN}{again}"
        for trait, count in counts.items()
        if count > 1 and trait[0] in (PHRASE, SHAPE)
        for again in range(1, min(count, _MOST_REPEATS))
    ]
    return [*counts, *repeated]


def _outline(source: str, language: str) -> PlainProgram:
    if language == "sql":
        from studyhall.exams.similarity.reading.queries import query_outline

        return query_outline(source)
    return outline_of(source, language)


def _statements(
    file: int, outline: PlainProgram, declared: Collection[str], members: Collection[str]
) -> Iterator[CodePiece]:
    shapes: dict[PlainStatement | None, str] = {}
    # For each statement, the shape that last assigned each variable of its function.
    scopes: dict[PlainStatement | None, dict[str, str]] = {None: {}}
    previous = ""
    for statement in outline.statements:
        words = statement.words
        made_by = scopes[statement] = {} if statement.defines else scopes[statement.parent]
        if statement.is_class or not words:
            continue
        plain = [_plain(word, members if word.kind == "member" else declared) for word in words]
        shape = _shape(words, plain)
        traits = [NAME + word.text for word in words if word.kind != "string" and word.text in declared]
        traits += [NAME + statement.defines] if statement.defines else []
        if not statement.is_dead and not statement.defines:
            shapes[statement] = shape
            traits += [SHAPE + shape, f"{ORDER}{previous} {shape}", *_phrases(plain), *_texts(words)]
            traits += [f"{NESTING}{shapes[statement.parent]} {shape}"] if statement.parent in shapes else []
            target = statement.target
            read = dict.fromkeys(word.text for word in words[bool(target) :] if word.text in made_by)
            traits += [f"{FLOW}{made_by[name]} {shape}" for name in read]
            if target:
                made_by[target] = shape
            previous = shape
        yield CodePiece("code", (file, statement.lines), shape, traits, statement.is_dead)


def _writing(file: int, outline: PlainProgram, source: str) -> Iterator[CodePiece]:
    """Editors write the comments above the code and those that say TODO, so these are told apart."""
    working = (one.lines[0] for one in outline.statements if not one.is_class)
    start = min(working, default=0)
    commented: set[int] = set()
    for comment, lines in outline.comments:
        said = prose_words(comment)
        sort = HEADER if lines[0] < start or said[:1] == ["todo"] else COMMENT
        commented.update(range(lines[0], lines[1] + 1))
        if runs := [f"{sort}{first} {second}" for first, second in pairwise(said)]:
            yield CodePiece("comment", (file, lines), _digest(" ".join(said)), runs)
    for row, line in enumerate(source.split("\n")):
        if row not in commented and len(typed := line.strip()) >= _SHORTEST_LINE:
            yield CodePiece("line", (file, (row, row)), "", [LINE + typed])


def _plain(word: CodeWord, declared: Collection[str]) -> str:
    """The word as it is after any renaming."""
    if word.kind == "string":
        return '"'
    is_chosen = word.kind == "name" or (word.kind not in ("sign", "number") and word.text in declared)
    return "_" if is_chosen else word.text


def _shape(words: Sequence[CodeWord], plain: Sequence[str]) -> str:
    """Names are numbered, which tells `a * a` from `a * b`."""
    numbers: dict[str, int] = {}
    return _digest(
        " ".join(
            f"_{numbers.setdefault(word.text, len(numbers))}" if one == "_" else one
            for word, one in zip(words, plain, strict=True)
        )
    )


def _phrases(plain: Sequence[str]) -> list[str]:
    return [f"{PHRASE}{a} {b} {c}" for a, b, c in zip(plain, plain[1:], plain[2:], strict=False)]


def _texts(words: Sequence[CodeWord]) -> Iterator[str]:
    for kind, text in words:
        if kind == "string":
            yield STRING + text
            yield TEXT + (" ".join(prose_words(text)) or text)
        elif kind == "number" and len(text) > 3:
            yield TEXT + text


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):x}"
