"""Sure drafts of short answers, from the sample to publishing, over the API."""

import csv
import re
from functools import partial

import pytest

from tests.support.sure_drafts import DRAFTED, ScriptedClass, answers

pytestmark = pytest.mark.usefixtures("no_encoder")


@pytest.fixture
def sat(school, monkeypatch):
    return partial(ScriptedClass, school, monkeypatch)


def counts(report):
    return report["checked"], report["changed"], report["missed"]


def said(exam, person=None, language="en"):
    page = (person or exam.school.teacher).get(f"/exams/{exam.id}", headers={"Accept-Language": language})
    return " ".join(re.sub(r"<[^>]+>", "", page.text).split())


def exported(exam):
    table = exam.school.teacher.get(f"/api/v1/exams/{exam.id}/export?format=csv").text
    return [row[2] for row in csv.reader(table.splitlines()) if row[0] in exam.students]


def unread(exam, question="1"):
    return [one["answer"] for one in exam.answers(question) if one["decision"] == "accepted"]


def change_question(exam, **changes):
    paper = {"title": "Quiz", "questions": [exam.questions[0] | changes]}
    exam.call("PUT", "/paper", {"paper": paper, "revision": 1})


@pytest.mark.both_databases
def test_no_sure_draft_becomes_a_mark_before_its_questions_sample_is_checked(sat):
    exam = sat([*answers(7), ""], answers(8))
    sample = exam.to_review()
    assert (len(sample), len(exam.to_review("2"))) == (3, 3) and "" not in sample
    assert all(card[0]["draft"]["needs_review"] for card in exam.cards())
    assert exam.call("POST", "/accept")["accepted"] == 1  # the blank
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.review_first"
    assert exported(exam) == [""] * 7 + ["0"]
    assert "mixed in with the answers to review. 9 others cannot be accepted" in said(exam)

    exam.agree(count=2)
    exam.call("POST", "/regrade")
    assert exam.call("POST", "/accept")["accepted"] == 0
    [last] = exam.to_review()
    assert last in sample
    exam.agree()
    assert exam.call("POST", "/accept")["accepted"] == 4
    exam.agree("2")
    exam.publish()
    assert exported(exam) == ["8"] * 7 + ["0"]
    assert counts(exam.overview()["checks"]) == (6, 0, 0)
    assert "You checked 6 sure drafts and changed none." in said(exam)
    assert "你核对了 6 个有把握的初评，没有改动。" in said(exam, language="zh")
    exam.call("DELETE", "")


@pytest.mark.both_databases
def test_a_miss_withdraws_at_once_even_what_was_accepted_and_a_corrected_slip_does_not_count(sat):
    exam = sat(answers(7), answers(7))
    exam.agree()
    exam.agree("2")
    assert exam.call("POST", "/accept")["accepted"] == 8
    slip, *others = unread(exam)
    seen = next(one for one in exam.answers() if one["answer"] == others[0])

    exam.give(slip, 3)
    first, second = exam.overview()["questions"]
    assert (first["progress"]["to_review"], second["progress"]["decided"]) == (3, 7)
    assert first["checks"]["withdrawal"] == {"cause": "miss", "checks_to_go": 10}
    assert "question 1 are back in review, because one was changed by half" in said(exam)
    exam.call("POST", "/regrade")
    assert sorted(exam.to_review()) == sorted(others)
    assert exam.cards()[0][0]["history"][-1]["action"] == "withdrawn"
    assert exam.call("POST", "/accept")["accepted"] == 0
    # From a page that still shows it as accepted.
    exam.call("POST", "/marks", {"answers": {seen["id"]: seen["version"]}, "score": DRAFTED})

    exam.give(slip, 7)
    found = exam.overview()
    assert (found["progress"]["to_review"], counts(found["checks"])) == (0, (8, 1, 0))
    assert "changed 1, by less than half the points" in said(exam) and "back in review" not in said(exam)


def test_smaller_changes_withdraw_too_and_ten_good_checks_earn_sureness_back(sat):
    exam = sat(answers(16))
    for text in exam.to_review():
        exam.give(text, 6)
    assert "three of five checks in a row" in said(exam) and "once 10 more" in said(exam)
    exam.agree(count=9)
    assert len(exam.to_review()) == 4
    exam.agree(count=1)
    assert exam.call("POST", "/accept")["accepted"] == 3


def test_misses_across_the_exam_withdraw_every_question_and_the_page_says_who_checked(sat, school):
    exam = sat(answers(5), answers(5), answers(5))
    helper = school.assistant
    exam.agree("3")
    exam.give(exam.to_review("1")[0], 0)
    exam.give(exam.to_review("1")[0], 9)
    assert exam.to_review("3") == []
    exam.give(exam.to_review("2")[0], 2, "2", by=helper)
    assert exam.overview()["checks"]["withdrawal"]["cause"] == "exam_misses"
    assert len(exam.to_review("3")) == 2
    assert "You and assistant checked 6 sure drafts and changed 3, 2 of them by half" in said(exam)
    assert "Question 2: assistant checked one sure draft and changed it by half" in said(exam)
    assert "every short-answer question" in said(exam)
    trust = school.teacher.api("GET", "/courses/py/insights/drafts")
    assert counts(trust["sure_estimates"]) == (6, 3, 2)
    assert [line["key"] for line in trust["by_confidence"]] == ["high"]
    assert "Changed by half the points or more: 2." in school.teacher.page("/courses/py/insights/drafts")


def test_alike_answers_are_one_check_and_a_copy_of_a_mark_is_none(sat):
    exam = sat(["Same"] * 4 + ["Doubted"] * 3, doubts={"Doubted": 1})
    assert sorted(map(len, exam.cards())) == [3, 4]
    exam.give("Same", DRAFTED)
    first, second = exam.students["105"], exam.students["106"]
    exam.mark(first, "1", 0)
    assert exam.call("POST", "/accept")["accepted"] == 2

    exam.mark(first, "1", 9)  # it was a slip, and the accepted copies must not keep it
    exam.mark(second, "1", 9)
    exam.publish()
    assert exported(exam) == ["8"] * 4 + ["9"] * 3
    assert counts(exam.overview()["checks"]) == (1, 0, 0)


def test_a_sure_draft_is_not_published_beside_another_mark_for_the_same_words(sat):
    exam = sat(["Same"] * 2)
    one, _ = exam.answers()
    exam.school.teacher.api("POST", f"/exams/{exam.id}/marks", {"answers": {one["id"]: 0}, "score": 7})
    exam.call("POST", "/publish", status=409)
    exam.publish()
    assert exported(exam) == ["7", "7"]


def test_a_drawn_draft_that_loses_its_sureness_or_its_student_is_replaced(sat, school):
    exam = sat(answers(8))
    doubted, gone, kept = exam.cards()
    exam.doubt({doubted[0]["answer"]: 1})
    exam.give(kept[0]["answer"], DRAFTED)
    school.run_jobs()
    for text in set(exam.to_review()) - {gone[0]["answer"]}:
        exam.give(text, DRAFTED)
    school.run_jobs()
    school.teacher.api("DELETE", f"/courses/py/members/{gone[0]['user_id']}")
    assert exam.call("POST", "/accept")["accepted"] == 0
    exam.agree()
    assert exam.overview()["checks"]["checked"] == 3
    assert exam.call("POST", "/accept")["accepted"] == 3


def test_drafts_that_earn_their_sureness_during_review_are_sampled_too(sat):
    exam = sat(answers(9), doubts=dict.fromkeys(answers(9), 1))
    exam.agree(count=1)
    exam.doubt({})
    exam.agree(count=1)
    found = exam.overview()
    assert (found["checks"]["checked"], found["checks"]["waiting"]) == (0, 3)
    assert exam.call("POST", "/accept")["accepted"] == 0
    exam.agree()
    assert exam.call("POST", "/accept")["accepted"] == 4


def test_a_mark_given_while_grading_again_is_still_a_check(sat, school):
    exam = sat(answers(5))
    text = exam.to_review()[0]
    school.teacher.api("POST", f"/exams/{exam.id}/regrade")
    exam.give(text, 0)
    school.run_jobs()
    assert len(exam.to_review()) == 4


def test_new_points_keep_the_findings(sat):
    exam = sat(answers(5))
    text = exam.to_review()[0]
    exam.give(text, 0)
    change_question(exam, points=5)
    assert (len(exam.to_review()), counts(exam.overview()["checks"])) == (4, (1, 1, 1))
    exam.give(text, 4)
    assert counts(exam.overview()["checks"]) == (1, 0, 0)


def test_a_new_key_starts_afresh_and_no_estimate_confirms_an_earlier_mark(sat):
    exam = sat(answers(9))
    exam.give(exam.to_review()[0], 0)
    exam.agree(count=2)
    change_question(exam, reference="Otherwise.")
    found = exam.overview()
    assert (found["checks"]["checked"], found["questions"][0]["returned"]) == (0, 3)
    exam.call("POST", "/marks/keep", {"question_id": "1"})
    assert len(exam.to_review()) == 3
    exam.agree()
    assert exam.call("POST", "/accept")["accepted"] == 3


def test_an_appeal_is_a_check_and_holds_a_late_sheet_but_no_published_mark(sat, school):
    exam = sat(answers(6))
    exam.agree()
    exam.publish()
    answer = next(one for one in exam.answers() if one["decision"] == "accepted")
    student = exam.students[answer["student_number"]]
    student.api("POST", f"/exams/{exam.id}/appeals", {"question_id": "1", "reason": "Look again."})
    exam.call("POST", "/appeals/decisions", {"answers": {answer["id"]: answer["version"]}, "score": 2})
    assert (len(unread(exam)), exam.to_review()) == (2, [])
    assert "2 were already published unread" in said(exam)
    school.add("late", number="999")
    exam.call("POST", "/sheets", files={"files": ("late.csv", b"student_id,1\n999,Late\n")})
    assert exam.to_review() == ["Late"]


def test_the_marks_that_teach_most_come_first_whatever_their_question(sat):
    doubts = {"Little": 0.1, "Most": 3, "Nothing": 0, "Some": 1}
    exam = sat(["Little", "Most"], ["Nothing", "Some"], doubts=doubts)
    assert exam.to_review(None) == ["Most", "Some", "Little", "Nothing"]


def test_the_sample_is_mixed_in_and_comes_nearer_as_the_queue_is_worked_off(sat, monkeypatch):
    shares = {"Sure 0": 0.2, "Sure 1": 0.5, "Sure 2": 0.8}
    monkeypatch.setattr(
        "studyhall.exams.review.queue._random_share", lambda card: shares[card[0].answer.text]
    )
    doubts = {text: -place + 10 for place, text in enumerate(answers(7))}
    exam = sat([*doubts, *shares], doubts=doubts)
    order = exam.to_review()
    assert [order.index(text) for text in shares] == [2, 5, 8]
    exam.agree(count=4)
    assert exam.to_review() == order[4:]
