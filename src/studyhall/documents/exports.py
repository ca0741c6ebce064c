"""Tables for a spreadsheet to open, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from studyhall.core.display import shortened, width
from studyhall.documents.text import NOT_IN_XML

Value = str | int | float | Decimal | None

_FORMULA = re.compile(r"\s*[=+\-@]")
_FRAGILE_NUMBER = re.compile(r"0[0-9]+|[0-9]{12,}")
_CELL_CHARACTERS = 32_767  # Excel's limit


def write_csv(rows: Iterable[Sequence[Value]], *, keep_digits: bool = True) -> bytes:
    """UTF-8 with the mark that Excel needs. None is an empty cell.

    A spreadsheet drops leading zeros and rounds long numbers, so such text is written `="007"`. Turn
    `keep_digits` off for a file that another program, such as Moodle, imports.
    """
    output = io.StringIO()
    csv.writer(output).writerows([_guarded(value, keep_digits) for value in row] for row in rows)
    return output.getvalue().encode("utf-8-sig", errors="replace")


def write_xlsx(sheets: Mapping[str, Iterable[Sequence[Value]]]) -> bytes:
    """A sheet for each title. Its first row is the header."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", _storable(title))[:31].strip() or None)
        sheet.freeze_panes = "A2"
        widths: dict[int, int] = {}
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(line, column, _storable(value) if isinstance(value, str) else value)
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
                if line == 1:
                    cell.font = Font(bold=True)
                widths[column] = max(widths.get(column, 6), width(str(value)[:60]))
        for column, widest in widths.items():
            sheet.column_dimensions[get_column_letter(column)].width = min(widest, 60) + 2
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _guarded(value: Value, keep_digits: bool) -> Value:
    if not isinstance(value, str):
        return value
    if keep_digits and _FRAGILE_NUMBER.fullmatch(value):
        return f'="{value}"'
    return f"'{value}" if _FORMULA.match(value) else value


def _storable(text: str) -> str:
    return shortened(NOT_IN_XML.sub("\ufffd", text), _CELL_CHARACTERS)
