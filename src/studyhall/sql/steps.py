"""A script as the sandbox is to run it, and what may be said against it."""

from dataclasses import dataclass, field

from studyhall.sql.catalog import Catalog
from studyhall.sql.statements import WrittenStatement

Span = tuple[int, int]


@dataclass(frozen=True)
class SqlFault:
    kind: str
    """`unsupported`, `unreadable`, `stopped`, or the name of a mistake."""
    name: str = ""
    """What it concerns."""
    span: Span | None = None
    is_sure: bool = True
    """The dialect's own server would refuse it too."""


class Halt(Exception):
    """The statement is not run."""

    def __init__(self, fault: SqlFault) -> None:
        self.fault = fault


@dataclass(frozen=True)
class Ranking:
    """How to learn which of a query's rows tie in its order."""

    sql: str
    """The query without its limit, and with `extra` more columns."""
    extra: int
    keys: tuple[int | str, ...]
    """Positions or names of the columns that it is sorted by."""
    offset: int = 0
    is_limited: bool = False


@dataclass(frozen=True)
class SqlStep:
    statement: WrittenStatement | None
    sql: tuple[str, ...]
    headings: tuple[str, ...] | None = None
    """Of a query whose columns were renamed."""
    is_ordered: bool = False
    ranking: Ranking | None = None
    scales: tuple[int | None, ...] = ()
    """How many decimals the server would print in each column."""


@dataclass(frozen=True)
class SqlScript:
    steps: tuple[SqlStep, ...] = ()
    catalog: Catalog = field(default_factory=dict)
    """After it. Empty for SQLite's own scripts, which are run as they are written."""
    fault: SqlFault | None = None
    """Of the statement after the last step."""
    failed: WrittenStatement | None = None
    inexact: tuple[SqlFault, ...] = ()
    """What may run otherwise on the dialect's own server."""
    lax: tuple[SqlFault, ...] = ()
    """What runs here, though that server may refuse it."""
