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


def described(columns, key, dialect="MySQL", heading="字段|类型|约束|说明"):
    rule = "|-" * len(heading.split("|"))
    text = f"# {dialect}\n\n表 pet：\n\n|{heading}|\n{rule}|\n{columns}\n\n1. Do it.\n\nAnswer: {key};\n"
    [question], notes = read(text)
    return question, notes


@pytest.mark.parametrize("dialect", ["MySQL", "SQLite", "PostgreSQL"])
def test_a_printed_default_and_a_counted_key_decide_what_an_insert_gives(code_grader, dialect):
    columns = "|id|int|主键，自增||\n|name|varchar(9)|非空且唯一||\n|kind|varchar(9)|默认 'cat'|种类|"
    question, _ = described(columns, "INSERT INTO pet (name) VALUES ('a')", dialect)
    answers = ("INSERT INTO pet VALUES (1, 'a', 'cat')", "INSERT INTO pet VALUES (1, 'a', NULL)")
    assert not question.to_check
    assert [code_grader.draft(question, answer).score for answer in answers] == [1, 0]


@pytest.mark.parametrize(
    ("title", "cell", "definition", "is_held"),
    [
        ("允许空", "否", "NOT NULL", False),
        ("Null", "YES", "", False),
        ("Not null", "√", "NOT NULL", False),
        ("默认值", "O'K", "DEFAULT 'O''K'", True),
        ("Default", "CS", "DEFAULT 'CS'", False),
        ("说明", "性别（默认为“男”）", "DEFAULT '男'", False),
        ("Constraints", "NOT NULL UNIQUE DEFAULT 'a, b'", "NOT NULL DEFAULT 'a, b' UNIQUE", False),
        ("Constraints", "not unique", "", True),
        ("约束", "非主键", "", True),
        ("约束", "外键", "", True),
        ("说明", "只能是男或女", "", True),
        ("其他", "级联", "", True),
    ],
)
def test_a_rule_is_read_or_holds_a_solution_that_changes_rows(title, cell, definition, is_held):
    heading, row = f"字段|类型|{title}", f"|a|char(9)|{cell}|"
    question, _ = described(row, "INSERT INTO pet VALUES ('x')", heading=heading)
    assert question.setup.split("\n")[1].strip() == f"a char(9) {definition}".strip()
    assert [doubt.cause for doubt in question.to_check] == ["sql_rules"] * is_held
    assert "sql_rules" not in described(row, "SELECT a FROM pet", heading=heading)[1]


@pytest.mark.parametrize(("keeper", "is_kept"), [(1, True), (2, False)])
def test_a_foreign_key_is_kept_unless_the_rows_break_it(code_grader, keeper, is_kept):
    heading = "|字段|类型|约束|\n|-|-|-|"
    [question], _ = read(
        f"# MySQL\n\nowner\n\n{heading}\n|oid|int|PK|\n\n"
        f"pet\n\n{heading}\n|keeper|int|外键，参照 owner(oid)|\n\n"
        f"owner\n\n|编号(oid)|\n|-|\n|1|\n\npet\n\n|keeper|\n|-|\n|{keeper}|\n\n"
        "1. Add one.\n\nAnswer: INSERT INTO pet VALUES (1);"
    )
    assert ("REFERENCES owner (oid)" in question.setup, not question.to_check) == (is_kept, is_kept)
    assert code_grader.draft(question, question.solution).score == 1


def test_only_what_is_in_no_setup_is_called_left_out():
    rows = "toy\n\n|编号(tid)|Its price (cost)|\n|-|-|\n|1|2|"
    [question], notes = read(f"# Quiz\n\n```sql\n{SCRIPT}```\n\n{rows}\n\n1. Which?\nAnswer: {KEY}")
    assert "INSERT INTO toy (tid, cost) VALUES (1, 2)" in question.setup
    assert notes["left_out"] == "--编号\ntoy"


@pytest.mark.parametrize(
    "rest",
    [
        "答案：\n方法一：UPDATE pet SET age = 1\n方法二：UPDATE pet SET age = 2 - 1",
        "Answer: (1) INSERT INTO pet VALUES (3, 'a', 1); (2) INSERT INTO pet VALUES (4, 'a', 1);",
        f"a) Count them.\nb) List them.\nAnswer:\na) SELECT COUNT(*) FROM pet;\nb) {KEY};",
    ],
)
def test_labelled_statements_are_a_solution_to_check(rest):
    [question], _ = read(f"{SCRIPT}\n1. Do this.\n{rest}")
    assert question.has_key and [doubt.cause for doubt in question.to_check] == ["sql_several"]


@pytest.mark.parametrize(
    ("key", "kind", "is_held"),
    [
        ("a) LIFO\nb) FIFO\nc) Sorted", "short", False),
        ("a) LIFO; c) Sorted", "short", False),
        ("a\nb) is first in, first out", "single", False),
        ("a) Stack\nc) Heap", "multiple", False),
        ("a) Stack, as it grows\nc) Heap, as it grows", "single", True),
    ],
)
def test_a_key_that_answers_lettered_parts_is_no_choice(key, kind, is_held):
    [question], _ = read(f"1. These structures.\na) Stack\nb) Queue\nc) Heap\nAnswer: {key}")
    assert (question.type, bool(question.to_check)) == (kind, is_held)
