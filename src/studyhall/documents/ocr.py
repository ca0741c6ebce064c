"""Text in pictures, read by RapidOCR. It is an extra, and off unless `STUDYHALL_OCR` is set."""

import cmath
import io
import math
import unicodedata
from bisect import bisect
from dataclasses import replace
from functools import cache
from statistics import fmean, median
from typing import TYPE_CHECKING, Any

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import limits
from studyhall.documents.layout import Box, columns
from studyhall.documents.model import Block, Document, Picture, flatten

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGER = (1.18, 1.65)  # a heading, and a title
_LEGIBLE = 0.5
_SURE = 0.8  # print scores above 0.95, and about 0.55 upside down


def is_on() -> bool:
    from studyhall.documents.settings import DocumentSettings

    return DocumentSettings().ocr


def recognise(name: str, image: "Image") -> list[tuple[str, Box]]:
    """Each line of text, and where it is in pixels once the page is upright and level."""
    try:
        engine = _engine()
    except ImportError:
        raise Refused("documents.ocr_missing", name=name) from None
    readings = []
    for degrees in (0, 180, 90, 270):  # a page goes through a scanner any way round
        reading = engine(image.convert("RGB").rotate(degrees, expand=True))
        if not getattr(reading, "txts", None):
            break
        readings.append(reading)
        if _confidence(reading) >= _SURE:
            break
    return _levelled(max(readings, key=_confidence)) if readings else []


def _confidence(reading: Any) -> float:
    """The mean over the lines, by their length. A line that runs down the page counts as unread."""
    sides = [(math.dist(box[0], box[1]), math.dist(box[0], box[3])) for box in reading.boxes]
    scores = [score * (2 * wide > high) for score, (wide, high) in zip(reading.scores, sides, strict=True)]
    return fmean(scores, [max(pair) for pair in sides])


def _levelled(reading: Any) -> list[tuple[str, Box]]:
    """Points are complex numbers here, so that one product turns the page by the slope of its lines."""
    outlines = [[complex(*corner) for corner in box.tolist()] for box in reading.boxes]
    turn = cmath.rect(1, -cmath.phase(sum(outline[1] - outline[0] for outline in outlines)))
    lines = []
    for text, score, outline in zip(reading.txts, reading.scores, outlines, strict=True):
        top_left, top_right, bottom_right, bottom_left = (corner * turn for corner in outline)
        top, bottom = (top_left + top_right).imag / 2, (bottom_left + bottom_right).imag / 2
        if score >= _LEGIBLE and text.strip():
            lines.append((text, Box(top_left.real, top, bottom_right.real, bottom)))
    return lines


def type_sizes(lines: list[tuple[str, Box]]) -> list[float]:
    """One of three sizes for each line, so that headings of one rank come out alike.

    A line's height depends on its letters, and so does its width for each character: both are weighed.
    """
    if not lines:
        return []
    guesses = [math.sqrt(abs(box.height * box.width) / _ems(text)) for text, box in lines]
    usual, size = median(guesses), 0.8 * median(box.height for _, box in lines)
    return [size * (1 + 0.4 * bisect(_LARGER, guess / usual)) for guess in guesses]


def _ems(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(character) in "WF" else 0.5 for character in text)


def read_pictures(document: Document) -> Document:
    """For a Word file or a deck that is nothing but pasted scans."""
    pictures = [(block, block.picture) for block in flatten(document.blocks) if block.picture]
    if len(pictures) > limits.OCR_PAGES:
        raise TooLarge("documents.too_many_scans", name=document.name, limit=limits.OCR_PAGES)
    blocks = [
        Block("paragraph", line, page=block.page)
        for block, picture in pictures
        for line in _lines(document.name, picture)
    ]
    return replace(document, blocks=tuple(blocks))


def _lines(name: str, picture: Picture) -> list[str]:
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(picture.data))
        image.load()
    except (OSError, Image.DecompressionBombError):  # such as Office's own vector formats
        return []
    found = columns(recognise(name, image), lambda line: line[1])
    return ["\t".join(text for text, _ in row) for column in found for row in column]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,  # its guess at each line's way up turns some good ones into noise
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # more would spin against the server's own
        }
    )
