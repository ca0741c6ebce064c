import pytest

from tests.support.school import PASSWORD


def log_in(school, username, password=PASSWORD, status=200, **more):
    browser = school.anonymous()
    answer = browser.api(
        "POST", "/login", {"username": username, "password": password, **more}, status=status
    )
    browser.headers["X-CSRF-Token"] = answer.get("csrf_token", "")
    return browser


@pytest.mark.both_databases
def test_a_name_or_a_student_number_logs_in_however_it_is_typed(school):
    student = school.student.actor
    for typed in ("student", " Student ", "ｓｔｕｄｅｎｔ", "001"):
        assert log_in(school, typed).api("GET", "/me")["id"] == student.id
    log_in(school, "student", "wrong-password", status=401)
    log_in(school, "nobody", status=401)


def test_a_cookie_changes_nothing_without_the_csrf_token(school):
    browser = log_in(school, school.teacher.actor.username)
    browser.api("POST", "/courses", {"slug": "a"}, headers={"X-CSRF-Token": "guess"}, status=403)
    browser.api("POST", "/courses", {"slug": "a"}, status=201)


def test_logging_out_ends_the_login_on_the_server(school):
    browser = log_in(school, school.student.actor.username)
    cookies = dict(browser.cookies)
    browser.api("POST", "/logout")
    browser.cookies.update(cookies)
    browser.api("GET", "/me", status=401)


def test_a_one_time_password_only_lets_one_choose_another(school):
    slip = school.admin.api("POST", "/users", {"username": "new"})
    browser = log_in(school, "new", slip["password"])
    browser.api("GET", "/courses", status=403)
    assert browser.get("/courses").url.path == "/first-password"
    browser.api("POST", "/me/password", {"new": "short"}, status=422)
    browser.api("POST", "/me/password", {"new": slip["password"]}, status=422)
    browser.change_password("my own password")
    assert browser.api("GET", "/courses") == []
    log_in(school, "new", slip["password"], status=401)


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(school):
    here, elsewhere = (log_in(school, school.student.actor.username) for _ in range(2))
    here.api("POST", "/me/password", {"current": "not it at all", "new": "another password"}, status=422)
    here.api("POST", "/me/password", {"current": PASSWORD, "new": PASSWORD.replace("s", "ｓ")}, status=422)
    here.change_password("another password", PASSWORD)
    here.api("GET", "/me", status=200)
    elsewhere.api("GET", "/me", status=401)


def test_only_its_owner_revokes_a_token(school):
    token = school.student.api("POST", "/me/tokens", {"label": "editor"})
    bearer = {"Authorization": f"Bearer {token['token']}"}
    assert school.anonymous().api("GET", "/me", headers=bearer)["username"] == "student"
    school.teacher.api("DELETE", f"/me/tokens/{token['id']}", status=404)
    school.student.api("DELETE", f"/me/tokens/{token['id']}")
    school.anonymous().api("GET", "/me", headers=bearer, status=401)


@pytest.mark.both_databases
def test_the_first_admin_needs_the_printed_code_and_is_made_once(school):
    code = school.services.accounts.new_setup_code()
    form = {"school_name": "Sample", "username": "root", "name": "Sample admin", "password": PASSWORD}
    school.anonymous().api("POST", "/setup", {**form, "code": "guess"}, status=403)
    assert school.anonymous().api("POST", "/setup", {**form, "code": code})["user"]["role"] == "admin"
    school.anonymous().api("POST", "/setup", {**form, "code": code, "username": "b"}, status=409)


def test_a_closed_account_is_shut_out_and_an_admin_cannot_close_their_own(school):
    school.admin.api("PATCH", f"/users/{school.student.actor.id}", {"active": False})
    school.student.api("GET", "/me", status=401)
    school.admin.api("PATCH", f"/users/{school.admin.actor.id}", {"role": "student"}, status=422)


def test_two_schools_may_use_one_name_and_never_see_each_other(school):
    ours, theirs = school.admin, school.another_school().admin
    log_in(school, "admin", status=401)
    assert [user["id"] for user in theirs.api("GET", "/users")] == [theirs.actor.id]
    theirs.api("POST", f"/users/{ours.actor.id}/reset-password", status=404)
    login = {"username": "admin", "password": PASSWORD, "school": "other"}
    assert school.anonymous().api("POST", "/login", login)["user"]["id"] == theirs.actor.id


@pytest.mark.parametrize("target", ["//example.org", "https://example.org", "/\\example.org", "javascript:1"])
def test_login_leads_on_only_to_our_own_pages(school, target):
    assert 'data-then="/"' in school.anonymous().get("/login", params={"next": target}).text


def test_a_page_asked_for_before_login_is_returned_to(school):
    assert 'data-then="/courses/py/people"' in school.anonymous().page("/courses/py/people")


def test_pages_show_names_as_text(school):
    school.add("x", name="<script>alert(1)</script>'")
    for path in ("/people", "/courses/py/people"):
        assert "<script>alert" not in (page := school.admin.page(path))
        assert "&lt;script&gt;alert" in page
    assert "API tokens" in school.admin.page("/account")
