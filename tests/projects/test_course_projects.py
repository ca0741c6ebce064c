from itertools import count
from urllib.parse import quote

import pytest
from sqlalchemy import func, select

from studyhall.db.tables import Blob
from studyhall.projects import isolation, reading
from studyhall.projects.schemas import Analysis, Summary, Text
from studyhall.projects.tables import ProjectDocument, ProjectRow
from tests.support.chat import say
from tests.support.material import Killed, assert_tidy, killed_at_commit
from tests.support.projects import sample_files, upload
from tests.support.transactions import rows_per_transaction

PROJECTS = "/courses/py/projects"


def rows(school, table):
    with school.services.db.read(school.tenant_id) as session:
        return session.scalar(
            select(func.count()).select_from(table).where(table.tenant_id == school.tenant_id)
        )


def material(school):
    return {document["name"] for document in school.student.api("GET", "/courses/py/material")}


def without_loans():
    files = {path: data for path, data in sample_files().items() if "Loan" not in path}
    router = files["web/src/router.js"].decode().splitlines()
    return files | {"web/src/router.js": "\n".join(line for line in router if "Loans" not in line)}


def test_a_question_in_the_chat_is_answered_with_the_chain(school):
    accepted = upload(school.teacher, PROJECTS)
    school.run_jobs()

    job = school.teacher.api("GET", f"/jobs/{accepted['job_id']}")
    assert (job["state"], job["done"]) == ("done", job["total"])
    for question, answer in [
        ("点击借出图书会改哪些表？", "2 张表：`book`、`loan`"),
        ("Which tables change when I lend a book?", "2 tables in the database: `book`, `loan`"),
    ]:
        reply = say(school.student, question).text
        assert answer in reply
        assert "POST /loans  LoanController.java:25" in reply


@pytest.mark.both_databases
def test_replacing_and_deleting_leave_nothing_stale(in_process, school):
    project = upload(school.teacher, PROJECTS)["id"]
    school.run_jobs()
    loans = f"/projects/{project}/documents/" + quote("business/desk-loans-借阅管理-业务需求.md")
    assert "该读者已被停借" in school.student.page(loans)
    assert "library · 借阅管理" in material(school)

    assert upload(school.teacher, PROJECTS, without_loans(), same_name="replace")["id"] == project
    school.run_jobs()
    assert material(school) == {"library · 图书管理", "library · 数据字典"}
    assert school.student.get(loans).status_code == 404
    assert rows(school, Blob) == 0

    school.teacher.api("DELETE", f"/projects/{project}")
    assert (material(school), rows(school, ProjectDocument)) == (set(), 0)


def test_a_version_that_cannot_be_read_says_why_and_loses_nothing(in_process, school):
    project = upload(school.teacher, PROJECTS)["id"]
    school.run_jobs()
    before = material(school)

    job = upload(school.teacher, f"/projects/{project}", {"main.go": "package main"}, method="PUT")["job_id"]
    school.run_jobs()

    assert "1 × .go" in school.teacher.api("GET", f"/jobs/{job}")["error"]
    assert job in school.teacher.page(PROJECTS)
    assert job not in school.student.page(f"/projects/{project}")
    assert material(school) == before
    school.teacher.api("DELETE", f"/projects/{project}")
    school.run_jobs()
    assert rows(school, Blob) == 0


def test_a_project_deleted_while_it_is_read_does_not_return(in_process, school):
    project = upload(school.teacher, PROJECTS)["id"]
    in_process.append(lambda: school.teacher.api("DELETE", f"/projects/{project}"))
    school.run_jobs()

    assert (material(school), rows(school, ProjectDocument), rows(school, Blob)) == (set(), 0, 0)


def test_the_later_of_two_uploads_wins(in_process, school):
    upload(school.teacher, PROJECTS)
    in_process.append(lambda: upload(school.teacher, PROJECTS, without_loans(), same_name="replace"))
    school.run_jobs()

    assert "library · 借阅管理" not in material(school)
    assert school.teacher.api("GET", PROJECTS)[0]["job_id"] is None


def test_only_teachers_change_it_and_only_members_see_it(in_process, school):
    project = upload(school.teacher, PROJECTS)["id"]
    upload(school.student, PROJECTS, status=403)
    upload(school.student, f"/projects/{project}", method="PUT", status=403)
    school.student.api("DELETE", f"/projects/{project}", status=403)

    assert "library" in school.student.page(PROJECTS)
    for outsider in (school.add("other", "teacher", enrolled=False), school.another_school().admin):
        outsider.api("GET", f"/projects/{project}", status=404)


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("shop.rar", b"Rar!", "projects.not_zip"),
        ("shop.zip", b"not a zip", "documents.corrupt"),
        ("shop.zip", b"", "documents.empty"),
    ],
)
def test_what_is_no_zip_is_refused_at_once(school, name, data, code):
    assert school.teacher.api("POST", PROJECTS, files={"file": (name, data)}, status=422)["code"] == code
    assert school.teacher.api("GET", PROJECTS) == []


def test_an_analysis_that_takes_too_long_is_ended(school, monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS", 0.05)
    job = upload(school.teacher, PROJECTS)["job_id"]
    school.run_jobs()

    assert "took more than" in school.teacher.api("GET", f"/jobs/{job}")["error"]


@pytest.mark.parametrize("address", [PROJECTS, "/projects"])
def test_a_zip_of_the_same_name_replaces_a_project_only_when_asked_to(school, address):
    first = upload(school.teacher, address)["id"]
    assert upload(school.teacher, address, without_loans(), status=409)["code"] == "projects.name_in_use"
    second = upload(school.teacher, address, without_loans(), same_name="keep_both")["id"]
    assert upload(school.teacher, address, same_name="replace")["id"] == first
    names = {project["id"]: project["name"] for project in school.teacher.api("GET", address)}
    assert names == {first: "library", second: "library (2)"}


@pytest.mark.both_databases
def test_a_hidden_text_that_is_deleted_while_its_project_is_read_does_not_return(in_process, school):
    project = upload(school.teacher, PROJECTS)["id"]
    school.run_jobs()
    text = f"/courses/py/material/{school.teacher.api('GET', '/courses/py/material')[0]['id']}"
    school.teacher.api("PATCH", text, {"hidden": True})
    others = material(school)

    upload(school.teacher, f"/projects/{project}", method="PUT")
    in_process.append(lambda: school.teacher.api("DELETE", text))
    school.run_jobs()
    assert material(school) == others


@pytest.fixture
def large(monkeypatch, no_encoder):
    """Each analysis gives 300 documents, with paths of its own, and 30 texts. A turn has one step."""
    versions = count()

    async def analyse(*_):
        summary = Summary(stacks=[], pages=0, endpoints=0, tables=0, unresolved=0, index="", dictionary="")
        pages = dict.fromkeys(map(f"{next(versions)}/{{}}.md".format, range(300)), "Words.")
        texts = {path: Text(path, "# One\n\nWords.\n\n# Two\n\nMore.") for path in list(pages)[:30]}
        return Analysis(summary, pages, texts, {}, {})

    monkeypatch.setattr(reading, "analyse_isolated", analyse)
    monkeypatch.setattr("studyhall.db.database._TURN_SECONDS", 0)


def test_a_large_project_is_stored_and_erased_in_small_transactions(large, school):
    with rows_per_transaction(school.services.db) as sizes:
        for _ in range(2):
            project = upload(school.teacher, PROJECTS, same_name="replace")["id"]
            school.run_jobs()
        assert rows(school, ProjectDocument) == 300
        school.teacher.api("DELETE", f"/projects/{project}")
        school.run_jobs()
    assert max(sizes) < 250
    assert_tidy(school.services.db, school.course)


@pytest.mark.both_databases
def test_a_deletion_that_is_cut_short_shows_nothing_and_is_finished(large, school):
    project = upload(school.teacher, PROJECTS)["id"]
    school.run_jobs()
    with pytest.raises(Killed), killed_at_commit(school.services.db, 1):
        school.services.projects.delete(school.services.projects.get(school.teacher.actor, project))

    assert (material(school), school.teacher.api("GET", PROJECTS)) == (set(), [])
    for person in (school.admin, school.teacher, school.student):
        assert person.get(f"/projects/{project}/documents/0/1.md").status_code == 404
    school.run_jobs()
    assert (rows(school, ProjectRow), rows(school, ProjectDocument)) == (0, 0)
    assert_tidy(school.services.db, school.course)
