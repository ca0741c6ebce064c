"""What an IDE or a build leaves in a student's folder is no answer, and costs none."""

import pytest

from studyhall.documents import unpack
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_sheets
from studyhall.exams.sheets.schema import Answer
from tests.support.files import zip_of
from tests.support.grading import program

PAPER = paper_from_data(
    "paper", [program("Add.", language, input="1", output="1") for language in ("c", "python")]
)
C, PYTHON = "int main() { return 0; }", "print(input())"


def read(files):
    return list(read_sheets(PAPER, unpack("class.zip", zip_of(files))))


@pytest.mark.parametrize(
    "others",
    [
        ["a.sln", "a/a.vcxproj", "a/a.vcxproj.filters", "x64/Debug/a.log", "a/Debug/a.tlog/CL.read.1.tlog"],
        ["x64/Debug/a.vcxproj.FileListAbsolute.txt", "a/Release/a.exe.recipe"],
        ["CMakeLists.txt", "cmake-build-debug/CMakeFiles/3.20/Id.c", "cmake-build-debug/Testing/Last.txt"],
        ["venv/Lib/site-packages/pip/__main__.py", "venv/pyvenv.cfg", "venv/Scripts/activate_this.py"],
        ["项目1.dev", "项目1.layout", "Makefile.win", "main.o", "2024001.exe"],
    ],
)
def test_by_products_are_passed_over(others):
    [sheet] = read({"2024001/a/main.c": C} | {f"2024001/{name}": "int main() { f(); }" for name in others})
    assert (sheet.answers, sheet.unassigned) == ({"1": Answer(text=C)}, ())


@pytest.mark.parametrize("name", ["sum.pyw", "sum.py.txt", "SUM.PY.TXT", "venv/sum.py", "Debug/sum.py"])
def test_work_under_an_odd_name_is_read(name):
    [sheet] = read({f"2024001/{name}": PYTHON})
    assert sheet.answers == {"2": Answer(text=PYTHON)}


@pytest.mark.parametrize("name", ["2024002/a.sln", "2024002/Debug/a.exe", "2024002.exe"])
def test_a_student_who_handed_in_only_a_by_product_is_named(name):
    refusal, _ = read({"2024001.c": C, name: "?"})
    assert name in refusal.render("en")
