"""A reset is recorded, shown to the account's owner, and leaves nobody else a way in."""

import re

import pytest

from studyhall.accounts import logins
from studyhall.core.errors import Conflict, Unauthenticated
from tests.support.school import PASSWORD


def reset_lines(page):
    return re.findall(r"<li>\s*(Reset by .*?) ·", page)


@pytest.mark.both_databases
def test_the_student_sees_every_reset_and_who_made_it(school):
    teacher = school.add("wang", "teacher", name="Sample <b>Wang")
    student = teacher.api("POST", "/courses/py/members", {"who": "007", "name": "Sample"})["user"]
    teacher.api("POST", f"/courses/py/members/{student['id']}/reset-password")
    school.services.accounts.reset_password(school.tenant_id, "007", by=None)
    slip = school.admin.api("POST", f"/users/{student['id']}/reset-password")
    school.admin.api("PATCH", f"/users/{teacher.actor.id}", {"name": "Renamed since"})

    browser = school.logged_in("007", slip["password"])
    resets = ["Reset by admin", "Reset by a command on the server", "Reset by Sample &lt;b&gt;Wang (wang)"]
    assert reset_lines(browser.page("/first-password")) == resets
    browser.change_password(PASSWORD)
    assert reset_lines(browser.page("/account")) == resets
    assert reset_lines(teacher.page("/account")) == []
    assert re.findall("Reset by (.*?) ·", school.admin.page("/people")) == ["admin"]


def test_no_reset_reopens_a_closed_account(school):
    slip = school.teacher.api("POST", "/courses/py/members", {"who": "007", "name": "Sample"})
    closed = slip["user"]["id"]
    school.admin.api("PATCH", f"/users/{closed}", {"active": False})
    school.admin.api("POST", f"/users/{closed}/reset-password", status=409)
    school.teacher.api("POST", f"/courses/py/members/{closed}/reset-password", status=409)
    assert school.admin.api("POST", "/courses/py/slips", {}) == {"created": []}
    with pytest.raises(Conflict):
        school.services.accounts.reset_password(school.tenant_id, "007", PASSWORD, by=None)
    assert [user["active"] for user in school.admin.api("GET", "/users") if user["id"] == closed] == [False]
    assert f"{closed}/reset-password" not in school.admin.page("/people") + school.admin.page(
        "/courses/py/people"
    )


def test_a_token_made_by_whoever_reset_the_password_ends_when_the_student_changes_it(school):
    slip = school.admin.api("POST", f"/users/{school.student.actor.id}/reset-password")
    school.student.api("GET", "/me", status=401)
    intruder = school.logged_in("student", slip["password"])
    intruder.api("POST", "/me/tokens", {"label": "kept"}, status=403)
    intruder.api("POST", "/me/password", {"new": "told to the student"})
    token = school.logged_in("student", "told to the student").api("POST", "/me/tokens", {"label": "kept"})
    owner = school.logged_in("student", "told to the student")
    owner.api("POST", "/me/password", {"current": "told to the student", "new": PASSWORD})
    school.anonymous().api("GET", "/me", headers={"Authorization": f"Bearer {token['token']}"}, status=401)


def test_a_commands_token_outlasts_the_choice_of_a_first_password(school):
    issued = school.services.accounts.add(school.tenant_id, "new", "teacher")
    bearer = {"Authorization": f"Bearer {school.services.logins.create_token(issued.actor, 'script')[1]}"}
    school.logged_in("new", issued.password).api("POST", "/me/password", {"new": PASSWORD})
    assert school.anonymous().api("GET", "/me", headers=bearer)["username"] == "new"


@pytest.mark.both_databases
@pytest.mark.parametrize("path", ["/login", "/me/password"])
def test_a_reset_during_the_hash_wins(school, monkeypatch, path):
    student, matches = school.student, logins.password_matches

    def reset_meanwhile(*both):
        school.services.accounts.reset_password(school.tenant_id, "student", "set by the reset", by=None)
        return matches(*both)

    with monkeypatch.context() as patch:
        patch.setattr(logins, "password_matches", reset_meanwhile)
        body = {"username": "student", "password": PASSWORD, "current": PASSWORD, "new": "the intruder's"}
        student.api("POST", path, body, status=401)
    assert school.logged_in("student", "set by the reset")


def test_a_login_that_a_reset_has_just_ended_makes_no_token(school):
    student = school.student.actor
    secret = school.services.logins.start_login(student)
    school.admin.api("POST", f"/users/{student.id}/reset-password")
    with pytest.raises(Unauthenticated):
        school.services.logins.create_token(student, "late", secret=secret)
