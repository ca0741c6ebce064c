"""The parts of finding suspect lines that need no tests to run."""

import random
from typing import get_args

import pytest

from studyhall.core.messages import catalogue
from studyhall.diagnosis.suspects.locating import LONGEST_WATCHED, suspects_of_build
from studyhall.diagnosis.suspects.outline import ProgramOutline
from studyhall.diagnosis.suspects.repairs import applied, repairs_of
from studyhall.diagnosis.suspects.schemas import Basis, Theme
from studyhall.diagnosis.suspects.switching import switched
from studyhall.diagnosis.suspects.traces import WrongOutput, read_trace, wrong_output
from studyhall.sandbox import Program, Run, Sandbox
from tests.support.programs import require

PYTHON = """def total(items):
    for item in items:
        count = 0
        if item > 1 and not item % 2:
            count += item / 2 + 1  # 一半
        print(count)
"""
C = """int main(void) {
    int i, sum;
    for (i = 0; i < 3; i++) { if (i) sum += i; else continue; }
    printf("%d é", sum);
    return 0;
}
"""
JAVA = "class A { static int f(int n) { int s = 1; while (n > 0) { s *= n; n--; } return s; } }"


@pytest.mark.parametrize(
    ("pieces", "expected", "exact", "wrong"),
    [
        pytest.param(["Number? ", "4\n"], "4\n", False, WrongOutput(1, "text"), id="a prompt"),
        pytest.param(["a\n", "5\n"], "a\n4\n", False, WrongOutput(2, "value"), id="another number"),
        pytest.param(["1:5\n"], "01:05\n", False, WrongOutput(1, "text"), id="padding"),
        pytest.param(["2.333333"], "2.33", False, WrongOutput(1, "text"), id="rounding"),
        pytest.param(["a  \n", "5"], "a\r\n4", False, WrongOutput(2, "value"), id="unseen spaces"),
        pytest.param(["a \n", "4"], "a\n4", True, WrongOutput(1, "text"), id="spaces that count"),
        pytest.param(["a", "b"], "ab\n", True, WrongOutput(2, "short"), id="a line end that counts"),
        pytest.param(["a", "b"], "ab\n", False, None, id="right"),
        pytest.param([], "4", False, WrongOutput(0, "short"), id="nothing"),
    ],
)
def test_the_first_wrong_character_is_traced_to_its_line(pieces, expected, exact, wrong):
    printed = "".join(f"\x1eP{line}\x1f{piece}" for line, piece in enumerate(pieces, 1))
    assert wrong_output(read_trace(Run("finished", stdout=printed)), expected, exact=exact) == wrong


@pytest.mark.parametrize(("language", "source"), [("python", PYTHON), ("c", C), ("cpp", C), ("java", JAVA)])
def test_every_repair_changes_the_program_and_leaves_it_well_formed(language, source):
    outline = ProgramOutline(language, source)
    repairs = repairs_of(outline, range(10))
    assert len(repairs) > 20
    for repair in repairs:
        repaired = applied(outline.data, repair.replacements)
        assert repaired != source
        assert not ProgramOutline(language, repaired).root.has_error, repaired


@pytest.mark.parametrize(("language", "source"), [("python", PYTHON), ("c", C), ("cpp", C), ("java", JAVA)])
def test_a_mangled_program_breaks_nothing(language, source):
    chance = random.Random(0)
    for _ in range(60):
        start, end = sorted(chance.sample(range(len(source)), 2))
        mangled = source[:start] + chance.choice(["", "(", "}", "\n", source[start:end] * 2]) + source[end:]
        outline = ProgramOutline(language, mangled)
        repairs = repairs_of(outline, range(100))
        assert all(1 <= line <= mangled.count("\n") + 1 for repair in repairs for line in repair.lines)
        if language != "python":
            built = switched(Program(language, mangled), outline, dict(enumerate(repairs, 1)))
            assert all(
                f"/*repair {number}*/" in built.program.source for number in range(1, len(repairs) + 1)
            )


def test_every_theme_and_basis_has_its_words():
    assert {f"theme_{theme}" for theme in get_args(Theme)} <= set(catalogue("diagnosis"))
    assert {f"hint_basis_{basis}" for basis in get_args(Basis) if basis != "guess"} <= set(catalogue("exams"))


def test_indentation_too_deep_for_the_parser_is_not_parsed():
    require("bwrap")
    lines = ["\t" * (depth // 8) + " " * (depth % 8) + "a:" for depth in range(515)]
    program = Program("python", "\n".join(lines) + "'")
    assert len(program.source) < LONGEST_WATCHED
    found = suspects_of_build(Sandbox(), program, 'File "main.py", line 1')
    assert 1 in [suspect.line for suspect in found]
