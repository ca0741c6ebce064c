"""A question that import could not vouch for reaches no student until a teacher has looked at it."""

import re
from pathlib import Path

import pytest
import yaml

from studyhall.exams.corrections import change_between
from studyhall.exams.papers.loading import load_paper, paper_from_data
from tests.support.commands import studyhall

QUIZ = "1. Why shake hands three times?\nBoth sides agree on numbers.\n2. What is a port?\n"
PLAIN = {"id": "1", "type": "short", "text": "Why?", "points": 1}
HELD = PLAIN | {"to_check": [{"cause": "unread_gap", "excerpt": "a secret"}]}


def paper(*questions):
    return {"title": "Quiz", "questions": list(questions)}


def test_the_file_keeps_the_doubt_until_the_teacher_deletes_it():
    Path("quiz.md").write_text(QUIZ)
    studyhall("paper", "import", "quiz.md", "-o", "p.yaml")
    assert load_paper("p.yaml", Path("p.yaml").read_bytes()).unchecked == ["1"]
    assert "question 1" in studyhall("paper", "sheet", "p.yaml", "-o", "s.docx", status=1).stderr
    assert not Path("s.docx").exists()
    assert "Both sides agree" in studyhall("paper", "import", "p.yaml", "-o", "again.yaml").stderr

    data = yaml.safe_load(Path("p.yaml").read_text())
    del data["questions"][0]["to_check"]
    Path("p.yaml").write_text(yaml.safe_dump(data))
    studyhall("paper", "sheet", "p.yaml", "-o", "s.docx")
    assert Path("s.docx").exists()


@pytest.mark.parametrize("opens_at", [None, "2099-01-01T00:00:00Z"])
def test_it_opens_only_once_checked_and_takes_no_unchecked_question_later(school, opens_at):
    api = school.teacher.api
    exam = "/exams/" + api("POST", "/courses/py/exams", {"paper": paper(HELD)})["id"]
    api("PUT", f"{exam}/schedule", {"opens_at": opens_at})
    assert api("POST", f"{exam}/open", status=422)["code"] == "exams.paper_unchecked"
    assert api("GET", f"{exam}/answer-sheet.docx", status=422)["code"] == "exams.paper_unchecked"
    assert school.student.api("GET", "/exams") == []
    [note, _] = api("POST", "/courses/py/papers/check", {"paper": paper(HELD)})["notes"]
    assert (note["question_id"], note["excerpt"]) == ("1", "a secret")

    revision = api("GET", exam)["revision"]
    revision = api("PUT", f"{exam}/paper", {"paper": paper(PLAIN), "revision": revision})["revision"]
    api("POST", f"{exam}/open")
    longer = {"paper": paper(PLAIN, HELD | {"id": "2", "text": "How?"}), "revision": revision}
    assert api("PUT", f"{exam}/paper", longer, status=422)["code"] == "exams.paper_unchecked"


def test_the_field_is_not_for_students_and_clearing_it_is_no_new_key():
    held, cleared = (paper_from_data("p", [one]) for one in (HELD, HELD | {"to_check": "false"}))
    assert not re.search("to_check|secret", held.for_students().model_dump_json())
    assert cleared.unchecked == []
    assert not change_between(*held.questions, *cleared.questions).has_new_key


@pytest.mark.parametrize("route", ["papers/check", "exams"])
def test_a_faulty_paper_is_refused_with_its_faults(school, route):
    faulty = paper(PLAIN | {"points": "many"}, PLAIN | {"id": "2", "to_check": "perhaps"})
    refusal = school.teacher.api("POST", f"/courses/py/{route}", {"paper": faulty}, status=422)
    _, first, second = refusal["detail"].split("\n")
    assert first == 'Question 1: "points" must be a number, not "many".'
    assert second.startswith('Question 2: "to_check"')
