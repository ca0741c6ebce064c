"""A run on a student's own input, its errors' places, and answers shown file by file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studyhall.core.messages import Message
from studyhall.exams.display.answer_files import by_file
from studyhall.exams.display.error_places import error_places
from studyhall.exams.grading.code.running import ProgramRunner
from studyhall.exams.grading.code.trials import run_on_input
from studyhall.exams.grading.draft_views import highlighted
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import as_binary, files_in, joined_files
from studyhall.exams.papers.schema import StudentQuestion
from studyhall.sandbox import Sandbox
from tests.support.programs import require

JAVA = {
    "Main.java": "public class Main {\n public static void main(String[] a) { p.Box.open(); }\n}",
    "p/Box.java": 'package p;\npublic class Box {\n public static void open() { Integer.parseInt("x"); }\n}',
}


@pytest.fixture(scope="module")
def sandbox():
    for program in ("bwrap", "gcc", "javac", "node"):
        require(program)
    return Sandbox()


def question(language="python", **fields):
    return CodeQuestion(id="1", text="Write it.", points=1, language=language, **fields)


def places(asked, answer, evidence):
    return [place for item in evidence for place in error_places(asked, answer, item, "en")]


@pytest.mark.parametrize(
    ("asked", "answer", "file", "line", "words"),
    [
        (question(setup="a = 1\nb = 2"), "x = 1\nx = = 2", None, 2, "SyntaxError"),
        (question(files={"given.py": "def f():\n    1 / 0"}), "\nimport given\ngiven.f()", None, 3, "Zero"),
        (question(), {"a.py": "import b", "b.py": "import json\njson.loads('')"}, "b.py", 2, "JSONDecode"),
        (
            question("c"),
            {"m.c": '#include "u.h"\nint main() {}', "u.h": "\nint x = y;"},
            "u.h",
            2,
            "undeclared",
        ),
        (question("javascript"), "function f() {\n  null.x;\n}\nf();", None, 2, "TypeError"),
        (question("java"), JAVA, "p/Box.java", 3, "NumberFormatException"),
    ],
)
def test_an_error_is_placed_in_the_students_own_file(sandbox, asked, answer, file, line, words):
    answer = answer if isinstance(answer, str) else joined_files(answer)
    [place] = places(asked, answer, run_on_input(sandbox, asked, answer, ""))
    assert (place.file, place.line) == (file, line) and words in place.message


def test_a_failed_test_is_marked_with_the_errors_own_words(sandbox):
    asked, answer = question("javascript", tests=[{"code": "f()", "output": ""}]), "\nconst f = () => null.x;"
    [place] = places(asked, answer, ProgramRunner(sandbox).draft(asked, answer, visible_only=True).evidence)
    assert place.line == 2 and place.message.startswith("TypeError: ")


def test_own_input_reaches_the_program_and_no_test_file_does(sandbox):
    asked = question(test_files={"test_secret.py": "def test_a(): ..."}, reads="in.txt", writes="out.txt")
    program = "import os\nprint(os.listdir())\nopen('out.txt', 'w').write(open('in.txt').read() * 2)"
    printed, written, ending = run_on_input(sandbox, asked, program, "你好")
    assert "in.txt" in printed.detail and "secret" not in printed.detail
    assert (written.detail, ending.message.key) == ("你好\n你好\n", "exams.trial_finished")


def test_a_span_keeps_its_place_in_its_file():
    answer = joined_files({"a.py": "==> x <==\n", "b.py": "\nx.sort()"})
    start = answer.index("sort")
    found = Evidence(outcome="missed", message=Message("exams.code_not_compiled"), span=(start, start + 4))
    [place] = places(question(), answer, [found])
    assert (place.file, place.line, place.columns) == ("b.py", 2, (2, 6))
    assert by_file(highlighted(answer, [found]))[1] == (
        "b.py",
        [("\nx.", None), ("sort", "missed"), ("()", None)],
    )


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["=", "==> a <==", "\n", "\r", "x"])).map("".join), min_size=1, max_size=3
    )
)
def test_each_file_is_shown_as_it_is_run(texts):
    answer = joined_files({f"f{number}": text for number, text in enumerate(texts)})
    shown = {name: "".join(text for text, _ in own) for name, own in by_file([(answer, None)])}
    assert shown == files_in(answer)


def test_a_student_gets_nothing_hidden_and_nothing_huge():
    asked = question(
        tests=[{"input": "1" * 9000, "output": "2"}] * 500
        + [{"input": "secret", "output": "", "hidden": True}],
        test_files={"test_open.py": "open", "test_secret.py": "secret"},
        visible_test_files=["test_open.py"],
        files={"big.csv": "3" * 10**6, "small.txt": "whole", "a.bin": as_binary(b"\0" * 10**6)},
    )
    shown = StudentQuestion.of(asked)
    assert "secret" not in shown.model_dump_json() and len(shown.model_dump_json()) < 250_000
    assert (shown.files["small.txt"], shown.files["a.bin"], shown.files["big.csv"][-2:]) == (
        "whole",
        None,
        "3…",
    )
    assert (shown.visible_test_files, shown.more_visible_tests) == ({"test_open.py": "open"}, 450)
