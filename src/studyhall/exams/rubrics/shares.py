"""Shares a question's points out among its scoring points."""

from decimal import Decimal

_STEPS = (Decimal(1), Decimal("0.5"), *(Decimal(10) ** -places for places in range(1, 8)))


def shared_out(points: Decimal, count: int) -> list[Decimal]:
    """In the roundest figures that add up to the points and give none over half as much again as another.

    The larger come first. Points too few to share give 1 each, since a rubric's points are weights.
    """
    for step in _STEPS:
        steps, rest = divmod(points, step)
        each, spare = divmod(int(steps), count)
        if not rest and each >= (2 if spare else 1):
            return [(each + (place < spare)) * step for place in range(count)]
    return [Decimal(1)] * count
