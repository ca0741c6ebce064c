"""What each release stored opens whole with today's code, and the work in it can be finished."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from studyhall.backup import restore
from studyhall.codedocs.pipeline import document, status
from studyhall.codedocs.protocol.step import REVISION
from studyhall.core.settings import Settings
from studyhall.db.checkpoints import thread_id
from studyhall.services import Services
from tests.release.snapshot import (
    LATE_LESSONS,
    SNAPSHOTS,
    client_of,
    lost,
    messages_in,
    postgres_tool,
    reading,
    row_counts,
    stored_messages,
    unpack,
    unshowable,
)
from tests.support.chat import say
from tests.support.live import LiveServer, wait_until
from tests.support.school import run

RELEASES = sorted(SNAPSHOTS.glob("*.tar.xz"))
assert RELEASES
_ALSO_A_PAGE = re.compile(r"/(resumes|projects|interviews)/\w+|/exams/\w+/(review|results)")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def expected(request, tmp_path):
    """Unpacks a snapshot into the working folder, so that its `home` is the data folder."""
    unpack(request.param, tmp_path)
    expected = without_unworded_replies(json.loads(Path("expected.json").read_bytes()))
    drop_findings_by_likeness(expected["readings"]["student"])
    return expected | {"readings": with_drafts_free_to_return(expected["readings"])}


def drop_findings_by_likeness(readings):
    """Those that were published on short answers are no longer told to the student."""
    by_likeness = """SELECT exam_id, question_id FROM exam_answers
        WHERE student_id = ? AND final_score IS NOT NULL AND json_extract(draft, '$.judged_by') = 'encoder'"""
    with closing(sqlite3.connect("file:home/studyhall.db?mode=ro", uri=True)) as database:
        for exam, question in database.execute(by_likeness, [readings["/me"]["id"]]):
            readings[f"/exams/{exam}/results"]["items"][question]["evidence"] = []


def with_drafts_free_to_return(stored):
    """An upgrade may send a sure draft to review, with its score and reasons. None goes the other way."""
    if isinstance(stored, list):
        return list(map(with_drafts_free_to_return, stored))
    if not isinstance(stored, dict):
        return stored
    free = {"confident", "to_review"} if stored.get("confident") else set()
    if stored.get("needs_review") is False:
        free.add("needs_review")
    return {name: with_drafts_free_to_return(value) for name, value in stored.items() if name not in free}


def without_unworded_replies(expected):
    """A reply shared under the student's own message stays with its question, and leaves the material."""
    unworded = "SELECT m.id, q.id FROM materials m JOIN queued_questions q ON m.key = 'reply:' || q.id"
    with closing(sqlite3.connect("file:home/studyhall.db?mode=ro", uri=True)) as database:
        for material, question in database.execute(f"{unworded} WHERE q.shared_as = q.question").fetchall():
            passages = database.execute("SELECT terms FROM passages WHERE material_id = ?", [material])
            terms = [set(words.split()) for (words,) in passages]
            gone = {"materials": 1, "passages": len(terms), "passage_vectors": len(terms)}
            for table, count in (gone | {"term_counts": sum(map(len, terms))}).items():
                expected["rows"][table] -= count
            for readings in expected["readings"].values():
                for stored in (one for one in readings.values() if isinstance(one, dict)):
                    stored.pop(material, None)
                    stored.get(question, {}).update(shared_as=None)
    return expected


def run_jobs(services):
    run(services.jobs.run_queued(services.job_handlers()))


def check_whole(services, expected):
    rows = row_counts(services)
    assert {table: count for table, count in expected["rows"].items() if rows.get(table, 0) < count} == {}
    messages = stored_messages(services)
    assert messages
    assert unshowable(messages) == set()
    for name, readings in expected["readings"].items():
        login = {"username": name, "password": expected["password"]}
        assert client_of(services).api("POST", "/login", login)["user"]["role"] == name
        by_token = client_of(services, name)
        assert list(lost(readings, {address: reading(by_token, address) for address in readings})) == []
    for search in expected["searches"]:
        found = client_of(services, "student").api(
            "GET", f"/courses/{search['course']}/search", params={"q": search["q"]}
        )
        assert search["hit"]["text"] in [hit["text"] for hit in found["hits"]]
        assert not found["lexical_only"]


def check_pages(services, expected):
    """Pages show stored messages and documents that the API leaves out."""
    for name, readings in expected["readings"].items():
        client = client_of(services, name)
        for address in filter(_ALSO_A_PAGE.fullmatch, readings):
            assert "</html>" in client.page(address)


def check_late_lessons(services):
    student = client_of(services, "student")
    for name, text in LATE_LESSONS.items():
        hits = student.api("GET", "/courses/python-en/search", params={"q": text})["hits"]
        assert hits[0]["source"] == name


def finish_review(services, exam):
    teacher, student = client_of(services, "teacher"), client_of(services, "student")
    thread = thread_id(student.api("GET", "/me")["tenant_id"], "exam", exam.rpartition("/")[2])
    paused = services.db.checkpointer.get_tuple({"configurable": {"thread_id": thread}})
    assert "__interrupt__" in [channel for _, channel, _ in paused.pending_writes]

    waiting = [one for group in teacher.api("GET", f"{exam}/review") for one in group if not one["decision"]]
    written = [one for one in waiting if one["draft"]["judged_by"] == "encoder"]
    assert {one["draft"]["needs_review"] for one in written} == {True}

    for held in teacher.api("GET", exam)["held"]:
        teacher.api("DELETE", f"{exam}/sheets/{held['id']}")
    while uncertain := teacher.api(
        "GET", f"{exam}/review?uncertain=true"
    ):  # a mark may unsettle other drafts
        for group in uncertain:
            versions = {answer["id"]: answer["version"] for answer in group}
            teacher.api("POST", f"{exam}/marks", {"answers": versions, "score": 0})
        run_jobs(services)
    teacher.api("POST", f"{exam}/publish")
    run_jobs(services)
    answers = [answer for group in teacher.api("GET", f"{exam}/review") for answer in group]
    assert None not in [answer["final_score"] for answer in answers]
    assert [one["final_score"] for one in answers if one["comment"] == "Marked before the upgrade."] == [1]
    assert student.api("GET", f"{exam}/results")["items"]


def continue_interview(services, interview):
    student = client_of(services, "student")
    before = student.api("GET", interview)
    said = {
        "text": "I added a unique constraint, and tested it with parallel requests.",
        "turn": before["turn"],
    }
    after = student.api("POST", f"{interview}/messages", said)
    assert after["turns"][: before["turn"] - 1] == before["turns"][:-1]
    assert (after["turn"], after["turns"][-2]["answer"]) == (before["turn"] + 1, said["text"])
    assert student.api("POST", f"{interview}/messages", {"action": "end"})["stage"] == "finished"
    assert student.api("GET", f"{interview}/report")["questions"]


def carry_on(services, expected):
    finish_review(services, expected["paused_exam"])
    continue_interview(services, expected["paused_interview"])
    student = client_of(services, "student")
    assert "decorator" in say(student, "Why?", session_id="python-en", agent_type="qa")["meta"]["question"]
    assert len(student.api("GET", "/conversations/python-en")) == 2


def test_the_data_folder(expected, tmp_path):
    with Services() as services:
        check_whole(services, expected)
        check_pages(services, expected)
        teacher = client_of(services, "teacher")
        server = LiveServer(tmp_path / "server.log")  # its worker takes up the earlier release's queue
        try:
            server.start()
            for job in expected["jobs"]:
                wait_until(lambda job=job: teacher.api("GET", f"/jobs/{job}")["state"] in ("done", "failed"))
        finally:
            server.kill()
        check_late_lessons(services)
        run_jobs(services)
        carry_on(services, expected)


def test_the_backup(expected, tmp_path):
    with Services(Settings(home=tmp_path / "restored")) as services:
        restore(services.db, Path("school.backup"), scratch=tmp_path)
        check_whole(services, expected)
        run_jobs(services)
        check_late_lessons(services)
        finish_review(services, expected["paused_exam"])


def test_the_postgresql_database(expected, postgres):
    url = postgres.new_database()
    postgres_tool("psql", "--quiet", "--set=ON_ERROR_STOP=1", "--file=postgresql.sql", url)
    with Services(Settings(database_url=url)) as services:
        check_whole(services, expected)
        run_jobs(services)
        check_late_lessons(services)
        carry_on(services, expected)


def test_an_account_that_no_course_is_known_to_have_created_is_reset_by_an_admin(expected):
    with Services() as services:
        student = client_of(services, "student").api("GET", "/me")["id"]
        reset = f"/courses/python-en/members/{student}/reset-password"
        client_of(services, "teacher").api("POST", reset, status=403)
        assert client_of(services, "admin").api("POST", reset)["password"]


def test_everybody_keeps_what_they_could_do_in_their_courses(expected):
    with Services() as services:
        for name, role in (("student", "student"), ("teacher", "teacher"), ("admin", "teacher")):
            assert {course["role"] for course in client_of(services, name).api("GET", "/courses")} == {role}


def test_no_checkpoint_names_a_class_of_ours(expected):
    """One that did could not be read once the class had moved."""
    with closing(sqlite3.connect("home/studyhall.db")) as database:
        saved = database.execute("SELECT checkpoint FROM checkpoints UNION ALL SELECT value FROM writes")
        values = [value for (value,) in saved]
    assert values
    assert not [value for value in values if b"studyhall" in value]


def test_the_codedocs_folder(expected):
    project, edited = Path("project"), expected["codedocs"]["edited"]
    by_people = {path: path.read_bytes() for path in (project / "doc" / edited, project / "doc/modules.yaml")}
    facts = [json.loads(path.read_bytes()) for path in project.glob("doc/features/*.json")]
    assert unshowable(messages_in(facts)) == set()
    if expected["codedocs"]["revision"] == REVISION:
        assert {one.path: one.state for one in status(project) if one.state != "fresh"} == {edited: "edited"}
    assert not document(project).failures
    assert {path: path.read_bytes() for path in by_people} == by_people
    assert {one.path for one in status(project) if one.state != "fresh"} == {edited}
