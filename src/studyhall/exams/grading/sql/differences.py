"""How an answer's work differs from the solution's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from studyhall.sql.outcomes import RowSet


@dataclass(frozen=True)
class Difference:
    kind: str
    """Its message is `exams.sql_KIND`."""
    params: dict[str, str | int] = field(default_factory=dict)
    is_sure: bool = True
    passes: bool = False
    """It is drafted as a pass, for a person to confirm."""
    rows: tuple[RowSet, RowSet] | None = None
    """The expected ones, and the answer's."""
    columns: tuple[str, ...] = ()
    """Those that the message names as `{columns}`."""


def gravest(differences: Iterable[Difference | None]) -> Difference | None:
    return min(filter(None, differences), key=lambda one: (one.passes, not one.is_sure), default=None)
