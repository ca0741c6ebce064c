"""The tables that a setup spells out, for a page that cannot wait for the sandbox."""

from dataclasses import dataclass, field

from sqlglot import exp

from studyhall.exams.grading.sql.allowances import as_typed_by_a_teacher, tidied
from studyhall.sql.catalog import Cell, Row
from studyhall.sql.outcomes import RowSet
from studyhall.sql.statements import WrittenStatement, split_script, word

_LONGEST_READ = 40_000
_MOST_TABLES = 40
_CHANGES = {"INSERT", "REPLACE", "UPDATE", "DELETE", "TRUNCATE", "COPY", "WITH"}


@dataclass
class _Written:
    name: str
    columns: list[exp.ColumnDef | exp.Identifier]
    rows: list[Row] = field(default_factory=list)
    is_known: bool = True
    """Nothing but rows of plain values went into it."""


def written_tables(setup: str, dialect: str) -> list[tuple[str, RowSet, bool]]:
    """Each with its name, and whether its rows are known."""
    text = as_typed_by_a_teacher(setup, dialect)
    if is_long := len(text) > _LONGEST_READ:  # the definitions are found without reading the rows
        parts = (part for part in text.split(";\n") if "create table" in part[:2000].lower())
        text = ";\n".join(parts)[:_LONGEST_READ]
    if tidy := tidied(text, dialect):
        text = tidy.source
    tables: dict[str, _Written] = {}
    for statement in split_script(text, [dialect]) or ():
        tree = statement.tree_in(dialect)
        if isinstance(tree, exp.Create) and tree.kind == "TABLE" and isinstance(tree.this, exp.Schema):
            columns = [
                one for one in tree.this.expressions if isinstance(one, exp.ColumnDef | exp.Identifier)
            ]
            tables[tree.this.this.name.lower()] = _Written(tree.this.this.name, columns, is_known=not is_long)
        elif not (isinstance(tree, exp.Insert) and _insert(tree, tables)):
            _forget(statement, tree, tables)
    return [
        (one.name, RowSet(tuple(c.name for c in one.columns), tuple(one.rows) * one.is_known), one.is_known)
        for one in list(tables.values())[:_MOST_TABLES]
    ]


def _forget(statement: WrittenStatement, tree: exp.Expr | None, tables: dict[str, _Written]) -> None:
    first, words = word(statement.tokens[0]), {token.text.lower() for token in statement.tokens}
    is_reshaped = first == "ALTER" and (
        not isinstance(tree, exp.Alter)
        or any(not isinstance(one, exp.AddConstraint) for one in tree.args.get("actions") or ())
    )
    for name in words & tables.keys():
        is_gone = first in ("DROP", "RENAME") and "table" in words
        if is_gone or (is_reshaped and words & {"add", "drop", "rename", "change"}):
            del tables[name]
        elif first in _CHANGES:
            tables[name].is_known = False


def _insert(tree: exp.Insert, tables: dict[str, _Written]) -> bool:
    target = tree.this.this if isinstance(tree.this, exp.Schema) else tree.this
    table = tables.get(target.name.lower())
    is_plain = not any(tree.args.get(part) for part in ("conflict", "ignore", "alternative"))
    if table is None or not is_plain or not isinstance(tree.expression, exp.Values):
        return False
    named = tree.this.expressions if isinstance(tree.this, exp.Schema) else table.columns
    for row in tree.expression.expressions:
        given = {name.name.lower(): value for name, value in zip(named, row.expressions, strict=False)}
        table.rows.append(
            tuple(_cell(given.get(one.name.lower()), at, table) for at, one in enumerate(table.columns))
        )
    return True


def _cell(value: exp.Expr | None, at: int, table: _Written) -> Cell:
    column = table.columns[at]
    if value is None or isinstance(value, exp.Null):
        words = column.sql("mysql").upper()
        if any(mark in words for mark in ("AUTO_INCREMENT", "SERIAL", " INT PRIMARY KEY")):
            last = str(table.rows[-1][at]) if table.rows else "0"
            return int(last) + 1 if last.isdecimal() and len(last) < 19 else None
        default = column.find(exp.DefaultColumnConstraint) if value is None else None
        if default is None or isinstance(value := default.this, exp.Null):
            return None
    value = value.this if isinstance(value, exp.Cast) else value
    is_long = sum(1 for _ in value.walk()) > 30
    return value.name if isinstance(value, exp.Literal | exp.National) else "…" if is_long else value.sql()
