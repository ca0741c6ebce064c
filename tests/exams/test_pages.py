"""What the exam pages say, and where they lead."""

import pytest
from lxml import html

from tests.support.exams import SatExam, single

pytestmark = pytest.mark.usefixtures("no_encoder")

TRUTH = {"id": "2", "type": "true_false", "text": "Sets are ordered.", "answer": False, "points": 1}
PROGRAM = {"id": "3", "type": "code", "text": "Sum.", "language": "c", "solution": "secret", "points": 1}


def tree(client, path):
    return html.fromstring(client.page(path))


def test_a_click_on_true_is_shown_in_the_readers_language(school):
    student = school.student
    student.headers["Accept-Language"] = "zh-CN"
    exam = SatExam(school, [TRUTH], {"001": ["true"]}).publish()
    for path in (f"/exams/{exam.id}/results", "/notebook"):
        assert tree(student, path).xpath("//p[@class='answer']/text()") == ["对"]


def test_marks_lead_to_the_questions_that_lost_points(school):
    student = school.student
    exam = SatExam(school, [single("1", "lists"), TRUTH], {"001": ["A", "true"]}).publish()
    results = tree(student, f"/exams/{exam.id}/results")
    assert results.xpath("//nav[@aria-labelledby='lost']/a/@href") == ["#question-2"]
    assert "Sets are ordered." in results.get_element_by_id("question-2").text_content()
    assert f"/exams/{exam.id}/results#question-2" in student.page("/notebook")


def test_the_reference_solution_is_shown_to_the_teacher_who_marks(school):
    student = school.student
    exam = SatExam(school, [PROGRAM], {"001": ["int n;"]})
    for view in ("uncertain", "question", "student"):
        assert "secret" in school.teacher.page(f"/exams/{exam.id}/review?view={view}")
    exam.mark(student, "3", 0)
    assert "secret" not in student.page(f"/exams/{exam.publish().id}/results")


def test_review_ends_in_a_link_onward(school):
    assert school.student
    exam = SatExam(school, [single("1", "lists"), TRUTH], {"001": ["A", "true"]})
    pages = [tree(school.teacher, f"/exams/{exam.id}/review?view=question&of={id}") for id in "12"]
    onward = [page.get_element_by_id("onward").get("href") for page in pages]
    assert onward == ["?view=question&of=2", f"/exams/{exam.id}"]


def test_a_teacher_with_no_course_is_told_to_create_one(school):
    assert "Create one first" in school.add("new", "teacher", enrolled=False).page("/exams")
