"""What a definition declares counts, whether or not SQLite can act on it."""

import pytest

from tests.exams.grading.test_sql_grading import draft_of, grader, question_of, said, verdict

__all__ = ["grader"]

CHILD = "CREATE TABLE t (c INT, {}FOREIGN KEY (c) REFERENCES club (id))"
STAMP = "CREATE TABLE t (u TIMESTAMP DEFAULT CURRENT_TIMESTAMP"
INDEX = "CREATE INDEX i ON pupil"
DUMPED = "ALGORITHM=UNDEFINED DEFINER=`a`@`b` SQL SECURITY DEFINER"
VIEW = "CREATE {} VIEW v AS SELECT name FROM pupil WHERE age > 12 {}"
GUARD = "CREATE TRIGGER t BEFORE UPDATE ON pupil WHEN {} BEGIN SELECT RAISE(ABORT, 'no'); END;"


def table(column, options=""):
    return f"CREATE TABLE t (c {column}) {options}"


@pytest.mark.parametrize(
    ("dialect", "solution", "answer", "wanted"),
    [
        ("mysql", CHILD.format(""), CHILD.format("KEY k (c) USING BTREE VISIBLE, "), "right"),
        ("mysql", CHILD.format("KEY c (c), "), CHILD.format(""), "right"),
        ("mysql", "CREATE INDEX club ON pupil (club)", "SELECT 1", "wrong table_indexes"),
        ("mysql", "CREATE INDEX i ON pupil (age)", "CREATE INDEX i USING BTREE ON pupil (age)", "right"),
        ("mysql", "CREATE INDEX i ON club (title(4))", "CREATE INDEX i ON club (title)", "10 index_options"),
        ("mysql", "ALTER TABLE club MODIFY title CHAR(20) NOT NULL", "SELECT 1", "0 column_declared"),
        ("postgresql", "ALTER TABLE club ALTER title TYPE CHAR(20)", "SELECT 1", "0 column_declared"),
        ("mysql", "ALTER TABLE pupil MODIFY age INT COMMENT 'years'", "SELECT 1", "0 column_declared"),
        ("mysql", "ALTER TABLE club AUTO_INCREMENT = 100", "ALTER TABLE club AUTO_INCREMENT 100", "right"),
        ("mysql", "ALTER TABLE club ENGINE = MyISAM", "SELECT 1", "0 table_options"),
        ("mysql", f"{STAMP} ON UPDATE NOW())", f"{STAMP})", "10 column_declared"),
        ("mysql", f"{STAMP})", STAMP.replace(" TIMESTAMP", " DATETIME") + "())", "10 column_declared"),
        ("mysql", table("INT UNSIGNED"), table("INT"), "10 column_declared"),
        ("mysql", table("INT"), table("INTEGER(11) COMMENT 'x'", "ENGINE=InnoDB CHARSET=utf8mb4"), "right"),
        ("mysql", table("ENUM('a', 'b')"), table("ENUM('a,b')"), "0 column_choices"),
        ("postgresql", table("BIGSERIAL"), table("SERIAL"), "10 column_declared"),
        ("sqlite", table("TEXT COLLATE NOCASE"), table("TEXT"), "10 table_options"),
        ("sqlite", table("INTEGER PRIMARY KEY"), table("INTEGER PRIMARY KEY AUTOINCREMENT"), "right"),
        ("sqlite", f"{INDEX} (age, id DESC)", "create index i on pupil(age asc, id desc)", "right"),
        ("sqlite", f"{INDEX} (age) WHERE fee", "CREATE INDEX i ON pupil (age)", "0 table_options"),
        ("mysql", VIEW.format("", "WITH CHECK OPTION"), VIEW.format("", ""), "wrong view_check_option"),
        ("mysql", VIEW.format("", ""), VIEW.format(DUMPED, ""), "right"),
    ],
)  # fmt: skip
def test_what_is_declared_otherwise_is_no_sure_pass(grader, dialect, solution, answer, wanted):
    """A number is the score of a draft for review."""
    draft = draft_of(grader, question_of(solution, dialect), answer)
    mark, *why = wanted.split()
    assert (f"{draft.score:.0f}" if draft.needs_review else verdict(draft), said(draft)[1:]) == (mark, why)


def test_no_pass_is_sure_if_doing_nothing_passes(grader):
    question = question_of("ALTER TABLE club CHARSET = utf8mb3", tests=[{"code": "SELECT * FROM club"}])
    draft = draft_of(grader, question, "SELECT * FROM club")
    assert (verdict(draft), said(draft)[0]) == ("review", "unseen_change")


def test_a_test_that_a_trigger_lets_through_is_passed_by_another_trigger(grader):
    tests = [{"code": f"UPDATE pupil SET age = {age}"} for age in (1, 99)]
    question = question_of(GUARD.format("new.age < old.age"), "sqlite", tests=tests)
    assert verdict(draft_of(grader, question, GUARD.format("old.age > new.age"))) == "right"


def test_rows_that_the_solution_leaves_alone_do_not_make_a_pass_sure(grader):
    tests = [{}, {"setup": "INSERT INTO club VALUES (4, 'Golf')", "hidden": True}]
    question = question_of("UPDATE pupil SET age = 20 WHERE club = 1", tests=tests)
    assert "other_condition" in said(draft_of(grader, question, "UPDATE pupil SET age = 20 WHERE id < 3"))
