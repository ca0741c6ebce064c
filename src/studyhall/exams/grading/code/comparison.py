"""Whether what a program gave is what a test expects. This is decided outside the sandbox."""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Run

if TYPE_CHECKING:
    from studyhall.exams.kinds.code import CodeQuestion

_NO_LITERAL = object()
_LONGEST_SPELLING = 10
"""A value written this many times as long as the expected one is not parsed: it cannot be the same."""


@dataclass(frozen=True)
class CheckedRun(Run):
    """A run whose output the question's checker has judged."""

    accepted: bool = False
    remark: str = ""
    """The checker's words."""


def gives_expected(question: "CodeQuestion", test: CodeTest, run: Run) -> bool:
    if isinstance(run, CheckedRun):
        return run.accepted
    if test.expect is not None:
        return same_value(run.values, test.expect)
    return same_output(run.stdout, test.output or "", exact=question.compare == "exact")


def same_output(printed: str, expected: str, *, exact: bool) -> bool:
    return printed == expected if exact else _visible(printed) == _visible(expected)


def _visible(text: str) -> list[str]:
    lines = text.rstrip().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [line.rstrip() for line in lines]


def same_value(forms: Sequence[str], expected: str) -> bool:
    """`forms` are ways to write the value that a call gave. An expected text may come without its quotes."""
    wanted = _literal(expected)
    for form in forms:
        if form == expected.strip():
            return True
        if len(form) <= _LONGEST_SPELLING * (len(expected) + 100):
            value = _literal(form)
            if value == expected if wanted is _NO_LITERAL else _equal(value, wanted):
                return True
    return False


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return _NO_LITERAL


def _equal(value: object, wanted: object) -> bool:
    """Python's `==`, but for the last digits of a float, which depend on the order of the arithmetic."""
    if isinstance(value, float) and isinstance(wanted, float):
        return math.isclose(value, wanted, rel_tol=1e-9, abs_tol=1e-12)
    if {type(value), type(wanted)} == {int, float}:
        assert isinstance(value, int | float) and isinstance(wanted, int | float)
        if math.inf in (abs(value), abs(wanted)):
            return False
        # However large a whole number is, each of its digits counts.
        gap = abs(Fraction(value) - Fraction(wanted))
        return gap <= min(max(abs(Fraction(wanted)) / 10**9, Fraction(1, 10**12)), Fraction(1, 10**6))
    if isinstance(value, list | tuple) and isinstance(wanted, type(value)):
        return len(value) == len(wanted) and all(map(_equal, value, wanted))
    if isinstance(value, dict) and isinstance(wanted, dict):
        return value.keys() == wanted.keys() and all(_equal(value[key], wanted[key]) for key in value)
    return value == wanted
