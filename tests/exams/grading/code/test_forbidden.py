import pytest

from studyhall.core.errors import Refused
from studyhall.documents import unpack
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.papers.loading import load_paper
from studyhall.exams.papers.program_files import joined_files
from studyhall.exams.sheets.blank import blank_sheet
from studyhall.exams.sheets.reading import read_own_sheet

NAMES = ("list.sort", "sorted()", "sum", "max", "heapq", "while")


@pytest.mark.parametrize(
    ("language", "source", "used"),
    [
        ("python", "xs.sort()\nprint(sorted (xs))", ["sort", "sorted"]),
        ("python", "# sorted(xs)\n'''it's\nxs.sort()'''\nprint('max(\\'', \"sum\", f'max {{sum}}')", []),
        ("python", "print(f'{max(xs)}')", ["max"]),
        ("python", "from heapq import nlargest\nbest = max", ["max", "heapq"]),
        ("python", "sum = 0\nfor max in xs:\n    sum += max\nis_sorted = sort_key(sum)", []),
        ("python", "def f(xs, max):\n    sort, rest = [], []\n    sort.append(max)", []),
        ("c", 'int n, sum; scanf("%d", &sum);', []),
        ("python", "sum = sum(xs)", ["sum"]),
        ("python", "def sort(xs):\n    return xs\nsort([])", []),
        ("python", "def sort(xs):\n    xs.sort()", ["sort"]),
        ("c", "/* while */ int max(int a, int b) { return '\"'; } // sort(\nint x = max(1, 2);", []),
        ("c", "if (a) b(); else while (a) { a--; }", ["while"]),
        ("cpp", "int n = 1'000; std::sort(a, a + n);", ["sort"]),
        ("java", 'int max = 0; String s = """\n"sum(" """; max = Math.max(max, 1);', ["max"]),
        ("javascript", "let s = `sum ${xs.map((x) => `max ${x}`).sort()} while` // heapq", ["sort"]),
        ("javascript", "s = s.replace(/['`]|while/g, ''); n = a / Math.max(b, c) / 2", ["max"]),
        ("javascript", "const sum = (a, b) => a + b\nfunction f(max) { return sum(max, 1) }", []),
        ("python", joined_files({"sum.py": "import a\n'", "max.txt": "max(", "a.py": "b.sort()"}), ["sort"]),
        ("python", joined_files({"main.py": "import sum\nsum.up()", "sum.py": "def up(): pass"}), []),
    ],
)
def test_only_real_uses_count(language, source, used):
    assert [source[slice(*span)] for span in forbidden_uses(source, language, NAMES).values()] == used


@pytest.mark.parametrize(
    ("source", "used"),
    [
        ("select * from a Join b\ngroup\n  by x LIMIT 1", ["Join", "LIMIT", "group\n  by"]),
        ("SELECT 'it''s a join', `limit`, \"max\", t.limit FROM t -- join\n/* limit */ # max", []),
        ("SELECT a FROM t WHERE a LIKE 'x' ESCAPE '\\' LIMIT 1", ["LIMIT"]),
        ("SELECT 'it\\'s a join' FROM t limit 1", ["limit"]),
        ("SELECT price AS max, join_date FROM t ORDER BY max", []),
        ("SELECT MAX (price) AS max FROM t", ["MAX"]),
    ],
)
def test_sql_s_words_count_in_any_case(source, used):
    uses = forbidden_uses(source, "sql", ("JOIN", "limit", "max", "GROUP BY"))
    assert [source[slice(*span)] for span in uses.values()] == used


def paper_forbidding(names):
    text = (
        f"title: Quiz\nquestions:\n- {{type: code, text: Sort it., language: py, points: 1, 禁用: '{names}'}}"
    )
    return load_paper("paper.yaml", text.encode(), None)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_students_are_told_and_the_telling_is_no_answer(language):
    paper = paper_forbidding("sort、sorted()")
    assert paper.for_students().questions[0].forbidden == ("sort", "sorted()")
    sheet = read_own_sheet(paper, unpack("sheet.docx", blank_sheet(paper, language)))
    assert (sheet.answers, sheet.unassigned) == ({}, ())


def test_what_is_no_name_is_refused():
    with pytest.raises(Refused, match="is not a name"):
        paper_forbidding("[::-1]")
