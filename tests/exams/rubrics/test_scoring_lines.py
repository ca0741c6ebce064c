import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.core.text import words
from studyhall.exams.kinds.short import RubricPoint
from studyhall.exams.rubrics.scoring_lines import (
    LONGEST_LINE,
    MOST_LINES,
    complaint_about,
    lines_wanted,
    points_in,
)

QUESTION = "How do a list and a tuple differ?"
REFERENCE = "A list is mutable. A tuple is hashable."
POINTS = [
    "A list is mutable.",
    "-1 means not found",
    "3.14 is a float",
    "*p is the value at p",
    "f(*args, **kwargs) takes a**b",
    "__init__ sets up the object",
    "#include copies a header",
    "A line is fixed by 2 points",
    '"a" + "b" gives "ab"',
    "链表不能随机访问",
    "2 的 10 次方是 1024",
]
LABELS = [
    "",
    "- ",
    "* ",
    "• ",
    "1. ",
    "12) ",
    "(3) ",
    "（3）",
    "2、",
    "①",
    "一、",
    "Point 2: ",
    "得分点1：",
    "  - 1. ",
]
WORTHS = ["", " (2 points)", " [0.5 marks]", "（1分）", " - 1 pt", "  "]
NOISE = ["", "Here are the scoring points:", "得分点：", "## Rubric", "```", "```text", "---", "[", QUESTION]
DRESSED = st.tuples(st.sampled_from(NOISE), st.sampled_from(LABELS), st.sampled_from(WORTHS))


@given(st.dictionaries(st.sampled_from(POINTS), DRESSED), st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_points_come_out_whole_and_in_order_however_they_are_dressed(dressed, end):
    lines = [
        line for point, (noise, label, worth) in dressed.items() for line in (noise, label + point + worth)
    ]
    assert points_in(end.join(lines * 2), QUESTION, "") == list(dressed)


@given(st.lists(st.text(max_size=8) | st.sampled_from([*POINTS, *LABELS, *WORTHS, "\n", "**", '"', "\0"])))
def test_any_reply_gives_distinct_points_that_a_paper_can_hold_and_that_need_no_more_cleaning(pieces):
    found = points_in("".join(pieces), QUESTION, "")
    assert [RubricPoint(point=line, points=1).point for line in found] == found
    assert len({tuple(words(line)) for line in found}) == len(found)
    assert "\0" not in "".join(found)
    assert points_in("\n".join(found), QUESTION, "") == found


@pytest.mark.parametrize(
    "reply",
    [
        pytest.param("1. **A list** is mutable\n**2. A tuple is hashable**", id="bold"),
        pytest.param('{\n"points": [\n"A list is mutable",\n"A tuple is hashable"\n]\n}', id="JSON"),
        pytest.param("Sure!\nA list is mutable\nA tuple is hashable\nI hope this helps.", id="chatter"),
        pytest.param("A list is mutable\na LIST is mutable.\nA tuple is hashable", id="repeated"),
    ],
)
def test_only_the_points_are_kept(reply):
    assert points_in(reply, QUESTION, REFERENCE) == ["A list is mutable", "A tuple is hashable"]


def test_a_point_need_share_no_word_with_a_reference_in_another_language():
    assert points_in("可以修改", "两者有何区别？", REFERENCE) == ["可以修改"]


@pytest.mark.parametrize(
    ("lines", "question", "complaint"),
    [
        ([], QUESTION, "no scoring point"),
        (["A fact"] * (MOST_LINES + 1), QUESTION, "too long"),
        (["a" * (LONGEST_LINE + 1)], QUESTION, "too long"),
        (["列表可以修改"], QUESTION, "wrong language"),
        (["A list can be changed in place"], "两者有何区别？", "wrong language"),
        (["O(log n)"], "二分查找的复杂度是多少？", None),
        (["A list is mutable"], QUESTION, None),
    ],
)
def test_what_is_asked_for_again(lines, question, complaint):
    found = complaint_about(lines, question, "")
    assert complaint in found if complaint else found is None


@pytest.mark.parametrize(
    ("reference", "points", "lines"), [("O(log n)", 4, 1), (REFERENCE, 1, 2), ("", 3, 3), ("", 20, 5)]
)
def test_the_lines_asked_for_follow_the_points_and_the_reference(reference, points, lines):
    assert lines_wanted(reference, points) == lines
