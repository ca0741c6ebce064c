"""The draw of the sample, and the rules of withdrawal."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from studyhall.exams.review.checks import withdrawal
from studyhall.exams.review.checks.sampling import draw


def lots(random, count):
    return [f"{random.getrandbits(128):032x}" for _ in range(count)]


@pytest.mark.parametrize(("sure", "size"), [(0, 0), (2, 2), (3, 3), (30, 3), (31, 4), (200, 20), (900, 20)])
def test_the_sample_is_a_tenth_within_limits(sure, size):
    assert len(draw(set(lots(Random(sure), sure)), drawn=set(), accepted=set())) == size


def test_however_sureness_comes_and_goes_the_sample_is_stable_and_never_too_small():
    random = Random(14)
    for _ in range(200):
        everyone, drawn = lots(random, random.randint(1, 120)), set()
        for _ in range(6):
            sure = set(random.sample(everyone, random.randint(0, len(everyone))))
            accepted = {lot for lot in sorted(sure - drawn) if random.random() < 0.2}
            sample = draw(sure, drawn=drawn, accepted=accepted)
            assert drawn & sure <= sample <= sure - accepted
            assert len(sample) >= min(3, len(sure - accepted))
            assert len(sample - drawn) <= max(3, len(sure) // 10 + 1)
            drawn |= sample
            assert draw(sure, drawn=drawn, accepted=accepted) == sample


def test_a_draft_has_its_chance_however_late_it_becomes_sure():
    random, times, rounds = Random(14), Counter(), 600
    for _ in range(rounds):
        everyone, drawn = lots(random, 60), set()
        for sure in range(10, 61, 10):
            drawn = draw(set(everyone[:sure]), drawn=drawn, accepted=set())
        times.update(place // 10 for place, lot in enumerate(everyone) if lot in drawn)
    assert all(times[wave] / (10 * rounds) > 0.09 for wave in range(6))
    assert times.total() / rounds < 9


def shares(percents):
    return [Fraction(percent, 100) for percent in percents]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        pytest.param([], None, id="no checks"),
        pytest.param([49, 0, 49], None, id="two changes below half"),
        pytest.param([0, 50], ("miss", 10), id="exactly half"),
        pytest.param([50, *[0] * 9], ("miss", 1), id="one check short"),
        pytest.param([50, *[0] * 10], None, id="earned back"),
        pytest.param([50, *[0] * 9, 100], ("miss", 10), id="a new miss starts the count again"),
        pytest.param([10, 0, 20, 0, 10, 0], ("changes", 9), id="three of five"),
        pytest.param([10, 0, 20, 0, 0, 10], None, id="three of six"),
        pytest.param([5] * 8, None, id="rounding"),
    ],
)
def test_a_questions_withdrawal(changes, expected):
    found = withdrawal.of_question(shares(changes))
    assert (found and (found.cause, found.checks_to_go)) == expected


@pytest.mark.parametrize(
    ("misses", "checks", "to_go"), [(1, 1, None), (2, 6, 34), (2, 39, 1), (2, 40, None), (3, 40, 20)]
)
def test_an_exams_withdrawal(misses, checks, to_go):
    found = withdrawal.of_exam(shares([50] * misses + [40] * (checks - misses)))
    assert (found and found.checks_to_go) == to_go
