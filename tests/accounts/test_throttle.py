"""Guessing stays limited, and shuts out as few of a room's people as it can."""

from datetime import timedelta

import pytest
from argon2 import PasswordHasher
from sqlalchemy import update

from studyhall.accounts import passwords, throttle
from studyhall.accounts.tables import LoginAttempt
from studyhall.db import now
from tests.support.school import PASSWORD, Client
from tests.support.transactions import rows_per_transaction

ROOM, WRONG = "192.0.2.1", "a wrong guess"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_chosen", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
    passwords._decoy.cache_clear()
    yield
    passwords._decoy.cache_clear()


@pytest.fixture
def small_room(monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 12)


def script(school, address=ROOM):
    return Client(school.app, client=(address, 1))


def browser_at(school, address=ROOM):
    browser = script(school, address)
    browser.page("/login")
    return browser


def tries(client, name, password=PASSWORD, **more):
    return client.post("/api/v1/login", json={"username": name, "password": password, **more}).status_code


def guess_with_new_cookies(school, name, count, address=ROOM):
    return [tries(browser_at(school, address), name, WRONG) for _ in range(count)]


def test_300_wrong_names_leave_the_room_open(school):
    assert school.admin and school.student
    guesser = script(school)
    assert [tries(guesser, f"nobody{n}", WRONG) for n in range(305)] == [401] * 300 + [429] * 5
    assert [tries(script(school), name) for name in ("admin", "student")] == [200, 200]


@pytest.mark.both_databases
def test_spraying_shuts_the_address_except_to_known_browsers_and_slips(school, small_room):
    names = [school.add(f"s{n}").actor.username for n in range(13)]
    desk = browser_at(school)
    assert tries(desk, school.admin.actor.username) == 200
    assert [tries(script(school), name, WRONG) for name in names[:12]] == [401] * 12
    assert tries(script(school), "s12") == 429
    assert tries(desk, "s12") == 429  # being known to one account is no help against another
    assert tries(desk, "admin") == 200
    assert tries(script(school, "192.0.2.2"), "s12") == 200
    slip = school.admin.api("POST", "/users", {"username": "new"})
    assert tries(script(school), "new", slip["password"]) == 200


def test_those_who_try_again_do_not_keep_their_room_shut(school, small_room):
    names = [school.add(f"s{n}").actor.username for n in range(13)]
    for name in names[:12]:
        tries(script(school), name, WRONG)
    turned_away = now()
    assert {tries(script(school), name) for name in names} == {429}
    with school.services.db.write_all_schools() as session:
        aged = update(LoginAttempt).values(at=now() - timedelta(minutes=11))
        session.execute(aged.where(LoginAttempt.at < turned_away))
    assert tries(script(school), "s12") == 200


def test_no_answer_tells_a_real_name_from_an_invented_one(school, small_room):
    def answers(prefix, address):
        guesser = script(school, address)
        guesses = [{"username": f"{prefix}{n // 7}", "password": WRONG} for n in range(28)]
        return [guesser.post("/api/v1/login", json=guess).json() for guess in guesses]

    for n in range(3):
        school.add(f"real{n}")
    school.admin.api("POST", "/users", {"username": "real3"})
    real = answers("real", ROOM)
    assert real == answers("invented", "192.0.2.2")
    assert len({answer["code"] for answer in real}) == 3


def test_every_refusal_costs_one_full_hash(monkeypatch):
    chosen, drawn, checked = passwords.hash_password(PASSWORD), passwords.draw_password().hash, []
    verifies = passwords.verifies
    monkeypatch.setattr(passwords, "verifies", lambda *both: checked.append(both[1]) or verifies(*both))
    assert not any(passwords.password_matches(WRONG, stored) for stored in (chosen, drawn, None))
    assert checked == [chosen, drawn, passwords._decoy(), passwords._decoy()]


@pytest.mark.both_databases
def test_a_classmates_guesses_shut_only_their_own_browser(school):
    assert school.student
    for guesser in (browser_at(school), script(school)):
        assert [tries(guesser, "student", WRONG) for _ in range(20)] == [401] * 5 + [429] * 15
        assert tries(browser_at(school), "student") == 200
        assert tries(guesser, "student") == 429


def test_new_cookies_and_addresses_buy_few_guesses_and_spare_a_known_browser(school):
    own = browser_at(school)
    assert tries(own, school.student.actor.username) == 200
    own.cookies.delete("studyhall_login")
    assert tries(own, school.teacher.actor.username) == 200  # the computer is shared
    assert guess_with_new_cookies(school, "student", 16) == [401] * 15 + [429]
    assert guess_with_new_cookies(school, "student", 15, "192.0.2.2") == [401] * 15
    assert tries(browser_at(school, "192.0.2.3"), "student") == 429
    assert tries(own, "student") == 200
    school.student.api("POST", "/me/password", {"current": PASSWORD, "new": "another password"})


def test_a_known_browser_is_limited_too(school):
    own = browser_at(school)
    assert tries(own, school.student.actor.username) == 200
    assert [tries(own, "student", WRONG) for _ in range(6)] == [401] * 5 + [429]


def test_a_reset_lets_a_student_in_while_the_guessing_goes_on(school):
    student = school.student.actor
    slip = school.admin.api("POST", f"/users/{student.id}/reset-password")
    assert guess_with_new_cookies(school, "student", 16)[-1] == 429
    own = browser_at(school)
    login = own.api("POST", "/login", {"username": "student", "password": slip["password"]})
    own.api("POST", "/me/password", {"new": PASSWORD}, headers={"X-CSRF-Token": login["csrf_token"]})
    assert tries(own, "student") == 200


@pytest.mark.both_databases
def test_a_command_lifts_the_throttle_under_both_of_a_students_names(school):
    assert school.student
    for name in ("student", "001"):
        assert [tries(script(school), name, WRONG) for _ in range(6)][-1] == 429
    school.services.accounts.reset_password(school.tenant_id, "001", "rescued at last", by=None)
    assert [tries(script(school), name, "rescued at last") for name in ("student", "001")] == [200, 200]


def test_a_namesake_in_another_school_cannot_wipe_the_count(school):
    assert school.admin and school.another_school().admin
    for _ in range(4):
        assert tries(script(school), "admin", WRONG, school="default") == 401
    assert tries(script(school), "admin", school="other") == 200
    assert [tries(script(school), "admin", WRONG, school="default") for _ in range(2)] == [401, 429]


def test_one_ipv6_network_is_one_address(school):
    statuses = [tries(script(school, f"2001:db8::{n}"), "nobody", WRONG) for n in range(1, 7)]
    assert statuses == [401] * 5 + [429]
    assert tries(script(school, "2001:db8:0:1::1"), "nobody", WRONG) == 401


def test_the_current_password_cannot_be_guessed_from_a_login(school):
    for status in [422] * 5 + [429]:
        school.student.api("POST", "/me/password", {"current": WRONG, "new": "another one"}, status=status)


def test_a_flood_is_swept_away_a_little_at_a_time(school):
    with school.services.db.write_all_schools() as session:
        old = now() - timedelta(minutes=11)
        session.add_all(LoginAttempt(username="nobody", address=ROOM, at=old) for _ in range(1000))
    with rows_per_transaction(school.services.db) as sizes:
        assert tries(script(school), "nobody", WRONG) == 401
    assert max(sizes) == 51
