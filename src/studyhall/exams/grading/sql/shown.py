"""Rows as people see them."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from studyhall.core.display import shortened
from studyhall.core.language import Language
from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import RowTable
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import sqlglot_name
from studyhall.sql.catalog import Cell, Row
from studyhall.sql.outcomes import RowSet

SHOWN_ROWS = 20
SHOWN_COLUMNS = 40
_LONGEST_CELL = 120
_READING = threading.Lock()


def setup_tables(question: CodeQuestion) -> tuple[RowTable, ...]:
    """The tables of the question's `setup`, read from its text: nothing is run."""
    if question.language != "sql":
        return ()
    with _READING:  # a class that opens an exam at once waits for one reading
        return _setup_tables(question.setup, question.dialect)


@lru_cache(maxsize=128)
def _setup_tables(setup: str, dialect: str) -> tuple[RowTable, ...]:
    from studyhall.exams.grading.sql.written_tables import written_tables

    return tuple(
        row_table(Message("exams.sql_table" if is_known else "exams.sql_table_unread", {"name": name}), rows)
        for name, rows, is_known in written_tables(setup, sqlglot_name(dialect))
    )


def row_table(caption: Message, result: RowSet, marked: Sequence[int] = ()) -> RowTable:
    """The first rows; but some that are marked, if they all come later."""
    kept = list(range(min(len(result.rows), SHOWN_ROWS)))
    if marked and marked[0] >= SHOWN_ROWS:
        kept = [*kept[: SHOWN_ROWS // 2], *marked[: SHOWN_ROWS // 2]]
    return RowTable(
        caption=caption,
        columns=tuple(shortened(name, _LONGEST_CELL) for name in result.columns[:SHOWN_COLUMNS]),
        rows=tuple(_texts(result.rows[at]) for at in kept),
        marked=tuple(place for place, at in enumerate(kept) if at in marked),
        more=len(result.rows) - len(kept),
    )


def side_by_side(expected: RowSet, got: RowSet, rule: CellRule) -> tuple[RowTable, RowTable]:
    are_alike = len(expected.columns) == len(got.columns)
    return (
        row_table(Message("exams.sql_your_rows"), got, rule.lacking(got.rows, expected.rows) * are_alike),
        row_table(
            Message("exams.sql_expected_rows"), expected, rule.lacking(expected.rows, got.rows) * are_alike
        ),
    )


def as_text(tables: Sequence[RowTable], language: Language) -> str:
    lines = []
    for table in tables:
        rows = [table.columns, *(["NULL" if cell is None else cell for cell in row] for row in table.rows)]
        lines += [table.caption.render(language), *(f"  {' | '.join(row)}" for row in rows)]
        lines += ["  …"] * bool(table.more)
    return "\n".join(lines)


def _texts(row: Row) -> tuple[str | None, ...]:
    return tuple(_text(cell) for cell in row[:SHOWN_COLUMNS])


def _text(cell: Cell) -> str | None:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return None if cell is None else shortened(str(cell), _LONGEST_CELL)
