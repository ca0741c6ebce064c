"""Characters that TeX draws as two glyphs: `ï`, `≠`, `↦`."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from studyhall.documents.pdf.glyphs import Glyph

_SLASH = "\u0338"
_MARKS = {
    "`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
    "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
_OF_FORMULAS = "ˆ˜¯˙¨"  # on a lone letter, these are a formula's
_DOTLESS = {"ı": "i", "ȷ": "j"}
_JOINED = {
    "↦→": "↦", "↪→": "↪", "←↩": "↩", "=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺", "-→": "⟶", "←-": "⟵", "←→": "⟷",
    "|=": "⊨", "/∈": "∉", "∈/": "∉",
}  # fmt: skip


def composed(glyphs: Iterable[Glyph]) -> list[Glyph]:
    read: list[Glyph] = []
    for glyph in _with_accents(list(glyphs)):
        if read and (whole := _as_one(read[-1], glyph)):
            read[-1] = replace(whole, text=read[-1].space + whole.text)
        else:
            read.append(glyph)
    return read


def _as_one(first: Glyph, second: Glyph) -> Glyph | None:
    one, other, size = first.text[-1], second.text[-1], second.style.size
    if one == _SLASH and abs(second.box.left - first.box.left) < size:
        return replace(second, text=unicodedata.normalize("NFC", other + _SLASH))
    if (sign := _JOINED.get(one + other)) is None or abs(first.baseline - second.baseline) > 1:
        return None
    overlap = min(first.box.right, second.box.right) - max(first.box.left, second.box.left)
    if first.style.monospace or overlap < (-0.1 if one == "↦" else 0.1) * size:
        return None
    left, right = min(first.box.left, second.box.left), max(first.box.right, second.box.right)
    return replace(second, text=sign, box=second.box._replace(left=left, right=right))


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """By position, since pdfium may put a capital's accent at the end of its line."""
    accents = [glyph for glyph in glyphs if glyph.text[-1] in _MARKS]
    if not accents:
        return glyphs
    plain = [glyph for glyph in glyphs if glyph.text[-1] not in _MARKS]
    places = sorted((glyph.centre, index) for index, glyph in enumerate(plain))
    for accent in accents:
        size, mark = accent.style.size, accent.text[-1]
        start, end = (bisect_left(places, (accent.centre + side * 0.2 * size, 0)) for side in (-1, 1))
        for _, index in places[start:end]:
            letter = plain[index]
            whole = unicodedata.normalize(
                "NFC", _DOTLESS.get(letter.text[-1], letter.text[-1]) + _MARKS[mark]
            )
            if len(whole) > 1 or abs(accent.baseline - letter.baseline) > size / 2:
                continue
            before, after = plain[max(index - 1, 0) : index], plain[index + 1 : index + 2]
            is_in_word = any(_touch(one, letter) and one.style == accent.style for one in before + after)
            if is_in_word or mark not in _OF_FORMULAS:
                is_apart = before and abs(letter.box.left - before[0].box.right) > 0.15 * size
                is_apart = is_apart and not _touch(before[0], letter)
                letter.text, accent.text = " " + whole if is_apart else whole, ""
                for following in after:  # pdfium takes a step back for a gap
                    following.text = following.text.lstrip() if _touch(following, letter) else following.text
                break
    return [glyph for glyph in glyphs if glyph.text]


def _touch(neighbour: Glyph, letter: Glyph) -> bool:
    gap = max(neighbour.box.left - letter.box.right, letter.box.left - neighbour.box.right)
    return neighbour.text[-1].isalpha() and neighbour.style == letter.style and gap < 0.15 * letter.style.size
