"""What the translation of one script keeps track of, and how it gives up."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NoReturn

from sqlglot import exp

from studyhall.sql.catalog import TableShape
from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import Halt, Span, SqlFault

MOST_COLUMNS = 1000
_LONGEST_PIECE = 200_000


@dataclass
class ScriptContext:
    dialect: str
    catalog: dict[str, TableShape]
    is_setup: bool
    checks_keys: bool
    parents: Collection[str] | None = None
    inexact: list[SqlFault] = field(default_factory=list)
    lax: list[SqlFault] = field(default_factory=list)
    statement: WrittenStatement | None = None
    offset: int = 0
    """Where in the script the text that was last parsed starts."""
    work_left: int = 0

    @property
    def is_mysql(self) -> bool:
        return self.dialect == "mysql"

    def name_of(self, identifier: exp.Expr) -> str:
        """PostgreSQL folds a name unless it is quoted."""
        return identifier.name if self.is_mysql or identifier.args.get("quoted") else identifier.name.lower()

    def same(self, name: str, other: str) -> bool:
        return name.lower() == other.lower() if self.is_mysql else name == other

    def shape_of(self, name: str, place: exp.Expr | Span | None = None) -> TableShape:
        shape = self.catalog.get(name.lower())
        if shape is None or not self.same(shape.name, name):
            self.refuse("unknown_table", name, place, is_sure=not name.startswith("pg_"))
        return shape

    def refuse(
        self, kind: str, name: str = "", place: exp.Expr | Span | None = None, is_sure: bool = True
    ) -> NoReturn:
        raise Halt(SqlFault(kind, name, self._span(place), is_sure))

    def give_up(self, what: exp.Expr | str) -> NoReturn:
        self.refuse("unsupported", _words(what, self.dialect), None if isinstance(what, str) else what, False)

    def may_differ(self, what: str) -> None:
        self.inexact.append(SqlFault("inexact", what, self._span(None), False))

    def may_be_refused(self, name: str, place: exp.Expr | Span | None = None, kind: str = "lax") -> None:
        self.lax.append(SqlFault(kind, name, self._span(place), False))

    def only(self, node: exp.Expr, *parts: str) -> None:
        """Nothing that was written may be passed over."""
        for name, value in node.args.items():
            if value and name not in parts:
                self.give_up(value if isinstance(value, exp.Expr) else node)

    def spend(self, sql: str) -> None:
        """A name may stand for an expression that holds names, which could double the text at each level."""
        self.work_left -= 1 + len(sql) // 20
        if self.work_left < 0 or len(sql) > _LONGEST_PIECE:
            self.give_up("…")

    def _span(self, place: exp.Expr | Span | None) -> Span | None:
        if isinstance(place, tuple):
            return place
        known = [one.meta for one in place.walk() if "start" in one.meta] if place else []
        if not known:
            return self.statement.span if self.statement else None
        return self.offset + min(one["start"] for one in known), self.offset + max(
            one["end"] for one in known
        ) + 1


def _words(what: exp.Expr | str, dialect: str) -> str:
    return (what if isinstance(what, str) else what.sql(dialect, comments=False) or what.key.upper())[:80]
