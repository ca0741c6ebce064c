"""The cells of an xlsx file as the text that Excel shows."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.cell.text import InlineFont
from openpyxl.worksheet._reader import WorkSheetParser

from studyhall.documents.archives import corrupt
from studyhall.documents.model import Run, Shift
from studyhall.documents.office import Package
from studyhall.documents.symbols import in_font, without_font
from studyhall.documents.typography import as_read

_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14
_SHIFTS: dict[str, Shift] = {"superscript": "^", "subscript": "_"}


class Worksheet:
    """Rows and columns count from 0. What is hidden or merged is known once the rows have been read."""

    def __init__(self, name: str, sheet: Any) -> None:
        self.title: str = sheet.title
        self.is_visible: bool = sheet.sheet_state == "visible"
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merged: list[tuple[range, range]] = []
        self._name, self._sheet = name, sheet

    def rows(self) -> Iterator[list[str]]:
        try:
            yield from self._rows()
        except MemoryError:
            raise
        except Exception:
            raise corrupt(self._name) from None

    def _rows(self) -> Iterator[list[str]]:
        """openpyxl's own streaming rows tell nothing of what is hidden, merged, or styled within a cell."""
        book, done = self._sheet.parent, 0
        with self._sheet._get_source() as source:
            parser: Any = WorkSheetParser(
                source,
                self._sheet._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
                rich_text=True,
            )
            for number, cells in parser.parse():
                yield from ([] for _ in range(done + 1, min(number, _LAST_ROW)))
                filled = (cell for cell in cells if cell["value"] is not None)
                texts = {cell["column"]: _text(ReadOnlyCell(self._sheet, **cell)) for cell in filled}
                yield [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]
                done = max(number, done + 1)
        self.hidden_rows = {
            int(float(row)) - 1 for row, look in parser.row_dimensions.items() if _hides(look)
        }
        for look in filter(_hides, parser.column_dimensions.values()):
            first = int(look["min"])
            self.hidden_columns.update(range(first - 1, min(int(look.get("max", first)), _LAST_COLUMN)))
        for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
            self.merged.append((range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col)))


def worksheets(name: str, data: bytes) -> list[Worksheet]:
    Package(name, data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
    except Exception:  # openpyxl has no error class of its own for a damaged file
        raise corrupt(name) from None
    return [Worksheet(name, sheet) for sheet in workbook.worksheets]


def read_sheets(name: str, data: bytes) -> Iterator[Iterator[list[str]]]:
    return (sheet.rows() for sheet in worksheets(name, data) if sheet.is_visible)


def _hides(look: dict[str, str]) -> bool:
    return look.get("hidden") in ("1", "true")


def _text(cell: Any) -> str:
    """A stretch with no font of its own has the cell's."""
    parts = cell.value if isinstance(cell.value, CellRichText) else [cell.value]
    runs = [
        _run(_shown(getattr(part, "text", part), cell.number_format), getattr(part, "font", cell.font))
        for part in parts
    ]
    if len(runs) == 1:
        return "" if runs[0].strike else runs[0].text
    return "".join(run.text for run in as_read(runs))


def _run(text: str, font: Any) -> Run:
    family = (font.rFont if isinstance(font, InlineFont) else font.name) or ""
    return Run(
        without_font(in_font(text, family)), strike=bool(font.strike), shift=_SHIFTS.get(font.vertAlign, "")
    )


def _shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time() if not value.second and "s" not in number_format:
            return str(value).rpartition(":")[0]
        case date() | time():
            return str(value)
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")


def _number(value: float, number_format: str) -> str:
    if abs(value) >= _EXACT_BELOW:
        return f"{value:.5E}"
    if number_format.endswith("%"):
        return f"{value * 100:.15g}%"
    if value == int(value) and re.fullmatch("0+", number_format):
        return str(int(value)).zfill(len(number_format))
    return f"{value:.15g}"
