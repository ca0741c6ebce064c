import asyncio

import pytest

from studyhall.interviews.tagging import tag_answer
from studyhall.llm import Caller
from tests.support.judging import encoder_judge

POINTS = ["The array must be sorted", "Compare the target with the middle element", "It takes O(log n) time"]


def tagged(answer):
    question = "How does binary search work?"
    return asyncio.run(
        tag_answer(question, POINTS, answer, judge=encoder_judge(), caller=Caller(), language="en")
    )


@pytest.mark.parametrize(
    ("answer", "tag"),
    [
        (
            "The data has to be sorted. You compare with the middle element, so it is logarithmic.",
            "excellent",
        ),
        ("The array has to be sorted. I don't remember the rest.", "adequate"),
        ("It is an important topic and we had a lovely teacher.", "weak"),
        ("sorted, middle, target, array, compare", "weak"),
        ("No idea, can we skip this one?", "no_answer"),
        ("这个我没学过，跳过吧。", "no_answer"),
        ("", "no_answer"),
    ],
)
def test_tags(answer, tag):
    assert tagged(answer).tag == tag


def test_a_contradicted_point_is_the_first_to_follow_up():
    found = tagged("Compare the target with the middle element. The array must not be sorted.")
    assert [verdict.point for verdict in found.made] == [POINTS[1]]
    assert (found.missed[0].point, found.missed[0].quote) == (POINTS[0], "The array must not be sorted.")
