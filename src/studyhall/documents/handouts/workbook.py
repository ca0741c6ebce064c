"""A workbook without hidden sheets, rows, columns and cells. Formulas may need them, so become values."""

import io
import warnings
from typing import Any

from openpyxl import load_workbook

from studyhall.documents.archives import corrupt, suffix_of
from studyhall.documents.workbooks import worksheets


def workbook_handout(name: str, data: bytes) -> bytes | None:
    sheets = worksheets(name, data)
    for sheet in sheets:
        for _ in sheet.rows(as_shown=True) if sheet.is_visible else ():
            pass
    if not any(
        sheet.hidden_rows or sheet.hidden_columns or sheet.concealed or not sheet.is_visible
        for sheet in sheets
    ):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            has_macros = suffix_of(name) == ".xlsm"
            book: Any = load_workbook(
                io.BytesIO(data), data_only=True, rich_text=True, keep_links=False, keep_vba=has_macros
            )
        for sheet in sheets:
            if not sheet.is_visible:
                del book[sheet.title]
                continue
            page = book[sheet.title]
            page._charts, page._pivots = [], []  # each keeps its own copy of the cells
            for row, column in list(page._cells):
                if row - 1 in sheet.hidden_rows or column - 1 in sheet.hidden_columns:
                    del page._cells[row, column]
                elif (left := sheet.concealed.get((row - 1, column - 1))) is not None:
                    cell = page._cells[row, column]
                    cell.value, cell.data_type = left or None, "s" if left else "n"
        for chart in book.chartsheets:
            book.remove(chart)
        book.active = 0
        book.save(copy := io.BytesIO())
    except (MemoryError, RecursionError):
        raise
    except Exception:  # openpyxl has no error class of its own for a damaged file
        raise corrupt(name) from None
    return copy.getvalue()
