from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import update

from studyhall.core.errors import Throttled
from studyhall.db import Database, now
from studyhall.server.admission import BODY_BYTES
from studyhall.server.json_bodies import MAX_DEPTH, MAX_VALUES
from studyhall.server.rates import COSTLY, count_request
from studyhall.server.tables import RequestCount
from tests.support.large_bodies import offer_large_body

pytestmark = pytest.mark.usefixtures("no_encoder")
SEARCH = "/api/v1/courses/py/search?q=lists"
JSON = {"Content-Type": "application/json"}


def set_count(school, **values):
    with school.services.db.write(school.tenant_id) as session:
        session.execute(update(RequestCount).values(values))


def test_every_costly_route_exists(school):
    routes = {(m, r.path) for r in iter_route_contexts(school.app.routes) for m in r.methods or ["POST"]}
    assert set(COSTLY) <= routes


@pytest.mark.both_databases
def test_a_user_over_the_rate_waits_a_minute_for_costly_work_only(school):
    student = school.student
    assert student.get(SEARCH).status_code == 200
    set_count(school, requests=299)
    assert student.get(SEARCH).status_code == 200

    by_cookie = school.anonymous()
    by_cookie.cookies["studyhall_login"] = school.services.logins.start_login(student.actor)
    for refused in (
        by_cookie.get(SEARCH),
        student.post("/api/v1/unified/stream", json={"message": "hello"}),
        student.post("/api/v1/resumes", files={"file": ("cv.md", b"text")}),
        student.post("/mcp/kb", json={}),
    ):
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "60")
        assert "Wait a minute" in refused.json()["detail"]
    assert student.api("GET", "/exams") == []
    assert school.teacher.get(SEARCH).status_code == 200

    set_count(school, since=now() - timedelta(seconds=61))
    assert [student.get(SEARCH).status_code for _ in range(2)] == [200, 200]


@pytest.mark.both_databases
def test_servers_that_count_at_once_share_one_limit(school):
    user, servers = school.student.actor, [school.services.db, Database(school.services.db.url)]

    def admitted(number):
        try:
            count_request(servers[number % 2], user, 7)
        except Throttled:
            return False
        return True

    with ThreadPoolExecutor(6) as threads:
        assert sum(threads.map(admitted, range(24))) == 7
    servers[1].close()


@pytest.mark.parametrize(("chunked", "pieces_read"), [(False, 0), (True, 2)], ids=["declared", "chunked"])
def test_a_large_body_is_not_read_from_a_stranger_or_a_student(school, chunked, pieces_read):
    for caller, status in ((school.anonymous(), 401), (school.student, 403)):
        offered = offer_large_body(caller, "POST", "/api/v1/courses/py/material", chunked=chunked)
        assert offered == (status, pieces_read)


def test_a_teachers_large_body_is(school):
    files = {"files": ("long.md", b"word " * BODY_BYTES)}
    assert school.teacher.api("POST", "/courses/py/material", files=files, status=202)["job_id"]


@pytest.mark.parametrize(
    ("value", "code"),
    [
        pytest.param("[" * MAX_DEPTH + "]" * MAX_DEPTH, "too_deep", id="a level too deep"),
        pytest.param("[" * 100_000 + "]" * 100_000, "too_deep", id="too deep to parse"),
        pytest.param("[" + "0," * MAX_VALUES + "0]", "too_many_values", id="too many values"),
        pytest.param(r'"a\u0000b"', "bad_character", id="NUL"),
        pytest.param(r'{"\ud83d": 1}', "bad_character", id="half an emoji, in a key"),
        pytest.param("NaN", "bad_number", id="NaN"),
        pytest.param("1e999", "bad_number", id="overflow"),
    ],
)
def test_json_that_cannot_be_kept_is_refused(school, value, code):
    refused = school.teacher.post("/api/v1/courses/py/exams", content=f'{{"paper": {value}}}', headers=JSON)
    assert refused.json()["code"] == f"server.{code}"


def test_an_escaped_emoji_is_text_like_any_other(school):
    body = r'{"label": "\ud83d\ude00 \\u0000"}'
    assert school.student.api("POST", "/me/tokens", content=body, headers=JSON)["label"] == "😀 \\u0000"
