"""The order in which a person reads things placed on a page: down each column, across each row."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_GUTTER = 6.0
_SAME_TOP = 4.0
_ALIGNED = 2.5
_MOST_THINGS = 1500  # more than this is a chart or a dense table, which has no columns to look for


class Box(NamedTuple):
    """In points, from the top left corner of the page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class _Placed(NamedTuple):
    box: Box
    order: int


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def columns(things: Sequence[T], box_of: Callable[[T], Box]) -> list[list[list[T]]]:
    """Each column or full-width stretch in reading order, as its rows. Give `things` in stored order."""
    placed = [_Placed(box_of(thing), order) for order, thing in enumerate(things)]
    regions = _regions(placed) if len(placed) <= _MOST_THINGS else [placed]
    return [[[things[one.order] for one in row] for row in _rows(region)] for region in regions if region]


def reading_order(things: Sequence[T], box_of: Callable[[T], Box]) -> list[T]:
    return [thing for column in columns(things, box_of) for row in column for thing in row]


def _regions(placed: list[_Placed]) -> Iterator[list[_Placed]]:
    bands = _bands(placed)
    for first, last, x in sorted(_gutters(bands), key=lambda gutter: gutter[0] - gutter[1]):
        inside = [one for band in bands[first:last] for one in band]
        left = [one for one in inside if one.box.left < x]
        right = [one for one in inside if one.box.left >= x]
        if _are_columns(left, right):
            above, below = ([one for band in part for one in band] for part in (bands[:first], bands[last:]))
            for region in (above, left, right, below):
                yield from _regions(region)
            return
    yield placed


def _bands(placed: list[_Placed]) -> list[list[_Placed]]:
    """The things in strips that white space crosses the whole page between."""
    bands: list[list[_Placed]] = []
    bottom = float("-inf")
    for one in sorted(placed, key=lambda one: one.box.top):
        slack = min(one.box.height / 4, _SAME_TOP)
        if one.box.top + slack >= bottom:
            bands.append([])
        bands[-1].append(one)
        bottom = max(bottom, one.box.bottom - slack)
    return bands


def _gutters(bands: list[list[_Placed]]) -> Iterator[tuple[int, int, float]]:
    """Each upright strip of white space: its first band, the band after its last, and where it is."""
    running: dict[tuple[float, float], int] = {}
    for index, band in enumerate([*bands, None]):
        gaps = _gaps(band) if band else []
        following = dict.fromkeys(gaps, index)
        for (start, end), first in running.items():
            narrowed = [(max(start, low), min(end, high)) for low, high in gaps]
            narrowed = [(low, high) for low, high in narrowed if high - low >= _GUTTER]
            for gap in narrowed:
                following[gap] = min(first, following.get(gap, first))
            if (start, end) not in narrowed and end - start < float("inf"):
                yield first, index, (start + end) / 2
        running = following


def _gaps(band: list[_Placed]) -> list[tuple[float, float]]:
    gaps, edge = [], float("-inf")
    for box in sorted(one.box for one in band):
        if box.left - edge >= _GUTTER:
            gaps.append((edge, box.left))
        edge = max(edge, box.right)
    return [*gaps, (edge, float("inf"))]


def _are_columns(left: list[_Placed], right: list[_Placed]) -> bool:
    """Tells columns from a table, and from entries with their dates or labels beside them."""
    if min(len(left), len(right)) < 2:
        return False
    sides = [[around(one.box for one in row) for row in _rows(side)] for side in (left, right)]
    fewest = min(map(len, sides))
    outlines = [around(side) for side in sides]
    abreast = [
        band for band in _bands(left + right) if len({one.box.left < outlines[1].left for one in band}) > 1
    ]
    if fewest < 2 or sum(len(_rows(band)) for band in abreast) < max(2, fewest / 4):
        return False
    if min(_share_alone(*sides), _share_alone(*reversed(sides))) > (0.25 if fewest >= 12 else 0.39):
        return True
    stored = sorted([(one.order, 0) for one in left] + [(one.order, 1) for one in right])
    switches = sum(before[1] != after[1] for before, after in pairwise(stored))
    if fewest >= 4 * switches:
        return True
    whole = around(outlines).width
    filled = all(
        median(row.width for row in side) > max(0.75 * outline.width, 0.25 * whole)
        for side, outline in zip(sides, outlines, strict=True)
    )
    unbroken = len(left) + len(right) < 1.3 * sum(map(len, sides))
    return fewest >= 3 and filled and unbroken


def _share_alone(rows: list[Box], others: list[Box]) -> float:
    """How many of `rows` have none of `others` level with them."""
    tops = [other.top for other in others]

    def has_partner(row: Box) -> bool:
        index = bisect_left(tops, row.top)
        return any(
            abs(other.top - row.top) < min(max(_ALIGNED, other.height / 5), 12)
            or abs(other.bottom - row.bottom) < _ALIGNED / 2
            for other in others[max(index - 1, 0) : index + 1]
        )

    return 1 - sum(map(has_partner, rows)) / len(rows)


def _rows(placed: list[_Placed]) -> list[list[_Placed]]:
    rows: list[list[_Placed]] = []
    for one in sorted(placed, key=lambda one: one.box.top):
        if rows and _level(rows[-1][0].box, one.box):
            rows[-1].append(one)
        else:
            rows.append([one])
    return [sorted(row) for row in rows]


def _level(upper: Box, lower: Box) -> bool:
    if lower.top - upper.top < min(_SAME_TOP, upper.height / 2):
        return True
    return lower.middle < upper.bottom and upper.height < 2.5 * lower.height
