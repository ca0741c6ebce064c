from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.kinds.short import RubricPoint
from studyhall.exams.rubrics.scoring_lines import MOST_LINES
from studyhall.exams.rubrics.shares import shared_out


@pytest.mark.parametrize(
    ("points", "shares"),
    [
        ("6", "2 2 2"),
        ("10", "4 3 3"),
        ("5", "2 1.5 1.5"),
        ("2", "0.7 0.7 0.6"),
        ("2.5", "2.5"),
        ("0", "1 1"),
        ("0.0000001", "1 1"),
    ],
)
def test_shares_are_round(points, shares):
    assert shared_out(Decimal(points), len(shares.split())) == list(map(Decimal, shares.split()))


@given(
    st.sampled_from([2, 7]).flatmap(lambda places: st.decimals("0.01", 10_000, places=places)),
    st.integers(1, MOST_LINES),
)
def test_shares_add_up_are_near_equal_and_fit_a_paper(points, count):
    shares = shared_out(points, count)
    assert (len(shares), sum(shares)) == (count, points)
    assert shares == sorted(shares, reverse=True)
    assert 0 < shares[0] <= shares[-1] * Decimal("1.5")
    assert [RubricPoint(point="A fact", points=share).points for share in shares] == shares
