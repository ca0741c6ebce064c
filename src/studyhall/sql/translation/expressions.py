"""Translates an expression. Each kind of node that is known has a function, and any other is not run."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from sqlglot import exp

from studyhall.sql.catalog import SqlType, literal
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.names import resolve
from studyhall.sql.translation.scopes import QueryScope, QueryShape, ScopeField
from studyhall.sql.translation.typed import (
    BOOLEAN,
    DATE,
    DATETIME,
    FLOAT,
    INTEGER,
    TEXT,
    TIME,
    Conversions,
    Typed,
)

Rule = Callable[["ExpressionWriter", Any], Typed]


class _QueryWriter(Protocol):
    def query(self, node: exp.Expr, outer: QueryScope | None) -> QueryShape: ...


class ExpressionWriter(Conversions):
    """For the expressions of one query."""

    def __init__(
        self, context: ScriptContext, scope: QueryScope, queries: _QueryWriter, rules: dict[type, Rule]
    ) -> None:
        super().__init__(context)
        self.scope = scope
        self._queries = queries
        self._rules = rules

    def __call__(self, node: exp.Expr | None) -> Typed:
        if node is None:
            self.context.refuse("unreadable", is_sure=False)
        rule = self._rules.get(type(node))
        if rule is None:
            self.context.give_up(node)
        mark = len(self.scope.loose)
        value = rule(self, node)
        self.context.spend(value.sql)
        if value.sql in self.scope.grouped:
            del self.scope.loose[mark:]
        return value

    def condition(self, node: exp.Expr, clause: str) -> str:
        return self.truth(self(node), clause)

    def subquery(self, node: exp.Expr) -> QueryShape:
        return self._queries.query(node, self.scope)

    def columns_of(self, relation: QueryShape, alias: str = "") -> list[Typed]:
        return [self.typed(f"{alias}c{at}", kind) for at, kind in enumerate(relation.types)]

    def sorted_by(self, key: exp.Expr, sql: str | None = None) -> str:
        """sqlglot has already put the dialect's place for NULLs in the tree."""
        self.context.only(key, "this", "desc", "nulls_first")
        if sql is None:
            sql = self.sort_value(self(key.this))
        way = "DESC" if key.args.get("desc") else "ASC"
        return f"{sql} {way} NULLS {'FIRST' if key.args.get('nulls_first') else 'LAST'}"

    def sort_value(self, value: Typed) -> str:
        if value.type.choices:  # in the order of their definition
            ranks = (f"WHEN {literal(one)} THEN {at}" for at, one in enumerate(value.type.choices))
            return f"CASE {value.sql} {' '.join(ranks)} END"
        return f"({value.sql} + 0)" if value.sql.strip("(-)").isdecimal() else self.settled(value)


def _column(write: ExpressionWriter, node: exp.Column) -> Typed:
    if isinstance(node.this, exp.Star):
        write.context.refuse("syntax", "*", node, is_sure=write.is_mysql)
    found = resolve(write.context, node, write.scope)
    if isinstance(found, ScopeField):
        return found.value
    clause = write.scope.clause
    write.scope.clause = "WHERE" if clause == "GROUP BY" else "SELECT"  # in which no alias is seen
    value = write(found)
    write.scope.clause = clause
    return value


def _literal(write: ExpressionWriter, node: exp.Expr) -> Typed:
    text = node.name
    if not node.is_number:
        if "\0" in text:
            write.context.give_up("\\0")
        return replace(write.typed(literal(text), TEXT), is_open=True)
    if text.isdecimal() and len(text) < 19:
        return Typed(str(int(text)), INTEGER)
    if not text.lower().replace("e", "", 1).replace(".", "", 1).replace("-", "").replace("+", "").isdecimal():
        write.context.give_up(node)
    return Typed(
        text, FLOAT if "e" in text.lower() else SqlType("decimal", scale=len(text.partition(".")[2]))
    )


def _scalar(write: ExpressionWriter, node: exp.Expr) -> Typed:
    relation = write.subquery(node)
    if len(relation.types) != 1:
        write.context.refuse("column_count", place=node)
    return write.typed(
        f"(SELECT only_row(c0) FROM (SELECT c0 FROM ({relation.sql}) LIMIT 2))", relation.types[0]
    )


def _case(write: ExpressionWriter, node: exp.Case) -> Typed:
    branches = node.args["ifs"]
    tests = [write(one.this) for one in branches]
    if node.this:
        subject, *whens = write.compared([write(node.this), *tests], "CASE")
    else:
        subject, whens = "", [write.truth(one, "WHEN") for one in tests]
    results = [write(one.args["true"]) for one in branches] + [write(node.args.get("default") or exp.null())]
    (*thens, otherwise), kind = write.merged(results, "CASE")
    body = " ".join(f"WHEN {when} THEN {then}" for when, then in zip(whens, thens, strict=True))
    return write.typed(f"CASE {subject} {body} ELSE {otherwise} END", kind)


def _clock(name: str, kind: SqlType) -> Rule:
    return lambda write, node: Typed(f"CURRENT_{name}", kind)


BASIC_RULES: dict[type, Rule] = {
    exp.Column: _column,
    **dict.fromkeys((exp.Literal, exp.National, exp.RawString, exp.ByteString), _literal),
    exp.Null: lambda write, node: Typed("NULL"),
    exp.Boolean: lambda write, node: write.typed(str(int(node.this)), BOOLEAN),
    exp.Paren: lambda write, node: write(node.this),
    **dict.fromkeys((exp.Subquery, exp.Select, exp.Union), _scalar),
    exp.Case: _case,
    exp.CurrentDate: _clock("DATE", DATE),
    exp.CurrentTime: _clock("TIME", TIME),
    **dict.fromkeys((exp.CurrentTimestamp, exp.Localtimestamp), _clock("TIMESTAMP", DATETIME)),
    exp.Star: lambda write, node: write.context.refuse("syntax", "*", node),
}
