"""Statements that parse, and yet are rejected or do not do what they seem to."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp
from sqlglot.dialects.mysql import MySQL

from studyhall.diagnosis.schemas import Finding
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.sql.statements import WrittenStatement

_Found = Iterator[tuple[str, exp.Expr, dict[str, str]]]
"""The kind, where, and the message's parameters."""
_ALWAYS_REJECTED = {"aggregate_in_where", "value_count"}
_RESERVED = MySQL.Generator.RESERVED_KEYWORDS
_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE)
_AGGREGATES = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)


def mistakes_of_meaning(statement: WrittenStatement) -> list[Finding]:
    if statement.tree is None:
        return []
    found: dict[str, Finding] = {}
    for node in statement.tree.walk():
        for rule in _RULES.get(type(node), ()):
            for kind, place, params in rule(node):
                if kind not in found:
                    line = statement.line_of(place)
                    found[kind] = sql_finding(
                        kind, "seen" if kind in _ALWAYS_REJECTED else "suspected", line, **params
                    )
    if re.search(r"\bcross\b", statement.text, re.IGNORECASE):  # the tree calls any bare JOIN a cross join
        found.pop("join_condition", None)
    return list(found.values())


def _is_assignment(node: exp.Expr) -> bool:
    return node.arg_key == "expressions" and isinstance(node.parent, exp.Update | exp.OnConflict)


def _is_test(node: exp.Expr) -> bool:
    place = node.find_ancestor(exp.Where, exp.Having, exp.Join, exp.If, exp.Select)
    return place is not None and not isinstance(place, exp.Select)


def _equality(node: exp.EQ | exp.NEQ) -> _Found:
    right = node.expression
    if _is_assignment(node):
        return
    if exp.Null in {type(node.this), type(right)} and _is_test(node):
        yield "equals_null", node, {}
    is_pattern = right.is_string and re.fullmatch(r"%[^%]+%?|[^%]*[^\d\s%]%", right.name[:200])
    if is_pattern and _is_test(node):
        yield "equals_pattern", right, {"pattern": f"'{right.name}'"}


def _not_in(node: exp.In) -> _Found:
    if isinstance(node.parent, exp.Not) and any(isinstance(one, exp.Null) for one in node.expressions):
        yield "not_in_null", node, {}


def _alternative(node: exp.Or) -> _Found:
    if isinstance(node.expression, exp.Literal) and isinstance(
        node.this, exp.EQ | exp.NEQ | exp.Like | exp.Or
    ):
        yield "bare_alternative", node.expression, {"value": node.expression.sql()}
    elif isinstance(node.this, exp.And) and isinstance(last := node.this.expression, exp.EQ):
        other = node.expression  # `a AND x = 1 OR x = 2`
        if isinstance(other, exp.EQ) and isinstance(last.this, exp.Column) and last.this == other.this:
            yield "and_before_or", other, {}


def _column(node: exp.ColumnDef) -> _Found:
    if node.name.lower() in _RESERVED and not node.this.args.get("quoted"):
        yield "reserved_column", node.this, {"name": node.name}


def _both(node: exp.And) -> _Found:
    sides = (node.this.expression if isinstance(node.this, exp.And) else node.this, node.expression)
    if all(isinstance(one, exp.EQ) and isinstance(one.expression, exp.Literal) for one in sides):
        first, second = (one.expression.name.lower() for one in sides)
        if isinstance(sides[0].this, exp.Column) and sides[0].this == sides[1].this and first != second:
            yield "never_true", sides[1], {"name": sides[0].this.sql()}


def _chain(node: exp.Binary) -> _Found:
    if isinstance(node.this, _ORDERINGS):
        yield "chained_comparison", node, {}


def _between(node: exp.Between) -> _Found:
    low, high = node.args["low"], node.args["high"]
    is_fixed = all(
        isinstance(one, exp.Literal) and one.name.isdecimal() and one.is_number for one in (low, high)
    )
    if is_fixed and float(low.name) > float(high.name) and not node.args.get("symmetric"):
        yield "empty_range", node, {}


def _is_aggregate(node: exp.Expr) -> bool:
    """Not SQLite's `max(a, b)`, nor a window function."""
    is_windowed = isinstance(node.parent, exp.Window | exp.Filter) and node.arg_key == "this"
    return isinstance(node, _AGGREGATES) and not node.expressions and not is_windowed


def _aggregate(node: exp.AggFunc) -> _Found:
    place = node.find_ancestor(exp.Where, exp.Select, exp.Window, *_AGGREGATES)
    if place is None or not _is_aggregate(node):
        return
    # In a subquery of a HAVING or of a select list, it may be the outer query's aggregate.
    outer = place.find_ancestor(exp.Having) or (place.parent and place.parent.find_ancestor(exp.Select))
    may_be_outers = outer is not None and (isinstance(outer, exp.Having) or outer.args.get("group"))
    if isinstance(place, exp.Where) and not may_be_outers:
        yield "aggregate_in_where", node, {"name": node.sql()}
    elif _is_aggregate(place):
        yield "nested_aggregate", node, {}


def _ungrouped(select: exp.Select) -> _Found:
    """A column may depend on a grouped key. That is of use only with a join, so those go unjudged."""
    group = select.args.get("group")
    hides = (exp.AggFunc, exp.Anonymous, exp.Window, exp.Filter, exp.WithinGroup, exp.Query)
    keys = group.expressions if group else []
    if select.parent_select or (group and (select.args.get("joins") or any(key.is_int for key in keys))):
        return
    fixed = [one for part in (group, select.args.get("where")) if part for one in _fixed_by(part)]
    shown = [
        node
        for item in select.expressions
        if item.alias.lower() not in fixed
        for node in item.walk(prune=lambda one: isinstance(one, hides))
    ]
    if not any(map(_is_aggregate, shown)) or (select.args.get("where") and len(fixed) > len(keys) == 0):
        return
    for node in shown:
        if isinstance(node, exp.Column | exp.Star) and node.name.lower() not in fixed:
            yield "ungrouped", node, {"name": node.sql()}


def _fixed_by(clause: exp.Expr) -> list[str]:
    """The columns that have one value in each group."""
    if isinstance(clause, exp.Group):
        return [one.name.lower() for one in clause.find_all(exp.Column)]
    tests = clause.find_all(exp.EQ)
    return [one.this.name.lower() for one in tests if not isinstance(one.expression, exp.Column)]


def _unjoined(select: exp.Select) -> _Found:
    joins, where, first = select.args.get("joins") or [], select.args.get("where"), select.args.get("from_")
    if len(joins) == 0 or first is None or select.args.get("with_") or select.parent_select:
        return
    is_table = all(isinstance(one.this, exp.Table) and one.this.name for one in (first, *joins))
    is_linked = any(
        join.args.get("using") or join.method or (join.args.get("on") and join.args["on"] != exp.true())
        for join in joins
    )
    tests = where.find_all(exp.Predicate) if where else ()
    if is_table and not is_linked and not any(len(set(one.find_all(exp.Column))) > 1 for one in tests):
        yield "join_condition", joins[0], {"name": joins[0].this.name}


def _change(node: exp.Update | exp.Delete) -> _Found:
    values = [one.expression for one in node.expressions if isinstance(one, exp.EQ)]
    for one in node.expressions:
        value = one.expression
        if isinstance(one, exp.And) or (isinstance(value, exp.And) and isinstance(value.this, exp.Literal)):
            yield "set_with_and", one, {}
    is_narrowed = any(node.args.get(part) for part in ("where", "limit", "using", "from_")) or node.find(
        exp.Join
    )
    if node.this and not is_narrowed and all(isinstance(one, exp.Literal) for one in values):
        yield "every_row", node, {"name": node.this.name}


def _insert(node: exp.Insert) -> _Found:
    if (
        isinstance(node.this, exp.Schema)
        and node.this.expressions
        and isinstance(node.expression, exp.Values)
    ):
        for row in node.expression.expressions:
            if len(row.expressions) != len(node.this.expressions):
                yield "value_count", row, {}


_RULES: dict[type[exp.Expr], tuple[Callable[[Any], _Found], ...]] = {
    **dict.fromkeys((exp.EQ, exp.NEQ), (_equality,)),
    **dict.fromkeys(_ORDERINGS, (_chain,)),
    **dict.fromkeys(_AGGREGATES, (_aggregate,)),
    **dict.fromkeys((exp.Update, exp.Delete), (_change,)),
    exp.ColumnDef: (_column,),
    exp.In: (_not_in,),
    exp.Or: (_alternative,),
    exp.And: (_both,),
    exp.Between: (_between,),
    exp.Select: (_ungrouped, _unjoined),
    exp.Insert: (_insert,),
}
