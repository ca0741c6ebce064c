"""Operators and casts. A DECIMAL is a float, rounded to its scale at each step."""

import re
from dataclasses import replace

from sqlglot import exp

from studyhall.sql.catalog import MOMENTS, ColumnShape, SqlType
from studyhall.sql.guest.dates import UNITS
from studyhall.sql.translation.expressions import ExpressionWriter, Rule
from studyhall.sql.translation.typed import BOOLEAN, DATE, DATETIME, FLOAT, INTEGER, TEXT, TIME, Typed, widest

_Type = exp.DataType.Type
_SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*"}
_CASTS = {
    **dict.fromkeys((*exp.DataType.INTEGER_TYPES,), INTEGER),
    **dict.fromkeys((_Type.FLOAT, _Type.DOUBLE), FLOAT),
    **dict.fromkeys((_Type.CHAR, _Type.VARCHAR, _Type.TEXT, _Type.NCHAR), TEXT),
    **dict.fromkeys((_Type.DATETIME, _Type.TIMESTAMP), DATETIME),
    _Type.DECIMAL: SqlType("decimal"),
    _Type.DATE: DATE,
    _Type.TIME: TIME,
    _Type.BOOLEAN: BOOLEAN,
    _Type.BINARY: replace(TEXT, minds_case=True),
}


def exact(sql: str, kind: SqlType, is_quotient: bool = False) -> Typed:
    if kind.family != "decimal":
        return Typed(sql, kind)
    if is_quotient or kind.scale is None:
        return Typed(sql, kind, is_quotient=True)
    return Typed(f"rounded({sql}, {kind.scale})", kind)


def quotient_type(write: ExpressionWriter, dividend: SqlType, *others: SqlType) -> SqlType:
    if "float" in {one.family for one in (dividend, *others)}:
        return FLOAT
    return SqlType("decimal", scale=min((dividend.scale or 0) + 4, 30) if write.is_mysql else None)


def _arithmetic(write: ExpressionWriter, node: exp.Binary) -> Typed:
    sign, first, second = _SIGNS[type(node)], node.this.unnest(), node.expression.unnest()
    if isinstance(first, exp.Interval) and sign == "+":
        first, second = second, first
    else:
        first = node.this
    if isinstance(second, exp.Interval) and sign != "*":
        return moved(write, write(first), second, sign)
    left, right = write(node.this), write(node.expression)
    if not write.is_mysql and {left.family, right.family} & {*MOMENTS, "time"}:
        return _days(write, left, right, node)
    left, right = write.number(left, sign), write.number(right, sign)
    kind = widest([left.type, right.type])
    if sign == "*" and kind.scale is not None:
        kind = replace(kind, scale=min((left.type.scale or 0) + (right.type.scale or 0), 30))
    return exact(f"({left.sql} {sign} {right.sql})", kind, left.is_quotient or right.is_quotient)


def _days(write: ExpressionWriter, left: Typed, right: Typed, node: exp.Binary) -> Typed:
    """PostgreSQL's, of which all but these give an interval."""
    sign = _SIGNS[type(node)]
    if (left.family, right.family) == ("date", "integer") and sign != "*":
        return Typed(f"as_date(moved({left.sql}, {sign}{right.sql}, 'DAY'))", DATE)
    if sign != "-" or not all(one.family == "date" or one.is_open for one in (left, right)):
        write.context.give_up(node)
    return Typed(f"units_between(as_date({right.sql}), as_date({left.sql}), 'DAY')", INTEGER)


def moved(write: ExpressionWriter, start: Typed, interval: exp.Expr, sign: str) -> Typed:
    start, amount = write.moment(start, "INTERVAL"), interval.this
    unit = interval.text("unit").upper().removesuffix("S" * (not write.is_mysql))
    if unit not in UNITS or start.family == "time":
        write.context.give_up(interval)
    if amount.is_string and not re.fullmatch(r"[-+]?\d{1,9}", amount.name):
        write.context.give_up(interval)
    count = (
        str(int(amount.name))
        if amount.is_string
        else f"rounded({write.number(write(amount), 'INTERVAL').sql})"
    )
    sql = f"moved({start.sql}, {sign}({count}), '{unit}')"
    is_day = write.is_mysql and start.family == "date" and unit not in ("HOUR", "MINUTE", "SECOND")
    return Typed(f"as_date({sql})", DATE) if is_day else Typed(sql, DATETIME)


def _division(write: ExpressionWriter, node: exp.Binary) -> Typed:
    left, right = write.number(write(node.this), "/"), write.number(write(node.expression), "/")
    below = right.sql if write.is_mysql else f"divisor({right.sql})"
    if isinstance(node, exp.IntDiv) or (not write.is_mysql and widest([left.type, right.type]) == INTEGER):
        is_whole = left.family == right.family == "integer"
        sql = (
            f"({left.sql} / {below})" if is_whole else f"CAST(tidied(1.0 * {left.sql} / {below}) AS INTEGER)"
        )
        return Typed(sql, INTEGER)
    return exact(f"(1.0 * {left.sql} / {below})", quotient_type(write, left.type, right.type), True)


def remainder(write: ExpressionWriter, first: Typed, second: Typed) -> Typed:
    left, right = write.number(first, "%"), write.number(second, "%")
    below = right.sql if write.is_mysql else f"divisor({right.sql})"
    return Typed(f"remainder({write.settled(left)}, {below})", widest([left.type, right.type]))


def _negative(write: ExpressionWriter, node: exp.Neg) -> Typed:
    value = write.number(write(node.this), "-")
    return replace(value, sql=f"(-{value.sql})")


def _bits(write: ExpressionWriter, node: exp.Binary) -> Typed:
    sign, left, right = (
        "&" if isinstance(node, exp.BitwiseAnd) else "|",
        write(node.this),
        write(node.expression),
    )
    if not left.family == right.family == "integer":
        write.context.give_up(node)
    return Typed(f"({left.sql} {sign} {right.sql})", INTEGER)


def _power(write: ExpressionWriter, node: exp.Pow) -> Typed:
    base, power = (write.number(write(one), "^").sql for one in (node.this, node.expression))
    return Typed(f"power_of({base}, {power})", SqlType("decimal"))


def _joined(write: ExpressionWriter, node: exp.Expr) -> Typed:
    values = [write(one) for one in node.expressions or (node.this, node.expression)]
    if not write.is_mysql and not {"text", "any"} & {one.family for one in values}:
        write.context.refuse("operand_types", "||", node)
    return write.typed(f"({' || '.join(map(write.text, values))})", TEXT)


def _cast(write: ExpressionWriter, node: exp.Cast) -> Typed:
    write.context.only(node, "this", "to")
    value, kind = write(node.this), _CASTS.get(node.to.this)
    if kind is None or not all(one.name.isdecimal() for one in node.to.expressions):
        write.context.give_up(node.to)
    sizes = [int(one.name) for one in node.to.expressions]
    if kind.family == "text":
        size = sizes[0] if sizes else 1 if node.to.this == _Type.CHAR and not write.is_mysql else None
        return write.typed(f"substr({write.text(value)}, 1, {size})" if size else write.text(value), kind)
    if kind.family == "boolean":
        return Typed(f"as_boolean({value.sql})" if value.family == "text" else f"({value.sql} <> 0)", kind)
    if kind.family not in ("integer", "decimal", "float"):
        return Typed(f"as_{kind.family}({value.sql})", kind)
    is_text = value.family == "text"
    if write.is_mysql or value.family not in ("text", "boolean"):
        value = write.number(value, "CAST")
    number = value.sql if write.is_mysql else f"whole_number({value.sql})"
    if kind.family == "integer":
        way = "down" if is_text else "even" if value.family == "float" else "up"
        return Typed(f"CAST(rounded({number}, 0, '{way}') AS INTEGER)", INTEGER)
    if kind.family == "float" or not (sizes or write.is_mysql):
        scale = 0 if value.family == "integer" else value.type.scale
        return exact(f"(1.0 * {number})", kind if kind == FLOAT else replace(kind, scale=scale))
    kind = replace(kind, size=sizes[0] if sizes else 10, scale=sizes[1] if len(sizes) > 1 else 0)
    if write.is_mysql:  # which cuts a number down to the largest that fits
        most = 10.0 ** ((kind.size or 0) - (kind.scale or 0)) - 10.0 ** -(kind.scale or 0)
        return exact(f"max(min(1.0 * {number}, {most}), {-most})", kind)
    return Typed(write.stored(Typed(number, FLOAT), ColumnShape("", kind)), kind)


def _collated(write: ExpressionWriter, node: exp.Collate) -> Typed:
    name = node.expression.name.lower()
    if not write.is_mysql or not name.startswith("utf8"):
        write.context.give_up(node)
    return write.typed(write.text(write(node.this)), replace(TEXT, minds_case=not name.endswith("_ci")))


ARITHMETIC_RULES: dict[type, Rule] = {
    **dict.fromkeys(_SIGNS, _arithmetic),
    **dict.fromkeys((exp.Div, exp.IntDiv), _division),
    **dict.fromkeys((exp.BitwiseAnd, exp.BitwiseOr), _bits),
    **dict.fromkeys((exp.DPipe, exp.Concat), _joined),
    exp.Mod: lambda write, node: remainder(write, write(node.this), write(node.expression)),
    exp.Neg: _negative,
    exp.Pow: _power,
    exp.Cast: _cast,
    exp.Collate: _collated,
}
