"""What stands one above the other in a formula: binomials, matrices, accents, limits and a root's degree."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, takewhile

from studyhall.documents import formulas
from studyhall.documents.formulas import Term
from studyhall.documents.layout import around
from studyhall.documents.pdf.glyphs import Glyph
from studyhall.documents.pdf.scripts import spelt, with_scripts

_LONGEST = 24  # glyphs
_BARS = "¯‾ˉ\u20d7"
_ACCENTS = "^ˆ~˜˙"  # which also stand on the letters of words


def with_stacks(glyphs: list[Glyph]) -> list[Glyph]:
    """Each reader may change what has been read, and returns how many glyphs it took."""
    readers = (
        {"(": _binomial, "[": _matrix, "√": _root, "∫": _bounds}
        | dict.fromkeys("∑∏", _limits)
        | dict.fromkeys(_BARS + _ACCENTS, _accent)
    )
    read: list[Glyph] = []
    index = 0
    while index < len(glyphs):
        reader = readers.get(glyphs[index].text.lstrip())
        taken = reader(read, glyphs[index : index + _LONGEST]) if reader else 0
        if not taken:
            read.append(glyphs[index])
        index += taken or 1
    return read


def _binomial(read: list[Glyph], glyphs: list[Glyph]) -> int:
    end = next((index for index, glyph in enumerate(glyphs) if glyph.text[-1] == ")"), 0)
    if end < 3:
        return 0
    opening, inside, closing = glyphs[0], glyphs[1:end], glyphs[end]
    size = inside[0].style.size
    upper = [glyph for glyph in inside if glyph.baseline < inside[0].baseline + 0.6 * size]
    lower = inside[len(upper) :]
    if not lower or abs(opening.baseline - closing.baseline) > 1:
        return 0
    top, bottom = around(glyph.box for glyph in upper), around(glyph.box for glyph in lower)
    if abs(top.left + top.right - bottom.left - bottom.right) > 0.6 * size or bottom.left < opening.box.left:
        return 0
    term = formulas.fenced("(", formulas.stack(_text(upper), _text(lower)), ")")
    _add(read, " " + term.text, glyphs[: end + 1])
    return end + 1


def _matrix(read: list[Glyph], glyphs: list[Glyph]) -> int:
    """Its first row stands above the line of its brackets, and its last below."""
    end = next((index for index, glyph in enumerate(glyphs) if glyph.text[-1] == "]"), 0)
    if end < 3 or abs(glyphs[0].baseline - glyphs[end].baseline) > 1:
        return 0
    line, size = glyphs[0].baseline, glyphs[1].style.size
    if min(line - glyphs[1].baseline, glyphs[end - 1].baseline - line) < 0.4 * size:
        return 0
    rows = [[[glyphs[1]]]]
    for before, glyph in pairwise(glyphs[1:end]):
        if glyph.baseline - rows[-1][0][0].baseline > 0.8 * size:
            rows.append([[]])
        elif glyph.box.left - before.box.right > 0.6 * size:
            rows[-1].append([])
        rows[-1][-1].append(glyph)
    _add(read, f" [{formulas.grid(map(_text, cells) for cells in rows).text}]", glyphs[: end + 1])
    return end + 1


def _limits(read: list[Glyph], glyphs: list[Glyph]) -> int:
    sign = glyphs[0]

    def is_limit(glyph: Glyph) -> bool:
        is_near = abs(glyph.baseline - sign.baseline) < 2 * sign.style.size
        return (
            is_near
            and glyph.style.size < 0.85 * sign.style.size
            and abs(glyph.centre - sign.centre) < 1.2 * sign.style.size
        )

    after = list(takewhile(is_limit, glyphs[1:]))
    before = list(takewhile(is_limit, read[:-_LONGEST:-1]))[::-1]
    levels = {glyph.baseline for glyph in before + after if sign.box.left < glyph.centre < sign.box.right}
    before, after = (
        list(
            takewhile(
                lambda glyph: any(abs(glyph.baseline - level) < 0.4 * sign.style.size for level in levels),
                side,
            )
        )
        for side in (before[::-1], after)
    )
    if not (limits := before[::-1] + after):
        return 0
    del read[len(read) - len(before) :]
    below = _text(glyph for glyph in limits if glyph.baseline > sign.baseline + 0.3 * sign.style.size)
    above = _text(glyph for glyph in limits if glyph.baseline <= sign.baseline + 0.3 * sign.style.size)
    _add(read, " " + formulas.scripted(Term(sign.text.strip()), below, above).text, [sign, *limits])
    for body in glyphs[len(after) + 1 :][:1]:
        body.text = " " + body.text.lstrip()
    return len(after) + 1


def _bounds(read: list[Glyph], glyphs: list[Glyph]) -> int:
    """Those of a tall integral sign stand too far from the line to pass for a power and an index."""
    sign, size = glyphs[0], glyphs[0].style.size

    def is_bound(glyph: Glyph) -> bool:
        return (
            glyph.style.size < 0.85 * size and 0.6 * size < abs(glyph.baseline - sign.baseline) < 1.6 * size
        )

    if not (bounds := list(takewhile(is_bound, glyphs[1:]))):
        return 0
    below = _text(glyph for glyph in bounds if glyph.baseline > sign.baseline)
    above = _text(glyph for glyph in bounds if glyph.baseline < sign.baseline)
    _add(read, " " + formulas.scripted(Term("∫"), below, above).text, [sign, *bounds])
    return len(bounds) + 1


def _root(read: list[Glyph], glyphs: list[Glyph]) -> int:
    """The degree sits in the crook of the sign. What is under its bar is one glyph by now."""
    if not (read and glyphs[1:]):
        return 0
    degree, sign, radicand = read[-1], *glyphs[:2]
    is_small = degree.style.size < 0.85 * radicand.style.size and degree.text[-1].isalnum()
    if not (
        is_small and sign.box.left < degree.box.right - 1 < sign.box.right and degree.box.meets(sign.box)
    ):
        return 0
    read.pop()
    _add(read, degree.space + formulas.root(radicand.text, degree.text).text, [radicand, sign, degree])
    return 2


def _accent(read: list[Glyph], glyphs: list[Glyph]) -> int:
    accent, line = glyphs[0], [*read[-2:], *glyphs[1:3]]
    for at, glyph in enumerate(line):
        if glyph.box.left < accent.centre < glyph.box.right and glyph.box.meets(accent.box):
            follows_letter = at and not (glyph.space or accent.space) and line[at - 1].text[-1].isalpha()
            is_in_word = follows_letter or any(after.text[0].isalpha() for after in line[at + 1 : at + 2])
            if accent.text[-1] in _BARS or not is_in_word:
                glyph.text = " " + formulas.accented(accent.text[-1], glyph.text).text
                return 1
    return 0


def _text(glyphs: Iterable[Glyph]) -> str:
    return spelt(with_scripts(list(glyphs)))


def _add(read: list[Glyph], text: str, glyphs: list[Glyph]) -> None:
    """On the line of the text before it, if there is any."""
    outline, first = around(glyph.box for glyph in glyphs), glyphs[0]
    before = (glyph for glyph in read[-1:] if -1 < outline.left - glyph.box.right < 2 * glyph.style.size)
    like = next(before, first)
    box = like.box._replace(left=outline.left, right=outline.right)
    read.append(Glyph(text, box, replace(first.style, size=like.style.size), like.baseline))
