"""Calls of functions of one row. The plain ones are in functions.toml."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from studyhall.sql.catalog import SqlType, literal
from studyhall.sql.guest.dates import DATE_FORMATS, UNITS, format_pieces
from studyhall.sql.translation.aggregates import AGGREGATES, WINDOW_FUNCTIONS, aggregate
from studyhall.sql.translation.arithmetic import moved, remainder
from studyhall.sql.translation.conditions import matching
from studyhall.sql.translation.expressions import ExpressionWriter, Rule
from studyhall.sql.translation.typed import BOOLEAN, DATE, DATETIME, FLOAT, INTEGER, TEXT, Typed, widest

_TABLE = tomllib.loads(Path(__file__).with_name("functions.toml").read_text(encoding="utf-8"))
_PARTS = {"YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}
_OWN_PARTS = {"mysql": {"YEAR_MONTH"}, "postgres": {"DOW", "ISODOW", "DOY", "WEEK"}}
_COMMON = ("COUNT", "SUM", "AVG", "MAX", "MIN", "ROUND", "CONCAT", "LENGTH")
_Arguments = list[exp.Expr]


def _call(write: ExpressionWriter, node: exp.Anonymous) -> Typed:
    return call(write, node.name.upper(), node.expressions, node)


def call(write: ExpressionWriter, name: str, arguments: _Arguments, node: exp.Expr) -> Typed:
    dialect = write.context.dialect
    is_jumbled = any(_is_slip_for(name, one) for one in _COMMON)
    if is_jumbled or name in _TABLE["lacks"][dialect].split():
        write.context.refuse("no_function", name, node)
    if name in AGGREGATES:
        return aggregate(write, node)
    if name in WINDOW_FUNCTIONS:
        write.context.refuse("syntax", name, node)
    if name in _SPECIAL:
        least, most, only_in, rule = _SPECIAL[name]
        if only_in in ("", dialect) and least <= len(arguments) <= most:
            return rule(write, name, arguments)
    elif entry := _TABLE[dialect].get(name) or _TABLE["both"].get(name):
        needed, _, optional = entry[0].partition("|")
        if len(needed) <= len(arguments) <= len(needed + optional):
            return _plain(write, name, [write(one) for one in arguments], entry)
    return write.context.refuse("unsupported", f"{name}()", node, is_sure=False)


def _is_slip_for(name: str, meant: str) -> bool:
    """Its letters are jumbled, or a long name lacks one."""
    shortened = {meant[:at] + meant[at + 1 :] for at in range(len(meant)) if len(meant) > 4}
    return name in shortened or (name != meant and sorted(name) == sorted(meant))


def _plain(write: ExpressionWriter, name: str, values: list[Typed], entry: list[str]) -> Typed:
    kinds, result, template, *defaults = entry
    parts = []
    for kind, value in zip(kinds.replace("|", ""), values, strict=False):
        if kind == "i" and value.family == "text" and not write.is_mysql:  # SUBSTRING takes a pattern too
            write.context.give_up(f"{name}()")
        if kind in "td":
            parts.append(write.text(value, name) if kind == "t" else write.moment(value, name).sql)
        else:
            number = write.number(value, name)
            parts.append(
                number.sql
                if kind == "n" or number.family == "integer"
                else f"CAST(rounded({number.sql}) AS INT)"
            )
    sql = template.format(*parts, *defaults)
    first = write.number(values[0], name) if kinds[:1] == "n" else Typed("")
    if result == "same":
        return replace(first, sql=sql)
    if result == "whole":
        return Typed(
            sql,
            INTEGER
            if write.is_mysql
            else FLOAT
            if first.family != "decimal"
            else SqlType("decimal", scale=0),
        )
    if result == "real":
        is_exact = not write.is_mysql and widest([one.type for one in values]).family == "decimal"
        return Typed(sql, SqlType("decimal") if is_exact else FLOAT)
    return write.typed(sql, SqlType(result, minds_case=any(one.type.minds_case for one in values)))  # type: ignore[arg-type]


def _chosen(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    test = write.condition(arguments[0], name) if name == "IF" else None
    parts, kind = write.merged([write(one) for one in arguments[name == "IF" :]], name)
    if test:
        return write.typed(f"CASE WHEN {test} THEN {parts[0]} ELSE {parts[1]} END", kind)
    if name in ("COALESCE", "IFNULL"):
        return write.typed(f"coalesce({', '.join(parts)}, NULL)", kind)
    if not write.is_mysql:  # which passes over NULLs
        parts = [f"coalesce({one}, {', '.join(parts)})" for one in parts]
    return write.typed(f"{'max' if name == 'GREATEST' else 'min'}({', '.join([*parts, parts[0]])})", kind)


def _null_if(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    value = write(arguments[0])
    own, other = write.compared([value, write(arguments[1])], name)
    return write.typed(f"CASE WHEN {own} = {other} THEN NULL ELSE {write.settled(value)} END", value.type)


def _place_among(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    sought, *others = write.compared([write(one) for one in arguments], name)
    places = " ".join(f"WHEN {one} THEN {at}" for at, one in enumerate(others, 1))
    return Typed(f"CASE {sought} {places} ELSE 0 END", INTEGER)


def _concatenated(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    values = [write(one) for one in arguments]
    parts = [
        f"substr({write.text(one)}, 1, 1)" if one.family == "boolean" else write.text(one) for one in values
    ]
    if not write.is_mysql and any(one.type.name == "char" for one in values):
        write.context.may_differ("CONCAT(CHAR)")
    if name == "CONCAT" and write.is_mysql:
        return write.typed(f"({' || '.join(parts)})", TEXT)
    return write.typed(f"with_separator({', '.join([literal('')] * (name == 'CONCAT') + parts)})", TEXT)


def _rounded(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    value, *given = (write.number(write(one), name) for one in arguments)
    digits = given[0].sql if given else "0"
    if given and value.family == "float" and not write.is_mysql:
        write.context.refuse("operand_types", f"{name}(DOUBLE PRECISION, …)", arguments[0])
    way = "down" if name != "ROUND" else "even" if value.family == "float" and not given else "up"
    sql = f"rounded({value.sql}, {digits}, '{way}')"
    if write.is_mysql and value.family == "float" and name == "ROUND":
        return Typed(f"float_rounded({value.sql}, {digits})", FLOAT)
    if value.family == "float" or (value.family == "integer" and write.is_mysql):
        return Typed(sql, SqlType(value.family))
    scale = int(digits) if digits.isdecimal() else 0 if digits.startswith("(-") else value.type.scale
    if write.is_mysql and scale is not None:
        scale = min(scale, value.type.scale or 0)
    return Typed(sql, SqlType("decimal", scale=scale))


def _date_moved(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    start, amount = arguments
    if not isinstance(amount, exp.Interval):
        if name.startswith("DATE_"):
            write.context.refuse("syntax", name, amount)
        amount = exp.Interval(this=amount.copy(), unit=exp.var("DAY"))
    return moved(write, write(start), amount, "-" if "SUB" in name else "+")


def _by_unit(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    unit, *rest = arguments
    word = unit.name.upper()
    is_part = name in ("EXTRACT", "DATE_PART")
    if word not in (_PARTS | _OWN_PARTS[write.context.dialect] if is_part else UNITS):
        write.context.give_up(f"{name}({word[:20]})")
    if name == "TIMESTAMPADD":
        return moved(write, write(rest[1]), exp.Interval(this=rest[0].copy(), unit=exp.var(word)), "+")
    moments = ", ".join(write.moment(write(one), name).sql for one in rest)
    if is_part:
        kind = INTEGER if write.is_mysql else FLOAT if name == "DATE_PART" else SqlType("decimal", scale=0)
        return Typed(f"date_part({moments}, '{word}')", kind)
    if name == "DATE_TRUNC":
        return Typed(f"date_start({moments}, '{word}')", DATETIME)
    return Typed(f"units_between({moments}, '{word}')", INTEGER)


def _formatted(write: ExpressionWriter, name: str, arguments: _Arguments) -> Typed:
    value, form, dialect = write(arguments[0]), arguments[1], write.context.dialect
    unknown = "".join(one for one in format_pieces(form.name, dialect) if one not in DATE_FORMATS[dialect])
    is_known = form.is_string and not re.search("%" if write.is_mysql else r'[A-Za-z\d"]', unknown)
    if not is_known or (not write.is_mysql and value.family in ("integer", "decimal", "float")):
        write.context.give_up(f"{name}(…, {form.sql()[:30]})")
    if name in ("DATE_FORMAT", "TO_CHAR"):
        return write.typed(
            f"date_text({write.moment(value, name).sql}, {literal(form.name)}, '{dialect}')", TEXT
        )
    sql = f"read_date({write.text(value, name)}, {literal(form.name)}, '{dialect}')"
    return Typed(sql, DATETIME) if re.search("%[HhIiklsST]", form.name) else Typed(f"as_date({sql})", DATE)


def _trim(write: ExpressionWriter, node: exp.Trim) -> Typed:
    write.context.only(node, "this", "expression", "position")
    text, sides = write.text(write(node.this), "TRIM"), str(node.args.get("position") or "BOTH").upper()
    piece = write.text(write(node.expression), "TRIM") if node.expression else "' '"
    if write.is_mysql:
        return write.typed(f"trimmed({text}, {piece}, '{sides}')", TEXT)
    return Typed(f"{ {'LEADING': 'ltrim', 'TRAILING': 'rtrim'}.get(sides, 'trim') }({text}, {piece})", TEXT)


def _as_call(name: str, *parts: str) -> Rule:
    def rule(write: ExpressionWriter, node: exp.Expr) -> Typed:
        write.context.only(node, *parts, "date_part")
        return call(write, name, [node.args[part] for part in parts if node.args.get(part)], node)

    return rule


_MANY = 100
_SPECIAL: dict[str, tuple[int, int, str, Callable[[ExpressionWriter, str, _Arguments], Typed]]] = {
    **dict.fromkeys(("GREATEST", "LEAST"), (1, 12, "", _chosen)),
    "COALESCE": (1, _MANY, "", _chosen),
    **dict.fromkeys(("CONCAT", "CONCAT_WS"), (1, _MANY, "", _concatenated)),
    **dict.fromkeys(("DATE_ADD", "DATE_SUB", "ADDDATE", "SUBDATE"), (2, 2, "mysql", _date_moved)),
    **dict.fromkeys(("TIMESTAMPDIFF", "TIMESTAMPADD"), (3, 3, "mysql", _by_unit)),
    **dict.fromkeys(("DATE_PART", "DATE_TRUNC"), (2, 2, "postgres", _by_unit)),
    **dict.fromkeys(("DATE_FORMAT", "STR_TO_DATE"), (2, 2, "mysql", _formatted)),
    **dict.fromkeys(("TO_CHAR", "TO_DATE"), (2, 2, "postgres", _formatted)),
    "EXTRACT": (2, 2, "", _by_unit),
    "FIELD": (2, _MANY, "mysql", _place_among),
    "IF": (3, 3, "mysql", _chosen),
    "IFNULL": (2, 2, "mysql", _chosen),
    "NULLIF": (2, 2, "", _null_if),
    "ROUND": (1, 2, "", _rounded),
    "TRUNCATE": (2, 2, "mysql", _rounded),
    "TRUNC": (1, 2, "postgres", _rounded),
    "MOD": (2, 2, "", lambda write, _, given: remainder(write, write(given[0]), write(given[1]))),
    "ISNULL": (
        1,
        1,
        "mysql",
        lambda write, _, given: write.typed(f"({write(given[0]).sql} IS NULL)", BOOLEAN),
    ),
    "REGEXP_LIKE": (
        2,
        2,
        "",
        lambda write, _, given: matching(write, write(given[0]), given[1], write.is_mysql),
    ),
}
"""The fewest and most arguments, the one dialect that has it, and its rule."""

FUNCTION_RULES: dict[type, Rule] = {
    exp.Anonymous: _call,
    exp.Trim: _trim,
    exp.Substring: _as_call("SUBSTRING", "this", "start", "length"),
    exp.StrPosition: _as_call("POSITION", "substr", "this"),
    exp.Extract: _as_call("EXTRACT", "this", "expression"),
}
