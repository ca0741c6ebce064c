"""In 0.1.0, saved answers outlived a hand-in, and a removed question's number could be used again."""

from datetime import timedelta
from importlib import import_module

import pytest
from sqlalchemy import update

from studyhall.db import now
from studyhall.exams.tables import ExamRow, SavedAnswer
from tests.support.sitting import PAPER, OpenExam

migration = import_module("studyhall.db.migrations.versions.0006_sittings_and_corrections")
pytestmark = [pytest.mark.usefixtures("no_encoder"), pytest.mark.both_databases]


@pytest.mark.parametrize("is_published", [False, True])
def test_no_saved_answer_is_lost_or_overrules_a_later_hand_in(school, is_published):
    exam = OpenExam(school)
    exam.hand_in("A", "", "Typed.", by=0)
    exam.send_file("1. B\n3. From a file.", by=1)
    exam.save("1", "D", by=2)
    before, after = now() - timedelta(hours=1), now() + timedelta(hours=1)
    old_rows = [
        (0, "1", "C", before),
        (0, "3", "Typed.", before),
        (1, "1", "C", after),
        (1, "3", "Which?", before),
    ]
    with school.services.db.write(school.tenant_id) as session:
        for student, question_id, text, at in old_rows:
            place = {"exam_id": exam.id, "student_id": exam.students[student].actor.id}
            session.add(SavedAnswer(**place, question_id=question_id, text=text, created_at=at))
        session.flush()
        migration._sort_saved_answers(session.connection(), exam.id, is_published=is_published)

    late = {
        (work["student_number"], change["question_id"]): change["late"]["text"]
        for work in exam.call("GET")["late"]
        for change in work["changes"]
    }
    changes = {("001", "1"): "C", ("002", "1"): "C"}
    assert late == {("002", "3"): "Which?"} | (changes if is_published else {})
    assert [exam.saved(by) for by in range(3)] == [
        {"1": "A" if is_published else "C", "3": "Typed."},
        {"1": "B" if is_published else "C", "3": "From a file."},
        {"1": "D"},
    ]


def test_the_number_of_a_question_that_was_removed_is_not_used_again(school):
    exam = OpenExam(school)
    exam.hand_in("A", "", "Typed.")
    exam.change(PAPER["questions"][:2])
    with school.services.db.write(school.tenant_id) as session:
        session.execute(update(ExamRow).values(retired=None))
        migration._retire_removed_questions(session.connection(), exam.id)
    assert exam.change(PAPER["questions"], status=422)["code"] == "exams.rewritten"
