"""Who gets past each route, page and MCP tool, as the tables of `access` say."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing, contextmanager
from fnmatch import fnmatchcase
from itertools import product

from sqlalchemy import update
from starlette.routing import compile_path

from studyhall.access.account_roles import SCHOOL_RIGHTS, SchoolRight, roles_open_to
from studyhall.access.course_roles import CourseRole, Right
from studyhall.courses.tables import AccountOrigin, CourseRow
from studyhall.services import Services
from tests.support.addresses import addresses, endpoints, readable, taking_large_bodies
from tests.support.chat import say
from tests.support.furnished import (
    BANK_QUESTION,
    ECHO,
    FOR_CLASS,
    FOR_STUDENT,
    FOR_TEACHER,
    paper,
    project_zip,
)
from tests.support.large_bodies import offer_large_body
from tests.support.mcp_calls import mcp

# Who calls, with their account and their role in the course. Each role has a caller named after it.
MEMBERS = {
    role.value: ("student" if role in roles_open_to("student") else "teacher", role) for role in CourseRole
}
MEMBERS |= {"classmate": ("student", CourseRole.STUDENT), "studying teacher": ("teacher", CourseRole.STUDENT)}
OUTSIDERS = {"other student": "student", "other teacher": "teacher", "foreign admin": "admin"}
ACCOUNTS = {name: account for name, (account, _) in MEMBERS.items()} | OUTSIDERS
CLASS = set(MEMBERS)


def holding(right):
    if isinstance(right, SchoolRight):
        return {name for name, account in ACCOUNTS.items() if right in SCHOOL_RIGHTS[account]}
    return {name for name, (_, role) in MEMBERS.items() if right in role.rights}


# What each route needs: a right, or else who may call it. The first match counts, and `/api/v1` may be left
# out. The school's own admin may call them all.
NEEDS = [
    ({*ACCOUNTS, "anonymous"}, "GET /openapi.json, GET /healthz, * /login, * /setup"),
    (
        set(ACCOUNTS),  # each caller's own things
        """GET /, GET /me, POST /me/password, * /me/tokens, POST /logout, GET /first-password, GET /account,
        GET /chat, GET /prepare, POST /unified/stream, POST /agents/run, GET /conversations, GET /courses,
        GET /exams, * /steps,
        * /resumes, GET /resumes/checklist, GET /resume-weights, * /interviews, * /projects, GET /notebook""",
    ),
    (SchoolRight.TEACH, "POST /courses, * /interview-questions, GET /interviews/bank"),
    (holding(SchoolRight.TEACH) | holding(Right.SEE_HIDDEN), "GET /insights/waiting"),
    (
        SchoolRight.ADMINISTER,  # the foreign admin sees their own school
        """PATCH /school, * /users, GET /people, * /admin, * /admin/*, GET /usage, * /usage/quotas,
        PUT /resume-weights, GET /metrics""",
    ),
    (set(), "* /users/{user_id}*"),
    (
        Right.STUDY,
        """* /exams/{exam_id}/sit*, GET /exams/{exam_id}/results, POST /exams/{exam_id}/appeals,
        * /notebook/{exam_id}*""",
    ),
    (
        Right.SEE_HIDDEN,
        """GET /exams/{exam_id}/paper.yaml, GET /exams/{exam_id}/paper.zip, GET /jobs/{job_id},
        GET /courses/{slug}/insights/waiting""",
    ),
    (
        Right.MARK,
        """GET /api/v1/exams/{exam_id}, GET /exams/{exam_id}/review, POST /exams/{exam_id}/marks*,
        POST /exams/{exam_id}/accept, POST /exams/{exam_id}/regrade, GET /exams/{exam_id}/similar""",
    ),
    (Right.REPLY, "* /courses/{slug}/questions/{question_id}/*"),
    (Right.PUBLISH, "POST /exams/{exam_id}/publish, POST /exams/{exam_id}/appeals/decisions"),
    (
        Right.EDIT_PAPERS,
        """POST /courses/{slug}/exams, GET /courses/{slug}/exams/new, POST /courses/{slug}/papers/*,
        GET /exams/{exam_id}/edit, PUT /exams/{exam_id}/paper, * /courses/{slug}/rubric-drafts*,
        * /exams/{exam_id}/rubric-drafts*""",
    ),
    (
        Right.RUN_EXAMS,
        """DELETE /exams/{exam_id}, PUT /exams/{exam_id}/schedule, POST /exams/{exam_id}/open,
        POST /exams/{exam_id}/close, PUT /exams/{exam_id}/extensions/*, * /exams/{exam_id}/sheets*,
        POST /exams/{exam_id}/collect""",
    ),
    (
        CLASS,
        """GET /courses/{slug}, GET /courses/{slug}/exams, GET /courses/{slug}/material*,
        GET /courses/{slug}/search, GET /passages/{passage_id}, GET /courses/{slug}/questions,
        POST /courses/{slug}/questions/seen, GET /courses/{slug}/projects,
        GET /exams/{exam_id}/answer-sheet.docx, GET /exams/{exam_id}""",
    ),
    (
        Right.EDIT_MATERIAL,
        """* /courses/{slug}/material*, * /courses/{slug}/upload-reports*, POST /courses/{slug}/vectors,
        POST /courses/{slug}/projects""",
    ),
    (
        Right.SEE_REPORTS,
        "GET /courses/{slug}/insights*, GET /exams/{exam_id}/insights*, GET /exams/{exam_id}/export",
    ),
    (
        Right.RESET_PASSWORDS,
        """PATCH /courses/{slug}/members/{user_id}, POST /courses/{slug}/members/{user_id}/reset-password,
        POST /courses/{slug}/slips""",
    ),
    (Right.ENROL, "* /courses/{slug}/members*, GET /courses/{slug}/people, POST /courses/{slug}/roster"),
    (Right.CONFIGURE, "PATCH /courses/{slug}, GET /courses/{slug}/settings, POST /jobs/{job_id}/retry"),
    ({"teacher"}, "* /interview-questions/{question_id}"),  # who wrote it
    ({"student"} | holding(Right.SEE_REPORTS), "GET /projects/{project_id}*"),
    (
        {"student"},
        """DELETE /me/tokens/{token_id}, * /conversations/{session_id}*, GET /chat/turn,
        * /resumes/{review_id},
        * /interviews/{interview_id}*, * /projects/{project_id}*""",
    ),
]


def need_of(endpoint):
    spellings = (endpoint, endpoint.replace("/api/v1", ""))
    for need, patterns in NEEDS:
        if any(fnmatchcase(spelt, one) for one in re.split(r",\s+", patterns) for spelt in spellings):
            return need
    raise LookupError(f"NEEDS does not say who may call {endpoint}")


def audience(endpoint):
    need = need_of(endpoint)
    return need if isinstance(need, set) else holding(need)


def bodies():
    """For routes that look at the body before they look at whose the thing is."""
    written = {"json": {"question_id": "4", "text": ECHO}}
    return {
        "PATCH /api/v1/users/{user_id}": {"json": {"name": "Changed"}},
        "POST /api/v1/exams/{exam_id}/sitting/run": written,
        "POST /api/v1/exams/{exam_id}/sitting/hint": written,
        "POST /api/v1/interviews/{interview_id}/messages": {"json": {"text": "Yes."}},
        "POST /api/v1/steps": {"json": {"source": "x = 1"}},
        "PUT /api/v1/interview-questions/{question_id}": {"json": BANK_QUESTION},
        "PUT /api/v1/projects/{project_id}": {"files": {"file": ("new.zip", project_zip())}},
    }


def people(school):
    """The outsiders are in another course. There the assistant studies, and the studying teacher teaches."""
    courses = school.services.courses
    callers = {"student": school.student, "teacher": school.teacher}
    for name in sorted(MEMBERS.keys() - callers):
        account, role = MEMBERS[name]
        callers[name] = school.add(name.replace(" ", "-"), account, course_role=role)
    elsewhere = courses.add(school.tenant_id, "java", "Java")
    for name in ("assistant", "studying teacher"):
        courses.enrol(elsewhere, callers[name].actor)
    for account in ("student", "teacher"):
        callers[f"other {account}"] = school.add(f"other-{account}", account, enrolled=False)
        courses.enrol(elsewhere, callers[f"other {account}"].actor)
    with school.services.db.write(school.tenant_id) as session:  # so that its teacher may reset the account
        session.add(AccountOrigin(user_id=school.student.actor.id, course_id=school.course.id))
    foreign = school.another_school()
    with school.services.db.write(foreign.tenant_id) as session:
        session.execute(update(CourseRow).values(slug="theirs"))
    return callers | {"foreign admin": foreign.admin, "anonymous": school.anonymous()}


def unreadable(caller):
    """The marker words that must never reach them."""
    readers = {
        FOR_CLASS: CLASS,
        FOR_STUDENT: {"student"} | holding(Right.MARK) | holding(Right.REPLY),
        FOR_TEACHER: holding(Right.SEE_HIDDEN),
    }
    return {word for word, callers in readers.items() if caller not in callers}


def leaks(caller, text):
    return [word for word in unreadable(caller) if word in text]


@contextmanager
def undoing(db):
    """Gives a function that puts the database back as it is now."""
    with closing(sqlite3.connect(db.url.database)) as live, closing(sqlite3.connect(":memory:")) as kept:
        live.execute("PRAGMA synchronous = OFF")
        live.backup(kept)
        yield lambda: kept.backup(live)


def is_refusal(response):
    return response.status_code in (401, 403, 404) or response.headers.get("Location", "").startswith(
        "/login"
    )


def misjudged(need, caller, statuses):
    """Where a course's right is needed, outsiders get 404 and members without it 403."""
    if caller in holding(need):
        return 403 in statuses or 401 in statuses
    if caller in CLASS:
        return 403 not in statuses  # and 404 for a draft, which they cannot see
    return caller in OUTSIDERS and statuses != {404}


def test_every_route_and_page_admits_only_its_audience(school, furnished):
    callers, body_of, faults = people(school) | {"admin": school.admin}, bodies(), []
    with undoing(school.services.db) as undo:
        for endpoint in endpoints(school.app):
            method, allowed, reached = endpoint.split()[0], audience(endpoint) | {"admin"}, False
            need, statuses = need_of(endpoint), defaultdict(set)
            for address in addresses(furnished, endpoint):
                for caller, client in callers.items():
                    may_leak = method == "GET" and unreadable(caller) and caller != "admin"
                    is_untried = isinstance(need, Right) and caller in CLASS and not statuses[caller]
                    if caller in allowed and reached and not (may_leak or is_untried):
                        continue
                    response = client.request(
                        method, address, follow_redirects=False, **body_of.get(endpoint, {})
                    )
                    statuses[caller].add(response.status_code)
                    leaked = caller != "admin" and leaks(caller, readable(response))
                    if leaked or not (caller in allowed or is_refusal(response)):
                        faults.append(f"{caller}: {endpoint} gave {response.status_code} {leaked or ''}")
                    reached |= not is_refusal(response)
                    if method != "GET" and response.is_success:
                        undo()
            if not reached and "anonymous" not in allowed:  # or the refusals above prove nothing
                faults.append(f"nobody could reach {endpoint}")
            if isinstance(need, Right):
                wrong = (caller for caller in ACCOUNTS if misjudged(need, caller, statuses[caller]))
                faults += (
                    f"{caller}: {endpoint} needs {need}, and gave {statuses[caller]}" for caller in wrong
                )
    assert not faults, "\n".join(dict.fromkeys(faults))


def offered(html):
    """The method and path of each link, button and form."""
    for attribute, method, path in re.findall(r'(href|data-api|data-upload)="(?:(\w+) )?(/[^"?#]*)', html):
        yield method or ("GET" if attribute == "href" else "POST"), path


def test_no_page_offers_what_its_reader_may_not_do(school, furnished):
    callers, faults, checked = people(school), set(), set()
    routes = {endpoint: compile_path(endpoint.split()[1])[0] for endpoint in endpoints(school.app)}
    pages = [endpoint for endpoint in routes if endpoint.startswith("GET") and "/api/" not in endpoint]
    of_the_course = {*furnished.ids.values(), *furnished.exams.values()}
    for caller, page in product(("assistant", "studying teacher"), pages):
        for address in addresses(furnished, page) if caller in audience(page) else ():
            for method, path in offered(callers[caller].get(address).text):
                if of_the_course.isdisjoint(path.split("/")):
                    continue
                endpoint = next(one for one in routes if one.startswith(method) and routes[one].match(path))
                checked.add(endpoint)
                if caller not in audience(endpoint):
                    faults.add(f"{caller}: {page} offers {endpoint}")
    assert not faults
    assert "PUT /api/v1/courses/{slug}/questions/{question_id}/reply" in checked


def test_a_large_body_is_read_only_from_the_routes_audience(school, furnished):
    callers, large = people(school), taking_large_bodies(school.app)
    assert "POST /api/v1/courses/{slug}/material" in large
    for endpoint in large:
        address = next(addresses(furnished, endpoint))
        for caller in callers.keys() - audience(endpoint):
            status, pieces_read = offer_large_body(callers[caller], endpoint.split()[0], address)
            assert status in (401, 403, 404) and not pieces_read, (caller, endpoint)


def test_no_tool_agent_or_id_in_a_body_leads_round_the_routes(school, furnished):
    ids, callers = furnished.ids, people(school)
    del callers["teacher"]
    anonymous = callers.pop("anonymous")
    servers = [
        route.path.removeprefix("/mcp/")
        for route in school.app.routes
        if "/mcp/" in getattr(route, "path", "")
    ]
    for server in servers:
        assert mcp(anonymous, server, "tools/list").status_code == 401
        for tool in mcp(school.student, server, "tools/list").json()["result"]["tools"]:
            required = tool["inputSchema"].get("required", [])
            for passage in (ids["passage_id"], ids["hidden_passage_id"]):
                values = {"course": "py", "query": "append adds an item", "passage_id": passage}
                arguments = {name: values[name] for name in required}
                for caller, client in callers.items():
                    result = mcp(client, server, "tools/call", name=tool["name"], arguments=arguments)
                    assert not leaks(caller, result.text), (caller, tool["name"])
                    if "course" in required and passage == ids["passage_id"]:
                        assert result.json()["result"]["isError"] == (caller not in CLASS)

    context = {
        "course": "py",
        "exam_id": furnished.exams["marked"],
        "resume_review_id": ids["review_id"],
        "interview_id": ids["running_interview_id"],
        "project_id": ids["project_id"],
        "student_id": ids["user_id"],
        "tenant_id": school.tenant_id,
    }
    for caller, client in callers.items():
        for agent in ("qa", "exam", "resume", "interview"):
            task = {"agent_type": agent, "session_id": ids["session_id"], "context": context}
            said = client.post(
                "/api/v1/agents/run", json=task | {"user_message": "How does append add an item?"}
            )
            assert not leaks(caller, said.text), (caller, agent)
        for name in ("resume_review_id", "project_id"):
            started = client.post("/api/v1/interviews", json={name: context[name]})
            assert started.status_code == (201 if caller == "student" else 404), (caller, name)


def test_what_a_student_sees_does_not_depend_on_keys_or_unpublished_marks(school, furnished):
    """A choice's letter and a mark's number can carry no marker, so they are changed and nothing may move."""

    def all_they_see():
        seen = {}
        for endpoint in endpoints(school.app):
            for address in addresses(furnished, endpoint) if endpoint.startswith("GET") else ():
                text = readable(school.student.get(address, follow_redirects=False))
                seen[address] = re.sub(r"\d{4}-\d\d-\d\d[T ][\d:.]+|seconds.left\W+[\d.]+", "", text)
        return seen

    before = all_they_see()
    furnished.mark("marked", 3, "Changed.")
    for stage in ("draft", "open", "marked"):
        exam = f"/exams/{furnished.exams[stage]}"
        change = {"paper": paper("changed", "B"), "revision": school.teacher.api("GET", exam)["revision"]}
        school.teacher.api("PUT", f"{exam}/paper", change)
    school.run_jobs()
    assert all_they_see() == before


def test_the_chat_and_its_model_are_told_nothing_that_is_for_teachers(school, furnished, model):
    school.app.state.services = Services()  # built anew, now that a model is set
    model.always("Use append [1].")
    for agent, message in (
        ("qa", "How does append add an item to a list?"),
        ("qa", "What is the answer to question 3 of the quiz?"),
        ("exam", "What did I get in the quiz, and what were the right answers?"),
    ):
        assert not leaks("student", str(say(school.student, message, course="py", agent_type=agent).events))
    prompts = "".join(request.text for request in model.requests)
    assert FOR_CLASS in prompts
    assert FOR_TEACHER not in prompts
    run = {"question_id": "4", "text": ECHO}
    assert FOR_TEACHER not in str(
        school.student.api("POST", f"/exams/{furnished.exams['open']}/sitting/run", run)
    )
