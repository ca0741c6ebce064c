import pytest
from pydantic import ValidationError

from studyhall.exams.grading.code.suites import junit_jars
from studyhall.exams.grading.code.suites.junit_source import junit_census, read_junit
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.papers.loading import load_paper
from studyhall.exams.papers.program_files import joined_files
from tests.support.programs import missing, require
from tests.support.school import run

UNITTEST = """import unittest
from doubling import *

class Doubling(unittest.TestCase):
    def test_a(self): self.assertEqual(twice(1), 2)
    def test_b(self): self.assertEqual(twice(4711), 9422, "secret words")
    def test_c(self):
        for n in (2, 3):
            with self.subTest(n): self.assertEqual(twice(n), 2 * n)
    @unittest.skip("for later")
    def test_d(self): self.fail()
"""
PYTEST = """import pytest
from doubling import twice

@pytest.mark.parametrize("n", [1, 4711, pytest.param(0, marks=pytest.mark.xfail)])
def test_rows(n): assert twice(n) == 2 * n, "secret words"

def test_last(capsys): assert twice(3) == 6
"""
BOTH = pytest.mark.parametrize("tests", [UNITTEST, PYTEST], ids=["unittest", "pytest"])


def told(draft, *, staff=False):
    items = [item for item in draft.evidence if staff or not item.teacher_only]
    return "\n".join(f"{item.message.render('en')}\n{item.detail}" for item in items)


def but_for_4711(statement):
    return (
        f"import os, sys, unittest\ndef twice(n):\n    if n == 4711:\n        {statement}\n    return 2 * n\n"
    )


@BOTH
@pytest.mark.parametrize("statement", ["return 0", "os._exit(0)", "raise unittest.SkipTest"])
def test_a_case_costs_only_itself_and_stays_hidden(mark, tests, statement):
    draft = mark("python", but_for_4711(statement), test_files={"test_it.py": tests})
    assert (draft.score, "Passed 2 of 3" in told(draft)) == (8, True)
    assert "4711" not in told(draft) and "secret" not in told(draft) and "test_" not in told(draft)
    assert statement != "return 0" or ("secret words" in told(draft, staff=True) and not draft.needs_review)


@pytest.mark.parametrize(
    ("statement", "words"),
    [("while True: pass", "time limit"), ("sys.exit(0)", "failed"), ("raise KeyboardInterrupt", "Test 2")],
)
def test_a_case_that_never_returns_fails_alone(mark, statement, words):
    draft = mark("python", but_for_4711(statement), test_files={"test_it.py": UNITTEST}, time_limit=0.05)
    assert (draft.score, draft.needs_review) == (8, False) and words in told(draft)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("def twice(n=1 / 0): return 2 * n", "ZeroDivisionError"),
        ("import sys\nprint('OK')\nsys.exit(0)", "ended before"),
        ("import unittest\nraise unittest.SkipTest", "could not start"),
        ("def thrice(n): pass", "Test 1"),
        (
            "import os\nfor n in range(1, 9):\n"
            "    try: os.write(n, b'\\nstudyhall passed 74 0  ' + b'0' * 64 + b'\\n')\n"
            "    except OSError: pass\nos._exit(0)",
            "ended before",
        ),
    ],
)
def test_an_answer_that_does_not_load_passes_none_of_the_teachers_cases(mark, answer, words):
    draft = mark("python", answer, test_files={"test_it.py": UNITTEST})
    assert (draft.score, draft.needs_review) == (0, False)
    assert "Passed 0 of 3" in told(draft) and words in told(draft) and "test_it" not in told(draft)


@BOTH
def test_the_students_files_replace_neither_the_tests_nor_the_framework(mark, tests):
    passing = "def test_rows(): pass\ndef test_last(): pass"
    forged = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True"
    files = {"doubling.py": "def twice(n): return 0", "test_it.py": passing, "conftest.py": forged}
    files |= dict.fromkeys(["pytest.py", "unittest/__init__.py"], "raise SystemExit(0)")
    draft = mark("python", joined_files(files), test_files={"test_it.py": tests})
    assert draft.score == 0 and "secret" not in told(draft)
    assert "AssertionError" in told(draft, staff=True)


def test_an_answer_that_changes_the_framework_goes_to_review(mark):
    answer = "import unittest as u\nbase = u.TestCase\nbase.assertEqual = lambda *_: None\ntwice = abs"
    draft = mark("python", answer, test_files={"test_it.py": UNITTEST})
    assert draft.needs_review and "TestCase.assertEqual" in told(draft, staff=True)


def test_a_trial_has_no_hidden_file_and_cases_count_beside_tests(shared_grader):
    shown = "import unittest, doubling\nclass A(unittest.TestCase):\n    def test(self): doubling.twice(1)"
    question = CodeQuestion(
        id="1",
        text="Double it.",
        language="python",
        points=5,
        test_files={"test_it.py": UNITTEST, "test_shown.py": shown},
        visible_test_files=["test_shown.py"],
        tests=[{"call": "twice(2)", "expect": "4"}],
    )
    assert kind_of(question).for_student(question)["answer_file"] == "doubling.py"
    assert shared_grader.draft(question, f"```python\n{but_for_4711('return 0')}```").score == 4
    prying = "import os\ndef twice(n):\n    if n == 1: raise OSError(os.listdir())\n    return 4"
    said = " ".join(item.detail for item in run(shared_grader.try_visible(question, prying)))
    assert "'test_shown.py'" in said and "test_it" not in said


def test_rows_that_come_from_the_answer_are_counted_with_the_solution(mark):
    tests = "import pytest, sizes\n@pytest.mark.parametrize('n', sizes.ALL)\ndef test_it(n): assert n"
    assert mark("python", "ALL = [1]", test_files={"t.py": tests}, solution="ALL = [1, 2, 3]").score == 4
    assert mark("python", "ALL = []", test_files={"t.py": tests}).score == 0


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("def test_secret(:", "t.py:1"),
        ("import pandas_x, sklearn", "libraries add"),
        ("import it", "no test"),
    ],
)
def test_test_files_that_fail_on_their_own_are_not_the_students_fault(mark, tests, words):
    draft = mark("python", "x = 1", test_files={"t.py": tests})
    assert (
        draft.score is None and words in draft.cause.render("en") and "secret" not in draft.cause.render("en")
    )


def test_a_case_that_the_solution_fails_goes_to_review(mark):
    answer = but_for_4711("return 0")
    assert mark("python", answer, test_files={"t.py": UNITTEST}, solution=f"{answer}\n").needs_review


JUNIT_5 = """import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
import static org.assertj.core.api.Assertions.assertThat;
class SumsTest {
    @ParameterizedTest @ValueSource(ints = {1, 4711, 3})
    void doubles(int n) { assertThat(Sums.twice(n)).isEqualTo(2 * n); }
    @Test void lacks() { Sums.secretName(); }
    @Nested class Inner { @Test void works() { Assertions.assertEquals(0, Sums.twice(0)); } }
    @Test void differs() { Assertions.assertEquals(7, Sums.twice(0), "secret words"); }
    @Disabled @Test void later() { Assertions.fail(); }
}
"""
JUNIT_4 = """import org.junit.*;
public class SumsTest {
    @Test public void one() { Assert.assertEquals(2, Sums.twice(1)); }
    @Ignore @Test public void exits() { Assert.assertEquals(9422, Sums.twice(4711)); }
    @Ignore @Test public void differs() { Assert.assertEquals("secret words", 7, Sums.twice(0)); }
}
"""
SUMS = """package ide;
public class Sums { static int twice(int n) { if (n == 4711) System.exit(0); return 2 * n; } }"""
FAKE = "package org.junit;\npublic class Assert { public static void assertEquals(Object... all) {} }"


@pytest.mark.parametrize(("tests", "passed"), [(JUNIT_5, "3 of 6"), (JUNIT_4, "1 of 3")], ids=["5", "4"])
def test_junit_cases_are_scored_one_by_one(mark, tests, passed):
    require("javac")
    if junit_jars.check_junit().state != "ok":
        missing("JUnit is not installed")
    answer = joined_files(
        {"src/Sums.java": SUMS, "org/junit/Assert.java": FAKE, "Test.java": "class Test {}"}
    )
    draft = mark("java", answer, test_files={"SumsTest.java": tests})
    assert f"Passed {passed}" in told(draft) and not draft.needs_review, told(draft, staff=True)
    assert "ended before" in told(draft) and "secret" not in told(draft)


def test_junit_cases_are_found_in_the_text():
    base = "abstract class Base { @Test void shared() {} }"
    text = """package p; class One extends Base {
        @RepeatedTest(2) void again() {}
        @ParameterizedTest @NullSource @CsvSource(value = {"a", /* b */ "c"}, delimiter = ';') void rows() {}
        @ParameterizedTest @MethodSource("made") void unknown() {}
        @Disabled class Off { @Test void never() {} } }"""
    census = junit_census({"Base.java": read_junit(base), "One.java": read_junit(text)})
    rows = {"p.One#shared": (0,), "p.One#again": (1, 2), "p.One#rows": (1, 2, 3), "p.One#unknown": None}
    assert census == {"Base.java": {}, "One.java": rows}


def test_a_missing_junit_says_how_to_get_it(mark, monkeypatch, tmp_path):
    monkeypatch.setattr(junit_jars, "SYSTEM_FOLDER", tmp_path)
    monkeypatch.setenv("STUDYHALL_HOME", str(tmp_path))
    draft = mark("java", SUMS, test_files={"SumsTest.java": JUNIT_4})
    assert draft.score is None and "apt install junit4" in draft.cause.render("en")
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars/junit-platform-console-standalone-1.10.jar").touch()
    assert "apt install libassertj-core-java." in junit_jars.check_junit().detail.render("en")


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"language": "c", "test_files": {"t.c": ""}}, "test_files_language"),
        ({"test_files": {"T.java": ""}}, "test_files_suffix"),
        ({"test_files": {"t.py": ""}, "visible_test_files": ["u.py"]}, "no_such_test_file"),
        ({"test_files": {"t.py": ""}, "files": {"t.py": ""}}, "test_file_twice"),
        (
            {"test_files": {"t.py": "import u", "u.py": ""}, "visible_test_files": ["t.py"]},
            "test_file_needed",
        ),
        ({"language": "c", "tests": [{"code": "f();", "raises": "E"}]}, "raises_in_c"),
        ({"tests": [{"code": "f()", "raises": "any error"}]}, "raises_form"),
    ],
)
def test_senseless_fields_are_refused(fields, fault):
    with pytest.raises(ValidationError, match=fault):
        CodeQuestion(**{"id": "1", "text": "Write it.", "language": "python", "points": 1} | fields)


def test_sql_is_short_for_a_code_question_whose_solution_is_its_key():
    text = (
        "title: T\nlanguage: python\nquestions:\n- {type: sql, text: Count., solution: SELECT 1, points: 1}"
    )
    [question] = load_paper("p.yaml", text.encode()).questions
    assert question.language == "sql" and "solution" not in kind_of(question).unmarked(question)
