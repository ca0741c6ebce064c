"""The database that a question gives, in statements or in printed tables."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from studyhall.exams.papers.importing.sample_blocks import SAMPLE_LABEL
from studyhall.exams.papers.importing.sql_statements import (
    NAME,
    bracketed_parts,
    given_statements,
    plain_name,
)
from studyhall.exams.papers.lines import Line

_ABOUT = re.compile(
    rf"(?:(?P<creates>create)\s+(?:table|view)(?:\s+if\s+not\s+exists)?|(?P<fills>insert)\s+into"
    rf"|alter\s+table|create\s.{{0,200}}?\son)\s+(?P<name>{NAME})",
    re.I | re.S,
)
_CONSTRAINT = re.compile(r"(?:primary|foreign|unique|constraint|check|key|index|fulltext)\b", re.I)
_TYPE = re.compile(
    r"(?:(?P<number>(?:tiny|small|medium|big)?int(?:eger)?|decimal|numeric|float|double|real|bit|money)"
    r"|(?P<date>date(?:time)?|timestamp)|n?(?:var)?char|n?(?:long|medium)?text|time|year|bool(?:ean)?|\w*blob)"
    r"\b(?P<size>\s?\([\d, ]+\))?",
    re.I,
)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_RESULT = re.compile(r"输出|结果|\b(?:output|result|expected)", re.I)
_CAPTION_NAME = re.compile(r"[A-Za-z_]\w*", re.A)
_KEY_COLUMN = re.compile(r"主[码键]|primary|\bpk\b", re.I)


@dataclass
class GivenTable:
    name: str
    """As it is written."""
    columns: dict[str, str] = field(default_factory=dict)
    """Each one's definition, by its plain name."""
    constraints: list[str] = field(default_factory=list)
    statement: str = ""
    """Of a view, or of a table whose columns could not be read."""
    later: list[str] = field(default_factory=list)
    """The statements that fill or change it."""
    filled: set[str] = field(default_factory=set)
    """The columns that have values."""
    doubts: list[str] = field(default_factory=list)
    """What had to be guessed."""

    @property
    def script(self) -> str:
        parts = ",\n".join(f"  {part}" for part in (*self.columns.values(), *self.constraints))
        first = self.statement or f"CREATE TABLE {self.name} (\n{parts}\n)"
        return "".join(f"{statement};\n" for statement in (first, *self.later))


@dataclass(frozen=True)
class _Grid:
    caption: str
    heading: list[str]
    rows: list[list[str]]


def given_tables(lines: list[Line], wanted: Collection[str], dialect: str) -> dict[str, GivenTable]:
    """By plain name. `wanted` are names that a printed table may go by."""
    tables: dict[str, GivenTable] = {}
    for statement in given_statements("\n".join("" if line.table_row else line.text for line in lines)):
        _take_statement(tables, statement)
    grids = list(_grids(lines))[:100]
    data = [grid for grid in grids if _type_column(grid) is None]
    for grid in grids:
        if (column := _type_column(grid)) is not None:
            table = _described(grid, column)
            samples = (own for own in data if set(map(plain_name, own.heading)) <= table.columns.keys())
            names = (_name_in(own.caption, wanted) for own in (*samples, grid))
            table.name = _name_in(grid.caption, wanted, sure=True) or next(filter(None, names), "")
            tables = ({plain_name(table.name): table} if table.name else {}) | tables
    stated = {name for name, table in tables.items() if table.filled}
    for grid in data:
        if (owner := _owner(tables, grid, wanted)) and plain_name(owner.name) not in stated:
            _fill(owner, grid, dialect)
    return tables


def _take_statement(tables: dict[str, GivenTable], statement: str) -> None:
    if not (about := _ABOUT.match(statement)):
        return
    name = plain_name(about["name"])
    if about["creates"]:
        head, parts, _ = bracketed_parts(statement)  # what follows them tunes a server's storage
        table = tables[name] = GivenTable(about["name"], statement="" if head == about[0] else statement)
        for part in () if table.statement else parts:
            if _CONSTRAINT.match(part) or not (column := re.match(NAME, part)):
                table.constraints.append(part)
            else:
                table.columns[plain_name(column[0])] = part
    elif name in tables:
        tables[name].later.append(statement)
        tables[name].filled |= tables[name].columns.keys() if about["fills"] else set()


def _grids(lines: list[Line]) -> Iterator[_Grid]:
    """The printed tables, but for those that show a result."""
    caption, shows_result = "", False
    for row, line in enumerate(lines):
        if line.opens_table and line.table_row and not (shows_result or _RESULT.search(caption[-20:])):
            end = row + 1
            while end < len(lines) and lines[end].table_row and not lines[end].opens_table:
                end += 1
            heading, *rows = (list(map(_unmarked, own.table_row)) for own in lines[row:end])
            yield _Grid(caption, heading, [cells for cells in rows if "".join(cells).strip(".… ")])
        elif line.text.strip() and not line.table_row and line.fence is None:
            label = SAMPLE_LABEL.match(line.text)
            shows_result = label["input"] is None if label else shows_result
            caption = line.text[-200:]


def _unmarked(cell: str) -> str:
    return re.sub(r"\\([^\w\s])", r"\1", cell.strip("` \xa0"))


def _type_column(grid: _Grid) -> int | None:
    """A table that describes columns has one that holds nothing but types."""
    rows = [row for row in grid.rows if len(row) == len(grid.heading)]
    columns = range(1, len(grid.heading)) if rows else ()
    return next((at for at in columns if all(_TYPE.match(row[at]) for row in rows)), None)


def _described(grid: _Grid, column: int) -> GivenTable:
    table, keys = GivenTable(""), []
    rows = [row for row in grid.rows if len(row) == len(grid.heading)]
    named = next((at for at in range(column) if all(_CAPTION_NAME.fullmatch(row[at]) for row in rows)), 0)
    for row in rows:
        kind, size = _TYPE.match(row[column]), "".join(row[column + 1 : column + 2])
        assert kind
        is_sized = not kind["size"] and re.search("char|decimal|numeric", kind[0], re.I)
        size = f"({size})" if is_sized and re.fullmatch(r"\d+(?:, ?\d+)?", size) else ""
        table.columns[plain_name(row[named])] = f"{row[named]} {kind[0]}{size}"
        if any(
            _KEY_COLUMN.search(cell) or (_KEY_COLUMN.search(title) and cell.upper() in {*"√✓是Y", "YES"})
            for title, cell in zip(grid.heading[column:], row[column:], strict=True)
        ):
            keys.append(row[named])
    table.constraints += [f"PRIMARY KEY ({', '.join(keys)})"] if keys else []
    return table


def _name_in(caption: str, known: Collection[str], *, sure: bool = False) -> str:
    words = [word for word in _CAPTION_NAME.findall(caption) if word.lower() not in {"table", "the"}]
    names = [word for word in words if word.lower() in known]
    names += sorted((name for name in known if not name.isascii() and name in caption), key=len)[-1:]
    return names[-1] if names else words[0] if len(words) == 1 and not sure else ""


def _owner(tables: dict[str, GivenTable], grid: _Grid, wanted: Collection[str]) -> GivenTable | None:
    """The table that these rows are of. One that only they show gets the types that its values suggest."""
    name, heading = _name_in(grid.caption, {*tables, *wanted}), set(map(plain_name, grid.heading))
    fitting = [table for table in tables.values() if heading <= table.columns.keys() and not table.filled]
    named = tables.get(plain_name(name))
    if named in fitting or len(fitting) == 1:
        return named if named in fitting else fitting[0]
    if named:
        named.doubts.append(" | ".join(grid.heading))
        return named if len(heading) == len(named.columns) and not named.filled else None
    if not name or not grid.rows or not all(re.fullmatch(r"\w+", title) for title in grid.heading):
        return None
    table = tables[plain_name(name)] = GivenTable(name)
    for at, title in enumerate(grid.heading):
        values = [cell for row in grid.rows for cell in row[at : at + 1] if not _is_null(cell)]
        is_number = values and all(map(_NUMBER.fullmatch, values))
        kind = (
            "VARCHAR(255)" if not is_number else "DOUBLE PRECISION" if "." in "".join(values) else "INTEGER"
        )
        table.columns[plain_name(title)] = f"{title} {kind}"
    table.doubts.append(f"{name}({', '.join(table.columns.values())})")
    return table


def _is_null(cell: str) -> bool:
    return cell.strip("()<>").lower() in {"", "null"}


def _fill(table: GivenTable, grid: _Grid, dialect: str) -> None:
    names = list(map(plain_name, grid.heading))
    names = names if set(names) <= table.columns.keys() else list(table.columns)
    table.doubts += [" | ".join(row) for row in grid.rows if len(row) != len(names)]
    rows = [
        ", ".join(_value(table, name, cell, dialect) for name, cell in zip(names, row, strict=True))
        for row in grid.rows
        if len(row) == len(names)
    ]
    for name in table.columns.keys() - names:  # a sample shows only the columns that matter
        table.columns[name] = re.sub(r"(?i)\snot\s+null\b", "", table.columns[name])
    written = ", ".join(re.findall(NAME, table.columns[name])[0] for name in names)
    table.later += [f"INSERT INTO {table.name} ({written}) VALUES ({row})" for row in rows]
    table.filled |= set(names if rows else ())


def _value(table: GivenTable, column: str, cell: str, dialect: str) -> str:
    definition = re.sub(rf"^{NAME}\s*", "", table.columns[column])
    if _is_null(cell) and (cell or not re.search(r"(?i)not\s+null", definition)):
        return "NULL"
    kind = _TYPE.match(definition)
    if kind and kind["number"] and re.fullmatch(r"-?\d*\.?\d+", cell):
        return cell
    if kind and kind["date"] and (day := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b", cell)):
        cell = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{cell[day.end() :]}"
    if kind and (kind["number"] or (kind["date"] and not re.match(r"\d{4}-\d\d-\d\d", cell))):
        table.doubts.append(f"{table.name}.{column}: {cell}")
    cell = cell.replace("\\", "\\\\") if dialect == "mysql" else cell
    return "'" + cell.replace("'", "''") + "'"
