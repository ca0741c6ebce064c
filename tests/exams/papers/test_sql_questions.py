"""A question that is answered in SQL is run, or says what it lacks. It is never prose."""

import pytest

from studyhall.exams.papers.importing.reading import import_paper
from tests.support.commands import INPUTS

SCRIPT = """CREATE TABLE pet (
  id INT PRIMARY KEY, --编号
  name VARCHAR(9) NOT NULL，
  age INT,
) ENGINE=InnoDB
INSERT INTO pet VALUES (1, 'a;b', 3),
  (2, ‘c’, 5);
"""
KEY = "SELECT id FROM pet WHERE age > 3"
ROWS = "`pet`表：\n\n|id|age|\n|-|-|\n|1|3|\n|2|5|\n\n### 输出样例:\n\n|id|\n|-|\n|2|\n"
COLUMNS = "|列名|类型|长度|主码|\n|-|-|-|-|\n|id|int|11|√|\n|name|varchar|9||\n|age|int|||\n"


def read(text, name="a.md"):
    result = import_paper(name, text.encode())
    assert all(note.render("zh") != note.render("en") for note in result.notes)
    return result.paper.questions, {note.cause: note.excerpt for note in result.notes}


def problem(given, key=KEY):
    text = f"## 1.\n\n编写SQL语句，查询宠物。\n\n### 表样例\n\n{given}\n### Answer\n\n```sql\n{key}\n```\n"
    [question], notes = read(text)
    return question, notes


def essay(text, key, above=""):
    above = f'<question type="description"><questiontext><text>{above}</text></questiontext></question>'
    own = f"<questiontext><text>{text}</text></questiontext><graderinfo><text>{key}</text></graderinfo>"
    return read(f'<quiz>{above}<question type="essay">{own}</question></quiz>', "a.xml")[0][0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: read(f"MySQL quiz\n\n{SCRIPT}\n1. Which pets are over 3?\nAnswer: {KEY}", "a.txt")[0][0],
        lambda: problem(f"```\n{SCRIPT.partition('INSERT')[0]}```\n\n{ROWS}")[0],
        lambda: problem(f"{COLUMNS}\n{ROWS}")[0],
        lambda: essay("Which pets are over 3?", KEY, f"&lt;pre&gt;{SCRIPT}&lt;/pre&gt;"),
    ],
    ids=["shared statements", "rows in a table", "columns in a table", "essay"],
)
def test_the_database_is_made_from_what_is_given(code_grader, make):
    question = make()
    assert (question.dialect, question.solution, question.to_check) == ("mysql", KEY, ())
    answers = ("select id from pet where age >= 4", "select id from pet where age >= 3")
    assert [code_grader.draft(question, answer).score for answer in answers] == [1, 0]


def test_without_tables_it_has_no_key_and_keeps_its_model_answer():
    questions, notes = read((INPUTS / "more" / "sql-paper.md").read_text(encoding="utf-8"))
    assert [(q.language, q.has_key, q.points) for q in questions] == [("sql", False, 10)] * 3
    assert "ORDER BY seats ASC" in questions[0].explanation and notes["sql_no_tables"] == "course"


@pytest.mark.parametrize(
    ("given", "key", "cause"),
    [
        (COLUMNS.replace("|列名", "pet\n\n|列名"), KEY, "sql_no_rows"),
        (f"{COLUMNS}\n{ROWS}", "SELECT name FROM pet", "sql_no_rows"),
        (ROWS, KEY, "sql_guessed"),
        (f"{COLUMNS}\n{ROWS.replace('|5|', '|五|')}", KEY, "sql_guessed"),
        (f"{COLUMNS}\n{ROWS}", f"{KEY};\n-- or\n{KEY};", "sql_several"),
    ],
)
def test_what_is_a_guess_is_held(given, key, cause):
    assert [doubt.cause for doubt in problem(given, key)[0].to_check] == [cause]


@pytest.mark.parametrize(("key", "dialect"), [("YEAR(age)", "mysql"), ("ABS(age)", "sqlite")])
def test_a_function_may_show_the_dialect(key, dialect):
    [question], _ = read(f"CREATE TABLE pet (age INT);\n\n1. When?\nAnswer: SELECT {key} FROM pet")
    assert question.dialect == dialect


def test_a_solution_that_cannot_be_read_is_no_key():
    question, notes = problem(f"{COLUMNS}\n{ROWS}", "SELECT id FROM pet WHERE age > > 3")
    assert not question.has_key and "age > > 3" in notes["sql_unread"]


def test_a_statement_with_no_label_is_not_left_for_students_to_see():
    [question], _ = read(f"# Quiz\n\n```sql\n{SCRIPT}```\n\n1. Pets over 3\n\n```sql\n{KEY}\n```\n")
    assert (question.text, question.solution) == ("Pets over 3", KEY)
    assert [doubt.cause for doubt in question.to_check] == ["solution_moved"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Explain what an index is.\nAnswer: A sorted copy, made by CREATE INDEX.", "short"),
        ("简述SQL语句中 WHERE 与 HAVING 的区别。", "short"),
        ("What does this query return?\n```sql\nSELECT a FROM t\n```\nAnswer: Every a.", "short"),
        ("How is a sample drawn?\nAnswer: Select a few of the rows from the whole table.", "short"),
        ("删除表的语句是 ____。\n答案：DROP TABLE t", "blank"),
        ("Write an SQL query that lists all pets.", "sql"),
        ("Make a table of pets.\nAnswer: CREATE TABLE pet (id INT)", "sql"),
        ("Write a Java program that runs the SQL query below.", "java"),
        ("Write a JavaScript function that adds two numbers.", "javascript"),
    ],
)
def test_a_question_about_sql_is_not_one_in_sql(text, kind):
    [question], _ = read(f"1. {text}")
    assert getattr(question, "language", question.type) == kind
