from playwright.sync_api import expect

from studyhall.local_model.settings import DEFAULT_MODEL, DEFAULT_REVISION
from tests.support.commands import studyhall

PATH = "/admin/local-model"


def test_an_admin_installs_and_removes_it_in_a_browser(mirror, school, live, visit):
    live.start()
    page = visit(school.admin, "/admin")
    card = page.locator("#part-local")
    expect(card).to_contain_text("Apache-2.0")
    card.get_by_role("button", name="Install").click()
    expect(card).to_contain_text("Fast enough for: grading in the background")
    assert mirror.asked_for(f"/{DEFAULT_MODEL}/resolve/{DEFAULT_REVISION}/") == mirror.asked_for("/")
    assert school.services.gateway.in_background.model_for("grading") == DEFAULT_MODEL

    card.get_by_role("button", name="Remove").click()
    expect(card).to_contain_text("Not installed")


def test_two_presses_make_one_job_whose_failure_is_shown(mirror, school):
    mirror.is_down = True
    job_id = school.admin.api("POST", PATH)["job_id"]
    assert school.admin.api("POST", PATH)["job_id"] == job_id
    school.run_jobs()
    assert school.admin.api("GET", PATH)["job_id"] == job_id
    assert "HF_ENDPOINT" in school.admin.api("GET", f"/jobs/{job_id}")["error"]
    assert school.admin.api("POST", PATH)["job_id"] != job_id


def test_with_several_schools_no_admin_changes_what_all_of_them_use(mirror, installed, school):
    job_id = school.admin.api("POST", PATH)["job_id"]
    for admin in (school.another_school().admin, school.admin):
        for method in ("POST", "DELETE"):
            assert admin.api(method, PATH, status=403)["code"] == "local_model.several_schools"
        assert "admin/local-model" not in admin.page("/admin")
    school.run_jobs()
    assert "several schools" in school.admin.api("GET", f"/jobs/{job_id}")["error"]
    assert school.admin.api("GET", PATH)["name"]


def test_nobody_is_left_thinking_that_answers_stay_here_while_an_endpoint_grades(installed, model, school):
    assert "still sent there" in school.admin.page("/admin")
    assert "still sent there" in studyhall("model", "status").stderr
