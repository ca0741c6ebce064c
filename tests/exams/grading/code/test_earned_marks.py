"""A pass is sure only if the answer earned it, and a right answer loses nothing to the way it is tested."""

import pytest

from studyhall.exams.grading.code.comparison import same_value
from studyhall.exams.grading.code.file_doubts import doubt_of_path
from studyhall.exams.grading.code.java_doubts import is_out_of_reach, needs_newer_library
from studyhall.exams.grading.code.likeness import without_labels
from studyhall.exams.grading.code.names import code_in, defined_names
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import joined_files
from tests.support.programs import require

MAX = [{"call": "max([1, 5])", "expect": "5"}]
OWN_MAX = "def max(xs): return sorted(xs)[-1]\n"


def outcome(draft):
    return draft.score, draft.needs_review


@pytest.mark.parametrize(
    ("answer", "in_review"),
    [
        ("def maximum(xs): pass", True),
        ("from builtins import max", True),
        ("max = max", True),
        ("class Mine:\n    def max(self): pass", True),
        (OWN_MAX, False),
        ("def mine(xs): return sorted(xs)[-1]\nmax = mine", False),
    ],
)
def test_a_pass_that_the_library_earns_is_not_sure(mark, answer, in_review):
    assert outcome(mark("python", answer, tests=MAX)) == (12, in_review)


def test_an_import_earns_nothing_and_a_variable_does(mark):
    assert mark("python", "from math import *", tests=[{"call": "gcd(4, 6)", "expect": "2"}]).needs_review
    assert not mark("python", "sum = 3", tests=[{"code": "print(sum)", "output": "3"}]).needs_review


def test_every_name_of_the_solutions_that_a_test_uses_must_be_defined(mark):
    pair = "def pair(): return [1, 5]\n"
    fields = {"tests": [{"call": "max(pair())", "expect": "5"}], "solution": pair + OWN_MAX}
    assert outcome(mark("python", pair, **fields)) == (12, True)
    assert outcome(mark("python", OWN_MAX + pair, **fields)) == (12, False)


@pytest.mark.parametrize(
    ("language", "program", "names"),
    [
        ("java", "class Main { class Stack { Stack() {} } int sq(int n) { if (n) {} } }", {"Main", "sq"}),
        ("c", "int abs(int);\n#define len strlen\n/* int f() {} */ int g(int (*h)(int)) {}", {"g"}),
        ("cpp", "namespace my { int max(int a) {} } int strlen(char *s) {}", {"my"}),
        ("javascript", "const max = Math.max, f = (x) => x; function g() { function h() {} }", {"f", "g"}),
    ],
)
def test_only_what_a_test_can_reach_counts_as_defined(language, program, names):
    assert defined_names(code_in(program, language), language) == names


def test_the_students_c_function_is_called_and_not_the_compilers(mark):
    tests = [{"code": 'printf("%d", abs(-3));', "output": "3"}]
    assert outcome(mark("c", "int abs(int n) /* mine */ { return 0; }", tests=tests)) == (0, False)
    files = joined_files(
        {"main.c": 'int main() { printf("%d", abs(-3)); }', "a.c": "int abs(int n) { return 0; }"}
    )
    assert mark("c", files, tests=[{"output": "3"}]).score == 0
    fields = {"setup": 'int main() { printf("%d", abs(-3)); }', "tests": [{"output": "3"}]}
    assert outcome(mark("c", "int my_abs(int n) { return 0; }", **fields)) == (12, True)


def test_c_macros_and_inline_cost_nothing(mark):
    answer = "#define a 10\n#define N\n#define TWO 2\ninline int first(int v[]) { return v[0]; }"
    tests = [
        {"code": 'int x, N; int a[] = {4}; printf("%d", first(a) * TWO);', "output": "8"},
        {"code": 'int v[a] = {a}; printf("%d", first(v));', "output": "10"},
    ]
    assert outcome(mark("c", answer, tests=tests)) == (12, False)


@pytest.mark.parametrize(
    ("value", "expected", "same"),
    [
        ("True", "true", True),
        ("False", "true", False),
        ("None", "null", True),
        ("[True, None]", "[true, null]", True),
        ("{'a': ['b c', '1', 1]}", '{a: [b c, "1", 1]}', True),
        ("['true']", "[true]", False),
        ("'true'", "true", True),
        ("Point(1)", "[Point(1)", False),
    ],
)
def test_an_expected_value_may_be_spelled_as_in_json_or_yaml(value, expected, same):
    assert same_value([value], expected) is same


@pytest.mark.parametrize(
    ("expect", "solution", "value", "wanted"),
    [
        ("1", None, "'1'", (0, True)),
        ("1", "'1'", "'1'", (12, False)),
        ("1", "'1'", "1", (0, False)),
        ("true", None, "'true'", (12, True)),
        ("true", "True", "'true'", (0, False)),
    ],
)
def test_the_solution_settles_whether_a_text_is_expected(mark, expect, solution, value, wanted):
    fields = {
        "tests": [{"call": "f()", "expect": expect}],
        "solution": f"f = lambda: {solution}" * bool(solution),
    }
    assert outcome(mark("python", f"def f(): return {value}", **fields)) == wanted


@pytest.mark.parametrize(
    ("symbol", "place", "newer"),
    [
        ("method removeLast()", "variable xs of type List<Integer>", True),
        ("method clamp(int,int,int)", "class Math", True),
        ("method printn(int)", "variable out of type PrintStream", False),
        ("method size()", "variable s of type String", False),
        ("method reversed()", "variable xs of type int[]", False),
        ("method removeLast()", "class Box", False),
    ],
)
def test_a_name_that_the_jdk_lacks_may_be_a_newer_javas(symbol, place, newer):
    error = f"Box.java:1: error: cannot find symbol\nx\n^\n  symbol:   {symbol}\n  location: {place}\n"
    assert needs_newer_library("class Box {}", error) is newer
    assert not needs_newer_library("class Box {}", error + "Box.java:2: error: incompatible types")


def test_a_java_method_may_be_private_or_an_objects(mark):
    require("javac")
    answer = "final class Main { private static int a() { return 1; } private int b() { return 2; } }"
    tests = [{"code": "System.out.println(a() + b());", "output": "3"}]
    assert outcome(mark("java", answer, tests=tests)) == (12, False)
    error = "test:2: error: non-static method b() cannot be referenced from a static context"
    assert is_out_of_reach("Write b().", answer, error) and not is_out_of_reach("static b()", answer, error)


def test_javascript_may_export_its_function_and_try_it_later(mark):
    require("node")
    answer = "module.exports = { async one() { return 1; } };\nsetTimeout(() => console.log(7), 5);"
    tests = [{"code": "one().then(console.log)", "output": "1"}]
    assert outcome(mark("javascript", answer, tests=tests)) == (12, False)


def test_a_trial_call_that_crashes_under_a_test_file_goes_to_review(mark):
    file = "import unittest, a\nclass T(unittest.TestCase):\n    def test(self): assert a.f(1) == 1"
    draft = mark("python", "def f(n): return 1 / n\nprint(f(0))", test_files={"test_a.py": file})
    assert outcome(draft) == (0, True)


@pytest.mark.parametrize(
    ("path", "doubted"),
    [
        (r"C:\me\w.txt", True),
        ("Words.txt", True),
        ("../words.txt", True),
        ("./words.txt", False),
        ("a", False),
    ],
)
def test_the_teachers_file_may_be_sought_where_the_student_had_it(path, doubted):
    question = CodeQuestion(id="1", text="Count.", language="python", points=1, files={"words.txt": "a"})
    assert bool(doubt_of_path(question, f"print('a', open('{path}'))")) is doubted


@pytest.mark.parametrize(
    ("answer", "solution", "wanted"),
    [
        ("input('n: '); print(6, 2)", "", (12, False)),
        ("print('none')", "", (0, True)),
        ("print('none')", "print(3, 4)", (0, False)),
        ("print('Factors:', 6, 2)", "print(3, 4)", (0, True)),
    ],
)
def test_a_checker_needs_no_expected_output_to_tell_whose_fault_it_is(mark, answer, solution, wanted):
    checker = "def check(input, output):\n    a, b = map(int, output.split())\n    return a * b == int(input)"
    assert (
        outcome(
            mark("python", answer, checker={"source": checker}, solution=solution, tests=[{"input": "12"}])
        )
        == wanted
    )


def test_labels_and_an_echo_are_taken_out_for_a_checker():
    assert "2 6\n" in without_labels("The factors of 12 are 2 and 6\n", "12")
    assert without_labels("2 5\n", "12") == without_labels("none\n", "12") == []
