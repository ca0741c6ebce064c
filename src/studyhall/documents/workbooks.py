"""The cells of an xlsx file as the text that Excel shows."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from openpyxl import load_workbook

from studyhall.documents.archives import corrupt
from studyhall.documents.office import Package

_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number


def read_sheets(name: str, data: bytes) -> Iterator[Iterator[list[str]]]:
    Package(name, data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:  # openpyxl has no error class of its own for a damaged file
        raise corrupt(name) from None
    return (_rows(name, sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible")


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    rows: Iterable[Iterable[Any]] = sheet.iter_rows()
    try:
        for row in rows:
            yield ["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in row]
    except Exception:
        raise corrupt(name) from None


def _shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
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
