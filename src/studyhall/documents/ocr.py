"""Text in pictures, read by RapidOCR. It is an extra, and off unless `STUDYHALL_OCR` is set."""

import io
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import limits
from studyhall.documents.layout import Box, columns
from studyhall.documents.model import Block, Document, Picture, flatten

if TYPE_CHECKING:
    from PIL.Image import Image


def is_on() -> bool:
    from studyhall.documents.settings import DocumentSettings

    return DocumentSettings().ocr


def recognise(name: str, image: "Image") -> list[tuple[str, Box]]:
    """Each line of text, and where it is in pixels."""
    try:
        result = _engine()(image.convert("RGB"))
    except ImportError:
        raise Refused("documents.ocr_missing", name=name) from None
    if not getattr(result, "txts", None):
        return []
    boxes = [Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()) for corners in result.boxes]
    return list(zip(result.txts, boxes, strict=True))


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

    return RapidOCR(params={"Global.log_level": "error"})
