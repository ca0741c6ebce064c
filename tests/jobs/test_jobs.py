import asyncio
import itertools
from contextlib import suppress

import pytest
from sqlalchemy.exc import OperationalError

from studyhall.core.errors import Refused
from studyhall.jobs import service
from tests.support.live import wait_until
from tests.support.school import run


def submit(school, **whose):
    with school.services.db.write(school.tenant_id) as session:
        return school.services.jobs.submit(session, "trial", "subject", **whose)


@pytest.mark.both_databases
def test_a_failed_job_says_why_and_can_be_tried_again(school):
    failures = [Refused("courses.missing"), KeyError("secret")]

    async def handler(job):
        job.progress(2, 2)
        if failures:
            raise failures.pop(0)

    path = f"/jobs/{submit(school, course_id=school.course.id)}"
    for words in ("no such course", "unexpected fault"):
        run(school.services.jobs.run_queued({"trial": handler}))
        assert words in school.teacher.api("GET", path)["error"]
        school.teacher.api("POST", f"{path}/retry")
    run(school.services.jobs.run_queued({"trial": handler}))
    status = school.teacher.api("GET", path)
    assert (status["state"], status["done"], status["error"]) == ("done", 2, None)
    school.teacher.api("POST", f"{path}/retry", status=409)


class Killed(BaseException):
    """Ends a run as the death of its process does: with nothing recorded."""


def restart(school, job_id, handler):
    """Runs the job as a new process would, and returns its state."""
    with suppress(Killed):
        run(service.JobService(school.services.db).run(job_id, {"trial": handler}))
    return school.services.jobs.get(school.tenant_id, job_id).state


@pytest.mark.parametrize(
    ("reached", "last_state"),
    [
        pytest.param(lambda start: (start, 100), "running", id="further each time"),
        pytest.param(lambda start: (1, 100 - start), "running", id="counting only what is left"),
        pytest.param(lambda start: (5, 100), "failed", id="to the same place each time"),
    ],
)
def test_a_job_is_given_up_only_if_restarts_get_it_no_further(school, monkeypatch, reached, last_state):
    monkeypatch.setattr(service, "PAUSE_SECONDS", 0)
    job_id, starts = submit(school, course_id=school.course.id), itertools.count(1)

    async def handler(job):
        job.progress(*reached(next(starts)))
        raise Killed

    states = [restart(school, job_id, handler) for _ in range(service.MOST_STALLS + 2)]
    assert states == ["running"] * (service.MOST_STALLS + 1) + [last_state]


def test_deaths_while_a_job_waits_are_not_held_against_it(school, monkeypatch):
    job_id, pauses = submit(school, course_id=school.course.id), []

    async def die(_):
        raise Killed

    async def die_in_a_pause(seconds):
        if seconds:
            pauses.append(seconds)
            raise Killed

    async def finish(_):
        pass

    with monkeypatch.context() as patch:
        patch.setattr(asyncio, "sleep", die_in_a_pause)
        states = [restart(school, job_id, die) for _ in range(20)]
    assert states == ["running"] * 3 + ["queued"] * 17
    assert len(set(pauses)) == 17
    monkeypatch.setattr(service, "PAUSE_SECONDS", 0)
    assert restart(school, job_id, finish) == "done"


def test_outages_of_the_database_are_not_held_against_a_job(school):
    jobs, job_id = school.services.jobs, submit(school, course_id=school.course.id)

    async def handler(_):
        raise OperationalError("INSERT", None, OSError("No space left on device"))

    for _ in range(service.MOST_STALLS + 2):
        with pytest.raises(OperationalError):
            run(jobs.run(job_id, {"trial": handler}))
    assert jobs.get(school.tenant_id, job_id).state == "running"


def test_a_job_is_watched_by_its_owner_and_the_courses_teachers(school):
    path = f"/jobs/{submit(school, course_id=school.course.id, user_id=school.student.actor.id)}"
    school.student.api("GET", path, status=200)
    school.add("classmate").api("GET", path, status=403)
    school.add("outsider", "teacher", enrolled=False).api("GET", path, status=404)


def test_a_job_is_lost_only_with_its_transaction(school):
    with pytest.raises(ZeroDivisionError), school.services.db.write(school.tenant_id) as session:
        school.services.jobs.submit(session, "trial", "subject", course_id=school.course.id)
        _ = 1 / 0
    assert school.services.jobs.unfinished(school.tenant_id, school.course.id) == []


@pytest.mark.both_databases
def test_indexing_goes_on_after_the_server_is_killed(no_encoder, school, live, monkeypatch):
    monkeypatch.setenv("STUDYHALL_WORKER_DEAD_AFTER", "2")
    jobs, count = school.services.jobs, 150
    files = [("files", (f"{n}.md", f"# Part {n}\n\nAbout topic{n}.".encode())) for n in range(count)]
    queued = school.teacher.api("POST", "/courses/py/material", files=files)
    job = jobs.get(school.tenant_id, queued["job_id"])
    live.start()
    wait_until(lambda: school.services.material.documents(school.course))
    live.kill()
    assert jobs.get(school.tenant_id, job.id).state == "running"
    live.start()
    wait_until(lambda: jobs.get(school.tenant_id, job.id).state == "done", 240)
    assert len(school.services.material.documents(school.course)) == count
