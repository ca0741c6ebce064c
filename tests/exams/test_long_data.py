"""A paper with much test data is small to store and show, and marks by all of it."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from studyhall.db import now
from studyhall.exams.papers.loading import dump_paper, load_paper, paper_from_data
from studyhall.exams.tables import DataPiece, ExamRow
from tests.support.files import zip_of
from tests.support.programs import require
from tests.support.sitting import OpenExam

pytestmark = pytest.mark.usefixtures("no_encoder")

LONG = ("7" + " " * 998 + "\n") * 1200
RIGHT = "import sys\nprint(sum(map(int, sys.stdin)))"
RIGHT_AT_FIRST = "import sys\nprint(sum(map(int, sys.stdin.read(1000).split())))"


def paper(long=LONG):
    tests = [{"input": "1\n2\n", "output": "3"}, {"input": long, "output": str(7 * long.count("7"))}]
    question = {"id": "1", "type": "code", "language": "python", "text": "Add.", "points": 4}
    return {"title": "Sums", "questions": [question | {"tests": tests, "solution": RIGHT}]}


def pieces(school):
    with school.services.db.read(school.teacher.actor.tenant_id) as session:
        return session.scalar(select(func.count()).select_from(DataPiece))


def age(school):
    with school.services.db.write(school.teacher.actor.tenant_id) as session:
        session.execute(update(DataPiece).values(wanted_at=now() - timedelta(days=8)))


def imported(school, name, data, **options):
    return school.teacher.api("POST", "/courses/py/papers/import", files={"file": (name, data)}, **options)


@pytest.mark.both_databases
def test_answers_are_run_on_the_whole_data_which_no_page_carries(school):
    require("bwrap")
    exam = OpenExam(school, paper())
    assert len(exam.students[0].get(f"/api/v1{exam.url}/sitting").content) < 5000
    trial = exam.call("POST", "/sitting/run", {"question_id": "1", "text": RIGHT}, by=0)
    assert trial[0]["outcome"] == "met"
    exam.hand_in(RIGHT)
    exam.hand_in(RIGHT_AT_FIRST, by=1)
    assert [answer["draft"]["score"] for answer in exam.answers("1")] == [4, 2]
    downloaded = school.teacher.get(f"/api/v1{exam.url}/paper.yaml").content
    assert load_paper("p.yaml", downloaded) == paper_from_data("p", paper())


def test_a_paper_too_large_for_one_file_downloads_as_a_zip_that_imports_again(school):
    large = paper(LONG * 10)
    exam_id = school.teacher.api("POST", "/courses/py/exams", {"paper": large})["id"]
    packed = school.teacher.get(f"/api/v1/exams/{exam_id}/paper.yaml", follow_redirects=True).content
    assert load_paper("p.zip", packed) == paper_from_data("p", large)
    [test] = imported(school, "p.zip", packed)["paper"]["questions"][0]["tests"][1:]
    assert (len(test["input"]), test["input_blob"]["size"]) == (200, 12_000_000)
    assert pieces(school) == 12


@pytest.mark.both_databases
def test_data_lasts_as_long_as_an_exam_uses_it_and_an_unsaved_import_a_week(school):
    text = dump_paper(paper_from_data("p", paper())).encode()
    unsaved = imported(school, "p.yaml", text)["paper"]
    kept, removed = (
        school.teacher.api("POST", "/courses/py/exams", {"paper": unsaved})["id"] for _ in range(2)
    )
    age(school)
    school.teacher.api("DELETE", f"/exams/{removed}")
    assert pieces(school) == 2
    school.teacher.api("DELETE", f"/exams/{kept}")
    assert pieces(school) == 0
    refusal = school.teacher.api("POST", "/courses/py/exams", {"paper": unsaved}, status=422)
    assert "Question 1 refers to test data" in str(refusal)


def test_another_school_cannot_use_the_data_by_its_digest(school):
    require("bwrap")
    ours = imported(school, "p.zip", zip_of({"p.yaml": dump_paper(paper_from_data("p", paper()))}))["paper"]
    school.another_school().teacher.api("POST", "/courses/py/exams", {"paper": ours}, status=422)
    checked = school.teacher.api("POST", "/courses/py/papers/check", {"paper": ours})
    assert checked["solutions"][0]["passed"]


def test_marks_stand_when_data_that_a_stored_paper_held_moves_out(school):
    require("bwrap")
    exam = OpenExam(school, paper())
    with school.services.db.write(school.teacher.actor.tenant_id) as session:
        session.execute(update(ExamRow).values(paper=paper(), revision=2))
    exam.revision = 2
    exam.hand_in(RIGHT)
    exam.mark(exam.answers("1")[0], 3)
    [before] = exam.answers("1")
    exam.edit("1", tags=["loops"])
    [after] = exam.answers("1")
    assert (after["score"], after["version"]) == (3, before["version"])
