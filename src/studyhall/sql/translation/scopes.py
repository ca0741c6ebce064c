"""The columns that a part of a query can name."""

from dataclasses import dataclass, field

from sqlglot import exp

from studyhall.sql.catalog import SqlType, TableShape
from studyhall.sql.translation.typed import Typed


@dataclass(eq=False)
class ScopeField:
    name: str
    value: Typed
    source: "ScopeSource | None" = None


@dataclass(eq=False)
class ScopeSource:
    """A table, a view or a subquery in FROM."""

    name: str
    alias: str
    """In the translation."""
    shape: TableShape | None = None
    fields: list[ScopeField] = field(default_factory=list)


@dataclass(frozen=True)
class QueryShape:
    """A translated query. Its columns are called c0, c1 and so on."""

    sql: str
    names: tuple[str, ...]
    types: tuple[SqlType, ...]


@dataclass(eq=False)
class QueryScope:
    outer: "QueryScope | None" = None
    sources: list[ScopeSource] = field(default_factory=list)
    fields: list[ScopeField] = field(default_factory=list)
    """What `*` stands for: a column that tables are joined USING is there once."""
    named_queries: dict[str, QueryShape] = field(default_factory=dict)
    clause: str = "WHERE"
    aliases: dict[str, exp.Expr] = field(default_factory=dict)
    """The select list's, by name in lower case."""
    grouped: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    """The columns that the select list has as they are."""
    loose: list[tuple[ScopeField, exp.Expr]] = field(default_factory=list)
    """Columns that are used after grouping, outside aggregates and what is grouped by."""
    equal: list[tuple[str, str | None]] = field(default_factory=list)
    """Columns that the conditions make equal to another, or to a constant."""
    is_aggregated: bool = False
    in_aggregate: bool = False

    @property
    def depth(self) -> int:
        return self.outer.depth + 1 if self.outer else 0

    def named_query(self, name: str) -> QueryShape | None:
        return self.named_queries.get(name.lower()) or (self.outer.named_query(name) if self.outer else None)

    def fixed_by_grouping(self, is_mysql: bool) -> set[str]:
        """The columns that have one value in each group. PostgreSQL sees only those of a grouped key."""
        fixed, size = set(self.grouped), -1
        while size < len(fixed):
            size = len(fixed)
            for one, other in self.equal if is_mysql else ():
                if other is None or one in fixed or other in fixed:
                    fixed |= {one, other or one}
            for source in self.sources:
                by_name = {one.name.lower(): one.value.sql for one in source.fields}
                keys = (
                    []
                    if source.shape is None
                    else source.shape.unique_sets
                    if is_mysql
                    else [source.shape.key]
                )
                if any(key and all(by_name[name] in fixed for name in key) for key in keys):
                    fixed |= {*by_name.values()}
        return fixed
