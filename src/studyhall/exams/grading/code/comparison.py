"""Whether what a program gave is what a test expects. This is decided outside the sandbox."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from itertools import repeat, zip_longest
from typing import TYPE_CHECKING

from studyhall.exams.grading.code.expectations import NO_VALUE, may_be_text, python_literal, value_spelled
from studyhall.exams.papers.program_tests import CodeTest, Comparison
from studyhall.sandbox import Run

if TYPE_CHECKING:
    from studyhall.exams.kinds.code import CodeQuestion

_PART = 1 << 16
_SPACE, _LINE_END, _PIECE = re.compile(r"\s"), re.compile("\n"), re.compile(r"\S+|\s+")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_INNER_NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)*(?:[eE][-+]?\d+)?)", re.ASCII)
_WIDE = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN)
_LONGEST_SPELLING = 10
"""A value written this many times as long as the expected one is not parsed: it cannot be the same."""


@dataclass(frozen=True)
class CheckedRun(Run):
    """A run whose output the question's checker has judged."""

    accepted: bool = False
    remark: str = ""
    """The checker's words, which may give a hidden test away."""
    but_for_labels: bool = False
    """The checker accepts it once its labels are taken out."""
    unread: bool = False
    """The checker could not read it, and there is no right output to try the checker on."""


@dataclass(frozen=True)
class SettledRun(CheckedRun):
    """A run of a call whose `expect` could be a text or another value, of which the solution gives one."""

    expected: str = ""


def settled(question: "CodeQuestion", expected: str, run: Run, solutions: Run) -> Run:
    if is_text(solutions.values, expected):
        return SettledRun(**vars(run), accepted=is_text(run.values, expected), expected=repr(expected))
    if not same_value(solutions.values, expected, question.tolerance):
        return run
    accepted = same_value(run.values, expected, question.tolerance) and not is_text(run.values, expected)
    return SettledRun(**vars(run), accepted=accepted, expected=expected)


def is_text(forms: Sequence[str], expected: str) -> bool:
    return repr(expected) in forms


def is_ambiguous(test: CodeTest, run: Run) -> bool:
    """The call gave the text `'1'` for an `expect` of `1`, and nothing says which is meant."""
    if test.expect is None or isinstance(run, CheckedRun):
        return False
    return is_text(run.values, test.expect) and may_be_text(test.expect)


def gives_expected(question: "CodeQuestion", test: CodeTest, run: Run) -> bool:
    if isinstance(run, CheckedRun):
        return run.accepted
    if test.expect is not None:
        return same_value(run.values, test.expect, question.tolerance)
    return matches(
        run.stdout, test.output or "", question.compare, question.tolerance, ignore_case=question.ignore_case
    )


def same_output(printed: str, expected: str, *, exact: bool) -> bool:
    return matches(printed, expected, "exact" if exact else "lines")


def matches(
    printed: str,
    expected: str,
    compare: Comparison,
    tolerance: float | None = None,
    *,
    ignore_case: bool = False,
) -> bool:
    """`compare` says which white space counts. With a `tolerance`, numbers are compared by value."""
    if printed == expected:
        return True
    given, wanted = (_tidied(text.lower() if ignore_case else text, compare) for text in (printed, expected))
    if given == wanted or tolerance is None:
        return given == wanted
    allowed = Decimal(repr(tolerance))
    pieces = ((found[0] for found in _PIECE.finditer(text)) for text in (given, wanted))
    return all(
        one == other or _same_but_for_numbers(one, other, allowed)
        for one, other in zip_longest(*pieces, fillvalue="")
    )


def _tidied(text: str, compare: Comparison) -> str:
    if compare == "exact":
        return text
    if compare == "tokens":
        return " ".join(filter(None, (" ".join(part.split()) for part in _parts(text, _SPACE))))
    text = text.rstrip().replace("\r\n", "\n").replace("\r", "\n")
    return "\n".join("\n".join(map(str.rstrip, part.split("\n"))) for part in _parts(text, _LINE_END))


def _parts(text: str, separator: re.Pattern[str]) -> Iterator[str]:
    """A list of all the words of a long output would take twenty times its memory."""
    start = 0
    while cut := separator.search(text, start + _PART):
        yield text[start : cut.start()]
        start = cut.end()
    yield text[start:]


def _same_but_for_numbers(word: str, wanted: str, allowed: Decimal) -> bool:
    """Within a word, as in `x=1.5` or `#12:`, two whole numbers must be the same."""
    if _NUMBER.fullmatch(word) and _NUMBER.fullmatch(wanted):
        return _is_within(word, wanted, allowed)
    ours, theirs = _INNER_NUMBER.split(word), _INNER_NUMBER.split(wanted)
    return ours[::2] == theirs[::2] and all(
        one == other or ("." in one + other and _is_within(one, other, allowed))
        for one, other in zip(ours[1::2], theirs[1::2], strict=True)
    )


def _is_within(given: str | float, wanted: str | float, allowed: Decimal) -> bool:
    """In decimal, where 0.31 is within 0.01 of 0.3 and a number of 400 digits is finite."""
    try:
        one, other = (Decimal(repr(it) if isinstance(it, float) else it) for it in (given, wanted))
        bound = max(allowed, _WIDE.multiply(allowed, other.copy_abs()))
        return other.is_finite() and _WIDE.subtract(one, other).copy_abs() <= bound
    except ArithmeticError:
        return False


def same_value(forms: Sequence[str], expected: str, tolerance: float | None = None) -> bool:
    """`forms` are ways to write the value that a call gave. An expected text may come without its quotes."""
    wanted = value_spelled(expected)
    for form in forms:
        if form == expected.strip():
            return True
        if len(form) <= _LONGEST_SPELLING * (len(expected) + 100):
            value = python_literal(form)
            if value == expected and python_literal(expected) is NO_VALUE:
                return True
            if wanted is not NO_VALUE and _equal(value, wanted, tolerance):
                return True
    return False


def _equal(value: object, wanted: object, tolerance: float | None) -> bool:
    """Python's `==`, but for the last digits of a float, which depend on the order of the arithmetic."""
    if tolerance is not None and {type(value), type(wanted)} <= {int, float}:
        assert isinstance(value, int | float) and isinstance(wanted, int | float)
        return value == wanted or _is_within(value, wanted, Decimal(repr(tolerance)))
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
        return len(value) == len(wanted) and all(map(_equal, value, wanted, repeat(tolerance)))
    if isinstance(value, dict) and isinstance(wanted, dict):
        return value.keys() == wanted.keys() and all(
            _equal(value[key], wanted[key], tolerance) for key in value
        )
    return value == wanted
