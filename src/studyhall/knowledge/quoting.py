"""The answer that needs no model: the sentences of the best passages that bear on the question, with their code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from studyhall.core.errors import Unavailable
from studyhall.core.text import sentence_spans
from studyhall.knowledge.meaning import MeaningScale
from studyhall.knowledge.overlap import Scores, measure
from studyhall.knowledge.parts import Part
from studyhall.knowledge.rendering import to_markdown
from studyhall.knowledge.results import Hit, Quote
from studyhall.knowledge.terms import parse_query, passage_codes

_MAX_QUOTES = 3
_RIVAL_SHARE = 0.85
"""A further passage is quoted only if it scores this share of the best."""
_PROSE_ROOM = 420
_CHINESE_WIDTH = re.compile(r"[^\x00-\u2e7f]")

_Unit = tuple[int, Part]
"""A sentence, or a whole item, table or block of code, with the number of the part that it is from."""


def choose_quotes(
    question: str, hits: Sequence[Hit], scale: MeaningScale | None, *, code: bool
) -> list[Quote]:
    quotes: list[Quote] = []
    for hit in hits:
        if len(quotes) == _MAX_QUOTES or (quotes and hit.score < _RIVAL_SHARE * quotes[0].hit.score):
            break
        units = [unit for unit in _units(hit.parts) if code or unit[1].kind != "code"]
        if not units:
            continue
        if sum(_prose_width(part) for _, part in units) > _PROSE_ROOM:
            units = _stretch(units, _relevance(question, [part.plain for _, part in units], scale))
        markdown = to_markdown(_joined(units))
        if all(markdown not in quote.markdown for quote in quotes):
            quotes.append(Quote(hit, markdown))
    return quotes


def _units(parts: Sequence[Part]) -> Iterator[_Unit]:
    for number, part in enumerate(parts):
        if part.kind == "paragraph":
            # A line break inside a paragraph is usually a wrapped line, and no end of a sentence.
            starts = [start for start, _ in sentence_spans(part.text.replace("\n", " "))]
            for start, end in zip(starts, [*starts[1:], None], strict=True):
                yield number, replace(part, text=part.text[start:end])
        elif part.kind != "heading":
            yield number, part


def _relevance(question: str, texts: list[str], scale: MeaningScale | None) -> Scores:
    query = parse_query(question)
    unseen = np.zeros(len(query.codes), np.int64)
    overlap = measure(query, [passage_codes("", text) for text in texts], unseen, len(texts))
    relevance = (overlap.frequency > 0) @ overlap.weights / (overlap.weights.sum() or 1)
    if scale is None:
        return relevance
    try:
        meaning, *sentences = scale.of([question, *texts])
    except Unavailable:
        return relevance
    return relevance + meaning.similarity(np.array([meaning.vector @ one.vector for one in sentences]))


def _stretch(units: list[_Unit], relevance: Scores) -> list[_Unit]:
    """Grows from the best unit, so that a quote is one unbroken piece of the material."""
    first = last = int(relevance.argmax())
    room = _PROSE_ROOM - _prose_width(units[first][1])
    while True:
        # What follows a statement usually explains it, so that is tried first unless the other is far better.
        sides = [(relevance[last + 1] + 0.15, last + 1)] if last + 1 < len(units) else []
        sides += [(relevance[first - 1], first - 1)] if first else []
        fitting = [place for _, place in sorted(sides, reverse=True) if _prose_width(units[place][1]) <= room]
        if not fitting:
            break
        room -= _prose_width(units[fitting[0]][1])
        first, last = min(first, fitting[0]), max(last, fitting[0])
    # A sentence that ends in a colon is nothing without what it announces.
    if last + 1 < len(units) and (
        units[last][1].text.rstrip().endswith((":", "：")) or _is_code(units[last + 1])
    ):
        last += 1
    return units[first : last + 1]


def _is_code(unit: _Unit) -> bool:
    return unit[1].kind == "code"


def _prose_width(part: Part) -> int:
    """A Chinese character says about as much as three letters. Code is cheap: it is what students came for."""
    if part.kind == "code":
        return len(part.text) // 4
    return len(part.text) + 2 * len(_CHINESE_WIDTH.findall(part.text))


def _joined(units: Sequence[_Unit]) -> Iterator[Part]:
    for _, group in groupby(units, key=lambda unit: unit[0]):
        pieces = [part for _, part in group]
        yield replace(pieces[0], text="".join(part.text for part in pieces).rstrip())
