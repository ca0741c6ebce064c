"""What a deck holds and its show leaves out."""

from cmath import rect
from collections.abc import Iterator
from math import radians

from studyhall.documents.model import HiddenCause
from studyhall.documents.office import Element
from studyhall.documents.word.xml import integer

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
Box = tuple[complex, complex]
"""A middle and an extent, each as x + yj."""


def is_hidden(slide: Element) -> bool:
    return slide.get("show") in ("0", "false")


def remove_unseen_shapes(slide: Element, presentation: Element) -> list[tuple[Element, HiddenCause]]:
    """Takes out and returns those that are switched off, and those that lie wholly beside the slide."""
    unseen = list(_unseen(slide, presentation.find(P + "sldSz")))
    for shape, _ in unseen:
        if (parent := shape.getparent()) is not None:
            parent.remove(shape)
    return unseen


def _unseen(slide: Element, size: Element | None) -> Iterator[tuple[Element, HiddenCause]]:
    for naming in slide.iter(P + "cNvPr"):
        ancestors = list(naming.iterancestors())
        if len(ancestors) < 2 or (shape := ancestors[1]).tag == P + "spTree":
            continue
        is_embedded = any(outer.tag == P + "graphicFrame" for outer in ancestors[2:])
        if naming.get("hidden") in ("1", "true"):
            yield shape, "invisible"
        elif size is not None and not is_embedded and _is_beside(shape, size):
            yield shape, "off_page"


def _is_beside(shape: Element, size: Element) -> bool:
    frame = _frame_of(shape)
    if frame is None or (box := _box(frame, "off", "ext")) is None:
        return False
    middle, extent = box
    if integer(frame.get("rot")):
        extent = complex(abs(extent), abs(extent))
    for group in shape.iterancestors(P + "grpSp"):
        if (placed := _out_of_group(middle, extent, _frame_of(group))) is None:
            return False
        middle, extent = placed
    return any(
        at + length / 2 < 0 or at - length / 2 > integer(size.get(side))
        for at, length, side in ((middle.real, extent.real, "cx"), (middle.imag, extent.imag, "cy"))
    )


def _frame_of(shape: Element) -> Element | None:
    return next(iter(shape.findall("{*}xfrm") or shape.findall("*/{*}xfrm")), None)


def _box(frame: Element, corner_tag: str, extent_tag: str) -> Box | None:
    corner, size = frame.find("{*}" + corner_tag), frame.find("{*}" + extent_tag)
    if corner is None or size is None:
        return None
    extent = complex(integer(size.get("cx")), integer(size.get("cy")))
    return complex(integer(corner.get("x")), integer(corner.get("y"))) + extent / 2, extent


def _out_of_group(middle: complex, extent: complex, frame: Element | None) -> Box | None:
    """A group has coordinates of its own, which its frame stretches, flips and turns."""
    if (
        frame is None
        or not (outer := _box(frame, "off", "ext"))
        or not (inner := _box(frame, "chOff", "chExt"))
    ):
        return None
    if not (inner[1].real and inner[1].imag):
        return None
    across, down = outer[1].real / inner[1].real, outer[1].imag / inner[1].imag
    flip_x, flip_y = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))
    offset = middle - inner[0]
    offset = complex(offset.real * across * flip_x, offset.imag * down * flip_y)
    extent = complex(extent.real * across, extent.imag * down)
    if turn := integer(frame.get("rot")):
        offset, extent = offset * rect(1, radians(turn / 60_000)), complex(abs(extent), abs(extent))
    return outer[0] + offset, extent
