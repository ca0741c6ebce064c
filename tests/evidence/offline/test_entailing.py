import pytest

from studyhall.evidence import JudgingTask
from tests.support.judging import encoder_judge, judged

SEARCH = JudgingTask("What does binary search need?", ("The array must be sorted.",))
LISTS = JudgingTask("简述列表的特点。", ("列表是可变的",))


def verdict(task, answer, in_background=True):
    return judged(encoder_judge(), task, answer, in_background=in_background).verdicts[0]


@pytest.mark.parametrize(
    ("task", "answer", "quote"),
    [
        (
            SEARCH,
            "We did this in week two. The array has to be sorted first.",
            "The array has to be sorted first.",
        ),
        (LISTS, "列表是可以改变的。", "列表是可以改变的。"),
    ],
)
def test_a_point_is_established_by_the_sentence_that_makes_it(task, answer, quote):
    found = verdict(task, answer)
    assert (found.state, found.is_established, found.quote) == ("met", True, quote)


@pytest.mark.parametrize("answer", ["The array must be binary.", "The array must have an even length."])
def test_the_keys_words_alone_establish_nothing(answer):
    assert not verdict(SEARCH, answer).is_established


@pytest.mark.parametrize(
    ("task", "answer"), [(SEARCH, "The array must not be sorted."), (LISTS, "列表是不可变的")]
)
def test_a_denial_is_established_when_the_wording_and_the_model_agree(task, answer):
    found = verdict(task, answer)
    assert (found.state, found.credit, found.is_established, found.quote) == ("contradicted", 0, True, answer)


def test_nobody_is_kept_waiting_for_entailment():
    found = verdict(SEARCH, "The array must be sorted.", in_background=False)
    assert (found.state, found.reading, found.is_established) == ("met", None, False)


def test_a_point_that_shares_its_sentence_with_another_is_found():
    task = JudgingTask(
        "What does binary search require, and what is its time complexity?",
        ("The input must be sorted", "The time complexity is O(log n)"),
    )
    answer = "It requires sorted input and has O(log n) time complexity."
    verdicts = judged(encoder_judge(), task, answer, in_background=True).verdicts
    assert [one.state for one in verdicts] == ["met", "met"]
