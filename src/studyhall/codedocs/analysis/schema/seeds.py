"""Rows that SQL scripts insert, such as the menu of an admin site."""

from collections.abc import Callable, Iterator

from studyhall.codedocs.analysis.schema.ddl import script_tables
from studyhall.codedocs.analysis.schema.tokens import Cursor, Token, statements, tokenize
from studyhall.codedocs.analysis.sources import SourceTree

_HEAD = 200  # characters enough for the table's name, so that unwanted rows are never tokenized


def seed_rows(
    tree: SourceTree, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, dict[str, str | None], str, int]]:
    """Table, row, file and line. Names are in lower case, and a value that is not a literal is None."""
    catalogue = None
    for file in tree.ending(".sql"):
        for statement in statements(file.text):
            if statement.text[:6].lower() != "insert":
                continue
            name = _target(Cursor(tokenize(statement.text[:_HEAD].partition("(")[0])))
            if not wanted(name):
                continue
            cursor = Cursor(tokenize(statement.text, escapes=statement.escapes))
            _target(cursor)
            columns = cursor.names()
            if not columns:
                catalogue = catalogue or script_tables(tree)
                table = catalogue.get(name)
                columns = tuple(column.name for column in table.columns) if table else ()
            cursor.skip("values", "value")
            while values := cursor.group():
                row = {
                    column.lower(): _literal(value) for column, value in zip(columns, values, strict=False)
                }
                yield name, row, file.path, statement.line
                cursor.skip(",")


def _target(cursor: Cursor) -> str:
    cursor.skip("insert", "ignore", "into")
    return cursor.name().lower()


def _literal(tokens: list[Token]) -> str | None:
    if len(tokens) == 1:
        return None if tokens[0].key == "null" else tokens[0].text
    return "-" + tokens[1].text if len(tokens) == 2 and tokens[0].key == "-" else None
