import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.insights.clustering import cluster


@pytest.mark.parametrize(
    ("first", "second", "together"),
    [
        ("What is a closure?", "can someone explain closures in Python", True),
        ("How do I undo a commit in Git?", "git undo last commit", True),
        ("正则表达式怎么写？", "请问什么是正则表达式", True),
        ("How do I install Docker?", "How do I install Redis?", False),
        ("What is Python?", "Python threads", False),
        ("什么是闭包？", "什么是协程？", False),
    ],
)
def test_questions_are_grouped_by_what_they_name(first, second, together):
    assert len(cluster([first, second], "Python Basics")) == (1 if together else 2)


@given(st.lists(st.text("ab 闭包?", max_size=12)))
def test_each_wording_is_in_one_group_whatever_the_order(wordings):
    groups = cluster(wordings)
    assert sorted(wording for group in groups for wording in group) == sorted(set(wordings))
    assert cluster(reversed(wordings)) == groups
