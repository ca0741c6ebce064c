import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.insights.analysis import advice_for
from studyhall.insights.statistics import (
    discrimination,
    distribution,
    reliability,
    share_earned,
    wilson_interval,
)

marks = st.integers(0, 100).map(lambda tenths: tenths / 10)
sheets = st.lists(st.tuples(marks, marks, marks), min_size=1, max_size=30)


@given(st.lists(marks, min_size=1))
def test_every_score_is_in_one_band(scores):
    found = distribution(scores, 10)
    assert found.bands == [sum(min(int(score), 9) == band for score in scores) for band in range(10)]
    assert found.lowest <= found.median <= found.highest
    assert share_earned(scores, 10) == pytest.approx(found.mean / 10, abs=1e-6)


def test_a_sum_of_decimals_that_is_exactly_the_pass_mark_passes():
    assert distribution([0.7 + 0.1 + 1.0], 3).bands[6] == 1


@given(sheets, st.randoms())
def test_discrimination_is_the_correlation_with_the_other_questions_in_any_order(rows, chance):
    found = discrimination([row[0] for row in rows], [sum(row) for row in rows])
    chance.shuffle(rows)
    scores, rest = [row[0] for row in rows], [round(row[1] + row[2], 1) for row in rows]
    if len(rows) < 5 or len(set(scores)) == 1 or len(set(rest)) == 1:
        assert found is None
    else:
        assert found == pytest.approx(np.corrcoef(scores, rest)[0, 1], abs=1e-5)


@given(sheets)
def test_reliability_agrees_with_the_covariance_matrix(rows):
    found = reliability(list(zip(*rows, strict=True)))
    if len(rows) < 5 or len({round(sum(row), 1) for row in rows}) == 1:
        assert found is None
    else:
        covariance = np.cov(np.array(rows).T)
        assert found == pytest.approx(1.5 * (1 - covariance.trace() / covariance.sum()), abs=1e-5)


@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_rate_and_narrows_with_more_data(count, others):
    low, high = wilson_interval(count, count + others)
    narrow_low, narrow_high = wilson_interval(4 * count, 4 * (count + others))
    assert 0 <= low <= narrow_low <= count / (count + others) <= narrow_high <= high <= 1


def test_no_change_in_three_is_no_proof():
    assert wilson_interval(0, 3) == pytest.approx((0, 0.5615), abs=1e-4)


def test_nothing_is_made_up_from_no_data():
    assert (
        distribution([], 10) is distribution([0], 0) is share_earned([0], 0) is wilson_interval(0, 0) is None
    )


@pytest.mark.parametrize(
    ("difficulty", "separation", "advice"),
    [
        (0.6, 0.4, None),
        (0.6, None, None),
        (0.2, -0.4, "check_key"),
        (0.0, None, "too_hard"),
        (0.6, -0.15, "weak_separation"),
        (0.98, -0.3, "too_easy"),
    ],
)
def test_advice(difficulty, separation, advice):
    assert advice_for(difficulty, separation, answers=30) == advice
