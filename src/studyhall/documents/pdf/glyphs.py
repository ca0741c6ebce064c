"""One drawn character, and the sign that it stands for."""

import re
from dataclasses import dataclass

from studyhall.documents.colours import Colour
from studyhall.documents.formulas import letters
from studyhall.documents.layout import Box
from studyhall.documents.model import UNREAD
from studyhall.documents.symbols import in_font, is_symbol_font, without_font

_ICON_FONT = re.compile("awesome|icon|material|glyph|marvosym", re.IGNORECASE)
_ANY_ICON = "\ue000"
_HYPHENS = "\x02\ufffe\xad\u2010\u2011"  # the first two are pdfium's marks for one that ends a line
_IN_SYMBOL = "°±µ×÷¬®©·"  # as themselves, if the file says what its codes mean


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    bold: bool = False
    monospace: bool = False
    colour: Colour = (0, 0, 0)
    inked: bool = True
    embedded: bool = True
    upright: bool = True


@dataclass(slots=True)
class Glyph:
    text: str
    """With the space before it, if there is one. A power or a fraction becomes one glyph, spelt out."""
    box: Box
    style: Style
    baseline: float

    @property
    def space(self) -> str:
        return " " if self.text.startswith(" ") else ""

    @property
    def centre(self) -> float:
        return (self.box.left + self.box.right) / 2


def sign_of(character: str, font: str, *, opens_line: bool, is_code: bool) -> str:
    """Icons and bullets keep their private codes. `is_code`: the font does not say what this one means."""
    if is_code and not is_symbol_font(font):
        character = UNREAD
    if character == UNREAD:
        return _ANY_ICON if _ICON_FONT.search(font) else UNREAD
    if character in _HYPHENS:
        return "-"
    if font.endswith("OpenSymbol") and character.isascii() and character.isalpha():
        return in_font(character, "Symbol")  # LibreOffice's stand-in for it
    if is_symbol_font(font):
        is_mapped = "symbol" in font.lower() and (character in _IN_SYMBOL or character.isascii())
        sign = character if is_mapped and not character.isalpha() else in_font(character, font)
    elif character < "\u2000":
        return character
    elif "\uf020" <= character <= "\uf0ff" and not (opens_line or _ICON_FONT.search(font)):
        sign = without_font("." + character)[1:]
    elif "\ue000" <= character <= "\uf8ff" and font and not (opens_line or _ICON_FONT.search(font)):
        return UNREAD
    else:
        return letters(character).text
    return character if sign == "•" and not opens_line and character > "\uf000" else sign
