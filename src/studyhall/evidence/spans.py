"""Cuts prose into clauses, keeping each one's place."""

import re
from collections.abc import Iterable

from studyhall.core.text import sentence_spans
from studyhall.evidence.verdicts import Span

# A comma with no space after it is inside a number, a call or a formula, unless Chinese follows.
_CLAUSE_END = re.compile(r"；|，(?![-+ a-z0-9]{1,9}[)）])|[,;](?=\s|[^\x00-\x7f])|\.(?=\s)")


def clause_spans(text: str) -> list[Span]:
    spans = []
    for start, end in sentence_spans(text):
        cuts = [found.end() for found in _CLAUSE_END.finditer(text, start, end)]
        for left, right in zip([start, *cuts], [*cuts, end], strict=True):
            clause = text[left:right]
            if any(character.isalnum() for character in clause):
                spans.append((right - len(clause.lstrip()), right))
    return spans


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """`text` with spaces in place of `spans`, so that the rest stays where it was."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def trimmed(text: str, span: Span) -> Span:
    """`span` without the spaces and commas at its ends."""
    piece = text[slice(*span)]
    return span[1] - len(piece.lstrip()), span[0] + len(piece.rstrip().rstrip(",，;；"))
