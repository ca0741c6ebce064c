import pytest

from tests.support.exams import SatExam
from tests.support.judging import verdicts

QUESTION = {
    "id": "1",
    "type": "short",
    "text": "What is special about a list?",
    "rubric": [{"point": "Lists are mutable", "points": 1}],
    "points": 10,
}
ANSWERS = [f"I can edit it, as in lab {name}." for name in ("one", "two", "three", "four", "five", "six")]


@pytest.fixture
def exam(model, monkeypatch, no_encoder, request):
    model.configure(monkeypatch)
    model.always(verdicts(("met", "edit it")))
    school = request.getfixturevalue("school")
    students = [school.add(f"s{number}", number=str(number)) for number in range(len(ANSWERS) + 1)]
    sat = SatExam(school, [QUESTION], {str(n): [text] for n, text in enumerate([*ANSWERS, ANSWERS[0]])})
    sat.students = students
    assert len(model.requests) == len(ANSWERS)
    model.requests.clear()
    return sat


def scores(exam):
    groups = exam.call("GET", "/review")
    return {one["draft"]["score"] for group in groups for one in group if one["decision"] is None}


def test_grade_again_asks_again_and_takes_the_new_reply(exam, model):
    assert scores(exam) == {10}
    model.always(verdicts(("missed", "")))
    exam.call("POST", "/regrade")
    assert (len(model.requests), scores(exam)) == (len(ANSWERS), {0})


def test_grade_again_asks_even_if_a_marked_twin_holds_a_reply(exam, model):
    exam.mark(exam.students[0], "1", 10)
    model.requests.clear()
    exam.call("POST", "/regrade")
    assert any(f'judge: "{ANSWERS[0]}' in request.text for request in model.requests)


def test_marks_reach_the_model_each_time_that_they_double(exam, model):
    asked = []
    for student, score in zip(exam.students[1:5], (3, 6, 4, 5), strict=True):
        exam.mark(student, "1", score)
        asked.append([request.text for request in model.requests])
        model.requests.clear()
    assert [bool(texts) for texts in asked] == [True, True, False, True]
    assert all(f'30% of the marks: "{ANSWERS[1]}' in text for text in asked[0])
    assert not any(f'judge: "{ANSWERS[1]}' in text for text in asked[0])


def test_a_changed_mark_reaches_the_model(exam, model):
    exam.mark(exam.students[1], "1", 3)
    model.requests.clear()
    exam.mark(exam.students[1], "1", 9)
    assert model.requests and all("90% of the marks" in request.text for request in model.requests)
