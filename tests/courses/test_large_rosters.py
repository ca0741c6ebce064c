"""A roster of thousands keeps nobody else waiting, and may stop anywhere."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from studyhall.accounts import passwords
from studyhall.courses import custody
from studyhall.courses.pacing import PART_SIZE
from studyhall.courses.roster import read_roster
from tests.support.school import PASSWORD
from tests.support.transactions import rows_per_transaction


def roster(count, first=0):
    return ("学号,姓名\n" + "".join(f"{n:05},Sample {n}\n" for n in range(first, first + count))).encode()


def upload(school, data):
    return school.teacher.api("POST", "/courses/py/roster", files={"file": ("a.csv", data)})


def numbers(slips):
    return [int(slip["user"]["student_number"]) for slip in slips["created"]]


def test_5000_rows_are_stored_a_few_at_a_time_and_shown_a_page_at_a_time(school):
    assert school.teacher
    with rows_per_transaction(school.services.db) as sizes:
        assert numbers(upload(school, roster(5000))) == list(range(5000))
        assert numbers(school.teacher.api("POST", "/courses/py/slips", {})) == list(range(5000))
    assert max(sizes) == 3 * PART_SIZE  # an account, its origin and its enrolment

    def shown(client, address):
        return [int(n) for n in re.findall(r"<td>Sample (\d+)", client.page(address))]

    staff = 2  # who come first
    for client, path in ((school.admin, "/people"), (school.teacher, "/courses/py/people")):
        assert shown(client, path) == list(range(200 - staff))
        assert shown(client, f"{path}?page=2") == list(range(200 - staff, 400 - staff))
        assert shown(client, f"{path}?page={10**30}") == list(range(5000 - staff, 5000))
        assert shown(client, f"{path}?q=sample+499") == [499, *range(4990, 5000)]
        assert shown(client, f"{path}?q=%25") == []
    assert "5000 students" in school.teacher.page("/courses/py/people?q=nobody")


def test_no_password_is_hashed_inside_a_transaction(school, monkeypatch):
    teacher, admin, held = school.teacher, school.admin, []
    hash_of = passwords.PasswordHasher.hash

    def noting(hasher, password):
        held.append(school.services.db._queue._is_held)
        return hash_of(hasher, password)

    monkeypatch.setattr(passwords.PasswordHasher, "hash", noting)
    student = upload(school, roster(1))["created"][0]["user"]["id"]
    teacher.api("POST", "/courses/py/members", {"who": "new", "name": "Sample"})
    teacher.api("POST", f"/courses/py/members/{student}/reset-password")
    teacher.api("POST", "/courses/py/slips", {})
    admin.api("POST", "/users", {"username": "other"})
    admin.api("POST", f"/users/{student}/reset-password")
    assert held == [False] * 7


@pytest.mark.both_databases
def test_an_import_that_stopped_is_finished_and_only_its_unseen_slips_are_replaced(school):
    handed_out = upload(school, roster(2, first=900))["created"][0]
    parts = school.services.courses.import_roster(school.course, read_roster("a.csv", roster(120)))
    next(part for part in parts if part.created)  # and no further

    again = upload(school, roster(120))
    assert (numbers(again), again["existing"]) == (list(range(PART_SIZE, 120)), PART_SIZE)
    assert f"{PART_SIZE} of the existing accounts still have a one-time password" in again["summary"]
    _, stopped, _ = re.findall(r'name="import_id" value="(\w+)"', school.teacher.page("/courses/py/people"))
    slips = school.teacher.api("POST", "/courses/py/slips", {"import_id": stopped})
    assert numbers(slips) == list(range(PART_SIZE))
    for slip in (slips["created"][0], again["created"][0], handed_out):
        assert school.logged_in(slip["user"]["username"], slip["password"])


def test_new_slips_spare_a_password_chosen_while_they_are_made(school, monkeypatch):
    first, second = upload(school, roster(2))["created"]
    browser = school.logged_in("00000", first["password"])

    def choose_meanwhile():
        monkeypatch.setattr(custody, "draw_password", passwords.draw_password)
        browser.api("POST", "/me/password", {"new": PASSWORD})
        return passwords.draw_password()

    monkeypatch.setattr(custody, "draw_password", choose_meanwhile)
    assert numbers(school.teacher.api("POST", "/courses/py/slips", {})) == [1]
    assert school.logged_in("00000")
    school.anonymous().api(
        "POST", "/login", {"username": "00001", "password": second["password"]}, status=401
    )


@pytest.mark.both_databases
def test_one_roster_sent_twice_at_once_makes_each_account_once(school):
    assert school.teacher
    with ThreadPoolExecutor() as threads:
        one, other = threads.map(lambda _: upload(school, roster(300)), range(2))
    assert sorted(numbers(one) + numbers(other)) == list(range(300))
    assert (one["problems"], other["problems"], one["existing"] + other["existing"]) == ([], [], 300)


@pytest.mark.both_databases
def test_a_number_cannot_take_or_hide_somebodys_login(school):
    owner = school.add("lin", name="Sample Lin", number="A07", enrolled=False).actor
    result = upload(school, f"学号,姓名\nteacher,A\na07,B\n{'9' * 101},C\nx1,D\nX1,E\n".encode())
    assert [slip["user"]["name"] for slip in result["created"]] == ["D"]
    assert [problem[:5] for problem in result["problems"]] == ["Row 2", "Row 3", "Row 4", "Row 6"]
    assert school.logged_in("A07").api("GET", "/me")["id"] == owner.id
