"""The rosters and sheets in tests/inputs, from their upload to what the teacher sees and exports."""

import io
import json

import pytest
from openpyxl import load_workbook

from tests.support.commands import INPUTS
from tests.support.exams import SatExam, single
from tests.support.papers import word_file

ROSTERS = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))["rosters"]
pytestmark = pytest.mark.usefixtures("no_encoder")


def test_the_gradebook_of_both_rosters_opens_intact(school):
    for roster in ROSTERS:
        file = {"file": (roster["file"], (INPUTS / roster["file"]).read_bytes())}
        school.teacher.api("POST", "/courses/py/roster", files=file)
    comments = {"007123": "=1+1", "007124": "+1 for effort", "000482": "-2 for style", "482": "@you"}
    exam = SatExam(school, [single("1", "types")], dict.fromkeys(comments, "B"))
    answers = [answer for group in exam.call("GET", "/review?question_id=1") for answer in group]
    for answer in answers:
        mark = {"answers": {answer["id"]: answer["version"]}, "score": 0}
        exam.call("POST", "/marks", mark | {"comment": comments[answer["student_number"]]})

    exported = school.teacher.get(f"/api/v1/exams/{exam.id}/export?format=xlsx")
    sheet = load_workbook(io.BytesIO(exported.content)).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    rows = {number: (name, total, said) for number, name, _, total, said in list(sheet.values)[1:]}
    for student in (student for roster in ROSTERS for student in roster["students"]):
        name, total, said = rows[number := student["student_id"]]
        assert (name, total) == (student["name"], 0 if number in comments else None)
        assert comments.get(number, "") in (said or "")


def test_the_teacher_sees_what_word_capitalised_and_what_was_run(school):
    question = {"id": "1", "type": "code", "text": "Greet.", "language": "python", "points": 2}
    exam = SatExam(school, [question], {school.add("other", number="002").actor.student_number: [""]})
    sheet = word_file(f"Student ID: {school.student.actor.student_number}", "1. Print(40 + 2)")
    exam.call("POST", "/sheets", files={"files": ("sheet.docx", sheet)})
    page = school.teacher.page(f"/exams/{exam.id}/review")
    [[answer]] = exam.call("GET", "/review?uncertain=true")
    assert (answer["original"], answer["answer"]) == ("Print(40 + 2)", "print(40 + 2)")
    assert "Print(40 + 2)" in page
