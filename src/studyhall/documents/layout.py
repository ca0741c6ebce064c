"""The order in which a person reads things placed on a page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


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


def reading_order(things: Sequence[T], box_of: Callable[[T], Box]) -> list[T]:
    return sorted(things, key=lambda thing: (box_of(thing).top, box_of(thing).left))
