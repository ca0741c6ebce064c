"""A translated expression with its type, and the conversions that each dialect makes unasked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from studyhall.sql.catalog import MOMENTS, NUMBERS, ColumnShape, Family, SqlType, literal
from studyhall.sql.translation.context import ScriptContext

INTEGER, FLOAT, TEXT, ANY = SqlType("integer"), SqlType("float"), SqlType("text"), SqlType("any")
DATE, DATETIME, TIME, BOOLEAN = SqlType("date"), SqlType("datetime"), SqlType("time"), SqlType("boolean")
_PLAIN_DATE = re.compile(r"'\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])'(?: COLLATE folded)?")


@dataclass(frozen=True)
class Typed:
    sql: str
    """It needs no parentheses round it."""
    type: SqlType = ANY
    is_open: bool = False
    """A quoted constant, which PostgreSQL gives the type that its place needs."""
    is_quotient: bool = False
    """It has more decimals than its type."""

    @property
    def family(self) -> Family:
        return self.type.family


class Conversions:
    def __init__(self, context: ScriptContext) -> None:
        self.context = context
        self.is_mysql = context.is_mysql

    def typed(self, sql: str, type: SqlType) -> Typed:
        if self.is_mysql and type.family == "text":
            sql += " COLLATE BINARY" if type.minds_case else " COLLATE folded"
        return Typed(sql, INTEGER if self.is_mysql and type.family == "boolean" else type)

    def settled(self, value: Typed) -> str:
        """As it is compared, stored and shown."""
        if not value.is_quotient:
            return value.sql
        return (
            f"tidied({value.sql})"
            if value.type.scale is None
            else f"rounded({value.sql}, {value.type.scale})"
        )

    def text(self, value: Typed, needed_by: str | None = None) -> str:
        """With `needed_by`, PostgreSQL wants it to be text already."""
        if value.family in ("text", "any"):
            return value.sql
        if needed_by and not self.is_mysql:
            self.context.refuse("operand_types", needed_by)
        if value.family == "boolean":
            return f"CASE {value.sql} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END"
        if value.family == "decimal" and value.type.scale is None:
            self.context.may_differ("NUMERIC → TEXT")
        scale = value.type.scale if value.family in ("decimal", "float") else None
        return f"as_text({value.sql}, {-1 if scale is None else scale})"

    def number(self, value: Typed, needed_by: str) -> Typed:
        if value.family in (*NUMBERS, "any"):
            return value
        if not self.is_mysql:
            if not value.is_open:
                self.context.refuse("operand_types", needed_by)
            is_whole = value.sql.strip("' +-").isdecimal()
            return Typed(f"whole_number({value.sql})", INTEGER if is_whole else SqlType("decimal"))
        if value.family == "text":
            if value.type.choices:
                self.context.may_differ("ENUM")
            return Typed(f"leading_number({value.sql})", FLOAT)
        digits = f"replace(replace(replace({value.sql}, '-', ''), ':', ''), ' ', '')"
        return Typed(f"CAST({digits} AS INTEGER)", INTEGER)

    def moment(self, value: Typed, needed_by: str) -> Typed:
        if value.family in (*MOMENTS, "any", "time"):
            return value
        if not self.is_mysql and not value.is_open:
            self.context.refuse("operand_types", needed_by)
        return Typed(
            value.sql, DATE if re.fullmatch(r"'[^ :]*'(?: COLLATE folded)?", value.sql) else DATETIME
        )

    def truth(self, value: Typed, needed_by: str) -> str:
        if self.is_mysql or value.family in ("boolean", "any"):
            return self.number(value, needed_by).sql if self.is_mysql else value.sql
        if not value.is_open:
            self.context.refuse("operand_types", needed_by)
        return f"as_boolean({value.sql})"

    def compared(self, values: Sequence[Typed], operator: str) -> list[str]:
        """Each in the form in which SQLite compares them as the dialect does."""
        families = self._families(values, operator)
        if families & {*MOMENTS} and families & {*NUMBERS}:
            self.context.may_differ(f"DATE {operator} INT")
        if families & {*NUMBERS}:
            return [self.settled(self.number(one, operator)) for one in values]
        if families == {"boolean"}:
            return [self.truth(one, operator) for one in values]
        if "time" in families:
            return [one.sql if one.family == "time" else f"as_time({one.sql})" for one in values]
        if families & {*MOMENTS}:
            if all(one.family == "date" or _PLAIN_DATE.fullmatch(one.sql) for one in values):
                return [one.sql for one in values]
            return [one.sql if one.family == "datetime" else f"as_datetime({one.sql})" for one in values]
        if self.is_mysql and any(one.type.minds_case for one in values):
            return [f"{one.sql} COLLATE BINARY" for one in values]
        is_padded = any(one.type.name == "char" for one in values)
        return [f"rtrim({one.sql})" if is_padded and one.is_open else one.sql for one in values]

    def merged(self, values: Sequence[Typed], name: str) -> tuple[list[str], SqlType]:
        """Of values of which one is chosen, as by CASE."""
        families = self._families(values, name)
        if families and families <= {*NUMBERS}:
            numbers = [self.number(one, name) for one in values]
            return [self.settled(one) for one in numbers], widest([one.type for one in numbers])
        if families and families <= {*MOMENTS}:
            kind = DATE if families == {"date"} else DATETIME
            return [
                one.sql if one.family == kind.family else f"as_{kind.family}({one.sql})" for one in values
            ], kind
        if families == {"boolean"}:
            return [self.truth(one, name) for one in values], BOOLEAN
        if families == {"time"} or all(one.family == "any" for one in values):
            return [one.sql for one in values], TIME if families else ANY
        return [self.text(one) for one in values], replace(
            TEXT, minds_case=any(v.type.minds_case for v in values)
        )

    def _families(self, values: Sequence[Typed], name: str) -> set[Family]:
        families: set[Family] = {
            one.family for one in values if one.family != "any" and (self.is_mysql or not one.is_open)
        }
        if not self.is_mysql and len(families) > 1 and not (families <= {*NUMBERS} or families <= {*MOMENTS}):
            self.context.refuse("operand_types", name)
        return families

    def stored(self, value: Typed, column: ColumnShape) -> str:
        """As a column takes it, or refuses it."""
        kind, name, sql = column.type, literal(column.name), value.sql
        if value.sql == "NULL" or kind.family == "any":
            return sql
        if kind.choices:
            return f"stored_choice({sql}, {name}, {', '.join(map(literal, kind.choices))})"
        if kind.family == "text":
            text = self.text(value)
            return (
                f"stored_text({text}, {name}, {kind.size}, {int(kind.name == 'char')})" if kind.size else text
            )
        if (value.family, kind.family) != ("datetime", "time"):
            self._families([value, Typed("", kind)], column.name)
        if kind.family == "boolean":
            return self.truth(value, column.name)
        if kind.family not in NUMBERS:
            return sql if value.family == kind.family else f"as_{kind.family}({sql})"
        if kind.family == "integer":
            bits = kind.size or 64
            least, most = (
                (0, 2 ** min(bits, 63) - 1)
                if kind.is_unsigned
                else (1 - 2 ** (bits - 1), 2 ** (bits - 1) - 1)
            )
            sql = f"rounded({sql}, 0, 'even')" if value.family == "float" else sql
            is_plain = sql.isdecimal() and len(sql) < 19 and int(sql) <= most
            return (
                sql if is_plain else f"stored_integer({sql}, {name}, {least - (0 < -least < 2**62)}, {most})"
            )
        if kind.size and kind.scale is not None:
            return f"stored_decimal({sql}, {name}, {kind.size}, {kind.scale})"
        return f"tidied(1.0 * whole_number({sql}, {name}))"


def widest(types: Sequence[SqlType]) -> SqlType:
    families = {one.family for one in types}
    if "float" in families:
        return FLOAT
    if "decimal" not in families:
        return INTEGER
    scales = [one.scale for one in types if one.family == "decimal"]
    return SqlType("decimal", scale=None if None in scales else max(one or 0 for one in scales))
