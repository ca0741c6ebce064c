"""Comparisons and logic."""

import re

from sqlglot import exp

from studyhall.sql.catalog import literal
from studyhall.sql.translation.expressions import ExpressionWriter, Rule
from studyhall.sql.translation.typed import BOOLEAN, Typed

_OPERATORS: dict[type, str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.NullSafeEQ: "IS",
    exp.NullSafeNEQ: "IS NOT",
}
_CLASSES = {
    "alpha": r"a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "space": r"\s",
    "upper": "A-Z",
    "lower": "a-z",
}


def _parts(write: ExpressionWriter, node: exp.Expr) -> list[Typed]:
    """Of a row such as `(a, b)`."""
    return [write(one) for one in node.expressions] if isinstance(node, exp.Tuple) else [write(node)]


def _with_rows(write: ExpressionWriter, left: list[Typed], query: exp.Expr, operator: str) -> tuple[str, str]:
    relation = write.subquery(query)
    if len(relation.types) != len(left):
        write.context.refuse("column_count", place=query)
    pairs = [write.compared(pair, operator) for pair in zip(left, write.columns_of(relation), strict=True)]
    own, theirs = (", ".join(side) for side in zip(*pairs, strict=True))
    if write.is_mysql and operator == "IN" and query.unnest().args.get("limit"):
        write.context.may_be_refused("IN (… LIMIT …)")
    return f"({own})", f"{theirs} FROM ({relation.sql})"


def _comparison(write: ExpressionWriter, node: exp.Binary) -> Typed:
    operator, right = _OPERATORS[type(node)], node.expression
    if type(node.this) in _OPERATORS or type(right) in _OPERATORS:
        if not write.is_mysql:
            write.context.refuse("syntax", operator, node)
        if type(right) in _OPERATORS:  # sqlglot binds `<` more tightly than `=`, and MySQL does not
            write.context.may_differ(node.sql("mysql")[:40])
    left = _parts(write, node.this)
    if isinstance(right, exp.All | exp.Any):
        return _quantified(write, left, operator, right)
    if len(left) > 1 and isinstance(right, exp.Subquery):
        own, theirs = _with_rows(write, left, right, operator)
        return write.typed(f"({own} {operator} (SELECT {theirs}))", BOOLEAN)
    others = _parts(write, right)
    if len(others) != len(left):
        write.context.refuse("column_count", place=node)
    pairs = [write.compared(pair, operator) for pair in zip(left, others, strict=True)]
    own, theirs = (", ".join(side) for side in zip(*pairs, strict=True))
    return write.typed(f"(({own}) {operator} ({theirs}))", BOOLEAN)


def _quantified(write: ExpressionWriter, left: list[Typed], operator: str, right: exp.Expr) -> Typed:
    is_all, query = isinstance(right, exp.All), right.this.unnest()
    if (
        isinstance(query, exp.Array)
        and not write.is_mysql
        and len(left) == 1
        and 0 < len(query.expressions) < 50
    ):
        own, *values = write.compared([*left, *map(write, query.expressions)], operator)
        tests = (" AND " if is_all else " OR ").join(f"{own} {operator} {one}" for one in values)
        return write.typed(f"({tests})", BOOLEAN)
    if not isinstance(query, exp.Query) or operator.startswith("IS"):
        write.context.give_up(right)
    if (operator, is_all) in (("=", False), ("<>", True)):
        own, theirs = _with_rows(write, left, query, "IN")
        return write.typed(f"({own} {'NOT ' * is_all}IN (SELECT {theirs}))", BOOLEAN)
    if len(left) > 1:
        write.context.give_up(right)
    own, theirs = _with_rows(write, left, query, operator)
    folds = own.endswith("COLLATE folded)") or theirs.startswith("c0 COLLATE folded FROM")
    packed = f"(SELECT packed({theirs.replace(' FROM (', ') FROM (', 1)})"
    return write.typed(f"quantified({own}, '{operator}', {int(is_all)}, {int(folds)}, {packed})", BOOLEAN)


def _in(write: ExpressionWriter, node: exp.In) -> Typed:
    write.context.only(node, "this", "expressions", "query")
    left = _parts(write, node.this)
    if query := node.args.get("query"):
        own, theirs = _with_rows(write, left, query, "IN")
        return write.typed(f"({own} IN (SELECT {theirs}))", BOOLEAN)
    rows = [left, *(_parts(write, one) for one in node.expressions)]
    if any(len(row) != len(left) for row in rows):
        write.context.refuse("column_count", place=node)
    columns = [write.compared(column, "IN") for column in zip(*rows, strict=True)]
    if write.is_mysql and left[0].family == "text" and len({row[0].family for row in rows[1:]} - {"any"}) > 1:
        write.context.may_differ("IN")
    own, *listed = (f"({', '.join(row)})" for row in zip(*columns, strict=True))
    return write.typed(f"({own} IN ({'VALUES ' * (len(left) > 1)}{', '.join(listed)}))", BOOLEAN)


def _between(write: ExpressionWriter, node: exp.Between) -> Typed:
    write.context.only(node, "this", "low", "high")
    value, low, high = write.compared([write(node.args[part]) for part in ("this", "low", "high")], "BETWEEN")
    return write.typed(f"({value} BETWEEN {low} AND {high})", BOOLEAN)


def _is(write: ExpressionWriter, node: exp.Is) -> Typed:
    value, right, word = write(node.this), node.expression, "IS NOT" if node.args.get("negate") else "IS"
    if isinstance(right, exp.Null):
        return write.typed(f"({value.sql} {word} NULL)", BOOLEAN)
    if not isinstance(right, exp.Boolean):
        write.context.refuse("syntax", "IS", right, is_sure=isinstance(right, exp.Literal))
    return write.typed(f"(({write.truth(value, 'IS')} <> 0) {word} {int(right.this)})", BOOLEAN)


def _connector(write: ExpressionWriter, node: exp.Connector) -> Typed:
    word = node.key.upper()
    parts = [write.condition(one, word) for one in node.flatten(unnest=False)]
    if word == "XOR":
        return write.typed(f"(({' + '.join(f'({one} <> 0)' for one in parts)}) % 2)", BOOLEAN)
    return write.typed(f"({f' {word} '.join(parts)})", BOOLEAN)


def _like(write: ExpressionWriter, node: exp.Expr) -> Typed:
    escape = "'\\'"
    if isinstance(node, exp.Escape):
        node, escape = node.this, write(node.expression).sql
    if not isinstance(node, exp.Like | exp.ILike):
        write.context.give_up(node)
    value, pattern = write(node.this), write(node.expression)
    text, form = write.text(value, "LIKE"), write.text(pattern, "LIKE")
    if not write.is_mysql and value.type.name == "char" and value.type.size:
        text = f"padded({text}, {value.type.size}, ' ', 0)"
    if isinstance(node, exp.ILike):
        text, form = f"in_lower({text})", f"in_lower({form})"
    folds = write.is_mysql and not (value.type.minds_case or pattern.type.minds_case)
    negation = "NOT " * bool(node.args.get("negate"))
    return write.typed(f"({negation}is_like({text}, {form}, {escape}, {int(folds)}))", BOOLEAN)


def matching(write: ExpressionWriter, value: Typed, pattern: exp.Expr, ignores_case: bool) -> Typed:
    """Python's regular expressions agree with the servers' on what a course uses."""
    form = write(pattern)
    text = write.text(form, "~")
    if pattern.is_string:
        text = literal(re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), pattern.name))
    if not pattern.is_string or re.search(r"\[[:.=]|\\[^dDsSwW\W]|\(\?|&&", text):
        write.context.may_differ("REGEXP")
    folds = ignores_case and not (value.type.minds_case or form.type.minds_case)
    return write.typed(f"matches({write.text(value, '~')}, {text}, {int(folds)})", BOOLEAN)


def _regexp(write: ExpressionWriter, node: exp.Expr) -> Typed:
    write.context.only(node, "this", "expression")
    return matching(
        write, write(node.this), node.expression, write.is_mysql or isinstance(node, exp.RegexpILike)
    )


def _exists(write: ExpressionWriter, node: exp.Exists) -> Typed:
    return write.typed(f"(EXISTS ({write.subquery(node.this).sql}))", BOOLEAN)


CONDITION_RULES: dict[type, Rule] = {
    **dict.fromkeys(_OPERATORS, _comparison),
    **dict.fromkeys((exp.And, exp.Or, exp.Xor), _connector),
    **dict.fromkeys((exp.Like, exp.ILike, exp.Escape), _like),
    **dict.fromkeys((exp.RegexpLike, exp.RegexpILike), _regexp),
    exp.Not: lambda write, node: write.typed(f"(NOT {write.condition(node.this, 'NOT')})", BOOLEAN),
    exp.In: _in,
    exp.Between: _between,
    exp.Is: _is,
    exp.Exists: _exists,
}
