"""Hints for programs, from the command and in the product, with the real sandbox."""

import csv
import json

import pytest
import yaml
from playwright.sync_api import expect
from typer.testing import CliRunner

from studyhall.cli.app import build_app
from studyhall.sandbox import Sandbox
from tests.support.exams import SatExam, single
from tests.support.programs import require
from tests.support.sitting import OpenExam

pytestmark = pytest.mark.usefixtures("no_encoder")

SECRET_INPUT, SECRET_OUTPUT = "137", "9453"
TESTS = [
    {"input": "1\n", "output": "1\n"},
    {"input": "4\n", "output": "10\n"},
    {"input": f"{SECRET_INPUT}\n", "output": f"{SECRET_OUTPUT}\n", "hidden": True},
]
SOLUTION = "print(sum(range(int(input()) + 1)))"
PYTHON = """n = int(input("How far? "))
total = 0
i = 1
while i <= n:
    total += i
    i += 1
print(total)
"""
ONE_SHORT = PYTHON.replace("<=", "<")
FAILS_HIDDEN_ONLY = f"{PYTHON}if n > 100:\n    raise ValueError(n, total)\n"
C = """#include <stdio.h>
int main(void) {
    int n, i, total = 0;
    scanf("%d", &n);
    for (i = 1; i <= n; i++)
        total += i;
    printf("%d\\n", total);
    return 0;
}
"""
CPP = """#include <cstdio>
struct Sum { int value; Sum operator+(int more) const { return {value + more}; } };
int main() {
    int n;
    scanf("%d", &n);
    Sum total{0};
    for (int i = 1; i <= n; i++)
        total = total + n;
    printf("%d\\n", total.value);
}
"""
JAVA = """public class Main {
    public static void main(String[] args) {
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(n + 1 / 2.0 > 0 ? half(n) : 0);
    }
    static int half(int n) {
        return n * n + n / 2;
    }
}
"""


def summing(language="python", **fields):
    question = {"id": "1", "type": "code", "text": "Add 1 to n.", "language": language, "points": 3}
    return question | {"tests": TESTS, "solution": SOLUTION if language == "python" else ""} | fields


def hints(folder, question, sources, status=0):
    """By the names of the sources."""
    require("bwrap")
    (folder / "paper.yaml").write_text(yaml.safe_dump({"title": "Quiz", "questions": [question]}))
    with (folder / "class.csv").open("w", newline="") as table:
        csv.writer(table).writerows([["student_id", "1"], *enumerate(sources.values(), 1000)])
    arguments = ["hint", str(folder / "paper.yaml"), str(folder / "class.csv"), "--json"]
    done = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    names = list(sources)
    return {names[int(line["student_id"]) - 1000]: line for line in map(json.loads, done.stdout.splitlines())}


def firsts(found):
    return {name: (line["lines"][0], line["basis"]) for name, line in found.items()}


def test_python_programs_get_their_lines_and_no_secret(tmp_path, monkeypatch):
    def watched(self, program, cases, *limits):
        sent.append(repr((program, cases)))
        return run(self, program, cases, *limits)

    sent, run = [], Sandbox.run
    monkeypatch.setattr(Sandbox, "run", watched)
    sources = {
        "right": PYTHON,
        "blank": "",
        "one short": ONE_SHORT,
        "label": PYTHON.replace("print(total)", "print('The sum is', total)"),
        "unclosed": PYTHON.replace("i <= n:", "i <= n"),
        "misspelt": PYTHON.replace("total += i", "total += j"),
        "echo": FAILS_HIDDEN_ONLY,
        "forbidden": "n = int(input())\nprint(sum(range(n + 1)))",
    }
    found = hints(tmp_path, summing(forbidden=["sum"]), sources)
    assert {name: line["lines"][0] for name, line in found.items() if name != "echo"} == {
        "one short": 4,
        "label": 7,
        "unclosed": 4,
        "misspelt": 5,
        "forbidden": 2,
    }
    assert 9 in found["echo"]["lines"]
    what, where, idea = found["one short"]["hint"].split("\n")
    assert what.startswith("Passed 0 of 3 tests. Test 1") and "line 4" in where and "edges" in idea
    said = " ".join(line["hint"] for line in found.values())
    assert not any(secret in said for secret in (SECRET_INPUT, SECRET_OUTPUT, SOLUTION, "<="))
    assert not any(secret in request for secret in (SECRET_OUTPUT, SOLUTION) for request in sent)


def test_an_endless_loop_is_named_and_a_guess_is_called_one(tmp_path):
    question = summing(tests=[{"call": "total(4)", "expect": "10"}], time_limit=0.2)
    sources = {
        "endless": "def total(n):\n    found = 0\n    while n > 0:\n        found += n\n    return found",
        "no return": "def total(n):\n    if n < 2:\n        return n\n    elif n < 3:\n        return 3",
        "library": "import numpy\ndef total(n):\n    return int(numpy.arange(n + 1).sum())",
        "far off": "def total(n):\n    words = str(n)\n    return words",
    }
    found = hints(tmp_path, question, sources)
    assert found["library"]["basis"] == "guess" and "may need a library" in found["library"]["hint"]
    assert firsts(found)["endless"][0] == 3
    assert firsts(found)["no return"] == (5, "ended")
    assert found["far off"]["basis"] == "guess" and "could not tell" in found["far off"]["hint"]


def test_c_programs_under_strict_flags(tmp_path):
    require("gcc")
    sources = {
        "sign": C.replace("+=", "-="),
        "prompt": C.replace("    scanf", '    printf("n? ");\n    scanf'),
        "silent": C.replace('    printf("%d\\n", total);\n', ""),
    }
    question = summing("c", compiler_flags="-Wall -Werror -ansi -pedantic", exact=True)
    assert firsts(hints(tmp_path, question, sources)) == {
        "sign": (6, "repair"),
        "prompt": (4, "repair"),
        "silent": (7, "ended"),
    }


@pytest.mark.parametrize(
    ("language", "compiler", "source", "line"), [("cpp", "g++", CPP, 8), ("java", "javac", JAVA, 7)]
)
def test_repairs_that_do_not_compile_leave_the_others(tmp_path, language, compiler, source, line):
    require(compiler)
    assert firsts(hints(tmp_path, summing(language), {"one": source})) == {"one": (line, "repair")}


def test_with_no_sandbox_the_command_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("STUDYHALL_SANDBOX", "off")
    assert hints(tmp_path, summing(), {"one short": ONE_SHORT}, status=1) == {}


def test_while_sitting_hints_are_the_teachers_choice_and_know_no_hidden_test(school):
    require("bwrap")
    paper = {"title": "Quiz", "hints": True, "questions": [summing(), summing(id="2", hints=False)]}
    exam = OpenExam(school, paper, pause_qa=True)

    def ask(question_id, text, **options):
        return exam.call("POST", "/sitting/hint", {"question_id": question_id, "text": text}, by=0, **options)

    assert school.student.page(f"{exam.url}/sit").count("data-hint ") == 1
    assert ask("1", ONE_SHORT)["lines"][0] == 4
    [step] = ask("1", FAILS_HIDDEN_ONLY)["steps"]
    assert step["text"].startswith("Passed 2 of 2")
    ask("2", ONE_SHORT, status=409)
    ask("1", " ", status=422)
    with school.services.code_grader.hinter._asking.for_person(school.student.actor.id):
        ask("1", ONE_SHORT, status=429)
    exam.call("POST", "/close")
    ask("1", ONE_SHORT, status=409)


def test_after_publishing_a_student_takes_one_step_at_a_time(school, live, visit):
    require("bwrap")
    assert school.student
    exam = SatExam(school, [summing(), single("2", "types")], {"001": [ONE_SHORT, "B"]})

    def ask(question_id, status):
        address = f"/notebook/{exam.id}/hint?question_id={question_id}"
        school.student.api("POST", address, {"text": ONE_SHORT}, status=status)

    ask("1", 404)
    exam.mark(school.student, "1", 0)
    exam.publish()
    ask("2", 409)
    live.start()
    page = visit(school.student, f"/exams/{exam.id}/results")
    page.get_by_role("link", name="Try again, with hints").click()
    steps = page.locator("[data-hints] > .notice")
    page.get_by_role("button", name="Hint").click()
    expect(steps).to_have_count(1, timeout=60_000)
    page.get_by_role("button", name="Next hint").click()
    expect(steps.nth(1)).to_contain_text("4 | while i < n:")
    page.get_by_role("button", name="Next hint").click()
    expect(steps).to_have_count(3)
    expect(page.locator("[data-hint]")).to_be_disabled()
    page.locator(".cm-content").fill(PYTHON)
    page.get_by_role("button", name="Hint").click()
    expect(steps).to_contain_text(["nothing to mend"], timeout=60_000)

    OpenExam(school, pause_qa=True)
    ask("1", 409)
