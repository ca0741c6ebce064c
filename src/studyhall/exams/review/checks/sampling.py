"""Which of a question's sure drafts go to a person.

Each has a lot: its answer's id, which is random and was given before anything was drafted. The lowest lots
are drawn, so every worker draws the same, and drafting again draws no others.
"""

from collections.abc import Set
from math import ceil

_ONE_IN = 10
_FEWEST = 3
_MOST = 20


def draw(lots: Set[str], *, drawn: Set[str], accepted: Set[str]) -> set[str]:
    """The sample of `lots`. What was `drawn` before stays in it, and what is `accepted` is not called back.

    The lowest tenth is drawn however many were before, so that a draft that became sure late has its chance.
    """
    ranked = sorted(lots)
    tenth = ranked[: min(ceil(len(ranked) / _ONE_IN), _MOST)]
    sample = {lot for lot in ranked if lot in drawn} | {lot for lot in tenth if lot not in accepted}
    others = [lot for lot in ranked if lot not in sample and lot not in accepted]
    return sample.union(others[: max(_FEWEST - len(sample), 0)])
