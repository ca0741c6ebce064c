"""What a student is told of a short answer, after publishing and after an upgrade."""

import pytest
from sqlalchemy import select

from studyhall.exams.review.checks import holding
from studyhall.exams.tables import AnswerRow, PublishedMark
from studyhall.insights.tables import RetryRow
from tests.support.exams import SatExam, single
from tests.support.short_drafts import STACK, judge_short_answers, short_draft
from tests.support.upgrading import run_migration

pytestmark = pytest.mark.usefixtures("no_encoder")


def published(school, monkeypatch, draft, mark, answer="Like plates."):
    """With no mark, the draft is accepted in bulk."""
    assert school.student
    judge_short_answers(monkeypatch, draft)
    monkeypatch.setattr(holding, "draw", lambda *_, **__: set())  # as in a class where others are the sample
    exam = SatExam(school, [STACK, single("2", "types")], {"001": [answer, "B"]})
    if mark is not None:
        exam.mark(school.student, "1", mark)
    return exam.publish()


def told(school, exam):
    item, choice = school.student.api("GET", f"/exams/{exam.id}/results")["items"]
    assert choice["evidence"]
    page = school.student.page(f"/exams/{exam.id}/results")
    assert any(words in page for words in ("Point made", "Point not", "Point partly")) == bool(
        item["evidence"]
    )
    return [finding["outcome"] for finding in item["evidence"]]


@pytest.mark.parametrize(
    ("draft", "mark", "outcomes"),
    [
        pytest.param(short_draft(2, "met", "missed"), 2, ["met", "missed"], id="confirmed"),
        pytest.param(short_draft(4, "met", "met"), 4, ["met", "met"], id="confirmed in full"),
        pytest.param(short_draft(2, "met", "missed"), 3, [], id="overruled"),
        pytest.param(short_draft(4, "met", is_sure=True), None, [], id="accepted unseen"),
        pytest.param(short_draft(4, "met", "missed"), 4, [], id="not found, beside full marks"),
        pytest.param(short_draft(4, "partial"), 4, [], id="partly made, beside full marks"),
        pytest.param(short_draft(0, "met", "missed"), 0, [], id="made, beside a zero"),
        pytest.param(short_draft(1, "met", "met"), 1, [], id="all made, beside a low mark"),
        pytest.param(short_draft(3, "missed", "missed"), 3, [], id="none found, beside a high mark"),
        pytest.param(short_draft(0, "missed", is_sure=True, judged_by="rule"), None, ["missed"], id="proved"),
    ],
)
def test_findings_are_published_only_if_they_stand(school, monkeypatch, draft, mark, outcomes):
    assert told(school, published(school, monkeypatch, draft, mark)) == outcomes


def test_an_appeal_that_changes_the_mark_takes_the_findings_away(school, monkeypatch):
    exam = published(school, monkeypatch, short_draft(2, "met", "missed"), 2)
    school.student.api("POST", f"/exams/{exam.id}/appeals", {"question_id": "1", "reason": "It is there."})
    [[answer]] = exam.call("GET", "/review?question_id=1")
    decision = {"answers": {answer["id"]: answer["version"]}, "score": 4, "comment": "So it is."}
    exam.call("POST", "/appeals/decisions", decision)
    assert told(school, exam) == []


@pytest.mark.both_databases
def test_an_upgrade_takes_back_the_findings_that_would_not_be_published_today(school, monkeypatch):
    cases = [
        (short_draft(2, "met", "missed", judged_by="encoder"), 2, "Like plates.", []),
        (short_draft(2, "met", "missed", judged_by="terms"), 2, "Like plates.", []),
        (short_draft(2, "met", "missed"), 2, "Like plates.", ["met", "missed"]),
        (short_draft(4, "met", "missed"), 4, "Like plates.", []),
        (short_draft(4, "met", is_sure=True), None, "Like plates.", []),
        (short_draft(0, "missed", is_sure=True, judged_by="rule"), None, "", ["missed"]),
    ]
    exams = [published(school, monkeypatch, *case) for *case, _ in cases]
    with school.services.db.write(school.tenant_id) as session:  # as 0.1.0 published them
        for mark in session.scalars(select(PublishedMark)).all():
            mark.feedback = mark.feedback | {
                "evidence": session.get(AnswerRow, mark.answer_id).draft["evidence"]
            }
    reviews = [exam.call("GET", "/review") for exam in exams]
    run_migration(school.services.db, "unfounded_findings")
    assert [told(school, exam) for exam in exams] == [outcomes for *_, outcomes in cases]
    assert [exam.call("GET", "/review") for exam in exams] == reviews

    exams[0].mark(school.student, "2", 1)
    assert school.student.api("GET", f"/exams/{exams[0].publish().id}/results")["items"][0]["evidence"] == []


@pytest.mark.both_databases
def test_an_upgrade_keeps_a_retry_and_takes_back_its_estimate(school, monkeypatch):
    exam = published(school, monkeypatch, short_draft(4, "met", is_sure=True), 0)
    for question, text in (("1", "Last in."), ("2", "A")):
        school.student.api("POST", f"/notebook/{exam.id}/retry?question_id={question}", {"text": text})
    with school.services.db.write(school.tenant_id) as session:  # as 0.1.0 judged it
        row = session.scalars(select(RetryRow).filter_by(question_id="1")).one()
        found = short_draft(4, "met").model_dump(mode="json")["evidence"]
        row.retry = row.retry | {"score": 4, "solved": True, "evidence": found}
    assert all(mistake["solved"] for mistake in school.student.api("GET", "/notebook")["mistakes"])
    run_migration(school.services.db, "unfounded_findings")
    retries = [mistake["retry"] for mistake in school.student.api("GET", "/notebook")["mistakes"]]
    assert [(one["answer"], one["score"], one["solved"], len(one["evidence"])) for one in retries] == [
        ("Last in.", None, False, 0),
        ("A", 2, True, 1),
    ]
