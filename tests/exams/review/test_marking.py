"""An exam's life, over the API."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest

from studyhall.core.agents import AgentCall
from studyhall.core.errors import Conflict
from studyhall.db import now
from tests.support.programs import require
from tests.support.school import run

pytestmark = pytest.mark.usefixtures("no_encoder")

PAPER = {
    "title": "Quiz",
    "questions": [
        {
            "id": "1",
            "type": "single",
            "text": "Pick.",
            "options": {"A": "x", "B": "y"},
            "answer": "A",
            "points": 2,
            "tags": ["types"],
        },
        {
            "id": "2",
            "type": "short",
            "text": "What is a stack?",
            "reference": "Last in, first out.",
            "points": 4,
        },
    ],
}
CLASS = "student_id,1,2\n001,B,Plates in a pile.\n002,B,plates in a pile\n003,A,\n"


class Class:
    def __init__(self, school, paper=PAPER):
        self.school, self.teacher = school, school.teacher
        self.students = [
            school.student,
            school.add("second", number="002"),
            school.add("third", number="003"),
        ]
        self.id = self.teacher.api("POST", "/courses/py/exams", {"paper": paper})["id"]
        self.url = f"/exams/{self.id}"

    def call(self, method, path="", body=None, *, by=None, **options):
        answer = (by or self.teacher).api(method, self.url + path, body, **options)
        self.school.run_jobs()
        return answer

    def upload(self, table=CLASS):
        return self.call("POST", "/sheets", files={"files": ("class.csv", table.encode())})

    def answer(self, student, question):
        [[found]] = self.call(
            "GET", f"/review?user_id={self.students[student].actor.id}&question_id={question}"
        )
        return found

    def mark(self, answers, score, path="/marks", comment="", **options):
        versions = {answer["id"]: answer["version"] for answer in answers}
        return self.call("POST", path, {"answers": versions, "score": score, "comment": comment}, **options)

    def review_and_publish(self):
        for group in self.call("GET", "/review?uncertain=true"):
            self.mark(group, 1)
        self.call("POST", "/publish")

    def result(self, student=0, **options):
        return self.call("GET", "/results", by=self.students[student], **options)

    def sat_by(self, student):
        actor = self.students[student].actor
        return self.school.services.exams.get(actor, self.id), actor


@pytest.fixture
def exam(school):
    return Class(school)


@pytest.mark.both_databases
def test_from_upload_to_a_settled_appeal(exam):
    assert exam.upload()["matched"] == 3
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.review_first"
    exam.result(status=404)
    alike, _ = exam.call("GET", "/review?question_id=2")
    assert [answer["student_number"] for answer in alike] == ["001", "002"]
    exam.mark(alike, 4.5, status=422)
    exam.mark(alike, 2.5, comment="Say which end.")
    assert exam.call("POST", "/accept")["accepted"] == 4
    exam.call("POST", "/publish")
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.published_already"

    result = exam.result()
    assert (result["total"], result["items"][1]["comment"]) == (2.5, "Say which end.")
    assert [point["tag"] for point in result["weak_points"]] == ["types"]
    appeal = {"question_id": "2", "reason": "A pile is last in, first out."}
    exam.call("POST", "/appeals", appeal, by=exam.students[0])
    exam.call("POST", "/appeals", appeal, by=exam.students[0], status=409)
    [appealed] = exam.call("GET", "/review?appeals=true")
    for view in ("", "/review", "/review?view=question", "/review?view=student", "/review?view=appeals"):
        assert "Quiz" in exam.teacher.page(exam.url + view)
    exam.mark(appealed, 4, "/appeals/decisions", "Fair enough.")
    assert (exam.result()["total"], exam.result(1)["total"]) == (4, 2.5)
    assert "Fair enough." in exam.students[0].page(f"{exam.url}/results")
    history = [(change["action"], change["new"]) for change in exam.answer(0, 2)["history"]]
    assert history == [("marked", 2.5), ("published", 2.5), ("appeal_settled", 4)]


@pytest.mark.both_databases
def test_of_two_teachers_at_once_one_takes_effect_and_no_edit_is_lost(exam, school):
    exam.upload()
    teachers = [exam.teacher, school.add("colleague", "teacher")]
    seen = exam.answer(0, 2)

    def both(path, bodies):
        with ThreadPoolExecutor(2) as threads:
            replies = threads.map(
                lambda t, body: t.post(f"/api/v1{exam.url}{path}", json=body), teachers, bodies
            )
            return [reply.status_code for reply in replies]

    statuses = both("/marks", [{"answers": {seen["id"]: 0}, "score": score} for score in (0, 1)])
    assert sorted(statuses) == [200, 409]
    winner = statuses.index(200)
    exam.mark([seen], winner)  # a double click
    after = exam.answer(0, 2)
    assert after["score"] == winner
    assert [(c["action"], c["new"]) for c in after["history"]] == [
        ("marked", winner),
        ("overtaken", 1 - winner),
    ]
    exam.mark([exam.answer(1, 2)], 1)
    assert sorted(both("/publish", [None, None])) == [202, 409]


def test_every_download_on_the_overview_works(exam):
    links = re.findall(r'href="(/api/[^"]+)"', exam.teacher.page(exam.url))
    assert [exam.teacher.get(link).status_code for link in links] == [200] * 6


def test_the_other_drafts_learn_from_a_mark(exam):
    exam.upload()
    assert exam.answer(1, 2)["draft"]["score"] < 4
    exam.mark([exam.answer(0, 2)], 4)
    assert exam.answer(1, 2)["draft"]["score"] == 4


def test_correcting_the_key_regrades_keeps_own_marks_and_waits_for_publishing(exam):
    exam.upload()
    exam.mark([exam.answer(1, 1)], 2)
    exam.review_and_publish()
    before = exam.result()["total"]
    paper = deepcopy(PAPER)
    paper["questions"][0] |= {"answer": "B", "points": 4}
    exam.call("PUT", "/paper", {"paper": paper, "revision": 0}, status=409)
    exam.call("PUT", "/paper", {"paper": paper, "revision": 1})
    assert exam.result()["total"] == before
    exam.call("POST", "/publish")
    assert [exam.result(student)["items"][0]["score"] for student in range(3)] == [4, 4, 0]

    renumbered = {"title": "Quiz", "questions": [paper["questions"][1] | {"id": "1"}]}
    assert (
        exam.call("PUT", "/paper", {"paper": renumbered, "revision": 2}, status=422)["code"]
        == "exams.renumbered"
    )


def test_students_see_the_published_paper_until_its_changes_are_published(exam):
    def seen():
        student = exam.students[0]
        pages = student.page(f"{exam.url}/results"), student.page("/notebook")
        return [item["id"] for item in exam.result()["items"]], [
            "Newest out first." in page for page in pages
        ]

    exam.upload()
    exam.review_and_publish()
    short = PAPER["questions"][1] | {"explanation": "Newest out first."}
    exam.call("PUT", "/paper", {"paper": PAPER | {"questions": [short]}, "revision": 1})
    assert seen() == (["1", "2"], [False, False])
    exam.call("POST", "/publish")
    ids, shown = seen()
    assert (ids, shown[0]) == (["2"], True)
    assert [change["action"] for change in exam.answer(0, 2)["history"]] == ["marked", "published"]


def test_unmatched_and_duplicate_sheets_wait_for_the_teacher(exam):
    table = "student_id,1,2\n001,A,\n001,B,\n2,A,\n"
    assert exam.upload(table)["matched"] == 1
    again = exam.upload(table)
    assert (again["unchanged"], len(again["duplicates"]), len(again["unmatched"])) == (1, 1, 1)
    held = {sheet["status"]: sheet for sheet in exam.call("GET")["held"]}
    assert held["unmatched"]["likely_user_id"] == exam.students[1].actor.id
    assert "Unmatched" in exam.teacher.page(exam.url)
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.held_first"
    for sheet in held.values():
        exam.call("POST", f"/sheets/{sheet['id']}/assign", {"user_id": sheet["likely_user_id"]})
    rows = exam.teacher.get(f"/api/v1{exam.url}/export?format=moodle").text.splitlines()[1:]
    assert [(row.split(",")[0], row.split(",")[3]) for row in rows] == [("001", "0"), ("002", "2")]


def test_deadlines_extensions_resubmitting_and_the_pause_of_qa(exam, school):
    services, hour = school.services, timedelta(hours=1)

    def schedule(**times):
        body = {name: (now() + hours * hour).isoformat() for name, hours in times.items()}
        exam.call("PUT", "/schedule", body | {"resubmit": False, "pause_qa": True})

    def paused(student):
        actor = exam.students[student].actor
        return services.exams.qa_paused(services.courses.by_slug(actor, "py"), actor) is not None

    assert school.student.api("GET", "/exams") == []
    schedule(opens_at=1)
    exam.call("POST", "/open")
    assert services.sittings.view(*exam.sat_by(0)).paper is None and not paused(0)
    schedule(deadline=1)
    for student in (0, 1):
        services.sittings.save(*exam.sat_by(student), "1", "A")
    services.sittings.hand_in(*exam.sat_by(0))
    with pytest.raises(Conflict, match="cannot be handed in again"):
        services.sittings.hand_in(*exam.sat_by(0))
    assert (paused(0), paused(1)) == (False, True)

    schedule(deadline=-1)
    exam.call("PUT", f"/extensions/{exam.students[2].actor.id}", {"deadline": (now() + hour).isoformat()})
    assert [services.sittings.view(*exam.sat_by(student)).phase for student in (1, 2)] == ["closed", "open"]
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.close_first"
    exam.call("POST", "/close")
    exam.call("POST", "/publish")
    assert exam.result(1)["total"] == 2 and not paused(2)


@pytest.mark.parametrize(
    ("solution", "status"), [("SELECT nme FROM t", 422), ("CREATE PROCEDURE p() SELECT name FROM t", 204)]
)
def test_sql_that_is_wrong_stops_the_opening_but_not_sql_that_cannot_run_here(school, solution, status):
    require("bwrap")
    question = {"type": "sql", "dialect": "mysql", "text": "List.", "points": 1, "solution": solution}
    paper = {"title": "SQL", "questions": [question | {"setup": "CREATE TABLE t (name TEXT);"}]}
    exam = school.teacher.api("POST", "/courses/py/exams", {"paper": paper})
    school.teacher.api("POST", f"/exams/{exam['id']}/open", status=status)


def test_a_paper_whose_solution_fails_does_not_open(school):
    require("bwrap")
    tests = [{"input": "", "output": "1"}]
    question = {"id": "1", "type": "code", "text": "?", "language": "python", "tests": tests, "points": 1}
    exam = Class(school, {"title": "T", "questions": [question | {"solution": "print(2)"}]})
    assert exam.call("POST", "/open", status=422)["code"] == "exams.solution_fails"


def test_one_failing_track_holds_up_no_other_and_can_be_run_again(exam, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("studyhall.exams.grading.short.draft_short", None)
        exam.upload()
    assert (exam.answer(2, 1)["draft"]["score"], exam.answer(2, 2)["draft"]["score"]) == (2, None)
    exam.call("POST", "/regrade")
    assert exam.answer(2, 2)["draft"]["score"] == 0


def test_only_the_courses_teachers_reach_the_marks(exam, school):
    exam.upload()
    exam.call("POST", "/open")
    outsiders = [school.add("stranger", "teacher", enrolled=False), school.another_school().admin]
    for method, path in [
        ("GET", ""),
        ("GET", "/review"),
        ("GET", "/export"),
        ("POST", "/publish"),
        ("DELETE", ""),
    ]:
        exam.call(method, path, by=school.student, status=403)
        for outsider in outsiders:
            exam.call(method, path, by=outsider, status=404)
    exam.call("DELETE")
    exam.call("GET", status=404)


def test_the_agent_takes_answers_and_tells_no_mark_before_publishing(exam, school):
    def ask(client, **context):
        response = run(
            school.services.exam_agent.run(AgentCall(client.actor, "s", "My marks?", context, "en"))
        )
        school.run_jobs()
        return response.content

    exam.call("POST", "/open")
    assert "not published yet" in ask(school.student, exam_id=exam.id, answers={"1": "B"})
    assert "Handed in: 2" in ask(exam.teacher, exam_id=exam.id, sheets=[{"student_id": "002"}])
    exam.review_and_publish()
    assert "You scored 0 of 6. Worth revising: types." in ask(school.student)


def test_a_code_question_left_out_scores_zero(school):
    code = {"id": "2", "type": "code", "text": "Add.", "language": "c", "points": 4}
    exam = Class(school, PAPER | {"questions": [PAPER["questions"][0], code]})
    exam.upload("student_id,1,2\n001,A,\n")
    assert exam.answer(0, 2)["draft"]["score"] == 0
