"""SQL and JavaScript are read as what they are, in every kind of sheet. Nothing is run here."""

import csv
import io

import pytest
from docx import Document

from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.blank import blank_sheet
from studyhall.exams.sheets.schema import Answer
from tests.exams.sheets.test_projects import causes, read
from tests.support.grading import notebook, program
from tests.support.papers import word_file

SETUP = "CREATE TABLE room (name TEXT, seats INT);"
PAPER = [
    {"type": "code", "language": "sql", "text": text, "setup": SETUP, "solution": "SELECT 1", "points": 4}
    for text in ("Select the names of all the rooms.", "查询座位最多的教室。", "Add rooms.")
]
ONE = "select name from room"
TWO = "SELECT\n    姓名,\n    count(*) n -- it's 3.\n  FROM room r\nWHERE name LIKE '%；#%'\nLIMIT\n3;"
THREE = "INSERT INTO room (seats) VALUES\n(1),\n(2),\n(3);"
ALL = {"1": Answer(text=ONE), "2": Answer(text=TWO), "3": Answer(text=THREE)}
GRID = "+------+\n| name |\n+------+\n| O'Hara |\n+------+\n1 row in set (0.00 sec)"


def script(*marks):
    return "".join(f"{mark}\n{query}\n\n" for mark, query in zip(marks, (ONE, TWO, THREE), strict=True))


def table(*cells):
    written = io.StringIO()
    csv.writer(written).writerows([["student_id", "1", "2", "3"], ["2024001", *cells]])
    return written.getvalue()


SHEETS = {
    "dashes.sql": script("-- 1.", "--2、查询座位", "-- 3"),
    "mixed.sql": "/*\nNavicat\nDate: 01/02/2024\n*/\nUSE school;\n" + script("-- 1.", "# 第2题", "/* Q3 */"),
    "gbk.sql": script("-- 第一题", "-- 第二题：查询", "-- 第三题").replace("\n", "\r\n").encode("gbk"),
    "wide.sql": script("-- ==== 1 ====", "/*\n * 2. seats\n */", "-- (3)\n-- Add rooms.").encode("utf-16"),
    "bare.sql": script("1.", "2.", "第3题"),
    "notepad.sql.txt": script("-- 1.", "-- 2.", "-- 3."),
    "numbers.txt": script("1.", "2.", "3."),
    "comments.txt": script("-- 1.", "-- 2.", "-- 3."),
    "blocks.txt": script("/* Q1 */", "/* Q2 */", "/* Q3 */"),
    "fences.md": f"## 1\n`{ONE}`\n## 2\n```mysql\n{TWO}\n```\n## 3\n```sql\n{THREE}\n```",
    "stems.docx": word_file(*script(*(f"{n}. {q['text']}" for n, q in enumerate(PAPER, 1))).split("\n")),
    "cells.csv": table(ONE, TWO, THREE),
    "magic.ipynb": notebook(
        "%load_ext sql\n%sql sqlite://",
        "## 1",
        f"%sql {ONE}",
        "## 2",
        f"%%sql\n{TWO}",
        "## 3",
        f"%%sql\n{THREE}",
    ),
}


@pytest.mark.parametrize("name", SHEETS)
def test_queries_are_read_whole_and_without_doubt(name):
    [sheet] = read(PAPER, {name: SHEETS[name]})
    found = {key: answer.model_copy(update={"original": None}) for key, answer in sheet.answers.items()}
    assert (found, sheet.unassigned) == (ALL, ())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (f"{ONE}\n{GRID}", ONE),
        (f"mysql> select name\n    -> from room;\n{GRID}", "select name\nfrom room;"),
        (f"{ONE}\n name \n------\n Ann\n(1 row)", ONE),
        (f"{ONE}\nname\tseats\nSet A\t3", ONE),
        (f"{ONE};\nname\nAnn", f"{ONE};"),
        (f"Select the name of every room.\n{ONE}\n运行结果：", ONE),
        ("Select a，b From t Where c=‘甲，乙’；", "Select a,b From t Where c='甲，乙';"),
        (f"{ONE}\norder by name desc。", f"{ONE}\norder by name desc;"),
        (f"– it’s easy\n{ONE} where a – 1 ≥ 2", f"-- it’s easy\n{ONE} where a - 1 >= 2"),
    ],
)
def test_what_is_round_a_query_is_left_out_and_shown(typed, meant):
    [sheet] = read(PAPER, {"a.docx": word_file("1.", *typed.split("\n"))})
    answer = sheet.answer("1")
    assert (answer.text, answer.original, answer.doubts) == (meant, typed, ())
    assert answer.repairs


@pytest.mark.parametrize("typed", [f"{ONE}\noder by name", "select name\nseats\nfrom room", f"{ONE} where ("])
def test_a_mistake_is_not_cut_off(typed):
    [sheet] = read(PAPER, {"a.csv": table(typed, "", "")})
    assert (sheet.answer("1").text, sheet.answer("1").repairs) == (typed, ())


@pytest.mark.parametrize(
    ("text", "unsure"),
    [
        (f"-- 1.\n{ONE};\n-- 3.\n{THREE}", ""),
        (f"-- Q1\n-- 1. pick\n{ONE};\n-- Q3\n{THREE}", ""),
        (f"-- 1.\n{ONE};\n{TWO}\n-- 3.\n{THREE}", "12"),
        (f"-- 1.\n{ONE};\n-- 2.\n{TWO}\n-- 1.\n{THREE}", "13"),
        (f"-- Q3\n-- 1. first\n{ONE};\n-- 2. then\n{THREE}", "123"),
        (f"{SETUP}\n{script('-- 1.', '-- 2.', '-- 3.')}", "123"),
        (f"{ONE};\n{TWO}\n{THREE}", "123"),
        (f"{ONE};\n{TWO}", "123"),
        (f"-- 1. {ONE}\n-- 2.\n{TWO}", "1"),
        (f"-- 1.\n{ONE}; 不确定\n-- 2.\n{TWO}", "1"),
        ("-- 1.\ncreate view v as select 1;\n-- 2.\nselect * from v;", "2"),
    ],
)
def test_a_script_that_may_be_divided_wrongly_is_in_doubt(text, unsure):
    [sheet] = read(PAPER, {"work.sql": text})
    assert "".join(key for key, answer in sheet.answers.items() if causes(answer)) == unsure


def test_javascript_needs_no_semicolons_and_is_repaired_by_its_own_rules():
    code = "const menu = `\n2. add；\n`\nlet n = menu\n  .replace(/['`]/g, '')\nconsole.log(n)"
    paper = [program("Add.", "javascript", input="1", output="1"), PAPER[0]]
    for name, content in {"q1.js": code, "a.txt": f"1.\n{code}", "a.md": f"1.\n```js\n{code}\n```"}.items():
        assert read(paper, {name: content})[0].answer("1").text == code
        assert not causes(read(paper, {name: content})[0].answer("1")), name
    [sheet] = read(paper, {"a.docx": word_file("1.", "Const a = “1”；", "Console.log(a)")})
    assert sheet.answer("1").text == 'const a = "1";\nconsole.log(a)'
    assert causes(sheet.answer("1")) == ["doubt_capitals"]


def test_a_file_s_name_and_its_comment_may_disagree():
    [sheet] = read(PAPER, {"a2.sql": f"-- 1. pick\n{ONE}"})
    assert causes(sheet.answer("1")) == causes(sheet.answer("2")) == ["doubt_which"]


def test_an_alias_or_a_value_names_no_question():
    query = "SELECT q1.name\nFROM room q1\nWHERE seats IN (\n1,\n2)"
    assert read(PAPER, {"a.txt": f"2.\n{query}"})[0].answers == {"2": Answer(text=query)}
    assert read(PAPER[:1], {"a.txt": query})[0].answers == {"1": Answer(text=query)}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_blank_sheet_names_the_tables_and_they_are_no_answer(language):
    blank = blank_sheet(paper_from_data("paper", PAPER), language)
    assert sum("name, seats" in one.text for one in Document(io.BytesIO(blank)).paragraphs) == len(PAPER)
    [sheet] = read(PAPER, {"a.docx": blank})
    assert (sheet.answers, sheet.unassigned) == ({}, ())


@pytest.mark.parametrize(
    "typed",
    [
        "alter table room change seats places integer",
        "alter table 教室 change 名称 房间 varchar(20)",
        "insert room value('A', 3)",
        "begin; delete from room; commit;",
        "set @a=26; select name from room",
        "CREATE ALGORITHM=MERGE VIEW v AS select 1",
    ],
)
def test_a_statement_is_not_taken_for_a_sentence(typed):
    [sheet] = read(PAPER, {"a.csv": table(typed, "", "")})
    assert sheet.answer("1") == Answer(text=typed)
