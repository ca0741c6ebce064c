"""The text boxes, pictures and painted shapes in a paragraph, and where each stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from studyhall.documents.colours import WHITE, parse_colour
from studyhall.documents.layout import Box
from studyhall.documents.office import Element
from studyhall.documents.word.xml import EMU_PER_POINT, WP, A, R, V, W, content, integer, local_name

_POINTS = {"in": 72.0, "cm": 28.35, "mm": 2.835, "px": 0.75}
_PLAIN_FILLS = {"bg1", "lt1", "FFFFFF", "white"}


class Anchor(NamedTuple):
    """What a drawing's position may be measured from."""

    page: Box
    margins: Box
    paragraph_top: float


@dataclass(frozen=True)
class Shape:
    box: Box
    floats: bool
    """It lies over or beside the text, and takes no room from it."""
    painted: bool
    """It is a picture or has a colour, so pale text can be seen on it."""
    text: Element | None = None
    picture: str = ""
    """The id of its relationship."""


def shapes(paragraph: Element, anchor: Anchor) -> Iterator[Shape]:
    for run in content(paragraph):
        for drawing in content(run if run.tag == W + "r" else ()):
            if drawing.tag == W + "drawing":
                for frame in drawing:
                    floats = frame.tag == WP + "anchor" and frame.find(WP + "wrapTopAndBottom") is None
                    for part in frame.iterfind(f"{A}graphic/{A}graphicData/*"):
                        yield from _modern(part, _frame(frame, anchor), floats, painted=False)
            elif drawing.tag in (W + "pict", W + "object"):
                for part in drawing:
                    yield from _legacy(part, _legacy_frame(part, anchor), "position" in _style(part))


def _frame(frame: Element, anchor: Anchor) -> Box:
    width, height = (length / EMU_PER_POINT for length in _pair(frame.find(WP + "extent"), "cx", "cy"))
    across, down = frame.find(WP + "positionH"), frame.find(WP + "positionV")
    area = anchor.page if across is not None and across.get("relativeFrom") == "page" else anchor.margins
    left = _offset(across, area.left, area.width - width)
    source = "paragraph" if down is None else down.get("relativeFrom", "")
    area = anchor.page if source in ("page", "topMargin") else anchor.margins
    top = _offset(
        down, anchor.paragraph_top if source in ("paragraph", "line") else area.top, area.height - height
    )
    return Box(left, top, left + width, top + height)


def _offset(position: Element | None, start: float, room: float) -> float:
    if position is None:
        return start
    share = {"center": 0.5, "right": 1, "bottom": 1}.get(position.findtext(WP + "align") or "", 0)
    return start + share * room + integer(position.findtext(WP + "posOffset")) / EMU_PER_POINT


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int]:
    return (0, 0) if element is None else (integer(element.get(first)), integer(element.get(second)))


def _extent(transform: Element | None, corner: str, size: str) -> Box:
    if transform is None:
        return Box(0, 0, 0, 0)
    (x, y), (width, height) = (
        _pair(transform.find(A + corner), "x", "y"),
        _pair(transform.find(A + size), "cx", "cy"),
    )
    return Box(x, y, x + width, y + height)


def _within(outer: Box, space: Box, inner: Box) -> Box:
    """`inner`, given in a group's own coordinates `space`, on the page."""
    if not (space.width and space.height):
        return outer
    across, down = outer.width / space.width, outer.height / space.height
    left, top = outer.left + (inner.left - space.left) * across, outer.top + (inner.top - space.top) * down
    return Box(left, top, left + inner.width * across, top + inner.height * down)


def _modern(element: Element, box: Box, floats: bool, *, painted: bool) -> Iterator[Shape]:
    name = local_name(element)
    if name in ("wgp", "grpSp", "wpc"):
        space = _extent(element.find(f"{{*}}grpSpPr/{A}xfrm"), "chOff", "chExt")
        for part in element:
            inner = _within(box, space, _extent(part.find(f"*/{A}xfrm"), "off", "ext"))
            yield from _modern(part, inner, floats, painted=painted or _is_painted(element))
    elif name == "wsp":
        inherits = painted and element.find(f"*/{A}grpFill") is not None
        yield Shape(box, floats, inherits or _is_painted(element), element.find(f"*/{W}txbxContent"))
    elif name == "pic" and (blip := element.find(f"*/{A}blip")) is not None:
        yield Shape(box, floats, painted=True, picture=blip.get(R + "embed", ""))


def _is_painted(shape: Element) -> bool:
    for look in shape.iterchildren("{*}spPr", "{*}grpSpPr"):
        for fill in look.iterchildren(
            A + "noFill", A + "solidFill", A + "gradFill", A + "blipFill", A + "pattFill"
        ):
            if fill.tag == A + "solidFill" and len(fill):
                return fill[0].get("val") not in _PLAIN_FILLS or len(fill[0]) > 0  # white may be darkened
            return fill.tag != A + "noFill"
    return shape.find(f"*/{A}fillRef[@idx='1']") is not None


def _style(element: Element) -> dict[str, str]:
    rules = (rule.partition(":") for rule in element.get("style", "").split(";"))
    return {name.strip(): setting.strip() for name, _, setting in rules}


def _legacy_box(element: Element) -> Box:
    def length(name: str) -> float:
        found = re.match(r"(-?\d{0,9}\.?\d{1,9})([a-z]*)", _style(element).get(name, ""))
        return float(found[1]) * _POINTS.get(found[2], 1) if found else 0

    left, top = length("left") + length("margin-left"), length("top") + length("margin-top")
    return Box(left, top, left + length("width"), top + length("height"))


def _legacy_frame(element: Element, anchor: Anchor) -> Box:
    style, box = _style(element), _legacy_box(element)
    x = 0 if style.get("mso-position-horizontal-relative") == "page" else anchor.margins.left
    origins = {"page": 0, "margin": anchor.margins.top}
    y = origins.get(style.get("mso-position-vertical-relative", ""), anchor.paragraph_top)
    return Box(box.left + x, box.top + y, box.right + x, box.bottom + y)


def _legacy(element: Element, box: Box, floats: bool) -> Iterator[Shape]:
    """VML, which Word 2007 and WPS write."""
    if element.tag == V + "group":
        (x, _, y), (width, _, height) = (
            element.get(n, "").partition(",") for n in ("coordorigin", "coordsize")
        )
        space = Box(integer(x), integer(y), integer(x) + integer(width), integer(y) + integer(height))
        for part in element:
            yield from _legacy(part, _within(box, space, _legacy_box(part)), floats)
    elif (image := element.find(V + "imagedata")) is not None and image.get(R + "id"):
        yield Shape(box, floats, painted=True, picture=image.get(R + "id", ""))
    elif "style" in element.attrib:
        fill = element.get("fillcolor", "white").partition(" ")[0]
        painted = (
            element.get("filled") not in ("f", "false") and fill != "white" and parse_colour(fill) != WHITE
        )
        yield Shape(box, floats, painted, element.find(f"{V}textbox/{W}txbxContent"))
