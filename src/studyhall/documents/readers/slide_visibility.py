"""What a deck holds and its show leaves out."""

from collections.abc import Iterator
from math import hypot

from studyhall.documents.model import HiddenCause
from studyhall.documents.office import Element
from studyhall.documents.word.xml import integer

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"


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
        is_inner = any(outer.tag in (P + "grpSp", P + "graphicFrame") for outer in ancestors[2:])
        if naming.get("hidden") in ("1", "true"):
            yield shape, "invisible"
        elif size is not None and not is_inner and _is_beside(shape, size):  # a group has its own coordinates
            yield shape, "off_page"


def _is_beside(shape: Element, size: Element) -> bool:
    frame = next(iter(shape.findall("{*}xfrm") or shape.findall("*/{*}xfrm")), None)
    if frame is None or (corner := frame.find("{*}off")) is None or (extent := frame.find("{*}ext")) is None:
        return False
    diagonal = hypot(integer(extent.get("cx")), integer(extent.get("cy")))
    for axis in "xy":
        length = integer(extent.get("c" + axis))
        middle = integer(corner.get(axis)) + length / 2
        reach = (diagonal if integer(frame.get("rot")) else length) / 2
        if middle + reach < 0 or middle - reach > integer(size.get("c" + axis)):
            return True
    return False
