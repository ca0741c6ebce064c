import re

import pytest
from lxml import html
from playwright.sync_api import expect

from studyhall.demo.course import LESSONS
from studyhall.interviews.schemas import StudentMessage, Wishes
from tests.support.chat import teach
from tests.support.exams import SatExam, single
from tests.support.programs import require
from tests.support.school import run
from tests.support.short_drafts import STACK, judge_short_answers, short_draft

pytestmark = pytest.mark.usefixtures("no_encoder")

LESSON = (LESSONS / "en" / "02-lists-and-dictionaries.md").read_text()
QUESTIONS = [
    single("1", "dictionaries", text="What does reading a missing key of a dictionary raise?"),
    single("2", "loops"),
    single("3 a&b", "Kubernetes", text="What is a pod <b>in</b> Kubernetes?"),
]


@pytest.fixture
def exam(school):
    assert school.student
    return SatExam(school, QUESTIONS, {"001": "BAC"})


def retry(student, exam, question, text, **options):
    return student.api(
        "POST", f"/notebook/{exam.id}/retry", {"text": text}, params={"question_id": question}, **options
    )


def test_nothing_shows_or_can_be_tried_before_publishing(school, exam):
    exam.call("POST", "/open")
    assert school.student.api("GET", "/notebook") == {"weak_points": [], "mistakes": []}
    retry(school.student, exam, "1", "A", status=404)
    assert school.student.get(f"/notebook/{exam.id}?question_id=1").status_code == 404


def test_a_weak_point_links_only_to_visible_material_that_covers_it(school, exam):
    teach(school, "lists.md", LESSON)
    teach(school, "answers.md", "# Kubernetes\n\nA pod in Kubernetes is a group of containers.", hidden=True)
    exam.publish()
    notebook = school.student.api("GET", "/notebook")
    passages = {point["name"]: point["passage"] for point in notebook["weak_points"]}
    assert set(passages) == {"dictionaries", "Kubernetes"}
    assert passages["Kubernetes"] is None
    assert "KeyError" in school.student.page(passages["dictionaries"]["url"])
    assert passages["dictionaries"]["locator"].endswith("Dictionaries")
    assert [mistake["question"]["id"] for mistake in notebook["mistakes"]] == ["1", "3 a&b"]
    assert "answer" not in notebook["mistakes"][0]["question"]
    for page in ("/notebook", notebook["mistakes"][1]["url"]):
        assert "pod &lt;b&gt;in" in school.student.page(page)


@pytest.mark.both_databases
def test_a_retry_is_checked_and_kept_and_changes_no_mark(school, exam):
    exam.publish()
    results = school.student.api("GET", f"/exams/{exam.id}/results")
    assert retry(school.student, exam, "3 a&b", "B")["solved"] is False
    assert retry(school.student, exam, "3 a&b", "a")["retry"]["score"] == 2
    notebook = school.student.api("GET", "/notebook")
    assert [(one["score"], one["solved"]) for one in notebook["mistakes"]] == [(0, False), (0, True)]
    assert [(one["name"], one["practised"]) for one in notebook["weak_points"]] == [
        ("dictionaries", False),
        ("Kubernetes", True),
    ]
    assert school.student.api("GET", f"/exams/{exam.id}/results") == results
    exam.call("DELETE", "")
    assert school.student.api("GET", "/notebook")["mistakes"] == []


def test_only_ones_own_mistakes_can_be_retried_and_only_with_an_answer(school, exam):
    exam.publish()
    retry(school.student, exam, "2", "A", status=404)
    retry(school.add("absent", number="002"), exam, "1", "A", status=404)
    retry(school.another_school().student, exam, "1", "A", status=404)
    retry(school.teacher, exam, "1", "A", status=403)
    assert "Give an answer" in retry(school.student, exam, "1", " ", status=422)["detail"]
    assert retry(school.student, exam, "1", "no idea which, really")["solved"] is False


def test_a_changed_mark_shows_only_once_it_is_published(school, exam):
    exam.publish().mark(school.student, "1", 2)
    assert len(school.student.api("GET", "/notebook")["mistakes"]) == 2
    exam.publish()
    assert len(school.student.api("GET", "/notebook")["mistakes"]) == 1


def test_a_good_later_exam_clears_a_weak_point(school, exam):
    exam.publish()
    SatExam(school, [single("1", "Dictionaries", points=3)], {"001": "A"}).publish()
    assert [point["name"] for point in school.student.api("GET", "/notebook")["weak_points"]] == [
        "Kubernetes"
    ]


@pytest.fixture
def written(school):
    """The first question has a key, and the second has none."""
    assert school.student
    questions = [
        STACK,
        {"id": "2", "type": "short", "text": "And a heap?", "points": 4},
        single("3", "types"),
    ]
    return SatExam(school, questions, {"001": ["", "", "B"]}).publish()


def self_check(student, exam, question, is_right=True, **options):
    address = f"/notebook/{exam.id}/self-check"
    return student.api("PUT", address, {"is_right": is_right}, params={"question_id": question}, **options)


def test_a_question_without_a_key_gets_no_retry(school, written):
    retry(school.student, written, "2", "A pile.", status=409)


def test_a_short_retry_gets_the_key_and_no_verdict(school, written, monkeypatch):
    callers = judge_short_answers(monkeypatch, short_draft(4, "met", is_sure=True))
    tried = retry(school.student, written, "1", "Like plates.")
    assert (tried["solved"], tried["self_checked"]) == (False, False)
    assert tried["retry"] == {
        "answer": "Like plates.",
        "score": None,
        "max": 4,
        "solved": False,
        "is_estimate": True,
        "evidence": [],
        "key": {"reference": STACK["reference"], "rubric": STACK["rubric"]},
    }
    [shown] = html.fromstring(school.student.page(tried["url"])).xpath("//*[@id='outcome']")
    for words in ("Like plates.", STACK["reference"], "Last in, first out"):
        assert words in shown.text_content()
    assert not re.search(r"Solved|Not yet|Point |/ 4", shown.text_content())
    assert callers == []


def test_a_blank_that_may_be_right_is_not_called_wrong(school):
    assert school.student
    half = {"id": "1", "type": "blank", "text": "Half of 1 is ____.", "answer": [["0.5"]], "points": 2}
    exam = SatExam(school, [half, single("2", "types")], {"001": ["7", "B"]}).publish()
    tried = retry(school.student, exam, "1", "1/2")["retry"]
    assert (tried["score"], tried["evidence"], tried["key"]["answer"]) == (None, [], [["0.5"]])
    assert retry(school.student, exam, "1", "8")["retry"]["score"] == 0
    self_check(school.student, exam, "1", status=409)


@pytest.mark.both_databases
def test_a_students_own_say_is_kept_as_theirs_and_solves_nothing(school, written):
    student, figures = school.student, school.teacher.api("GET", "/courses/py/insights/points")
    self_check(student, written, "1", status=409)
    retry(student, written, "1", "Like plates.")
    assert self_check(student, written, "1")["self_checked"] is True
    notebook = student.api("GET", "/notebook")
    assert (notebook["mistakes"][0]["self_checked"], notebook["mistakes"][0]["solved"]) == (True, False)
    assert {one["name"]: one["practised"] for one in notebook["weak_points"]}["stacks"] is False
    page = student.page("/notebook")
    assert "By your own say (1)" in page
    assert "Solved" not in page
    assert school.teacher.api("GET", "/courses/py/insights/points") == figures
    assert self_check(student, written, "1", False)["self_checked"] is False
    self_check(student, written, "1")
    assert retry(student, written, "1", "Like a queue.")["self_checked"] is False


def test_comparing_in_the_browser(school, written, live, visit):
    tried = retry(school.student, written, "1", "Like plates.")
    live.start()
    page = visit(school.student, tried["url"])
    page.get_by_role("button", name="I have it").click()
    expect(page.locator("#outcome")).to_contain_text("your own say")
    page.get_by_role("button", name="Keep practising").click()
    expect(page.locator("#outcome")).to_contain_text("Compare it yourself")


def test_a_program_is_run_without_showing_hidden_tests(school):
    require("bwrap")
    tests = [{"input": "1", "output": "2"}, {"input": "70707", "output": "141414", "hidden": True}]
    question = {
        "id": "1",
        "type": "code",
        "language": "python",
        "text": "Double it.",
        "tests": tests,
        "points": 4,
    }
    assert school.student
    questions = [question | {"solution": "print(int(input()) << 1)"}, single("2", "types")]
    exam = SatExam(school, questions, {"001": ["", "B"]}).publish()
    tried = retry(school.student, exam, "1", "n = int(input())\nprint(2 if n == 1 else n)")
    assert (tried["retry"]["score"], tried["solved"]) == (2, False)
    shown = str(tried) + school.student.page(tried["url"]) + school.student.page("/notebook")
    assert not any(secret in shown for secret in ("70707", "141414", "&lt;&lt;"))
    unsure = retry(school.student, exam, "1", "print('Twice that:', 2 * int(input()))")
    assert (unsure["retry"]["score"], unsure["retry"]["key"]) == (None, None)
    assert {item["outcome"] for item in unsure["retry"]["evidence"]} == {"note"}
    assert "70707" not in str(unsure) + school.student.page(unsure["url"])
    assert retry(school.student, exam, "1", "print(2 * int(input()))")["solved"] is True


def test_interviews_return_to_an_exams_weak_point_until_it_is_answered_well(school, exam):
    def revisit():
        saved = interviews.start(student, Wishes(), "en")
        questions = [
            one for one in saved.interview.questions["technical"] if one.weak_point == "dictionaries"
        ]
        return saved, next(iter(questions), None)

    interviews, student = school.services.interviews, school.student.actor
    hashing = {"topic": "python", "concept": "Dictionaries", "points": [{"text": "Keys are hashed"}]}
    for text in ("Why are they quick?", "Why is a lookup cheap?"):
        school.teacher.api("POST", "/interview-questions", hashing | {"text": text, "difficulty": 1})
    assert revisit()[1] is None
    exam.publish()
    saved, question = revisit()
    run(interviews.reply(student, saved.id, StudentMessage(action="skip")))
    run(
        interviews.reply(
            student, saved.id, StudentMessage(text=" ".join(f"{point.text}." for point in question.points))
        )
    )
    assert revisit()[1] is None
    SatExam(school, QUESTIONS[:1], {"001": "C"}).publish()
    assert revisit()[1] is not None


def test_a_poor_interview_answer_is_a_weak_point_with_its_passage(school):
    teach(school, "lists.md", LESSON)
    interviews, student = school.services.interviews, school.student.actor
    saved = interviews.start(student, Wishes(weak_points=("dictionaries",)), "en")
    for said in (
        StudentMessage(action="skip"),
        StudentMessage(text="I don't know."),
        StudentMessage(action="end"),
    ):
        run(interviews.reply(student, saved.id, said))
    [point] = school.student.api("GET", "/notebook")["weak_points"]
    assert (point["name"], point["source"], point["passage"]["source"]) == (
        "Dictionaries",
        "interviews",
        "lists.md",
    )


def test_a_weak_point_is_understood_in_its_courses_subject(school):
    questions = [
        single(str(number), tag) for number, tag in enumerate(("functions", "lists", "StringBuilder"), 1)
    ]
    student = school.student.actor
    SatExam(school, questions, {"001": "BBB"}).publish()
    planned = school.services.interviews.start(student, Wishes(), "en").interview.questions["technical"]
    assert {one.weak_point: one.topic for one in planned if one.weak_point} == {
        "functions": "python",
        "lists": "python",
    }


def test_a_change_to_the_paper_shows_only_once_it_is_published(school, exam):
    changed = {
        "title": "Quiz",
        "questions": [QUESTIONS[0] | {"text": "Reworded.", "answer": "C"}, *QUESTIONS[1:]],
    }
    exam.publish().call("PUT", "/paper", {"paper": changed, "revision": 1, "reworded": ["1"]})
    assert "Reworded." not in school.student.page("/notebook")
    assert retry(school.student, exam, "1", "A")["solved"] is True
    exam.publish()
    [reworded, _] = school.student.api("GET", "/notebook")["mistakes"]
    assert (reworded["question"]["text"], reworded["retry"]) == ("Reworded.", None)
