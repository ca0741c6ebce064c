import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.objective import grade_objective
from tests.support.papers import sample_paper

PAPER = sample_paper()


@pytest.mark.parametrize(
    ("question", "text", "score", "review"),
    [
        ("1", "（Ｂ）", 2, False),
        ("1", "tuple", 2, False),
        ("1", "选B，因为元组不可变", 2, False),
        ("1", "B or C", 2, True),
        ("1", "BC", 0, False),
        ("1", "不会", 0, False),
        ("1", "看情况", None, True),
        ("2", "c, a", 4, False),
        ("2", "A", 0, False),
        ("3", "√", 2, False),
        ("3", "不对", 0, False),
        ("4", "false", 2, False),
        ("4", "对/错", None, True),
        ("5", "（1）len（）（2）def", 4, False),
        ("5", "\ndef", 2, False),
        ("5", "Len; def", 4, True),
        ("5", "size; def", 2, False),
    ],
)
def test_marks(question, text, score, review):
    draft = grade_objective(PAPER.question(question), text)
    assert (draft.score, draft.needs_review) == (score, review)


@pytest.mark.parametrize(
    "text", ["int n;；n = 1;", "int n; n = 1;", "(1) int n; (2) n = 1;", "int n;\nn = 1;"]
)
def test_blanks_that_hold_statements_keep_their_semicolons(text):
    question = PAPER.question("5").model_copy(update={"answer": (("int n;",), ("n = 1;",))})
    draft = grade_objective(question, text)
    assert (draft.score, draft.needs_review) == (4, False)


@given(st.sets(st.sampled_from("ABCD"), min_size=1))
def test_part_marks_need_every_pick_to_be_right(picks):
    question = PAPER.question("2").model_copy(update={"partial_credit": True})
    assert grade_objective(question, "、".join(picks)).score == (2 * len(picks) if picks <= {"A", "C"} else 0)
