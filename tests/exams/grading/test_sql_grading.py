"""SQL answers, run in the sandbox beside the solution."""

import re
from decimal import Decimal

import pytest

from studyhall.core.language import LANGUAGES
from studyhall.exams.grading.sql.grader import SqlGrader
from studyhall.exams.grading.sql.shown import setup_tables
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sandbox import Sandbox
from studyhall.sandbox.settings import SandboxSettings
from tests.support.programs import require

SETUP = """
CREATE TABLE club (id INTEGER PRIMARY KEY, title VARCHAR(20) NOT NULL);
CREATE TABLE pupil (
  id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL, age INT, fee DECIMAL(6, 2),
  club INT, FOREIGN KEY (club) REFERENCES club (id)
);
INSERT INTO club VALUES (1, 'Chess'), (2, 'Choir'), (3, 'Judo');
INSERT INTO pupil VALUES (1, 'Ann', 12, 10.5, 1), (2, 'Bo', 14, 20, 1),
  (3, 'Cy', 14, 7.25, 2), (4, 'Di', 11, NULL, 2);
"""
BY_AGE = "SELECT name FROM pupil ORDER BY age DESC"
OLDEST = "SELECT name FROM pupil WHERE age = (SELECT MAX(age) FROM pupil)"
TEENS = "SELECT name, age FROM pupil WHERE age > 12"
ROOM = "CREATE TABLE r (id INT PRIMARY KEY, n INT NOT NULL DEFAULT 9 CHECK (n > 0), tag CHAR(4) UNIQUE)"
JOINED = "UPDATE pupil p JOIN club c ON c.id = club"
MOVE = "UPDATE pupil SET club = 2 WHERE club = 1; DELETE FROM club WHERE id = 3"
RAISE = "UPDATE pupil SET fee = fee * 1.1 WHERE club = 1"


@pytest.fixture(scope="module")
def grader():
    require("bwrap")
    return SqlGrader(Sandbox(SandboxSettings(sandbox="bubblewrap")))


def question_of(solution, dialect="mysql", **more):
    fields = {"id": "1", "text": "?", "points": 10, "language": "sql", "setup": SETUP} | more
    return CodeQuestion(solution=solution, dialect=dialect, **fields)


def draft_of(grader, question, answer):
    draft = grader.draft(question, answer, visible_only=False)
    assert all(one.message.render(language) for one in draft.evidence for language in LANGUAGES)
    return draft


def verdict(draft):
    return "review" if draft.needs_review else "right" if draft.score == draft.max else "wrong"


def said(draft):
    return [one.message.key.partition(".")[2].removeprefix("sql_") for one in draft.evidence]


@pytest.mark.parametrize(
    ("dialect", "solution", "answer", "wanted", "why"),
    [
        ("mysql", TEENS, 'select NAME n, age from PUPIL where age>=13 && name != "ann" # x', "right", None),
        ("mysql", TEENS, TEENS.replace(">", ">="), "wrong", "wrong_rows"),
        ("mysql", TEENS, "SELECT age, name FROM pupil WHERE age > 12", "review", "column_order"),
        ("mysql", TEENS, "SELECT 'Bo', 14 UNION SELECT 'Cy', 14", "review", "spelt_out"),
        ("mysql", TEENS, "SELECT name, 14 FROM pupil WHERE id IN (2, 3)", "review", "other_condition"),
        ("mysql", TEENS, f"DELETE FROM pupil WHERE id = 1; {TEENS}", "review", "part_passes"),
        ("mysql", RAISE, f"{RAISE};\n-- or\n{RAISE};", "review", "part_passes"),
        ("sqlite", MOVE, f"{MOVE}; UPDATE pupil SET club = 1", "review", "part_passes"),
        ("mysql", RAISE, f"{RAISE} + 1; {RAISE} + 2", "wrong", "table_rows"),
        ("mysql", f"START TRANSACTION; {MOVE}; COMMIT", MOVE, "review", "other_transaction"),
        ("mysql", f"BEGIN; {MOVE}; COMMIT", f"SET autocommit = 0; {MOVE}; COMMIT", "right", None),
        ("sqlite", MOVE, f"BEGIN; {MOVE}", "review", "not_committed"),
        ("mysql", "SELECT COUNT(*) FROM club", "SELECT COUNT (*) FROM club", "review", "spaced_call"),
        ("mysql", TEENS, "SELECT name, age --两列\nFROM pupil WHERE age > 12", "review", "tight_comment"),
        ("sqlite", TEENS, f"{BY_AGE.replace('name', 'name, age')} LIMIT 2。", "right", "half_width"),
        ("mysql", "SELECT ROUND(id/2, 2) FROM pupil", "SELECT FORMAT(id/2, 2) FROM pupil", "right", None),
        ("mysql", OLDEST, "SELECT name FROM pupil WHERE YEAR(name)", "review", "odd_date"),
        ("mysql", OLDEST, "SELECT 'a' RLIKE CONCAT('(', id) FROM club", "review", "function_failed"),
        ("mysql", TEENS, f"SELECT * FROM pupil; {TEENS}", "review", "result_count"),
        ("mysql", TEENS, "```\nmysql> SELECT name，age\n-> FROM pupil WHERE age>12；\n```", "right", None),
        ("mysql", TEENS, "SELECT name, age, FROM pupil", "wrong", "trailing_comma"),
        ("mysql", TEENS, "SELECT name, age FROM pupil WHER age > 12", "wrong", "misspelt_keyword"),
        ("mysql", TEENS, "SELECT name, age FROM pupil WHERE SOUNDEX(name) > ''", "review", "unsupported"),
        ("mysql", TEENS, "SET @a = 12; SELECT name, age FROM pupil WHERE age > @a", "review", "unsupported"),
        ("mysql", TEENS + " AND 0", "SELECT 1, 2 FROM club WHERE 0", "review", "idle_data"),
        ("sqlite", BY_AGE, f"{BY_AGE}, name DESC", "right", None),
        ("postgresql", BY_AGE, "SELECT name FROM pupil ORDER BY age", "wrong", "wrong_order"),
        ("sqlite", "SELECT id FROM club ORDER BY title", "SELECT id FROM club", "review", "order_by_luck"),
        ("mysql", f"{BY_AGE} LIMIT 1", f"{BY_AGE}, id DESC LIMIT 0, 1", "right", None),
        ("mysql", f"{BY_AGE} LIMIT 1", OLDEST, "review", "tie_at_limit"),
        ("sqlite", OLDEST, f"{BY_AGE} LIMIT 1", "review", "tie_at_limit"),
        ("mysql", "SELECT GROUP_CONCAT(name) FROM pupil", "SELECT 'Bo,Ann,Cy,Di'", "review", "arbitrary"),
        ("mysql", "SELECT AVG(fee) FROM pupil", "SELECT SUM(fee)*1.0/COUNT(fee) FROM pupil", "right", None),
        ("mysql", "SELECT AVG(fee) FROM pupil", "SELECT ROUND(AVG(fee)) FROM pupil", "review", "last_digits"),
        ("postgresql", OLDEST, 'SELECT name FROM pupil WHERE age = "14"', "wrong", "unknown_column"),
        ("postgresql", OLDEST, "SELECT name FROM pupil GROUP BY age", "wrong", "ungrouped"),
        ("mysql", OLDEST, "SELECT name FROM pupil WHERE age = 14 GROUP BY fee", "review", "ungrouped"),
        ("sqlite", OLDEST, "ATTACH 'x' AS x", "review", "unsupported"),
        ("mysql", RAISE, f"{JOINED} SET fee = fee + fee / 10 WHERE title = 'chess'", "right", None),
        ("mysql", RAISE, f"{RAISE}\nSELECT * FROM pupil", "right", "semicolons"),
        ("postgresql", RAISE, "UPDATE pupil SET fee = fee * 1.1", "wrong", "table_rows"),
        ("mysql", "DELETE FROM club WHERE id = 3", "DELETE FROM club", "wrong", "foreign_key"),
        ("mysql", ROOM, ROOM.replace("> 0", ">= 1").replace("UNIQUE", ", UNIQUE KEY (tag)"), "right", None),
        ("sqlite", ROOM, ROOM.replace("> 0", ">= 0"), "wrong", "table_checks"),
        ("sqlite", ROOM, ROOM.replace(" UNIQUE", ""), "wrong", "table_unique"),
        ("postgresql", ROOM, ROOM.replace("9", "8"), "wrong", "column_default"),
        ("mysql", ROOM, ROOM.replace("(4)", "(5)"), "review", "column_size"),
        ("mysql", "ALTER TABLE club ADD room INT", "ALTER TABLE club ADD room TEXT", "wrong", "column_type"),
        ("mysql", "CREATE INDEX i ON pupil (age)", "ALTER TABLE pupil ADD KEY i (age)", "right", None),
        ("sqlite", f"CREATE VIEW v AS {TEENS}", f"CREATE VIEW v AS {TEENS} - 1", "wrong", "view_rows"),
    ],
)  # fmt: skip
def test_an_answer_is_sure_only_if_running_it_settles_it(grader, dialect, solution, answer, wanted, why):
    draft = draft_of(grader, question_of(solution, dialect), answer)
    assert verdict(draft) == wanted, said(draft)
    assert why is None or why in said(draft)


@pytest.mark.parametrize("dialect", ["sqlite", "mysql"])
def test_a_missing_column_is_marked_where_it_stands(grader, dialect):
    answer = "-- mine\nSELECT 1;\nSELECT p.name, p.aeg FROM pupil p"
    draft = draft_of(grader, question_of(TEENS, dialect, tests=[{"hidden": True}]), answer)
    [error] = [one for one in draft.evidence if one.span]
    assert (verdict(draft), answer[slice(*error.span)], error.teacher_only) == ("wrong", "p.aeg", False)


def test_hidden_rows_are_for_the_teacher_and_tests_have_their_weights(grader):
    hidden = {
        "setup": "INSERT INTO pupil (id, name, age) VALUES (5, 'Secret', 13)",
        "hidden": True,
        "weight": 3,
    }
    question = question_of(TEENS, tests=[{}, hidden])
    draft = draft_of(grader, question, TEENS + " + 1")
    assert (draft.score, draft.needs_review) == (Decimal("2.5"), False)
    assert [one.teacher_only for one in draft.evidence if "Secret" in repr(one)] == [True]
    yours, expected = draft.evidence[-1].tables
    assert (yours.marked, [expected.rows[at] for at in expected.marked]) == ((), [("Secret", "13")])
    trial = grader.draft(question, TEENS + " + 1", visible_only=True)
    assert trial.score == trial.max


def test_a_tests_code_runs_after_the_answer_and_may_be_meant_to_fail(grader):
    trigger = (
        "CREATE TRIGGER t BEFORE INSERT ON pupil WHEN new.age < {} BEGIN SELECT RAISE(ABORT, 'no'); END;"
    )
    tests = [
        {"code": f"INSERT INTO pupil VALUES (9, 'X', {age}, 0, 1); SELECT * FROM pupil"} for age in (4, 5)
    ]
    question = question_of(trigger.format(5), "sqlite", tests=tests)
    scores = [draft_of(grader, question, trigger.format(age)).score for age in ("4.5", "3", "6")]
    assert scores == [10, 5, 5]


def test_a_broken_question_marks_nobody_and_tells_the_teacher_where(grader):
    draft = draft_of(grader, question_of(TEENS, setup=SETUP + "INSERT INTO club VALUES (1, 'Again');"), TEENS)
    [error] = draft.evidence
    assert (draft.score, draft.cause.key, error.teacher_only) == (None, "exams.sql_broken_setup", True)
    assert "Again" in error.detail


def test_a_forbidden_word_counts_only_as_a_word(grader):
    question = question_of(OLDEST, forbidden=["LIMIT"])
    assert verdict(draft_of(grader, question, f"{OLDEST} AND name <> 'limit' -- no limit")) == "right"
    draft = draft_of(grader, question, f"{BY_AGE} limit 2")
    assert (draft.score, draft.needs_review) == (0, True)


@pytest.mark.parametrize(
    "answer",
    [
        "SELECT " + "ABS(" * 3000 + "1" + ")" * 3000,
        "SELECT 1" + " + 1" * 45_000,
        "SELECT " + "GREATEST(1, " * 30 + "2" + ")" * 30,
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*), 1 FROM n",
    ],
    ids=["deep", "long", "doubling", "endless"],
)
def test_a_hostile_answer_goes_to_review(grader, answer):
    assert verdict(draft_of(grader, question_of(TEENS, "postgresql", time_limit=0.2), answer)) == "review"


def test_a_student_sees_the_tables_and_their_own_rows(grader):
    question = question_of(TEENS, tests=[{"hidden": True, "setup": "DELETE FROM pupil"}])
    club, pupil = setup_tables(question)
    assert (club.columns, pupil.rows[3]) == (("id", "title"), ("4", "Di", "11", None, "2"))
    [rows] = grader.own_rows(question, "SELECT COUNT(*) FROM pupil")
    assert (rows.tables[0].columns, rows.tables[0].rows) == (("COUNT(*)",), (("4",),))
    [changed] = grader.own_rows(question, "DELETE FROM pupil WHERE age > 11")
    assert changed.tables[0].rows == (pupil.rows[3],)


@pytest.mark.parametrize("dialect", ["sqlite", "mysql", "postgresql"])
def test_feedback_names_no_column_after_the_solutions_expression(grader, dialect):
    query = "SELECT name, age AS years, ROUND(fee * 77), (SELECT MAX(age) FROM pupil) FROM pupil"
    other = "SELECT name, age AS years, 1 AS a, 2 AS b FROM pupil"
    forms = ("{}", "SELECT * FROM ({}) x", "CREATE VIEW v AS {}", "CREATE TABLE t AS {}")
    drafts = [
        grader.draft(question_of(form.format(query), dialect), form.format(other), visible_only=True)
        for form in forms
    ]
    assert [one.evidence[-1].tables[1].columns for one in drafts[:3]] == [("name", "years", "#3", "#4")] * 3
    assert drafts[3].evidence[-1].message.params["columns"].count("…") == 2
    assert not re.search(r"round|max\(|subquery", repr([one.evidence for one in drafts]), re.IGNORECASE)


def test_a_test_that_reads_definitions_does_not_show_the_solutions(grader):
    tests = [{"code": "SELECT sql FROM sqlite_master WHERE name = 'v'"}]
    question = question_of(f"CREATE VIEW v AS {TEENS}", "sqlite", tests=tests)
    draft = draft_of(grader, question, f"CREATE VIEW v AS {TEENS.replace('12', '13')}")
    assert "test_code_rows" in said(draft) and "> 12" not in repr(draft)


def test_a_name_counts_if_the_questions_text_has_it(grader):
    solution, plain = "SELECT title AS label, id AS a FROM club", "SELECT title, id FROM club"
    asked = question_of(solution, text="列出社团，列名为Label。Use a query.")
    draft = draft_of(grader, asked, plain)
    assert (draft.score, draft.needs_review, draft.evidence[0].message.params) == (
        10,
        True,
        {"name": "label"},
    )
    assert verdict(draft_of(grader, asked, plain.replace("title", "title LABEL"))) == "right"
    assert verdict(draft_of(grader, question_of(solution, text="List the labelled clubs."), plain)) == "right"
    check = question_of("ALTER TABLE club ADD CONSTRAINT ck CHECK (id > 0)", text="Call it ck.")
    assert said(draft_of(grader, check, "ALTER TABLE club ADD CHECK (id > 0)"))[0] == "name_unused"


def test_a_word_that_cannot_be_run_is_shown_among_its_neighbours(grader):
    draft = draft_of(grader, question_of(TEENS), "ALTER TABLE club ADD CHECK (id > 0) NOT ENFORCED")
    assert draft.evidence[0].message.params == {"name": "… > 0) NOT ENFORCED"}
