"""The mistakes that students make, each made once in a copy of the solution."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlglot import exp

from studyhall.exams.grading.sql.generating.joins import anti_joins
from studyhall.exams.grading.sql.generating.reading import SolutionReading

_NEIGHBOURS: dict[type[exp.Expr], tuple[type[exp.Expr], ...]] = {
    exp.LT: (exp.LTE, exp.GT, exp.GTE, exp.NEQ),
    exp.LTE: (exp.LT, exp.EQ, exp.GTE, exp.GT),
    exp.GT: (exp.GTE, exp.LT, exp.LTE, exp.NEQ),
    exp.GTE: (exp.GT, exp.EQ, exp.LTE, exp.LT),
    exp.EQ: (exp.LTE, exp.GTE),
    exp.NEQ: (exp.LT, exp.GT),
    exp.And: (exp.Or,),
    exp.Or: (exp.And,),
    exp.Add: (exp.Sub,),
    exp.Sub: (exp.Add,),
    exp.Mul: (exp.Add,),
    exp.Div: (exp.Mul,),
    exp.All: (exp.Any,),
    exp.Any: (exp.All,),
}
_KIN = (("SUM", "AVG", "MIN", "MAX", "COUNT"), ("RANK", "DENSE_RANK", "ROW_NUMBER"), ("LAG", "LEAD"))
_LONGEST_LABEL = 60
_Changes = Iterator[exp.Expr | None]
"""What takes a node's place. None leaves it out."""


@dataclass(frozen=True)
class NearMiss:
    text: str
    label: str
    is_likely: bool
    """The teacher is told if nothing catches it."""
    is_of_rounding: bool = False
    is_as_good: bool = False
    """It is another reading of the task, so no data may fail it unless the teacher's does."""


def near_misses(reading: SolutionReading) -> list[NearMiss]:
    """The likely ones first."""
    found: dict[str, NearMiss] = {}
    nullable = {id(test): column for test, column in anti_joins(reading) if reading.is_optional(column)}
    for number, tree in enumerate(reading.trees):
        nodes = list(tree.walk()) if tree else []
        for at, node in enumerate(nodes):
            likely = [(one, True) for kind, rule in _RULES if isinstance(node, kind) for one in rule(node)]
            not_in = _as_not_in(node, nullable[id(node)]) if id(node) in nullable else None
            likely += [(not_in, True)] if not_in else []
            as_good = _row_by_row(node)
            likely += [(as_good, False)] if as_good else []
            for other, is_likely in [*likely, *((one, False) for one in _far_fetched(node, reading))]:
                assert tree is not None
                label = f"{_label(node, reading)} → {_label(other, reading)}"
                if isinstance(node, exp.Literal | exp.Star) and node.parent and other:
                    around = _label(node.parent, reading)
                    label = f"{around}: {label}"
                elif not_in and other is not_in:
                    label = (
                        f"{_label(node, reading)} → NOT IN (SELECT {_label(nullable[id(node)], reading)} …)"
                    )
                copy = tree.copy()
                place = list(copy.walk())[at]
                place.replace(other)
                text = reading.text_with(number, other if place is copy and other else copy)
                rounds, is_as_good = _rounds(node) or _rounds(node.parent), bool(as_good) and other is as_good
                found.setdefault(text, NearMiss(text, label, is_likely, rounds, is_as_good))
    return sorted(found.values(), key=lambda one: not (one.is_likely or one.is_as_good))


def _label(node: exp.Expr | None, reading: SolutionReading) -> str:
    text = node.sql(reading.dialect, comments=False).strip() if node else "∅"
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def _changed(node: exp.Expr, **parts: Any) -> exp.Expr:
    copy = node.copy()
    for name, value in parts.items():
        copy.set(name, value)
    return copy


def _rounds(node: exp.Expr | None) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.upper() in ("ROUND", "TRUNCATE", "FORMAT")


def _as_not_in(test: exp.Expr, column: exp.Column) -> exp.Expr:
    """For NOT IN, a NULL is a partner of every row."""
    return exp.paren(exp.or_(test.copy(), exp.Is(this=column.copy(), expression=exp.null())))


def _row_by_row(node: exp.Expr) -> exp.Expr | None:
    """A running total that does not add rows which tie all at once."""
    is_total = isinstance(node, exp.Window) and node.this.name.upper() in _KIN[0]
    if not is_total or node.args.get("spec") or not node.args.get("order"):
        return None
    return _changed(node, spec=exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING"))


def _operator(node: exp.Expr) -> _Changes:
    is_assignment = node.arg_key == "expressions" and isinstance(node.parent, exp.Update | exp.OnConflict)
    is_match = isinstance(node, exp.EQ | exp.NEQ) and not node.expression.is_number
    for kind in () if is_assignment or is_match else _NEIGHBOURS.get(type(node), ()):
        yield kind(**{name: one.copy() for name, one in node.args.items() if isinstance(one, exp.Expr)})
    if isinstance(node, exp.And | exp.Or):
        yield from (node.this.copy(), node.expression.copy())


def _between(node: exp.Between) -> _Changes:
    for low, high in ((exp.GT, exp.LTE), (exp.GTE, exp.LT)):
        sides = (
            kind(this=node.this.copy(), expression=node.args[end].copy())
            for kind, end in ((low, "low"), (high, "high"))
        )
        yield exp.paren(exp.and_(*sides))


def _constant(node: exp.Literal) -> _Changes:
    if isinstance(node.parent, exp.Like | exp.ILike) and node.is_string:
        core = node.name.strip("%")
        forms = {core, f"{core}%", f"%{core}", f"%{core}%", node.name.replace("_", "%")} - {node.name}
        yield from map(exp.Literal.string, sorted(forms))
    elif (
        node.is_number
        and not node.find_ancestor(exp.DataType)
        and not isinstance(node.parent, exp.Group | exp.Ordered)
    ):
        value = Decimal(node.name)
        step = Decimal(1).scaleb(min(int(value.as_tuple().exponent), 0))
        if not isinstance(node.parent, exp.Select):  # `SELECT 1` in EXISTS
            yield from (exp.Literal.number(one) for one in (value - step, value + step) if one >= 0)


def _join(node: exp.Join) -> _Changes:
    if any(map(node.args.get, ("on", "using", "method"))):
        for side in {"": ("LEFT", "RIGHT"), "FULL": ("LEFT", "RIGHT")}.get(node.side, (None,)):
            yield _changed(node, side=side, kind=None)


def _call(node: exp.Anonymous) -> _Changes:
    name, arguments = node.name.upper(), node.expressions
    is_star = bool(arguments) and isinstance(arguments[0], exp.Star)
    for kin in (kin for kin in _KIN if name in kin and not is_star):
        yield from (_changed(node, this=other) for other in kin if other != name)
    if name == "COUNT" and not is_star:
        yield _changed(node, expressions=[exp.Star()])
    if name == "AVG" and isinstance(arguments[0], exp.Column) and not isinstance(node.parent, exp.Window):
        total = exp.Mul(this=exp.Literal.number("1.0"), expression=_changed(node, this="SUM"))
        yield exp.Div(this=total, expression=_changed(node, this="COUNT", expressions=[exp.Star()]))
    if name in ("COALESCE", "IFNULL", "ABS", "ROUND") and arguments:
        yield arguments[0].copy()


def _distinct(node: exp.Distinct) -> _Changes:
    yield node.expressions[0].copy() if node.expressions else None


def _listed(node: exp.Expr) -> _Changes:
    """One of several keys or values is forgotten."""
    for at in range(len(node.expressions)) if len(node.expressions) > 1 else ():
        yield _changed(
            node, expressions=[one.copy() for n, one in enumerate(node.expressions) if n != at][:20]
        )


def _turned(node: exp.Ordered) -> _Changes:
    yield _changed(node, desc=not node.args.get("desc"), nulls_first=not node.args.get("nulls_first"))


def _far_fetched(node: exp.Expr, reading: SolutionReading) -> _Changes:
    """Data is sought for these too, though many are right answers."""
    is_test = isinstance(node, exp.Predicate) and not isinstance(node, exp.All | exp.Any)
    if is_test and node.find_ancestor(exp.Where, exp.Having, exp.Join, exp.Case):
        yield from (exp.false(), exp.true(), exp.not_(exp.paren(node)))
    if isinstance(node, exp.Column):
        yield from (_changed(node, this=exp.to_identifier(name)) for name in reading.alike_columns(node))
    elif (
        isinstance(node, exp.EQ | exp.NEQ) and not node.expression.is_number and node.arg_key != "expressions"
    ):
        yield from (
            kind(this=node.this.copy(), expression=node.expression.copy()) for kind in (exp.LTE, exp.GTE)
        )
    elif isinstance(node, exp.Select) and not node.args.get("distinct"):
        yield _changed(node, distinct=exp.Distinct())
    elif isinstance(node, exp.Anonymous) and node.name.upper() in ("COUNT", "SUM", "AVG"):
        columns = [one.copy() for one in node.expressions if isinstance(one, exp.Column)]
        yield from (_changed(node, expressions=[exp.Distinct(expressions=[one])]) for one in columns)


_RULES: list[tuple[Any, Callable[[Any], _Changes]]] = [
    (tuple(_NEIGHBOURS), _operator),
    (exp.Between, _between),
    (exp.Literal, _constant),
    (exp.Join, _join),
    (exp.Anonymous, _call),
    (exp.Distinct, _distinct),
    ((exp.Group, exp.Order, exp.In), _listed),
    (exp.Ordered, _turned),
    (exp.Not, lambda node: iter([node.this.copy()])),
    (exp.Union, lambda node: iter([_changed(node, distinct=not node.args.get("distinct"))])),
    ((exp.Where, exp.Having, exp.Limit, exp.Offset), lambda node: iter([None])),
]
