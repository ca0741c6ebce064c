"""Whether two tables' CHECK constraints allow the same rows, tried on the values round their constants."""

import math
import re
from datetime import date, timedelta

from studyhall.sql.catalog import NUMBERS, Cell, ColumnShape, TableShape, literal, quoted
from studyhall.sql.running import SqlBench, SqlTask, SqlTrial
from studyhall.sql.steps import SqlScript, SqlStep

_MOST_PROBES = 50_000
_CONSTANT = re.compile(r"'((?:[^']|'')*)'|(?<![\w`])(\d{1,15}(?:\.\d{1,9})?)")


def checks_agree(bench: SqlBench, table: TableShape, other: TableShape) -> bool | None:
    """None if that cannot be told."""
    conditions = [
        " AND ".join(f"({c.condition}\n) IS NOT 0" for c in one.checks) or "1" for one in (table, other)
    ]
    text = " ".join(conditions)
    columns = [one for one in table.columns if re.search(rf"(?<!\w){re.escape(one.name)}(?!\w)", text, re.I)]
    probes = [_probes(column, text) for column in columns]
    if not columns or math.prod(map(len, probes)) > _MOST_PROBES:
        return None
    made = []
    for at, (column, values) in enumerate(zip(columns, probes, strict=True)):
        folds = " COLLATE folded" * (bench.dialect == "mysql")
        kind = "NUMERIC" if column.type.family in NUMBERS else f"TEXT{folds}"
        made.append(f"CREATE TABLE probe{at} ({quoted(column.name)} {kind})")
        made.append(f"INSERT INTO probe{at} VALUES {', '.join(f'({literal(one)})' for one in values)}")
    tables = ", ".join(f"probe{at}" for at in range(len(columns)))
    query = f"SELECT count(*) FROM {tables} WHERE ({conditions[0]}) <> ({conditions[1]})"
    task = SqlTask(SqlScript((SqlStep(None, tuple(made)), SqlStep(None, (query,)))))
    [report] = SqlBench(bench.sandbox, bench.dialect, now=bench.now).run([SqlTrial([task])])
    if not report.outcomes or not report.outcomes[0].results:
        return None
    if report.outcomes[0].results[0].rows[0][0]:
        return False
    return None if re.search(r"like|glob|matches|regexp", text, re.I) else True


def _probes(column: ColumnShape, text: str) -> list[Cell]:
    found = _CONSTANT.findall(text)
    texts = [quoted_text.replace("''", "'") for quoted_text, number in found if not number]
    numbers = [0, *(float(number) for _, number in found if number)]
    values: list[Cell] = [] if column.is_required else [None]
    if column.type.family in NUMBERS:
        steps = (-1, 0, 1) if column.type.family == "integer" else (-1, -0.01, 0, 0.01, 1)
        near = [round(sign * one + step, 9) for one in numbers for sign in (1, -1) for step in steps]
        values += [one for one in near if column.type.family != "integer" or one == int(one)]
    elif column.type.family in ("date", "datetime"):
        days = [date(2000, 1, 1), *filter(None, map(_day, texts))]
        clock = " 00:00:00" * (column.type.family == "datetime")
        values += [f"{day + timedelta(step)}{clock}" for day in days for step in (-1, 0, 1)]
    else:
        lengths = {int(one) + step for one in numbers if one < 300 for step in (-1, 0, 1)}
        values += [*texts, "?", *(f"{one}?" for one in texts), *("x" * size for size in sorted(lengths))]
    return list(dict.fromkeys(values))


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text[:10])
    except ValueError:
        return None
    return day if date.min < day < date.max else None
