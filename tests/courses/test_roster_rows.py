"""Rosters and answer tables with rows that are nobody's, and with headings as offices word them."""

import csv
import io
import random

import pytest

from studyhall.courses.roster import read_roster
from studyhall.documents import unpack, write_xlsx
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_own_sheet, read_sheets
from studyhall.exams.sheets.schema import Sheet
from tests.support.commands import INPUTS, json_lines, studyhall

MORE = INPUTS / "more"
CHOICE = {"type": "single", "text": "Which?", "options": ["list", "tuple"], "answer": "B", "points": 1}
PAPER = paper_from_data("paper", {"title": "Quiz", "questions": [CHOICE, CHOICE]})
ROSTER = "序号,学号,姓名,班级\n1,2024001,张三,一班\n2,2024002,Robin Example,一班\n"
ANSWERS = "学号,姓名,1,2\n2024001,张三,B,A\n2024002,Robin Example,A,A\n"


@pytest.fixture(params=["csv", "xlsx"])
def saved(request):
    def save(text):
        rows = list(csv.reader(io.StringIO(text)))
        return f"a.{request.param}", text.encode() if request.param == "csv" else write_xlsx({"s": rows})

    return save


def people(roster):
    return [(row.number, row.name) for row in roster.rows]


@pytest.mark.parametrize(
    ("file", "students", "said"),
    [
        (
            "roster-total-row.csv",
            [("2024001", "Alex Sample"), ("2024002", "Robin Example")],
            "roster-total-row.csv: Row 4 does not look like a student, and was left out: Total, 2\n",
        ),
        ("roster-name-heading.csv", [("2024011", "Casey Test")], ""),
        ("roster-two-languages.csv", [("2024021", "张三")], ""),
    ],
)
def test_the_samples_by_command(school, file, students, said):
    done = studyhall("course", "roster", "py", MORE / file, "--json")
    assert [(line["student_number"], line["name"]) for line in json_lines(done)] == students
    assert done.stderr == said


@pytest.mark.parametrize(
    "row",
    [
        ",Total,2,",
        ",TOTAL,,",
        ",Headcount,2,",
        "合计,2,,",
        "合　计,,2 人,",
        ",2,Total,",
        ",共 2 人,,",
        ",N=2,,",
        ",2,人,",
        ",TA,Bo Example,",
        ",*,retaking,",
        ",Teacher,Ms Example,",
        ",Signature:,________,",
        "任课教师签字：,,,",
        ",2024-03-05,,",
        ",Printed on 5 March 2024,,",
        ",---,---,---",
        ",,注：带 * 者为重修,",
    ],
)
def test_a_closing_row_of_a_roster_is_named_and_left_out(saved, row):
    roster = read_roster(*saved(ROSTER + row))
    assert people(roster) == [("2024001", "张三"), ("2024002", "Robin Example")]
    assert ([note.params["line"] for note in roster.notes], roster.problems) == ([4], [])


@pytest.mark.parametrize(
    "row",
    [
        ",jsmith,Jo Smith,",
        ",7,Max,",
        ",2024003,Total Example,",
        ",G2024-01,Min Sum,",
        ",2024004,平均,",
        ",X01,甲,",
    ],
)
def test_an_unusual_student_is_kept(saved, row):
    roster = read_roster(*saved(ROSTER + row))
    assert (people(roster)[2:], roster.notes) == ([tuple(row.split(",")[1:3])], [])


def test_a_roster_of_login_names(saved):
    roster = read_roster(*saved("ID,Name\nAlex,Alex Sample\nmax,Max Example\nTotal,2"))
    assert [row.number for row in roster.rows] == ["Alex", "max"]


@pytest.mark.parametrize(
    "header",
    [
        "Student ID / 学号,Name / 姓名",
        '"学号\nStudent No.","姓名\nFull name"',
        "学号（Student ID）,Student's name",
        "StudentID学号,学员姓名",
        "Learner number,Name of the learner",
        "1、您的学号：,2、您的姓名：",
        "学号,姓名\nStudent ID,Name",
        "学号 List\n学号,姓名",
    ],
)
def test_headings(saved, header):
    roster = read_roster(*saved(f"{header}\n2024001,张三"))
    assert (people(roster), roster.problems, roster.notes) == ([("2024001", "张三")], [], [])


def test_the_best_of_several_like_headings_is_used(saved):
    table = "序号 ID,课程 Course name,学号 Student ID,Parent name,姓名 Name\n1,Python,2024001,张大,张三"
    assert people(read_roster(*saved(table))) == [("2024001", "张三")]


@pytest.mark.both_databases
def test_a_roster_with_no_known_name_column_says_so_and_can_be_mended(school):
    def upload(slug, text):
        return school.teacher.api("POST", f"/courses/{slug}/roster", files={"file": ("a.csv", text.encode())})

    def name():
        members = school.teacher.api("GET", "/courses/py/members")
        return next(member["name"] for member in members if member["student_number"] == "2024011")

    [problem] = upload("py", "Student ID,Who\n2024011,Casey Test")["problems"]
    assert "No name column was found among these: Who" in problem
    school.teacher.api("POST", "/courses", {"slug": "other"})
    assert len(upload("other", "Student ID,Name\n2024011,Somebody Else")["problems"]) == 1
    assert name() == "2024011"
    assert upload("py", "Student ID,Name\n2024011,Casey Test")["problems"] == []
    assert name() == "Casey Test"


@pytest.mark.parametrize(
    "row",
    [
        "Total,2,,",
        "Average,,0.5,1",
        ",平均分,0.5,1",
        "正确率,,50%,100%",
        ",,1,2",
        ",Overall average,0.5,1",
        "Key,,B,B",
        "标准答案,,B,B",
        "Answer key,,B,B",
        "Marked by,Ms Example,,",
        "阅卷人：王老师,,,",
    ],
)
def test_a_closing_row_of_answers_is_named_and_left_out(saved, row):
    note, *sheets = read_sheets(PAPER, unpack(*saved(ANSWERS + row)))
    assert "row 4, does not look like a student" in str(note)
    assert [sheet.student_id for sheet in sheets] == ["2024001", "2024002"]


@pytest.mark.parametrize(
    "row",
    [",李四,B,B", "李四,2024003,B,B", ",,B,A", "2,,B,", ",,答案：B,A", "2024003,李四,,", "forgot,Max,B,"],
)
def test_a_student_who_filled_the_table_in_badly_keeps_their_answers(saved, row):
    found = list(read_sheets(PAPER, unpack(*saved(ANSWERS + row))))
    assert [isinstance(sheet, Sheet) for sheet in found] == [True] * 3


def test_a_student_s_own_table_may_have_a_note(saved):
    table = "学号 Student ID,1,2\n2024001,B,A\nNote: sent late,,"
    assert list(read_own_sheet(PAPER, unpack(*saved(table))).answers) == ["1", "2"]


def test_grading_names_a_total_and_succeeds(tmp_path):
    (tmp_path / "a.csv").write_text("Student ID,1\n2024001,B\nTotal,1")
    done = studyhall("grade", MORE / "one-choice.yaml", tmp_path / "a.csv", "--json")
    assert [line["student_id"] for line in json_lines(done)] == ["2024001"]
    assert "row 3" in done.stderr


@pytest.mark.parametrize("seed", range(20))
def test_every_row_is_enrolled_or_named(seed):
    chance = random.Random(seed)
    first = chance.choice([1, 95, 2024001])
    students = [
        (str(first + at), chance.choice(["张三", "Max", "Sum Min"])) for at in range(chance.randint(1, 20))
    ]
    rows = list(students)
    for other in chance.sample([("Total", "3"), ("小计", ""), ("Class 2", ""), ("", "Average")], 2):
        rows.insert(chance.randint(0, len(rows)), other)
    roster = read_roster("a.csv", "\n".join(map(",".join, [("ID", "Name"), *rows])).encode())
    assert (people(roster), len(roster.notes)) == (students, 2)


LISTS = {
    "a second class, its columns swapped": "1班\n学号,姓名\n2024001,张三\n\n2班\n姓名,学号\n李四,2024002",
    "a second class with a further column": "学号,姓名,\n2024001,张三\n序号,学号,姓名\n1,2024002,李四",
    "a second class in English": "学号,姓名\n2024001,张三\nName,Student ID\n李四,2024002",
    "a second class further right": "学号,姓名,,\n2024001,张三\n,,学号,姓名\n,,2024002,李四",
    "side by side": "序号,学号,姓名,序号,学号,姓名\n1,2024001,张三,2,2024002,李四",
    "side by side, with a gap": "Student ID,Name,,Name,Student ID\n2024001,张三,,李四,2024002",
    "side by side, with one class column": "班级,学号,姓名,学号,姓名\n1,2024001,张三,2024002,李四",
    "bare counters": "序号,学号,姓名,序号,学号,姓名\n1,2024001,张三,3,,\n2,2024002,李四,4,,",
    "three abreast": "学号,姓名,学号,姓名,学号,姓名\n2024001,张三,2024002,李四",
    "the same list twice": "学号,姓名,学号,姓名\n2024001,张三,2024001,张三\n2024002,李四,2024002,李四",
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_every_list_on_a_sheet_is_read(saved, text):
    roster = read_roster(*saved(text))
    assert (people(roster), roster.problems) == ([("2024001", "张三"), ("2024002", "李四")], [])


def test_a_student_whose_cells_are_swapped_is_a_problem_and_no_mere_note(saved):
    roster = read_roster(*saved("学号,姓名\n2024001,张三\n李四,2024002\n合计,2"))
    assert [problem.key for problem in roster.problems] == ["courses.number_astray"]
    assert [note.params["line"] for note in roster.notes] == [4]


def test_answers_that_read_like_headings_are_no_header(saved):
    sheets = read_sheets(PAPER, unpack(*saved("student_id,name,1,2\n7,Alex,id,name\n8,Robin,A,B")))
    assert [(sheet.student_id, sheet.answer("1").text) for sheet in sheets] == [("7", "id"), ("8", "A")]
