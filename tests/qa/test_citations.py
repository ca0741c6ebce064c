import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.qa.citations import Citations, link_citations


def checked(pieces, **options):
    citations = Citations(2, **options)
    return "".join(map(citations.feed, pieces)) + citations.finish(), citations.cited


@pytest.mark.parametrize(
    ("written", "shown", "cited"),
    [
        ("Lists change [1]. Tuples do not [7].", "Lists change [1]. Tuples do not.", {1}),
        ("列表可变[2][9]。元组不可变【1】。", "列表可变[2]。元组不可变[1]。", {1, 2}),
        ("They are mutable[9] and ordered[1].", "They are mutable and ordered [1].", {1}),
        ("Both say so [1, 5], not [0].", "Both say so [1], not.", {1}),
        ("Use `items[9]` or a[9] or my_list[9].", "Use `items[9]` or a[9] or my_list[9].", set()),
        ("It prints [1, 2, 9].", "It prints [1, 2, 9].", set()),
        ("```\nx = [9]\n```\nSee [9][2]", "```\nx = [9]\n```\nSee[2]", {2}),
        ("~~~\nx = [0]\n~~~\nSee [9][2]", "~~~\nx = [0]\n~~~\nSee[2]", {2}),
        ("So:\n\n    x = [1]\n\n- a\n\n    b [9]", "So:\n\n    x = [1]\n\n- a\n\n    b", set()),
        ("A stray ` tick\nthen [9]", "A stray ` tick\nthen", set()),
        ("Cut off:\n```\nx = [", "Cut off:\n```\nx = [\n```", set()),
    ],
)
def test_only_real_citations_stay(written, shown, cited):
    assert checked([written]) == (shown, cited)


def test_a_name_that_the_passages_index_is_code():
    assert checked(["Read numbers[9]."], known_text="numbers[0]")[0] == "Read numbers[9]."


@given(
    st.lists(
        st.sampled_from(
            ["[", "]", "1", "9", ",", " ", "`", "```", "~~~", "\n", "word", "x", "。", "(", "【", "】"]
        )
    ),
)
def test_how_the_text_is_cut_into_pieces_makes_no_difference(pieces):
    assert checked(pieces) == checked(["".join(pieces)])


def test_links_are_made_of_citations_alone():
    linked = link_citations("See [1], `a[1]`, nums[1] and \\[1\\].", 1)
    assert linked == "See [1](#source-1), `a[1]`, nums[1] and \\[1\\]."
