"""The database that a question gives, in statements or in printed tables."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from studyhall.exams.papers.importing.sql_columns import TYPE, PrintedColumn, printed_column
from studyhall.exams.papers.importing.sql_grids import IDENTIFIER, PrintedGrid, column_name, grids_in
from studyhall.exams.papers.importing.sql_statements import (
    NAME,
    bracketed_parts,
    plain_name,
    statements_with_lines,
)
from studyhall.exams.papers.lines import Line

_ABOUT = re.compile(
    rf"(?:(?P<creates>create)\s+(?:table|view)(?:\s+if\s+not\s+exists)?|(?P<fills>insert)\s+into"
    rf"|alter\s+table|create\s.{{0,200}}?\son)\s+(?P<name>{NAME})",
    re.I | re.S,
)
_CONSTRAINT = re.compile(r"(?:primary|foreign|unique|constraint|check|key|index|fulltext)\b", re.I)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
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
    printed: dict[str, PrintedColumn] = field(default_factory=dict)
    """The columns, if a printed table describes them."""
    primary: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)
    """Of its printed rows, by column."""
    sources: dict[str, str] = field(default_factory=dict)
    """The lines that it was read from, each with what it says besides."""

    @property
    def unread(self) -> list[str]:
        return [f"{self.name}.{own.name}: {text}" for own in self.printed.values() for text in own.unread]

    @property
    def script(self) -> str:
        parts = ",\n".join(f"  {part}" for part in (*self.columns.values(), *self.constraints))
        first = self.statement or f"CREATE TABLE {self.name} (\n{parts}\n)"
        return "".join(f"{statement};\n" for statement in (first, *self.later))


def given_tables(lines: list[Line], wanted: Collection[str], dialect: str) -> dict[str, GivenTable]:
    """By plain name. `wanted` are names that a printed table may go by."""
    tables: dict[str, GivenTable] = {}
    text = "\n".join("" if line.table_row else line.text for line in lines)
    for statement, sources in statements_with_lines(text):
        if owner := _take_statement(tables, statement):
            owner.sources |= sources
    grids = list(grids_in(lines))[:100]
    data = [grid for grid in grids if grid.type_column is None]
    for grid in grids:
        if (column := grid.type_column) is not None:
            table = _described(grid, column, dialect)
            samples = (own for own in data if set(map(plain_name, own.names)) <= table.columns.keys())
            names = (_name_in(own.caption, wanted) for own in (*samples, grid))
            table.name = _name_in(grid.caption, wanted, sure=True) or next(filter(None, names), "")
            tables = ({plain_name(table.name): table} if table.name else {}) | tables
    stated = {name for name, table in tables.items() if table.filled}
    for grid in data:
        if (owner := _owner(tables, grid, wanted)) and plain_name(owner.name) not in stated:
            _fill(owner, grid, dialect)
    return tables


def _take_statement(tables: dict[str, GivenTable], statement: str) -> GivenTable | None:
    if not (about := _ABOUT.match(statement)):
        return None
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
    return tables.get(name)


def _described(grid: PrintedGrid, typed: int, dialect: str) -> GivenTable:
    table = GivenTable("", sources={grid.texts[0]: ""})
    rows = {
        text: row
        for text, row in zip(grid.texts[1:], grid.rows, strict=True)
        if len(row) == len(grid.heading)
    }
    places = (
        at for at in range(typed) if all(IDENTIFIER.fullmatch(column_name(row[at])) for row in rows.values())
    )
    named = next(places, 0)
    for text, row in rows.items():
        column = printed_column(column_name(row[named]), grid.heading, row, named, typed)
        table.printed[plain_name(column.name)] = column
        said = [*column.remarks, *column.unread]
        table.sources[text] = " | ".join([column.name, *said]) if said else ""
    table.doubts += [" | ".join(row) for row in grid.rows if len(row) != len(grid.heading)]
    columns = table.printed.items()
    if not any(_KEY_COLUMN.search(text) for _, own in columns for text in own.unread):  # half a key is wrong
        table.primary = [name for name, own in columns if "primary" in own.rules]
    for name, column in columns:
        if "counted" in column.rules and (table.primary != [name] or "int" not in column.kind[0].lower()):
            column.rules.remove("counted")
            column.unread.append("AUTO_INCREMENT")
        table.columns[name] = column.definition(dialect)
    keys = ", ".join(table.printed[name].name for name in table.primary)
    table.constraints += [f"PRIMARY KEY ({keys})"] if keys else []
    return table


def _name_in(caption: str, known: Collection[str], *, sure: bool = False) -> str:
    words = [word for word in IDENTIFIER.findall(caption) if word.lower() not in {"table", "the"}]
    names = [word for word in words if word.lower() in known]
    names += sorted((name for name in known if not name.isascii() and name in caption), key=len)[-1:]
    return names[-1] if names else words[0] if len(words) == 1 and not sure else ""


def _owner(tables: dict[str, GivenTable], grid: PrintedGrid, wanted: Collection[str]) -> GivenTable | None:
    """The table that these rows are of. One that only they show gets the types that its values suggest."""
    name, heading = _name_in(grid.caption, {*tables, *wanted}), set(map(plain_name, grid.names))
    fitting = [table for table in tables.values() if heading <= table.columns.keys() and not table.filled]
    named = tables.get(plain_name(name))
    if named in fitting or len(fitting) == 1:
        return named if named in fitting else fitting[0]
    if named:
        named.doubts.append(" | ".join(grid.heading))
        return named if len(heading) == len(named.columns) and not named.filled else None
    if not name or not grid.rows or not all(re.fullmatch(r"\w+", title) for title in grid.names):
        return None
    table = tables[plain_name(name)] = GivenTable(name)
    for at, title in enumerate(grid.names):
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


def _fill(table: GivenTable, grid: PrintedGrid, dialect: str) -> None:
    names = list(map(plain_name, grid.names))
    names = names if set(names) <= table.columns.keys() else list(table.columns)
    table.doubts += [" | ".join(row) for row in grid.rows if len(row) != len(names)]
    rows = [
        [_value(table, name, cell, dialect) for name, cell in zip(names, row, strict=True)]
        for row in grid.rows
        if len(row) == len(names)
    ]
    for name in table.columns.keys() - names:  # a sample shows only the columns that matter
        table.columns[name] = re.sub(r"(?i)\snot\s+null\b", "", table.columns[name])
    written = ", ".join(re.findall(NAME, table.columns[name])[0] for name in names)
    table.later += [f"INSERT INTO {table.name} ({written}) VALUES ({', '.join(row)})" for row in rows]
    table.values = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    table.sources |= {
        text: "" for text, row in zip(grid.texts, [names, *grid.rows], strict=True) if len(row) == len(names)
    }
    for name, column in table.printed.items():
        values = table.values.get(name, [])
        known = [value for value in values if value != "NULL"]
        is_repeated = "unique" in column.rules and len(set(known)) < len(known)
        if is_repeated or ("required" in column.rules and known != values):
            table.doubts.append(f"{table.name}.{table.columns[name]}: {', '.join(values)}")
        if "counted" in column.rules and values and dialect == "postgresql":  # it would count from 1 again
            column.unread.append("SERIAL")
    table.filled |= set(names if rows else ())


def _value(table: GivenTable, column: str, cell: str, dialect: str) -> str:
    definition = re.sub(rf"^{NAME}\s*", "", table.columns[column])
    if _is_null(cell) and (cell or not re.search(r"(?i)not\s+null", definition)):
        return "NULL"
    kind = TYPE.match(definition)
    if kind and kind["number"] and re.fullmatch(r"-?\d*\.?\d+", cell):
        return cell
    if kind and kind["date"] and (day := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b", cell)):
        cell = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{cell[day.end() :]}"
    if kind and (kind["number"] or (kind["date"] and not re.match(r"\d{4}-\d\d-\d\d", cell))):
        table.doubts.append(f"{table.name}.{column}: {cell}")
    cell = cell.replace("\\", "\\\\") if dialect == "mysql" else cell
    return "'" + cell.replace("'", "''") + "'"
