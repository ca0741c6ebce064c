from collections import Counter

import pytest

from studyhall.core.language import language_of
from studyhall.core.text import terms
from studyhall.interviews.bank import shipped
from studyhall.interviews.experience import mark_aspects, project_questions
from studyhall.interviews.listening import action_of
from studyhall.interviews.schemas import Background, Doubt, Point, Probe, Project, Said

RESUME = Background(
    projects=[Project(name="Shop", skills=[], claims=["Cut checkout time from 2 s to 300 ms"])],
    doubts=[Doubt(question="Which work shows it?", quote="Expert in everything")],
)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bank_is_whole_and_no_follow_up_states_its_point(language):
    bank = shipped(language)
    assert len({one.text for one in bank}) >= 150
    assert min(Counter((one.topic, one.difficulty) for one in bank).values()) >= 6
    for question in bank:
        assert language_of(question.text) == language
        for point in question.points:
            wanted = set(terms(point.text)) - set(terms(question.text))
            assert point.follow_up
            assert len(wanted & set(terms(point.follow_up))) <= len(wanted) / 2, point


def test_the_project_stage_takes_from_code_claims_and_doubts_in_turn():
    extra = Probe(text="What if the second write fails?", concept="Loans", points=[Point(text="Roll back")])
    first, second, third, *_ = project_questions(RESUME, [extra], "en", seen=())
    assert first.text == extra.text
    assert "Cut checkout time" in second.text
    assert "Expert in everything" in third.text
    assert project_questions(RESUME, [], "en", seen={second.id})[0] == third


@pytest.mark.parametrize(
    ("answer", "made"),
    [
        ("First I found the problem, then I tested various things because it is best practice.", 0),
        ("Cut checkout time from 2 s to 300 ms", 0),
        (
            "The profiler showed one price query for each basket item. I added a single batched lookup "
            "with an IN clause. We measured the median over a thousand replayed orders.",
            3,
        ),
    ],
)
def test_only_a_concrete_account_makes_its_points(answer, made):
    marks = mark_aspects(project_questions(RESUME, [], "en", ())[0], answer)
    assert sum(mark.state == "met" for mark in marks) == made


@pytest.mark.parametrize(
    ("text", "stage", "action"),
    [
        ("Sorry, could you repeat the question?", "technical", "repeat"),
        ("没听清，能再说一遍吗？", "technical", "repeat"),
        ("这题先跳过吧", "technical", "skip"),
        ("ＳＫＩＰ", "project", "skip"),
        ("Skip lists give logarithmic search", "technical", "answer"),
        ("continue 跳过本次循环", "technical", "answer"),
        ("I'd like to end the interview", "warmup", "end"),
        ("结束面试", "project", "end"),
        ("No, thanks", "closing", "skip"),
        ("暂时没有了，谢谢", "closing", "skip"),
        ("No", "technical", "answer"),
        ("有没有导师？", "closing", "answer"),
    ],
)
def test_requests_are_told_from_answers(text, stage, action):
    assert action_of(Said(text=text), stage) == action
