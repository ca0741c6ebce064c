"""Which column of a class's table answers which question, and rows with no answer."""

import csv
import io
import random

import pytest

from studyhall.core.errors import Refused
from studyhall.documents import unpack
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_sheets
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.sheets.tables import is_absent
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.exams import SatExam, single

ONE, TWO, THREE, FOUR = TEXTS = [
    "Which statement names a class?",
    "下列哪个类型不可变？（ ）",
    "print(7/2) prints ____.",
    "print(7//2) prints ____.",
]
CHOICE = {"type": "single", "options": ["list", "tuple"], "answer": "B", "points": 1}
BLANK = {"type": "blank", "answer": [["3"]], "points": 1}
QUESTIONS = [kind | {"text": text} for kind, text in zip([CHOICE, CHOICE, BLANK, BLANK], TEXTS, strict=True)]
PAPER = paper_from_data("paper", {"title": "Quiz", "questions": QUESTIONS})
RIGHT = {"1": "A", "2": "B", "3": "3.5", "4": "3"}


def read(*rows, paper=PAPER):
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    found = list(read_sheets(paper, unpack("class.csv", table.getvalue().encode())))
    return [one for one in found if isinstance(one, Sheet)], [str(n) for n in found if isinstance(n, Refused)]


def answers(sheet):
    """`?` follows an answer that needs review, and `~` one that does unless it is right."""
    return {
        key: one.text + "?" * bool(one.doubts) + "~" * bool(one.cautions)
        for key, one in sheet.answers.items()
    }


def each(*patterns):
    """For each question, a column of each pattern. Only the one marked with `*` holds the answer."""
    return {
        pattern.strip("*").format(n=n, next=int(n) + 1, text=text): RIGHT[n] if "*" in pattern else "1"
        for n, text in zip(RIGHT, TEXTS, strict=True)
        for pattern in patterns
    }


def under(*headings):
    return dict(zip(headings, RIGHT.values(), strict=True))


PLAIN = {
    "a survey": {"序号": "1", "1、学号": "007"} | each("*{next}、{text}"),
    "an English form": {"1. Student ID": "007"} | each("*{next}. {text}"),
    "Q numbers": {"Q1_学号": "007"} | each("*Q{next}_{text}"),
    "spelled numbers": {"第1题 您的学号": "007"} | each("*第{next}题 {text}（2分）"),
    "tags": {"1.请输入学号": "007"} | each("*{next}.[单选题]{text}"),
    "an inner number": {"1、学号": "007"} | each("*{next}、第{n}题"),
    "two numbers": {"1、学号": "007"} | each("*{next}、{n}. {text}"),
    "another order": {
        "学号": "007",
        f"1. {FOUR}": "3",
        f"2. {THREE}": "3.5",
        f"3. {TWO}": "B",
        f"4. {ONE}": "A",
    },
    "cut short": {"1、学号": "007"}
    | under(f"2、{ONE[:24]}…", f"3、{TWO[:7]}...", f"4、{THREE}", f"5、{FOUR}"),
    "the number last": each("*{n}、答案") | {"5、学号": "007"},
    "scores first": {"学号": "007"} | each("第{n}题得分", "*第{n}题答案"),
    "scores in brackets": {"学号": "007"} | each("*第{n}题", "第{n}题（得分）", "第{n}题用时"),
    "English scores": {"Student ID": "007"} | each("Q{n} Score", "*Q{n} Answer", "Q{n}_feedback"),
    "Microsoft Forms": {"Student ID": "007"} | each("*{text}", "Points - {text}", "Feedback - {text}"),
    "Google Forms": {"Student ID": "007"} | each("*{text}", "{text} [Score]", "{text} [Feedback]"),
    "Moodle": {"ID number": "007"} | each("Question {n}", "*Response {n}", "Right answer {n}"),
    "by section": {"学号": "007"} | under("单选1", "单选2", "填空1", "填空2"),
    "by section, counting on": {"学号": "007"} | under("选择题1", "选择题2", "填空题3", "填空题4"),
    "by numbered section": {"学号": "007"}
    | under("一、选择题(1)", "一、选择题(2)", "二、填空题(1)", "二、填空题(2)"),
    "by English section": {"Student ID": "007"} | under("MCQ 1", "MCQ 2", "Blank 1", "Blank 2"),
    "required": {"*1、学号": "007"} | each("*{next}、{text} *") | {"来自IP": "x"},
    "Canvas": {"sis_user_id": "007"} | each("*88123{n}: {text}"),
    "wording alone": {"Timestamp": "1", "What is your student number?": "007"} | each("*{text}"),
    "points in headings": {"学号": "007"} | each("*{n}（2分）"),
    "answer, then number": {"学号": "007"} | each("得分{n}", "*答案{n}"),
    "keys beside": {"学号": "007"} | each("第{n}题正确答案", "*第{n}题学生答案"),
    "underscores": {"student_id": "007"} | each("q{n}_points", "*q{n}_answer"),
    "Chinese numerals": {"学号": "007"} | under("单选题一", "单选题二", "填空题一", "填空题二"),
    "short titles": {"Student ID": "007"}
    | under("1. Classes", "2. Types", "3. Division", "4. Floor division"),
}


@pytest.mark.parametrize("cells", PLAIN.values(), ids=PLAIN)
def test_each_answer_finds_its_question(cells):
    [sheet], notes = read(cells, cells.values())
    assert (sheet.student_id, answers(sheet), sheet.unassigned, notes) == ("007", RIGHT, (), [])


UNSURE = {
    "bare numbers after the student's": {"1、学号": "007"} | under("2、", "3、", "4、", "5、"),
    "reworded": {"1. Student ID": "007"}
    | under("2. Classes", "3. Types", "4. Division", "5. Floor division"),
    "after the class": {"学号": "007", "1、班级": "2"} | under("2、类", "3、类型", "4、除法", "5、整除"),
    "counting from 2": {"学号": "007"} | under("Q2", "Q3", "Q4", "Q5"),
}


@pytest.mark.parametrize("cells", UNSURE.values(), ids=UNSURE)
def test_columns_placed_by_their_order_go_to_review(cells):
    [sheet], _ = read(cells, cells.values())
    assert answers(sheet) == {key: f"{text}?" for key, text in RIGHT.items()}


def test_a_number_with_another_question_s_wording_is_not_trusted():
    [sheet], _ = read(["学号", "1. How many legs has a spider?", "2", "3", "4"], ["007", *RIGHT.values()])
    assert answers(sheet) == RIGHT | {"1": "A~"}


def test_a_heading_like_two_questions_is_not_given_to_the_likelier():
    [sheet], _ = read(["学号", "1", "2", "print(7/2) print ____."], ["007", "A", "B", "3.5"])
    assert answers(sheet) == {"1": "A", "2": "B", "3": "?", "4": "?"}


def test_a_column_that_is_not_read_is_named():
    cells = (
        {"1、学号": "007"}
        | each("*{next}、{text}")
        | {"6、Which class took you the most time?": "OS", "": "x"}
    )
    [sheet], [note] = read(cells, cells.values())
    assert answers(sheet) == RIGHT | {"4": "3"}
    assert sheet.unassigned == ("6、Which class took you the most time?: OS", "#7: x")
    assert "Which class took" in note


def test_a_table_of_scores_is_not_read_as_answers():
    cells = {"学号": "007"} | each("第{n}题得分")
    sheets, [refusal] = read(cells, cells.values())
    assert not sheets
    assert "no column for any question" in refusal


def test_an_empty_blank_keeps_its_place():
    question = {"type": "blank", "text": "____ and ____", "answer": [["a"], ["b"]], "points": 2}
    paper = paper_from_data("paper", {"title": "Quiz", "questions": [question]})
    [sheet], _ = read(["学号", "第1题第1空", "第1题第2空"], ["007", "", "b"], paper=paper)
    assert sheet.answer("1").text == "\nb"


def test_a_second_class_is_read_by_its_own_header():
    sheets, _ = read(
        ["学号", "1", "2", "3", "4"],
        ["007", *RIGHT.values()],
        ["4", "3", "2", "1", "学号"],
        [*reversed(RIGHT.values()), "008"],
    )
    assert [(sheet.student_id, answers(sheet)) for sheet in sheets] == [("007", RIGHT), ("008", RIGHT)]


@pytest.mark.parametrize("seed", range(20))
def test_a_form_s_items_may_come_in_any_order(seed):
    chance = random.Random(seed)
    items = [("学号", "007"), ("姓名", "张三"), ("班级", "2"), *zip(TEXTS, RIGHT.values(), strict=True)]
    chance.shuffle(items)
    pattern = chance.choice(["{}、{}", "{}. {}", "Q{} {}", "第{}题 {}"])
    headings = [pattern.format(at, text) for at, (text, _) in enumerate(items, 1)]
    [sheet], _ = read(headings, [value for _, value in items])
    assert (answers(sheet), sheet.unassigned) == (RIGHT, ()), headings


@pytest.mark.parametrize(
    ("cells", "absent"),
    [
        (["", "", "", ""], True),
        (["-", "-", "-", "-"], True),
        (["缺考", "", "", ""], True),
        (["(空)", "(空)", "(跳过)", " "], True),
        (["", "", "-", ""], False),
        (["", "", "0", ""], False),
    ],
)
def test_a_row_with_no_answer_is_an_absentee_s(cells, absent):
    [sheet], _ = read(["学号", "1", "2", "3", "4", "班级"], ["007", *cells, "2"])
    assert is_absent(sheet) == absent


def test_an_absentee_gets_no_sheet_in_an_exam(no_encoder, school):
    school.add("away", number="55502")
    exam = SatExam(school, [single("1", "types")], {"001": "B"})
    taken = exam.call("POST", "/sheets", files={"files": ("class.csv", b"student_id,1\n55502,\n")})
    assert (taken["matched"], taken["unmatched"]) == (0, [])
    assert "handed in nothing: 55502" in taken["refused"][0]
    [student] = [one for one in exam.call("GET", "")["students"] if one["student_number"] == "55502"]
    assert student["handed_in_at"] is None


def test_the_command_names_an_absentee_and_exports_no_total(tmp_path):
    (tmp_path / "class.csv").write_text("student_id,1\n55501,A\n55502,\n")
    paper, output = INPUTS / "more" / "one-choice.yaml", tmp_path / "marks.csv"
    done = studyhall("grade", paper, tmp_path / "class.csv", "--json", "-o", output)
    assert [line["student_id"] for line in json_lines(done)] == ["55501", "55502"]
    assert "handed in nothing: 55502" in done.stderr
    rows = list(csv.reader(output.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[3] for row in rows[1:]] == ["0", ""]
