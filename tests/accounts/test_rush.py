"""A class logs in at once."""

import asyncio
import threading

import anyio.to_thread
import httpx2
import pytest

from studyhall.accounts import passwords
from studyhall.accounts.service import add_user
from tests.support.school import PASSWORD, run


def calling(school):
    return httpx2.AsyncClient(transport=httpx2.ASGITransport(school.app), base_url="http://testserver/api/v1")


@pytest.mark.both_databases
def test_150_right_logins_from_one_address_pass_on_a_few_threads(school, monkeypatch):
    password = passwords.chosen_or_drawn(PASSWORD)
    with school.services.db.write(school.tenant_id) as session:
        names = [add_user(session, f"s{n}", "student", password).actor.username for n in range(150)]
    threads, verifies = set(), passwords.verifies
    monkeypatch.setattr(
        passwords, "verifies", lambda *both: threads.add(threading.get_ident()) or verifies(*both)
    )

    async def rush():
        async with calling(school) as client:
            logins = (client.post("/login", json={"username": name, "password": PASSWORD}) for name in names)
            return await asyncio.gather(*logins)

    assert [answer.json()["user"]["username"] for answer in run(rush())] == names
    assert len(threads) <= passwords.HASHING_THREADS


@pytest.mark.parametrize("path", ["/login", "/me/password", "/setup"])
def test_waiting_for_a_hash_holds_no_request_thread(school, monkeypatch, path):
    student, hashing, free = school.student, threading.Event(), threading.Event()
    typed = passwords.as_typed
    monkeypatch.setattr(passwords, "as_typed", lambda text: hashing.set() or (free.wait(120) and typed(text)))
    body = dict.fromkeys(
        ("username", "password", "current", "new", "code", "school_name", "name"), "not this one"
    )

    async def meanwhile():
        anyio.to_thread.current_default_thread_limiter().total_tokens = 1
        async with calling(school) as client:
            client.headers["Authorization"] = student.headers["Authorization"]
            waiting = [asyncio.create_task(client.post(path, json=body)) for _ in range(8)]
            try:
                await asyncio.to_thread(hashing.wait, 120)
                return await asyncio.wait_for(client.get("/courses"), 60), [one.done() for one in waiting]
            finally:
                free.set()
                await asyncio.gather(*waiting)

    answer, done = run(meanwhile())
    assert answer.json()[0]["slug"] == "py"
    assert not any(done)
