"""Where no repair can be tried, a hint says what grading established, and no more."""

import pytest

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.hints.error_lines import error_line
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.papers.program_files import joined_files
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox
from tests.exams.hints.test_hints import SECRET_INPUT, firsts, hints, summing
from tests.support.programs import require

pytestmark = pytest.mark.usefixtures("no_encoder")


def test_a_query_s_rows_are_missing_extra_or_out_of_order(tmp_path):
    right = "SELECT n\nFROM t\nWHERE n >= 2\nORDER BY n"
    secret = {"setup": f"INSERT INTO t VALUES ({SECRET_INPUT});", "hidden": True}
    setup = "CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (3), (2);"
    question = summing("sql", setup=setup, solution=right, tests=[{}, secret], forbidden=["join"])
    sources = {
        "right": right,
        "some are missing": right.replace(">=", ">"),
        "with some more": right.replace("2", "1"),
        "in another order": f"{right} DESC",
        "on hidden data": right.replace("2", "2 AND n < 9"),
        "line 3": right.replace("WHERE n", "WHERE m"),
        "does not allow": right.replace("FROM t", "FROM t Join (SELECT 1)"),
    }
    found = hints(tmp_path, question, sources)
    assert [words for words, line in found.items() if words in line["hint"]] == list(sources)[1:]
    assert (found["line 3"]["lines"], found["does not allow"]["lines"]) == ([3], [2])
    assert not any(SECRET_INPUT in line["hint"] or ">=" in line["hint"] for line in found.values())


def test_a_line_of_another_file_is_counted_in_the_answer_and_named_in_its_file(tmp_path):
    main = "import calc\nprint(calc.total(int(input())))"
    calc = "def total(n):\n    if n > 100:\n        raise ValueError(n)\n    return n * (n + 1) // 2"
    sources = {
        "crash": joined_files({"main.py": main, "calc.py": calc}),
        "wrong": joined_files({"main.py": main, "calc.py": "total = abs"}),
    }
    found = hints(tmp_path, summing(), sources)
    assert firsts({"crash": found["crash"]}) == {"crash": (7, "stopped")}
    assert (
        "Open calc.py. Look at line 3" in found["crash"]["hint"]
        and SECRET_INPUT not in found["crash"]["hint"]
    )
    assert found["wrong"]["lines"] == [] and "Test 2" in found["wrong"]["hint"]


def test_javascript_and_statements_get_the_line_that_stops_them(tmp_path):
    require("node")
    question = summing("javascript", tests=[{"code": "console.log(total(4))", "output": "10"}])
    sources = {"crash": "function total(n) {\n  return m\n}", "syntax": "let a\nlet b\nlet = = 1\n"}
    assert firsts(hints(tmp_path, question, sources)) == {"crash": (2, "stopped"), "syntax": (3, "compiler")}


def test_spacing_that_the_question_ignores_is_not_blamed(tmp_path):
    question = summing(tests=[{"input": "2", "output": "a 7 x"}], compare="tokens")
    found = hints(tmp_path, question, {"one": "print('a')\nprint(7)\nprint(input() * 5)"})["one"]
    assert found["basis"] == "guess"


@pytest.mark.parametrize(
    ("language", "names", "error", "line"),
    [
        ("c", ("main.c", "lib/a.h"), "main.c:1:1: note: x\nlib/a.h:2:5: error: expected", 6),
        ("java", ("Main.java", "p/A.java"), "\tat java.base/x.Y.f(Main.java:2)\n\tat p.A.f(A.java:1)", 5),
        ("python", ("main.py", "a.py"), 'File "main.py", line 2\nFile "given.py", line 1', 3),
        ("python", ("main.py", "a.py"), 'File "a.py", line 90', None),
    ],
)
def test_only_the_student_s_own_lines_are_named(language, names, error, line):
    [question] = paper_from_data("paper", [summing(language)]).questions
    assert error_line(question, joined_files(dict.fromkeys(names, "x\ny")), error) == line


def test_a_hidden_test_file_gives_a_line_only_once_it_may_be_used():
    require("bwrap")
    case = "from sums import total\ndef test_{0}():\n    assert total({1}) == {1}"
    files = {"test_a.py": case.format("one", 1), "test_b.py": case.format("secret", SECRET_INPUT)}
    fields = summing(tests=[], solution="", test_files=files, visible_test_files=["test_a.py"])
    [question] = paper_from_data("paper", [fields]).questions
    source = "def total(n):\n    if n > 1:\n        raise ValueError(n)\n    return n"
    hinter = CodeGrader(Sandbox(), Gateway(ModelSettings())).hinter
    assert not hinter.hint(question, (), source).is_failing
    hint = hinter.hint(question, (), source, with_hidden=True)
    said = " ".join(step.render(language) for step in hint.steps for language in ("en", "zh"))
    assert hint.lines == (3,) and "Passed 1 of 2" in said
    assert not any(secret in said for secret in (SECRET_INPUT, "secret", "test_b"))
