"""Powers and indexes, told by where their characters stand."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from studyhall.documents.layout import around
from studyhall.documents.pdf.glyphs import Glyph
from studyhall.documents.typography import shifted

_LONGEST = 24  # glyphs
_CONTEXT = 20
_BASE = re.compile(r"[\w)\]}|∑∏∫.,;:!?'\"”’。，；：！？、》）+#]")
_TEX_LOGO = re.compile("L A T|T E X")


def spelt(glyphs: Iterable[Glyph]) -> str:
    return "".join(glyph.text for glyph in glyphs).strip()


def with_scripts(glyphs: list[Glyph]) -> list[Glyph]:
    read: list[Glyph] = []
    index = 0
    while index < len(glyphs):
        glyph = glyphs[index]
        if (
            read
            and glyph.baseline != read[-1].baseline
            and (count := _script_length(read[-1], glyphs, index))
        ):
            end = index + count
            read.append(_script(read, glyphs[index:end], glyphs[end : end + 3]))
            index = end
        else:
            read.append(glyph)
            index += 1
    return read


def _script_length(base: Glyph, glyphs: list[Glyph], start: int) -> int:
    """Text that goes on for long is another line, as beside a large number or a picture."""
    size, right = base.style.size, base.box.right
    if not (base.style.upright and base.style.inked and _BASE.match(base.text[-1])):
        return 0
    for count, glyph in enumerate(glyphs[start : start + _LONGEST]):
        is_beside = base.box.left < glyph.box.left < right + (0.45 if count else 0.3) * size
        if not (is_beside and glyph.style.upright and _is_shifted(glyph, base, is_first=not count)):
            return count
        right = max(right, glyph.box.right)
    return len(glyphs) - start if len(glyphs) - start < _LONGEST else 0


def _is_shifted(glyph: Glyph, base: Glyph, *, is_first: bool) -> bool:
    if not base.style.size:
        return False
    rise, scale = (base.baseline - glyph.baseline) / base.style.size, glyph.style.size / base.style.size
    if (0.45 if is_first else 0.3) < scale < 0.92:
        return 0.15 < rise < (0.75 if is_first else 0.95) or -0.55 < rise < -0.06
    moved_by_hand = 0.92 <= scale < 1.02 and base.text[-1].isalnum() and not glyph.space
    moved_by_hand &= glyph.text[-1].isalnum() or glyph.text in "+-" or not is_first
    return moved_by_hand and 0.17 < abs(rise) < 0.55


def _script(read: list[Glyph], scripts: list[Glyph], following: list[Glyph]) -> Glyph:
    base, outline = read[-1], around(glyph.box for glyph in scripts)
    before = "".join(glyph.text for glyph in read[-_CONTEXT:] if abs(glyph.baseline - base.baseline) < 1)
    following = [glyph for glyph in following if abs(glyph.baseline - base.baseline) < 1]
    if following and following[0].box.left - outline.right < 0.15 * base.style.size:
        following[0].text = following[0].text.lstrip()  # pdfium takes a change of height for a space
    after = "".join(glyph.text for glyph in following)
    text = spelt(scripts)
    if not _TEX_LOGO.fullmatch(f"{before[-1]} {text} {after[:1]}"):
        sides = groupby(scripts, lambda glyph: "^" if glyph.baseline < base.baseline else "_")
        parts = [(shift, spelt(with_scripts(list(same)))) for shift, same in sides]
        text = ""
        for number, (shift, part) in enumerate(sorted(parts, key=lambda part: part[0] == "^"), 1):
            text += shifted(shift, part, before + text, after if number == len(parts) else "")
    if text.endswith(" "):
        text, following[0].text = text.rstrip(), " " + following[0].text
    box = base.box._replace(left=outline.left, right=outline.right)
    return Glyph(text, box, replace(scripts[0].style, size=base.style.size), base.baseline)
