"""The characters of a page, gathered into pieces: stretches of one line in one style."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from studyhall.documents.colours import Colour
from studyhall.documents.layout import Box
from studyhall.documents.text import is_monospace

_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|sfbx|-medi$", re.IGNORECASE)
_LINE_END_HYPHEN = (0x02, 0xFFFE)  # pdfium's marks for a hyphen that ends a line
_WIDE_GAP = 0.8  # in font sizes; wider than any space between words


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
class Piece:
    text: str
    """With the space before it, if there is one."""
    box: Box
    style: Style


class Page:
    """Positions are as the page is shown: cropped, turned, and measured from its top left corner."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.width, self.height = page.get_size()
        self.text_objects: list[Any] = []
        self._edges = page.get_bbox()
        self._quarter_turns = page.get_rotation() // 90

    def pieces(self) -> list[Piece]:
        """In the order in which they are drawn."""
        pieces: list[Piece] = []
        for text, box, style in self._characters():
            if pieces and pieces[-1].style == style and _follows(pieces[-1], box):
                last = pieces[-1]
                last.text += text
                left, top, right, bottom = last.box
                last.box = Box(
                    min(left, box.left), min(top, box.top), max(right, box.right), max(bottom, box.bottom)
                )
            else:
                pieces.append(Piece(text, box, style))
        for piece in pieces:  # a character beyond U+FFFF comes as two halves
            piece.text = piece.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return [piece for piece in pieces if not _describes_icon(piece)]

    def dots(self) -> list[Box]:
        """Small round or square drawings. Browsers print a list's bullets so."""
        boxes = (
            self._shown(*found.get_bounds()) for found in self.page.get_objects([raw.FPDF_PAGEOBJ_PATH], 1)
        )
        return [box for box in boxes if 1.5 < box.width < 7 and abs(box.width - box.height) < 0.5]

    def has_pictures(self) -> bool:
        """Pictures, or so many drawings that they may be letters turned into outlines."""
        kinds = [found.type for found in self.page.get_objects()]
        return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > 200

    def _characters(self) -> Iterator[tuple[str, Box, Style]]:
        text_page = self.page.get_textpage()
        handle, rectangle, space = text_page.raw, raw.FS_RECTF(), ""
        styles: dict[int, Style] = {}
        for index in range(text_page.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            character = "-" if code in _LINE_END_HYPHEN else chr(code) if 8 < code < 0x110000 else "\ufffd"
            if character.isspace():
                space = " "
            elif owner := raw.FPDFText_GetTextObject(handle, index):
                address = ctypes.addressof(owner.contents)
                if address not in styles:
                    styles[address] = self._style(handle, index, owner)
                    self.text_objects.append(owner)
                raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
                box = self._shown(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
                yield space + character, box, styles[address]
                space = ""
        text_page.close()

    def _style(self, handle: Any, index: int, owner: Any) -> Style:
        matrix, name, ink = raw.FS_MATRIX(), ctypes.create_string_buffer(200), raw.FS_RECTF()
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        font, mode = name.value.decode("latin-1"), raw.FPDFTextObj_GetTextRenderMode(owner)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        raw.FPDFText_GetLooseCharBox(handle, index, ink)
        if ink.top - ink.bottom > 4 * size:  # bitmap fonts state no true size
            size = ink.top - ink.bottom
        red, green, blue, alpha = channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
        outlined = mode == raw.FPDF_TEXTRENDERMODE_STROKE
        (raw.FPDFText_GetStrokeColor if outlined else raw.FPDFText_GetFillColor)(handle, index, *channels)
        slant = (math.degrees(math.atan2(matrix.b, matrix.a)) - 90 * self._quarter_turns) % 360
        return Style(
            round(size, 1),
            bold=bool(_BOLD.search(font)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            monospace=is_monospace(font),
            colour=(red.value, green.value, blue.value),
            inked=mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE and alpha.value > 12,
            embedded=raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(owner)) == 1,
            upright=min(slant, 360 - slant) < 10,
        )

    def _shown(self, left: float, bottom: float, right: float, top: float) -> Box:
        x0, y0, x1, y1 = self._edges
        match self._quarter_turns:
            case 1:
                return Box(bottom - y0, left - x0, top - y0, right - x0)
            case 2:
                return Box(x1 - right, bottom - y0, x1 - left, top - y0)
            case 3:
                return Box(y1 - top, x1 - right, y1 - bottom, x1 - left)
        return Box(left - x0, y1 - top, right - x0, y1 - bottom)


def _describes_icon(piece: Piece) -> bool:
    """Words for a screen reader, such as "email:", which stand in the room of one symbol."""
    return (
        piece.style.upright
        and 6 < len(piece.text) < 80
        and 0.4 < piece.box.width / (piece.style.size or 1) < 1.6
    )


def _follows(piece: Piece, box: Box) -> bool:
    size = piece.style.size
    if not piece.style.upright:
        return True
    # The letters of a ligature share one box, so a character may start before the last one ends.
    near = -1.5 * size < box.left - piece.box.right < _WIDE_GAP * size
    return near and abs(box.middle - piece.box.middle) < size / 2
