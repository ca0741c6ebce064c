import csv
import io
from decimal import Decimal

from openpyxl import load_workbook

from studyhall.exams.export import ResultRow, export_marks
from tests.support.papers import sample_paper

PAPER = sample_paper().model_copy(update={"title": "Final Grade"})
ROWS = [
    ResultRow("007", "=1+1", dict.fromkeys("12345678", Decimal(0)), feedback="-2 for style", login="s7"),
    ResultRow("008", "示例", {}),
    ResultRow("009", "Sample", {"1": Decimal("1.50"), "6": None}),
]


def rows_of(kind):
    return list(csv.reader(io.StringIO(export_marks(PAPER, ROWS, kind, "en").decode("utf-8-sig"))))


def test_a_workbook_keeps_text_as_text_and_zero_apart_from_nothing():
    sheet = load_workbook(io.BytesIO(export_marks(PAPER, ROWS, "xlsx", "zh"))).active
    heading, zero, absent, unjudged = sheet.values
    assert (heading[0], heading[-2]) == ("学号", "总分")
    assert (zero[:2], sheet["B2"].data_type) == (("007", "=1+1"), "s")
    assert (zero[-2], absent[-2], unjudged[2], unjudged[-2]) == (0, None, 1.5, None)


def test_moodle_gets_plain_numbers():
    assert rows_of("moodle")[:3] == [
        ["ID number", "Username", "Full name", "Final Grade", "Feedback"],
        ["007", "s7", "'=1+1", "0", "'-2 for style"],
        ["008", "", "示例", "", ""],
    ]


def test_canvas_gets_its_own_headings():
    assert rows_of("canvas")[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Grade"],
        ["Points Possible", "", "", "", "", "34"],
        ["'=1+1", "", "007", "s7", "", "0"],
    ]
