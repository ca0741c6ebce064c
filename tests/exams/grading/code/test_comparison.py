from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.grading.code import comparison
from studyhall.exams.grading.code.comparison import matches, same_value

TEXTS = st.text(" \t\r\nab1.", max_size=30)


@pytest.mark.parametrize(
    ("printed", "accepted_by"),
    [
        ("a b\nc\n", "exact lines tokens"),
        ("a b \r\nc", "lines tokens"),
        (" a  b c\n", "tokens"),
        ("ab\nc\n", ""),
        ("a b\nc\nd\n", ""),
        ("", ""),
    ],
)
def test_which_white_space_counts(printed, accepted_by):
    for compare in ("exact", "lines", "tokens"):
        wanted = compare in accepted_by
        assert matches(printed, "a b\nc\n", compare) is wanted
        assert matches(printed, "a b\nc\n", compare, 0.1) is wanted
        assert matches(printed.upper(), "a b\nc\n", compare, ignore_case=True) is wanted
        assert not matches(printed.upper(), "a b\nc\n", compare)


@pytest.mark.parametrize(
    ("printed", "expected", "tolerance", "same"),
    [
        ("0.30000000000000004", "0.3", 1e-9, True),
        ("0.31", "0.3", 0.01, True),
        ("0.3101", "0.3", 0.01, False),
        ("1000001", "1e6", 1e-6, True),
        ("1000002", "1e6", 1e-6, False),
        ("3.14000e-2", ".0314", 0, True),
        ("-0.0", "0", 0, True),
        ("1" * 400, "1" * 399 + "2", 0, False),
        ("1" * 5000, "1" * 4999 + "2", 1e-9, True),
        ("2e400", "1e400", 1e-6, False),
        ("1e" + "9" * 30, "1", 1e9, False),
        ("nan", "1", 1e9, False),
        ("inf", "1e999", 1e9, False),
        ("1", "inf", 1e9, False),
        ("nan 1.0", "nan 1", 0, True),
        ("1_0", "10", 1, False),
        ("面积：3.1416。", "面积：3.14159。", 1e-4, True),
        ("[1.0, 2.50]", "[1, 2.5]", 0, True),
        ("Case #101: 1", "Case #100: 1", 0.1, False),
        ("v1.20.3", "v1.2.3", 0.1, False),
        ("y=1.0", "x=1.0", 0.1, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers_within_a_tolerance(printed, expected, tolerance, same):
    for compare in ("exact", "lines", "tokens"):
        assert matches(printed, expected, compare, tolerance) is same


def test_a_tolerance_holds_for_the_value_of_a_call():
    assert same_value(["{'a': [3.1416, 2]}"], "{'a': [3.14159, 2.0]}", 1e-4)
    assert not same_value(["{'a': [3.15, 2]}"], "{'a': [3.14159, 2.0]}", 1e-4)
    assert not same_value(["1"], "1e999", 1)


@given(TEXTS, TEXTS)
def test_comparing_in_parts_is_comparing_whole(one, other):
    def lines(text):
        return [line.rstrip() for line in text.rstrip().splitlines()]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(comparison, "_PART", 2)
        assert matches(one, other, "tokens") is (one.split() == other.split())
        assert matches(one, other, "lines") is (lines(one) == lines(other))
        assert matches(one, " \n".join(one.split()), "tokens")
        assert matches(one, " \n".join(lines(one)), "lines")


@given(st.decimals(-(10**9), 10**9, places=6), st.decimals(-3, 3, places=2))
def test_a_number_passes_just_as_far_as_the_tolerance_reaches(wanted, steps):
    printed = wanted + steps * Decimal("0.001") * max(1, abs(wanted))
    assert matches(f"{printed:e}", f"{wanted:f}", "tokens", 0.001) is (abs(steps) <= 1)
