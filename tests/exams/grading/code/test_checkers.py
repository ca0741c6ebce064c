import pytest

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code import checkers
from studyhall.exams.grading.code.checkers import checked
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.papers.loading import paper_from_data
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Execution, Limits, Run, Sandbox
from tests.support.programs import require

DIVIDES = (
    "def check(input, output, expected):\n    return 1 < int(output) and int(input) % int(output) == 0\n"
)
READ = "import sys\nread = lambda at: int(open(sys.argv[at]).read())\n"
TESTLIB = """#include "testlib.h"
int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    int n = inf.readInt(), given = ouf.readInt(2, n);
    if (given == 7) ans.readInts(2);
    if (given == 8) quitp(0.5, "half");
    if (n % given) quitf(_wa, "%d does not divide it", given);
    quitf(_ok, "fine");
}"""


@pytest.fixture(scope="module")
def sandbox():
    require("bwrap")
    return Sandbox()


def question_with(checker, tests=({"input": "12", "output": "2"},)):
    fields = {"type": "code", "text": "Print a divisor.", "language": "python", "points": 4}
    [question] = paper_from_data("p", [fields | {"checker": checker, "tests": list(tests)}]).questions
    return question


def judged(sandbox, checker, *outputs):
    question = question_with(checker)
    execution = Execution(tuple(Run("finished", stdout=output) for output in outputs))
    return checked(sandbox, question, question.tests * len(outputs), execution).runs


@pytest.mark.parametrize(
    "checker",
    [
        DIVIDES,
        "def check(a, b, c):\n    return int(a) % int(b) == 0, 'words'",
        "def is_right(output):\n    if int(output) in (2, 3):\n        return True",
        "def check(expected, output):\n    assert int(output) <= int(expected) + 1, 'too large'",
        READ + "sys.exit(read(1) % read(2))",
        READ + "def check():\n    return read(1) % read(2) == 0\nif not check():\n    sys.exit('no')",
        READ + "print('WA' if read(1) % read(2) else 'AC')",
        "assert 12 % int(input()) == 0",
        {"protocol": "hustoj", "source": READ + "sys.exit(read(1) % read(3))"},
        {"protocol": "qduoj", "source": READ + "sys.exit(read(1) % read(2) > 0)"},
        {
            "protocol": "kattis",
            "arguments": "40",
            "source": READ + "sys.exit(read(2) + int(sys.argv[4]) + bool(read(1) % int(input())))",
        },
        {"protocol": "lemon", "source": READ + "print(100 * (read(2) < 4), file=open(sys.argv[5], 'w'))"},
        {"protocol": "syzoj", "source": "print(100 * (int(open('user_out').read()) < 4))"},
    ],
)
def test_a_checker_takes_any_right_output_and_no_garbage(sandbox, checker):
    runs = judged(sandbox, checker, "3\n", "5\n", "three\n", "")
    assert [run.accepted for run in runs] == [True, False, False, False]


@pytest.mark.parametrize(
    ("checker", "cause"),
    [
        ("def check(:", "checker_failed"),
        ("def check(output):\n    return [True, True, True][int(output)]", "checker_failed"),
        ("def check(output):\n    return int('one') == 1", "checker_failed"),
        ("import sys\nsys.exit(42)", "checker_failed"),
        ("import os\nos.abort()\nassert 0", "checker_failed"),
        ({"protocol": "kattis", "source": "pass"}, "checker_failed"),
        ({"protocol": "hustoj", "source": "assert False"}, "checker_failed"),
        ("def check(output):\n    output == '3'", "checker_no_verdict"),
        ("def check(output):\n    return 'wrong'", "checker_no_verdict"),
        ("import sys\nok = sys.argv[2] == ''", "checker_no_verdict"),
        ({"protocol": "syzoj", "source": "print(40)"}, "checker_partly"),
        ("while True: pass", "checker_stopped"),
        ({"language": "c", "source": "int main( {"}, "checker_not_compiled"),
    ],
)
def test_a_broken_checker_fails_nobody(sandbox, monkeypatch, checker, cause):
    monkeypatch.setattr(checkers, "LIMITS", Limits(seconds=0.5))
    with pytest.raises(Unavailable) as raised:
        judged(sandbox, checker, "3")
    assert raised.value.message.key == f"exams.{cause}"


def test_a_testlib_checker_runs_without_its_header(sandbox):
    require("g++")
    runs = judged(sandbox, TESTLIB, "3\r\n", "5", "1", "3 4", "03", "x", "", "9" * 30)
    assert [run.accepted for run in runs] == [True] + [False] * 7
    assert runs[1].remark == "5 does not divide it"
    for output, cause in (("7", "failed"), ("8", "partly")):
        with pytest.raises(Unavailable) as raised:
            judged(sandbox, TESTLIB, output)
        assert raised.value.message.key == f"exams.checker_{cause}"


def test_an_answer_is_marked_by_a_checker_that_it_cannot_see(sandbox):
    grader = CodeGrader(sandbox, Gateway(ModelSettings()))
    tests = [{"input": "12", "output": "2"}, {"input": "4711", "hidden": True}]
    question = question_with(DIVIDES, tests)
    whole, half = grader.draft(question, "print(input())"), grader.draft(question, "print(4)")
    assert (whole.score, half.score, half.needs_review) == (4, 2, False)
    assert grader.draft(question, "import os\nprint(input() if len(os.listdir()) == 1 else 1)").score == 4

    broken = grader.draft(
        question_with("def check(input):\n    return {'12': True}[input]", tests), "print(1)"
    )
    assert (broken.score, broken.needs_review) == (None, True)
    assert "KeyError, checker.py:2" in broken.cause.render("zh")
    assert "4711" not in broken.model_dump_json()


def test_a_checker_judges_the_value_of_a_call(sandbox):
    checker = "def check(output, expected):\n    return sorted(eval(output)) == eval(expected)"
    question = question_with(checker, [{"call": "f()", "expect": "[1, 2]"}])
    grader = CodeGrader(sandbox, Gateway(ModelSettings()))
    assert [grader.draft(question, f"def f(): return {value}").score for value in ([2, 1], [2])] == [4, 0]
