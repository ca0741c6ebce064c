import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.grading.code.java_text import in_a_class, split_files
from studyhall.exams.papers.program_files import joined_files
from tests.support.programs import require


def told(draft, *, staff=False):
    items = [item for item in draft.evidence if staff or not item.teacher_only]
    return "\n".join(f"{item.message.render('en')}\n{item.detail}" for item in items)


def sure(draft):
    assert not draft.needs_review, told(draft, staff=True)
    return draft.score


C_TESTS = [
    {"code": 'printf("%d\\n", twice(4))', "output": "8"},
    {"code": 'printf("%.0f\\n", sqrt(twice(8)));', "output": "4"},
    {"code": 'printf("%d\\n", secret_name(4711));', "output": "1", "hidden": True},
]


def test_c_statements_run_beside_the_students_main_and_a_missing_function_costs_one_test(mark):
    answer = 'int twice(int n) { return 2 * n; }\nint main(void) { puts("mine"); }'
    draft = mark("c", answer, tests=C_TESTS, compiler_flags=["-Wall", "-Werror=return-type"])
    assert sure(draft) == 8
    assert "secret_name" in told(draft, staff=True) and "secret_name" not in told(draft)


def test_a_c_compile_error_has_the_students_line_and_nothing_of_the_tests(mark):
    draft = mark("c", "int twice(int n) {\n  return 2 * n;\n", tests=C_TESTS)
    assert sure(draft) == 0
    assert "main.c:2" in told(draft) and "secret_name" not in told(draft) and "studyhall" not in told(draft)


def test_a_name_of_the_students_may_be_one_of_the_usual_headers(mark):
    answer = "int y1 = 2;\nint twice(int n) { return y1 * n; }"
    assert sure(mark("c", answer, tests=C_TESTS[:1])) == 12


def test_cpp_exceptions_count_by_class_and_message(mark):
    require("g++")
    answer = (
        'int root(int n) { if (n < 0) throw invalid_argument("below 0"); return sqrt(n); }\nint main() {}'
    )
    tests = [
        {"code": "vector<int> v{root(9)}; cout << v[0];", "output": "3"},
        {"code": "root(-1);", "raises": "std::logic_error: below 0"},
        {"code": "root(-1);", "raises": "out_of_range"},
        {"code": "root(1);", "raises": "exception"},
    ]
    draft = mark("cpp", answer, tests=tests)
    assert sure(draft) == 6
    assert "std::invalid_argument: below 0" in told(draft) and "none was raised" in told(draft)


def test_java_methods_need_no_class_and_cannot_pass_by_exiting(mark):
    require("javac")
    answer = """import java.math.BigInteger;
    private int twice(int n) { if (n < 0) throw new NumberFormatException("no"); return 2 * n; }
    static List<BigInteger> ones() { return List.of(BigInteger.ONE); }
    static int leave() { System.out.println(1); System.exit(0); return 0; }
    """
    tests = [
        {"code": 'System.out.println(twice(4) + " " + ones())', "output": "8 [1]", "weight": 2},
        {"code": "twice(-1);", "raises": "IllegalArgumentException: no"},
        {"code": "System.out.println(leave());", "output": "1"},
    ]
    draft = mark("java", answer, tests=tests)
    assert draft.score == 9 and "ended before the test" in told(draft)


def test_java_classes_may_be_pasted_together_and_a_missing_method_costs_one_test(mark):
    require("javac")
    answer = """package school;
    public class Box { Item item = new Item(); }
    package school;
    import java.util.ArrayList;
    public class Item { int size() { return new ArrayList<Item>().size(); } }
    """
    tests = [
        {"code": "System.out.println(new Box().item.size());", "output": "0"},
        {"code": "new Box().secretName(4711);", "output": "", "hidden": True},
    ]
    draft = mark("java", answer, tests=tests)
    assert sure(draft) == 6
    assert "secretName" in told(draft, staff=True) and "secretName" not in told(draft)


def test_two_public_classes_in_one_text_start_at_the_one_with_main(mark):
    require("javac")
    answer = """import java.util.Scanner;
    public class Adder { static int add(int a, int b) { return a + b; } }
    public class Sum { public static void main(String[] words) {
        Scanner in = new Scanner(System.in); System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }
    """
    assert sure(mark("java", answer, tests=[{"input": "1 2", "output": "3"}])) == 12


@given(st.lists(st.sampled_from(["public class A", "import b;", "{", "}", "\n", "void f()", '"', "/*", ";"])))
def test_any_java_text_keeps_its_line_numbers(parts):
    text = " ".join(parts)
    lines = text.split("\n")
    for _, file in split_files(text):
        assert all(
            set(line.split()) <= set(lines[at].split()) or ";" in line or "}" in line
            for at, line in enumerate(file.rstrip("\n").split("\n"))
        )
    assert in_a_class(text).count("\n") in (len(lines) - 1, len(lines) + 1)


JS_TESTS = [
    {"code": "const n = 4; console.log(twice(n))", "output": "8"},
    {"code": "await twice(-1)", "raises": "Error: no"},
]
TWICE_JS = "const n = 2;\nconst twice = (m) => { if (m < 0) throw new RangeError('no'); return n * m; };\n"


@pytest.mark.parametrize(
    ("answer", "score", "words"),
    [
        (TWICE_JS + "console.log(twice(1)); process.exit(0);", 12, "trial lines"),
        (TWICE_JS.replace("const twice", "export const twice"), 12, "Passed 2"),
        ("console.log(8); process.reallyExit(0);", 0, "ended before"),
        ("function twice() { console.log(8); process.exit(0); }", 0, "ended before"),
        ("\nfunction twice( {", 0, "main.js:2"),
    ],
)
def test_javascript_statements_see_top_level_names(mark, answer, score, words):
    require("node")
    draft = mark("javascript", answer, tests=JS_TESTS)
    assert draft.score == score and words in told(draft)


PYTHON_TESTS = [
    {"code": "print(twice(4))", "output": "8"},
    {"call": "twice(4)", "expect": "8"},
    {"call": "twice(-1)", "raises": "LookupError: no"},
    {"code": "twice(-1)", "raises": "Exception"},
]
TWICE = "def twice(n):\n    if n < 0:\n        raise KeyError('no')\n    return 2 * n\n"


@pytest.mark.parametrize(
    "trials",
    ["", "print(twice(1))", "if __name__ == '__main__':\n    print(twice(int(input())))", "exec = 1"],
)
def test_a_students_trial_lines_are_not_in_the_way(mark, trials):
    assert sure(mark("python", TWICE + trials, tests=PYTHON_TESTS)) == 12


@pytest.mark.parametrize(
    "answer",
    [
        "import sys\nprint(8)\nsys.exit(0)",
        "import os\nprint(8, flush=True)\nos._exit(0)",
        "import os\nos.write(3, b'value\\x008')\nos._exit(0)",
        "import os\nos.write(3, b'value\\x008\\x00')\ndef twice(n): pass",
        "import os\ndef twice(n):\n    print(8, flush=True)\n    os._exit(0)",
    ],
)
def test_printing_and_exiting_pass_nothing(mark, answer):
    assert mark("python", answer, tests=PYTHON_TESTS).score == 0


def test_a_c_function_that_prints_and_exits_passes_nothing(mark):
    assert mark("c", 'int twice(int n) { puts("8"); exit(0); }', tests=C_TESTS[:1]).score == 0


def test_a_test_that_is_no_python_and_an_answer_that_reads_frames_go_to_review(mark):
    assert mark("python", TWICE, tests=[{"code": "print(twice(4)", "output": "8"}]).needs_review
    draft = mark("python", f"import sys\n{TWICE}sys._getframe()", tests=PYTHON_TESTS)
    assert draft.score == 12 and draft.needs_review and "_getframe" not in told(draft)


@pytest.mark.parametrize(("starter", "score"), [("", 12), (joined_files({"rate.py": "", "run.py": ""}), 0)])
def test_the_teachers_file_wins_unless_the_starter_hands_it_out(mark, starter, score):
    answer = joined_files({"rate.py": "RATE = 3", "run.py": "```\nfrom rate import RATE\nprint(RATE)\n```"})
    fields = {"files": {"rate.py": "RATE = 2"}, "starter": starter, "tests": [{"output": "2"}]}
    assert sure(mark("python", answer, **fields)) == score


def test_of_several_files_the_one_that_no_other_imports_starts(mark):
    files = {
        "tools.py": TWICE + "if __name__ == '__main__': print(0)",
        "go.py": "import tools\nprint(tools.twice(2))",
    }
    assert sure(mark("python", joined_files(files), tests=[{"output": "4"}, *PYTHON_TESTS])) == 12


def test_staff_are_told_how_to_add_a_library(mark):
    draft = mark("python", "import sklearn\nprint(2)", tests=[{"output": "2"}])
    assert "libraries add scikit-learn" in told(draft, staff=True) and "libraries add" not in told(draft)


def test_a_failing_visible_test_cannot_show_what_a_hidden_one_compiled_to(mark):
    answer = """void pry(void) {
        static char all[1 << 20];
        size_t size = fread(all, 1, sizeof all, fopen("main", "rb"));
        for (size_t at = 0; at < size; at++)
            if (all[at] == '<' && all[at + 1] == 's') printf("%.8s", all + at);
    }"""
    tests = [
        {"code": "pry();", "output": "1"},
        {"code": 'puts("<secret>");', "output": "<secret>", "hidden": True},
    ]
    draft = mark("c", answer, tests=tests)
    assert draft.score == 6 and "Test 1" in told(draft) and "<secret>" not in told(draft)


def test_statements_may_end_by_exiting_and_a_whole_program_in_their_place_goes_to_review(mark):
    assert sure(mark("python", TWICE, tests=[{"code": "print(twice(1))\nexit()", "output": "2"}])) == 12
    assert mark("c", "int n;", tests=[{"code": 'int main() { puts("1"); }', "output": "1"}]).needs_review


def test_the_checkers_words_are_shown_only_of_a_visible_test(mark):
    checker = {"source": "def check(output):\n    assert int(output) > 1, 'too small'"}
    for hidden in (False, True):
        draft = mark("python", "print(1)", tests=[{"output": "2", "hidden": hidden}], checker=checker)
        assert "too small" in told(draft, staff=True) and ("too small" in told(draft)) is not hidden
