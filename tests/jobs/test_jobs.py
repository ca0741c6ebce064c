import pytest

from studyhall.core.errors import Refused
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
    school.teacher.api("POST", "/courses/py/material", files=files)
    [job] = jobs.unfinished(school.tenant_id, school.course.id)
    live.start()
    wait_until(lambda: school.services.material.documents(school.course))
    live.kill()
    assert jobs.get(school.tenant_id, job.id).state == "running"
    live.start()
    wait_until(lambda: jobs.get(school.tenant_id, job.id).state == "done", 240)
    assert len(school.services.material.documents(school.course)) == count
