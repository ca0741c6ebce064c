import io
import json

import pytest
from openpyxl import Workbook

from studyhall.courses.roster import read_roster
from tests.support.commands import INPUTS

ROSTERS = json.loads((INPUTS / "expected.json").read_text())["rosters"]


def upload(school, name, data, **options):
    return school.teacher.api("POST", "/courses/py/roster", files={"file": (name, data)}, **options)


def students(school):
    members = school.teacher.api("GET", "/courses/py/members")
    return {member["student_number"]: member["name"] for member in members if member["role"] == "student"}


@pytest.mark.both_databases
@pytest.mark.parametrize("case", ROSTERS, ids=lambda case: case["file"])
def test_rosters_as_offices_save_them(school, case):
    data = (INPUTS / case["file"]).read_bytes()
    result = upload(school, case["file"], data)
    assert result["problems"] == []
    assert students(school) == {student["student_id"]: student["name"] for student in case["students"]}
    slip = result["created"][0]
    school.anonymous().api(
        "POST", "/login", {"username": slip["user"]["username"], "password": slip["password"]}
    )

    again = upload(school, case["file"], data)
    assert (again["created"], again["existing"]) == ([], len(case["students"]))


def test_a_workbook_with_a_title_and_padded_names():
    book = Workbook()
    for row in (["2026 级名单"], [], ["序号", "学号", "姓名"], [1, 20260001, "示　例"], [2, "007", "示例二"]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    rows = read_roster("a.xlsx", data.getvalue()).rows
    assert [(row.number, row.name) for row in rows] == [("20260001", "示例"), ("007", "示例二")]


def test_names_in_two_columns():
    data = "First name,Surname,ID number\nSample,One,1\n例,示,2\n".encode()
    assert [row.name for row in read_roster("a.csv", data).rows] == ["Sample One", "示例"]


def test_unsound_rows_are_named_and_the_rest_are_enrolled(school):
    assert school.student.actor.student_number == "001"
    rows = "学号,姓名\n001,someone else\n002,B\n002,C\n,D\n2.02609E+17,E\n003,F\n003,F\n"
    result = upload(school, "a.csv", rows.encode())
    assert students(school) == {"001": "student", "002": "B", "003": "F"}
    assert len(result["problems"]) == 4
    assert all(
        any(f"ow {line}" in text or f"ine {line}" in text for text in result["problems"]) for line in "2456"
    )


def test_a_table_with_no_number_column_says_which_it_needs(school):
    assert "学号" in upload(school, "a.csv", b"a,b\n1,2\n", status=422)["detail"]


@pytest.mark.both_databases
def test_outsiders_get_404_and_students_403(school):
    outsider = school.add("outsider", "teacher", enrolled=False)
    assert outsider.api("GET", "/courses") == []
    outsider.api("GET", "/courses/py", status=404)
    school.student.api("GET", "/courses/py/members", status=403)
    school.student.api("PATCH", "/courses/py", {"hints_only": True}, status=403)
    school.student.api("POST", "/courses", {"slug": "mine"}, status=403)


def test_a_teacher_resets_only_their_own_students(school):
    for other in (school.admin, school.add("stranger", enrolled=False)):
        school.teacher.api("POST", f"/courses/py/members/{other.actor.id}/reset-password", status=404)


def test_a_course_from_creation_to_removing_a_student(school):
    teacher = school.teacher
    assert teacher.api("POST", "/courses", {"slug": "数据结构", "title": "DS"})["teaches"]
    teacher.api("POST", "/courses", {"slug": "数据结构"}, status=409)
    teacher.api("POST", "/courses", {"slug": "a b"}, status=422)
    changed = teacher.api("PATCH", "/courses/数据结构", {"hints_only": True})
    assert (changed["title"], changed["hints_only"]) == ("DS", True)
    assert "DS" in teacher.page("/courses/数据结构/settings")

    teacher.api("POST", "/courses/数据结构/members", {"who": "009"}, status=404)
    assert teacher.api("POST", "/courses/数据结构/members", {"who": "009", "name": "Sample"})["password"]
    student = school.student
    assert teacher.api("POST", "/courses/数据结构/members", {"who": "001"})["password"] is None
    assert "DS" in student.page("/courses")
    teacher.api("DELETE", f"/courses/数据结构/members/{student.actor.id}")
    student.api("GET", "/courses/数据结构", status=404)


def test_a_course_with_material_and_no_students_points_to_the_roster(no_encoder, school):
    school.services.material.add_text(school.course, "notes", "Notes", "A list keeps its order.")
    assert "No student is in this course yet" in school.teacher.page("/courses/py/material")
    school.add("first")
    assert "No student is in this course yet" not in school.teacher.page("/courses/py/material")


def test_an_empty_name_is_no_name(school):
    school.add("known", number="077", enrolled=False)
    assert school.teacher.api("POST", "/courses/py/members", {"who": "077", "name": ""})["password"] is None
