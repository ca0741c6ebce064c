"""A model's rubric is offered to the teacher, and does nothing until it is taken."""

import pytest
import yaml
from playwright.sync_api import expect

from studyhall.exams.tables import RubricDraftRow
from tests.support.exams import SatExam, single
from tests.support.model_server import Status
from tests.support.short_drafts import STACK, judge_short_answers, short_draft

pytestmark = pytest.mark.usefixtures("no_encoder")

BARE = {name: value for name, value in STACK.items() if name != "rubric"}
REPLY = "Scoring points:\n1. Items are <b>pushed</b> on top (2 points)\n2. The last item is popped first"
RUBRIC = [
    {"point": "Items are <b>pushed</b> on top", "points": 2},
    {"point": "The last item is popped first", "points": 2},
]


class Written:
    def __init__(self, school, *questions):
        self.school, self.teacher = school, school.teacher
        paper = {"title": "Quiz", "questions": questions}
        self.url = self.teacher.api("POST", "/courses/py/exams", {"paper": paper})["url"]

    def save(self, *questions, title="Quiz"):
        change = {"paper": {"title": title, "questions": questions}, "reworded": ["1"]}
        revision = self.teacher.api("GET", self.url)["revision"]
        self.teacher.api("PUT", f"{self.url}/paper", change | {"revision": revision})

    def drafts(self):
        self.school.run_jobs()
        return self.teacher.api("GET", f"{self.url}/rubric-drafts")

    def take(self, draft, status=None, **edits):
        taken = {"question_id": "1", "draft_id": draft["id"], **edits}
        return self.teacher.api("POST", f"{self.url}/rubric-drafts/take", taken, status=status)

    def rubric(self):
        return yaml.safe_load(self.teacher.page(f"/api/v1{self.url}/paper.yaml"))["questions"][0].get(
            "rubric"
        )


@pytest.fixture
def drafting(model):
    model.always(REPLY)
    return model


@pytest.mark.both_databases
def test_a_question_without_a_rubric_gets_a_draft_that_is_no_part_of_the_paper(drafting, school):
    keyless = {"id": "4", "type": "short", "text": "What is on top?", "points": 3}
    exam = Written(school, BARE, STACK | {"id": "2", "text": "Define it."}, single("3", "types"), keyless)
    assert not drafting.requests
    founded, unfounded = exam.drafts()
    assert (founded["question_id"], founded["rubric"], founded["caution"]) == ("1", RUBRIC, None)
    assert [point["points"] for point in unfounded["rubric"]] == [1.5, 1.5]
    assert "the model's own" in unfounded["caution"]
    assert len(drafting.requests) == 2
    assert exam.rubric() is None
    assert "has drafted scoring points" in school.teacher.page(exam.url)
    assert "has drafted scoring points" not in school.assistant.page(exam.url)

    exam.take(founded, status=422, rubric=[{"point": "Nothing", "points": 0}])
    exam.take(founded, rubric=RUBRIC[1:])
    exam.take(founded, status=409)
    assert exam.rubric() == RUBRIC[1:]
    assert exam.drafts() == [unfounded]
    school.teacher.api("DELETE", exam.url)
    with school.services.db.read(school.tenant_id) as session:
        assert session.query(RubricDraftRow).count() == 0


def test_with_no_model_nothing_is_queued_or_offered(school):
    exam = Written(school, BARE)
    assert school.services.jobs.unfinished(school.tenant_id, school.course.id) == []
    assert exam.drafts() == []
    school.teacher.api("POST", "/courses/py/rubric-drafts", {"text": "Why?"}, status=503)


@pytest.mark.parametrize("change", [{"text": "What is a stack for?"}, {"reference": "Items are pushed."}])
def test_a_changed_question_is_drafted_anew_and_its_old_draft_cannot_be_taken(drafting, school, change):
    exam = Written(school, BARE)
    [old] = exam.drafts()
    exam.save(BARE | {"points": 5})
    [same] = exam.drafts()
    assert (same["id"], [point["points"] for point in same["rubric"]]) == (old["id"], [3, 2])
    exam.save(BARE | change)
    [new] = exam.drafts()
    assert change.items() <= new.items()
    exam.take(old, status=409)
    assert len(drafting.requests) == 2


def test_a_rubric_written_while_the_model_works_is_not_overwritten(model, school):
    exam = Written(school, BARE)
    model.always(lambda _: exam.save(STACK) or REPLY)
    assert exam.drafts() == []
    assert (exam.rubric(), len(model.requests)) == (STACK["rubric"], 1)


@pytest.mark.both_databases
def test_a_dismissed_draft_returns_only_when_it_is_asked_for(drafting, school):
    exam = Written(school, BARE)
    [draft] = exam.drafts()
    school.teacher.api("DELETE", f"/courses/py/rubric-drafts/{draft['id']}")
    exam.save(BARE, title="Renamed")
    assert exam.drafts() == []
    exam.take(draft, status=409)
    asked = school.teacher.api("POST", "/courses/py/rubric-drafts", BARE)
    exam.take(asked, status=409)
    assert [one["id"] for one in exam.drafts()] == [asked["id"]]
    assert school.teacher.api("GET", f"/jobs/{asked['job_id']}")["state"] == "done"
    assert school.teacher.api("GET", f"/courses/py/rubric-drafts/{asked['id']}")["rubric"] == RUBRIC


def test_a_draft_is_reached_only_through_its_own_course(drafting, school):
    [draft] = Written(school, BARE).drafts()
    school.services.courses.enrol(
        school.services.courses.add(school.tenant_id, "c", "C"), school.teacher.actor
    )
    school.teacher.api("GET", f"/courses/c/rubric-drafts/{draft['id']}", status=404)


@pytest.mark.parametrize(
    ("replies", "cause"), [(["Sure!", "Points:"], "wrote nothing"), ([Status(400)], "no usable reply")]
)
def test_a_failure_is_told_spares_the_other_questions_and_is_tried_again(drafting, school, replies, cause):
    questions = BARE, BARE | {"id": "2", "text": "Define it."}
    drafting.queue(*replies)
    exam = Written(school, *questions)
    failed, ready = sorted(exam.drafts(), key=lambda draft: draft["state"])
    assert (failed["state"], failed["rubric"], ready["rubric"]) == ("failed", [], RUBRIC)
    assert cause in failed["error"]
    exam.save(*questions, title="Renamed")
    assert [draft["rubric"] for draft in exam.drafts()] == [RUBRIC, RUBRIC]


def test_taking_a_draft_after_publishing_is_a_correction_of_the_key(drafting, school, monkeypatch):
    student = school.student
    judge_short_answers(monkeypatch, short_draft(2))
    exam = SatExam(school, [BARE, single("2", "types")], {"001": ["Plates.", "B"]})
    exam.mark(student, "1", 3)
    [draft] = exam.publish().call("GET", "/rubric-drafts")
    pages = (f"/exams/{exam.id}/results", f"/notebook/{exam.id}?question_id=1")
    before = list(map(student.page, pages))
    assert "on top" not in "".join(before)
    exam.call("POST", "/rubric-drafts/take", {"question_id": "1", "draft_id": draft["id"]})
    [[answer]] = exam.call("GET", "/review?question_id=1")
    assert (answer["decision"], answer["final_score"]) == (None, 3)
    assert list(map(student.page, pages)) == before


def test_in_the_editor(drafting, school, live, visit):
    exam = Written(school, BARE, BARE | {"id": "2", "text": "Define it."})
    live.start()
    page = visit(school.teacher, f"{exam.url}/edit")
    first, second = page.locator("#question-1"), page.locator("#question-2")
    second.get_by_role("button", name="Take and edit").wait_for()
    second.get_by_role("button", name="Dismiss").click()
    expect(second.get_by_role("button", name="Draft scoring points")).to_be_focused()

    expect(first).to_contain_text("Items are <b>pushed</b> on top (2)")
    first.get_by_label("Reference answer").fill("")
    expect(first).not_to_contain_text("A model's draft")
    first.get_by_role("button", name="Draft scoring points").click()
    expect(first).to_contain_text("the model's own")
    first.get_by_role("button", name="Take and edit").click()
    first.get_by_role("textbox", name="Scoring point").first.fill("My own words")
    assert exam.rubric() is None
    with page.expect_navigation():
        page.click("#save")
    assert exam.rubric() == [{"point": "My own words", "points": 2}, RUBRIC[1]]
    assert school.teacher.api("GET", f"{exam.url}/rubric-drafts") == []
