"""What a student saved in time counts, and what came later is kept."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from studyhall.db import now
from tests.support.live import wait_until
from tests.support.school import run
from tests.support.sitting import OpenExam, in_seconds

pytestmark = pytest.mark.usefixtures("no_encoder")


@pytest.fixture
def exam(school):
    return OpenExam(school)


def in_one_server(school, student):
    """Unlike the test client's, its calls share one event loop and one set of threads."""
    transport = httpx2.ASGITransport(school.app)
    return httpx2.AsyncClient(transport=transport, base_url="http://school/api/v1", headers=student.headers)


@pytest.mark.both_databases
@pytest.mark.parametrize("ending", ["the deadline", "an extension"])
def test_a_save_that_waits_inside_the_server_until_after_the_close_counts(exam, school, monkeypatch, ending):
    if ending == "an extension":
        exam.call("PUT", "/schedule", {"deadline": in_seconds(-60)})
        exam.call("PUT", f"/extensions/{school.student.actor.id}", {"deadline": in_seconds(3600)})
    sittings, has_arrived, may_go_on = school.services.sittings, threading.Event(), threading.Event()
    save = sittings.save

    def held_up(*arguments):
        has_arrived.set()
        may_go_on.wait(60)
        save(*arguments)

    monkeypatch.setattr(sittings, "save", held_up)
    with ThreadPoolExecutor(1) as thread:
        saving = thread.submit(exam.save, "1", "C", status=204)
        has_arrived.wait(60)
        exam.run("POST", "/close")
        may_go_on.set()
        saving.result()
    assert exam.call("GET")["to_collect"] == 1
    exam.run("POST", "/collect")
    assert exam.handed_in() == {"1": "C"}


def test_a_request_begun_in_time_and_written_after_the_close_is_late(exam, school):
    async def body():
        yield b'{"question_id": "1", '
        await asyncio.to_thread(exam.call, "POST", "/close")
        await asyncio.sleep(1)
        yield b'"text": "C"}'

    async def send():
        async with in_one_server(school, school.student) as client:
            headers = {"Content-Type": "application/json"}
            return await client.put(f"{exam.url}/sitting/answer", content=body(), headers=headers)

    assert run(send()).json()["code"] == "exams.not_open_closed"
    assert exam.saved() == {}


def test_runs_that_wait_for_the_sandbox_hold_no_thread_that_a_save_needs(school, monkeypatch):
    program = {"type": "code", "text": "?", "language": "python", "tests": [{"output": "1"}], "points": 1}
    exam = OpenExam(school, {"title": "T", "questions": [program]})
    crowd = [school.add(f"runner{number}") for number in range(45)]  # the server has 40 threads
    may_end, grader = threading.Event(), school.services.code_grader
    monkeypatch.setattr(
        grader, "_run", lambda question, *_, **__: may_end.wait(120) and grader.draft(question, "")
    )
    written = {"question_id": "1", "text": "print(1)"}

    async def rush():
        address = f"{exam.url}/sitting"
        runs = [
            asyncio.create_task(in_one_server(school, one).post(f"{address}/run", json=written))
            for one in crowd
        ]
        try:
            await asyncio.to_thread(
                wait_until, lambda: len(school.services.sittings._trying._working) == 45, 60
            )
            saved = await in_one_server(school, school.student).put(f"{address}/answer", json=written)
            assert not any(task.done() for task in runs)
        finally:
            may_end.set()
        return saved.status_code, {reply.status_code for reply in await asyncio.gather(*runs)}

    assert run(rush()) == (204, {200})


@pytest.mark.both_databases
def test_changes_after_a_hand_in_count_at_the_close(exam):
    exam.hand_in("A", "len\ndef", "Plates.")
    exam.save("1", "C")
    exam.save("3", "")
    assert exam.call("POST", "/publish", status=409)["code"] in ("exams.collect_first", "exams.review_first")
    exam.run("POST", "/close")
    assert exam.handed_in() == {"1": "C", "2": "len\ndef"}
    exam.publish()
    assert exam.scores() == {"1": (2, 2), "2": (2, 2), "3": (0, 4)}


def test_marks_are_not_published_over_changes_that_the_deadline_left_uncollected(exam):
    exam.hand_in("A")
    exam.save("1", "C")
    exam.call("PUT", "/schedule", {"deadline": now().isoformat()})
    assert "were saved in time, and count: 1." in exam.students[0].page(f"{exam.url}/sit")
    assert exam.call("POST", "/publish", status=409)["code"] == "exams.collect_first"
    exam.run("POST", "/collect")
    exam.publish()
    assert exam.scores()["1"] == (2, 2)


@pytest.mark.both_databases
def test_the_form_starts_from_a_file_and_one_change_keeps_the_rest(exam):
    exam.save("1", "D")
    exam.save("3", "Typed online.")
    sitting = exam.send_file("1. 选Ｂ\n2. len, def\n")
    assert sitting["entered"] == {"1": "B", "2": "len\ndef", "3": "Typed online."}
    exam.save("1", "C")
    exam.run("POST", "/sitting/hand-in", by=0)
    assert exam.handed_in() == {"1": "C", "2": "len, def", "3": "Typed online."}
    exam.send_file("3. From a second file.")
    assert exam.handed_in() == {"1": "C", "2": "len, def", "3": "From a second file."}


def edit(writer, number, replaces=""):
    return {"writer": writer, "number": number, "replaces": replaces}


@pytest.mark.both_databases
def test_a_page_that_is_behind_cannot_overwrite_newer_work(exam):
    exam.save("3", "One", edit=edit("lab", 1))
    exam.save("3", "One, two, three", edit=edit("lab", 3))  # the replies were lost
    exam.save("3", "One, two", edit=edit("lab", 2))  # and this one was held up
    assert exam.saved() == {"3": "One, two, three"}
    refusal = exam.save("3", "Stale", edit=edit("phone", 1, "One"), status=409)
    assert refusal["code"] == "exams.answer_changed_elsewhere"
    exam.save("3", "Chosen", edit=edit("phone", 2, "One, two, three"))
    exam.send_file("3. From a file.")
    exam.save("3", "Chosen again", edit=edit("phone", 3, "Chosen"), status=409)
    assert exam.saved() == {"3": "From a file."}


def test_a_hand_in_is_refused_if_the_answers_are_not_those_that_were_seen(exam):
    exam.save("1", "C")
    seen = exam.call("GET", "/sitting/news", by=0)["digest"]
    exam.save("1", "A")
    refusal = exam.call("POST", f"/sitting/hand-in?seen={seen}", by=0, status=409)
    assert refusal["code"] == "exams.work_changed_elsewhere"
    exam.save("1", "C")
    assert exam.call("POST", f"/sitting/hand-in?seen={seen}", by=0)["sheet"]["answers"]["1"]["text"] == "C"


@pytest.mark.both_databases
def test_late_answers_count_only_once_the_teacher_accepts_them(exam, school):
    for student in (0, 1):
        exam.hand_in("A", "len\ndef", by=student)
    exam.run("POST", "/close")
    for student in (0, 1):
        exam.save("1", "C", by=student, status=409)
        exam.save("2", "len\ndef", by=student, status=409)
    exam.send_file("1. C", by=2, status=409)
    first, second, third = exam.call("GET")["late"]
    assert [(one["in_time"], one["late"]["text"]) for one in first["changes"]] == [("A", "C")]
    assert (first["minutes_late"], first["after_keys"], third["source"]) == (0, False, "mine.txt")
    assert exam.call("GET", "/sitting", by=0)["late"] == ["1"] and exam.handed_in()["1"] == "A"
    assert "3 sets of late answers" in school.teacher.page("/courses/py/insights")

    exam.call("POST", f"/sheets/{first['id']}/assign", {"user_id": second["user_id"]}, status=404)
    for late in (first, third):
        exam.run("POST", f"/sheets/{late['id']}/assign", {"user_id": late["user_id"]})
    exam.call("DELETE", f"/sheets/{second['id']}")
    exam.publish()
    assert [[score for score, _ in exam.scores(by).values()] for by in range(3)] == [
        [2, 2, 0],
        [0, 2, 0],
        [2, 0, 0],
    ]


def test_a_teacher_accepts_only_the_late_text_that_they_saw_and_knows_if_the_keys_were_out(exam):
    exam.hand_in("A")
    exam.run("POST", "/close")
    exam.save("1", "B", status=409)
    [seen] = exam.call("GET")["late"]
    exam.publish()
    exam.save("1", "C", status=409)
    exam.call("POST", f"/sheets/{seen['id']}/assign", {"user_id": seen["user_id"]}, status=404)
    assert [late["after_keys"] for late in exam.call("GET")["late"]] == [True]
    assert exam.scores()["1"] == (0, 2)


def test_more_time_makes_what_was_typed_late_count(exam, school):
    exam.run("POST", "/close")
    for student in (0, 1):
        exam.save("3", "Typed offline.", by=student, status=409)
    exam.call("PUT", f"/extensions/{school.student.actor.id}", {"deadline": in_seconds(600)})
    assert (exam.saved(0), exam.saved(1)) == ({"3": "Typed offline."}, {})
    assert len(exam.call("GET")["late"]) == 1


def test_a_teachers_upload_does_not_replace_typed_answers_unasked(exam):
    exam.save("1", "A", by=0)
    exam.save("3", "Only online.", by=1)
    table = {"files": ("class.csv", b"student_id,1,3\n001,C,\n002,C,\n")}
    taken = exam.run("POST", "/sheets", files=table)
    assert (taken["matched"], len(taken["duplicates"])) == (1, 1)
    exam.run("POST", "/close")
    assert [exam.handed_in(by) for by in (0, 1)] == [{"1": "A"}, {"1": "C", "3": "Only online."}]
