"""Several files are one answer, each at the path where it is looked for. Nothing is run here."""

import csv
import io

import pytest

from studyhall.documents import Entry
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.papers.program_files import files_in, joined_files
from studyhall.exams.sheets.blank import blank_sheet
from studyhall.exams.sheets.reading import read_own_sheet, read_sheets
from studyhall.exams.sheets.schema import Answer
from tests.support.grading import program
from tests.support.papers import word_file

SUM = {"input": "1 2", "output": "3"}
MAIN = "public class Main { public static void main(String[] a) { new Scanner(System.in); Adder.add(); } }"
ADDER = "public class Adder { static void add() {} }"
SUITE = "import unittest\nfrom shapes import area\nfrom units.metric import CM\nimport board\n"
BOARD = "def draw(rows):\n    for row in rows:\n        print(' '.join(row))\n    return len(rows)\n"
AREA = "def area(): return 1"
TESTED = {"type": "code", "text": "Area.", "language": "python", "points": 4}
TESTED |= {"test_files": {"shapes_test.py": SUITE}, "files": {"board.py": BOARD, "sizes.txt": "1"}}


def read(questions, files, folder="2024001/"):
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    entries = [Entry(folder + name, lambda name=name: data[name]) for name in sorted(data)]
    return list(read_sheets(paper_from_data("paper", questions), entries))


def causes(answer):
    return [one.key.removeprefix("exams.sheet_") for one in (*answer.doubts, *answer.cautions)]


@pytest.mark.parametrize(
    ("language", "files", "names"),
    [
        (
            "java",
            {
                "shop/src/main/java/app/2024001_Start.java": f"package app;\n{MAIN}",
                "shop/src/main/java/app/Adder.java": f"package app;\n{ADDER}",
                "shop/src/test/java/app/AdderTest.java": "import junit.*;\nclass AdderTest { Adder a; }",
                "shop/target/classes/app/Main.class": "?",
                "shop/README.md": "Run it so:\n\n    x = run(1)\n",
            },
            ["app/Main.java", "app/Adder.java"],
        ),
        (
            "python",
            {
                "app.py": "from lib import calc\ninput()",
                "lib/__init__.py": "",
                "lib/calc.py": "from . import 表\nopen(join('data', 'n.txt'))",
                "lib/表.py": "",
                "lib/data/n.txt": "1. A",
                "spare.py": "def spare(): pass",
            },
            ["app.py", "lib/__init__.py", "lib/calc.py", "lib/表.py", "spare.py", "data/n.txt"],
        ),
        (
            "c",
            {
                "src/main.c": '#include "../include/Add.h"\nint main() { scanf(); sort(f); }',
                "include/add.h": "void sort();",
                "src/sorting.c": "void sort(int (*order)(int, int)) {}",
            },
            ["src/main.c", "include/Add.h", "src/sorting.c"],
        ),
        (
            "javascript",
            {
                "index.js": "const add = require('./lib'), t = require('./t.json')\nprocess.stdin",
                "lib/index.js": "module.exports = require('../add')",
                "add.js": "module.exports = 1",
                "add.test.js": "const add = require('./add')\ntest('adds', () => {})",
                "t.json": "{}",
                "package.json": "{}",
            },
            ["index.js", "lib/index.js", "add.js", "t.json"],
        ),
    ],
)
def test_a_project_is_its_files(language, files, names):
    [sheet] = read([program("Add.", language, **SUM)], files)
    assert (list(files_in(sheet.answer("1").text)), causes(sheet.answer("1"))) == (names, [])


@pytest.mark.parametrize("folder", ["2024001/", "ann/"])
@pytest.mark.parametrize("others", [[], [program("Add.", **SUM)]])
def test_what_the_tests_import_is_the_answer_and_their_copies_are_not(folder, others):
    own_test = "import pytest, shapes\ndef test_it(): assert shapes.area()"
    files = {"shapes.py": AREA, "units/metric.py": "CM = 1", "tests/test_mine.py": own_test}
    files |= {"shapes_test.py": f"{SUITE}# mine", "board.py": BOARD.replace("\n", "\r\n"), "sizes.txt": "2"}
    [sheet] = read([TESTED, *others], files, folder)
    assert sheet.answers == {"1": Answer(text=joined_files({"shapes.py": AREA, "units/metric.py": "CM = 1"}))}
    assert sheet.unassigned == (own_test,)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"main.py": "import shapes\nprint(shapes.area())"}, []),
        ({"board.py": f"{BOARD}x = 1"}, ["caution_replaced"]),
        ({"old/shapes.py": "def area(): return 2"}, ["doubt_twice", "caution_other_file"]),
        ({"shapes2.py": "def area(): return 2"}, ["caution_other_file"]),
    ],
)
def test_other_files_are_shown_and_a_doubt_stays(files, expected):
    [sheet] = read([TESTED], {"shapes.py": AREA} | files)
    assert causes(sheet.answer("1")) == expected
    texts = (sheet.answer("1").text, *sheet.unassigned)
    assert all(any(code in text for text in texts) for code in (AREA, *files.values()))


def test_two_versions_that_differ_only_in_a_helper_are_two_answers():
    files = {"a/Main.java": MAIN, "a/Adder.java": ADDER, "b/Main.java": MAIN, "b/Adder.java": f"{ADDER} // 2"}
    [sheet] = read([program("Add.", "java", **SUM)], files)
    assert "doubt_twice" in causes(sheet.answer("1"))
    assert sheet.unassigned[0].endswith("// 2")


def test_a_classmate_s_sheet_is_nobody_s_data_and_large_data_is_told_of():
    files = {"2024001.py": "open('2024002.txt'), open('big.csv')", "2024002.txt": "print(1)"}
    other, own = read([program("Add.", **SUM)], files | {"big.csv": "1,2\n" * 20_000}, "")
    assert other.answer("1") == Answer(text="print(1)")
    assert (own.answer("1").text, causes(own.answer("1"))) == (files["2024001.py"], ["caution_data"])


@pytest.mark.parametrize(
    ("language", "text", "names", "expected"),
    [
        ("java", f"import java.util.*;\n{ADDER}\n{MAIN}", ["Main.java", "Adder.java"], []),
        ("java", f"Adder.java：\n{ADDER}\nMain.java：\n{MAIN}", ["Main.java", "Adder.java"], []),
        ("java", f"{MAIN}\n{MAIN}", [], ["caution_blocks"]),
        (
            "python",
            "**calc.py**\n```python\nx = 1\n```\n### app.py\n```python\nimport calc\n```",
            ["app.py", "calc.py"],
            [],
        ),
        ("python", "```py\n# b.py\nx = 1\n```\n```py\n# a.py\nimport b\n```", ["a.py", "b.py"], []),
        ("python", "import calc\n# calc.py\nx = 1", ["main.py", "calc.py"], ["caution_split"]),
        ("python", "# calc.py\nx = 1\n# main.py\nprint(x)", [], []),
        ("python", "sum.py\nprint(1)", [], []),
    ],
)
def test_files_pasted_into_a_sheet(language, text, names, expected):
    for name, content in {"a.md": f"1.\n{text}", "a.docx": word_file("1.", *text.split("\n"))}.items():
        [sheet] = read([program("Add.", language, **SUM)], {name: content})
        assert (list(files_in(sheet.answer("1").text)), causes(sheet.answer("1"))) == (names, expected)


def test_files_typed_online_are_read_again_unchanged():
    files = {"app.py": "import a\n\nprint('“1”')\n", "a/__init__.py": "", "n.txt": "  Ann Lee\n==> x <==\n"}
    text, table = joined_files(files), io.StringIO()
    csv.writer(table).writerows([["student_id", "1"], ["2024001", text]])
    for name, content in {"q1.py": text, "q1.txt": text, "all.csv": table.getvalue()}.items():
        [sheet] = read([program("Add.", **SUM)], {name: content})
        assert sheet.answers == {"1": Answer(text=text)}, name


def test_a_blank_sheet_with_a_starter_of_several_files_is_unanswered():
    starter = {"Main.java": f"{MAIN}\n\n", "Adder.java": ADDER}
    paper = paper_from_data("paper", [program("Add.", "java", **SUM) | {"starter": starter}])
    assert read_own_sheet(paper, [Entry("a.docx", lambda: blank_sheet(paper, "en"))]).answers == {}
