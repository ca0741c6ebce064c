import pytest

from studyhall.core.errors import Refused
from studyhall.core.messages import catalogue
from tests.support.model_server import Status
from tests.support.school import run


@pytest.fixture(autouse=True)
def quick_checks(no_encoder, monkeypatch):
    monkeypatch.setenv("STUDYHALL_SANDBOX", "off")


def fail_a_job(school):
    async def refuse(job):
        raise Refused("qa.no_question")

    with school.services.db.write(school.tenant_id) as session:
        job_id = school.services.jobs.submit(session, "material_vectors", "x", course_id=school.course.id)
    run(school.services.jobs.run(job_id, {"material_vectors": refuse}))
    return job_id


@pytest.mark.both_databases
def test_health_calls_nothing_and_the_button_calls_the_model(model, searxng, school):
    states = {part["part"]: part["state"] for part in school.admin.api("GET", "/admin/health")}
    assert states == {
        "database": "ok",
        "worker": "ok" if school.services.db.is_sqlite else "broken",
        "encoder": "limited",
        "model": "ok",
        "sandbox": "limited",
        "search": "ok",
    }
    assert "Not tested" in school.admin.page("/admin")
    assert model.requests == searxng.requests == []
    model.queue(Status(401), "OK")
    assert [school.admin.api("POST", "/admin/model-test")["state"] for _ in range(2)] == ["broken", "ok"]


def test_an_admin_sees_and_retries_their_own_schools_failed_jobs(school):
    job_id = fail_a_job(school)
    assert school.another_school().admin.api("GET", "/admin/failed-jobs") == []
    [job] = school.admin.api("GET", "/admin/failed-jobs")
    assert (job["id"], job["course_title"], job["error"]) == (job_id, "Python", "Write a question to ask.")
    assert f"/api/v1/jobs/{job_id}/retry" in school.admin.page("/admin")
    school.admin.api("POST", f"/jobs/{job_id}/retry")
    assert "No job has failed" in school.admin.page("/admin")


def test_it_is_for_admins_only(school):
    assert school.teacher.get("/admin").status_code == 403
    for method, path in [("GET", "health"), ("GET", "failed-jobs"), ("POST", "model-test")]:
        school.teacher.api(method, f"/admin/{path}", status=403)


def test_every_kind_of_job_has_a_title(services):
    assert {f"job_{kind}" for kind in services.job_handlers()} <= catalogue("server").keys()
