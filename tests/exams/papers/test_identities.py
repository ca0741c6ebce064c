import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.core.errors import Refused
from studyhall.exams.papers.identities import with_identities
from studyhall.exams.papers.loading import paper_from_data

WORDS = ["list", "set", "tuple", "dict", "str", "bytes", "range"]


def paper(options, key=(0,), text="Which are immutable?"):
    answer = [chr(ord("A") + index) for index in key]
    return paper_from_data(
        "p", [{"type": "multiple", "text": text, "options": options, "answer": answer, "points": 1}]
    )


@given(st.lists(st.permutations(WORDS), min_size=1, max_size=4), st.data())
def test_through_removals_and_shuffles_a_letter_keeps_its_option_and_the_key_its_meaning(orders, data):
    current, retired = paper(WORDS), {}
    meanings = current.questions[0].options
    for order in orders:
        kept = order[: data.draw(st.integers(4, len(order)))]
        key = data.draw(st.sets(st.integers(0, len(kept) - 1), min_size=1))
        current, retired = with_identities(current, paper(kept, key), retired)
        [question] = current.questions
        assert question.options.items() <= meanings.items() and set(question.options.values()) == set(kept)
        assert {question.options[letter] for letter in question.answer} == {kept[index] for index in key}


@pytest.mark.parametrize(
    ("options", "result"),
    [
        pytest.param(["list", "sets", "tuple"], {"A": "list", "B": "sets", "C": "tuple"}, id="reworded"),
        pytest.param(["list", "sets"], {"A": "list", "B": "sets"}, id="reworded, and the last removed"),
        pytest.param(
            ["dict", "list", "set", "tuple"],
            {"A": "list", "B": "set", "C": "tuple", "D": "dict"},
            id="put first",
        ),
        pytest.param(["list", "tuples"], "option_unclear", id="removed, and its neighbour reworded"),
        pytest.param(["sets", "tuple"], "option_unclear", id="moved and reworded"),
        pytest.param(["list", "set", "bytearray"], "option_rewritten", id="typed over"),
        pytest.param(["red", "green", "blue"], "rewritten", id="all new"),
    ],
)
def test_an_option_is_followed_or_the_change_is_refused(options, result):
    try:
        found = with_identities(paper(WORDS[:3]), paper(options), {})[0].questions[0].options
    except Refused as refusal:
        found = refusal.message.key.removeprefix("exams.")
    assert found == result


@pytest.mark.parametrize(
    ("text", "key", "is_asked"),
    [
        ("Which of these are immutable?", 0, False),
        ("Which are immutible?", 1, False),
        ("Which are ordered?", 1, True),
        ("哪些可以作为字典的键？", 0, True),
    ],
)
def test_the_teacher_is_asked_whether_a_much_changed_question_is_the_same(text, key, is_asked):
    old, new = paper(WORDS), paper(WORDS, [key], text)
    assert with_identities(old, new, {}, ["1"])[0] == new
    if is_asked:
        with pytest.raises(Refused, match="new number, such as 2"):
            with_identities(old, new, {})
    else:
        assert with_identities(old, new, {})[0] == new
