import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studyhall.core.language import LANGUAGES
from studyhall.core.messages import catalogue
from studyhall.diagnosis.schemas import Subject
from studyhall.diagnosis.sql.examiner import examine, explain
from studyhall.diagnosis.sql.kinds import TOPICS
from studyhall.diagnosis.wording import idea, what
from studyhall.sandbox import Sandbox, SandboxSettings
from tests.support.programs import require

NO_SANDBOX = Sandbox(SandboxSettings(sandbox="off"))
TABLES = """CREATE TABLE class (id INT PRIMARY KEY, name VARCHAR(9));
CREATE TABLE pupil (id INT AUTO_INCREMENT, name VARCHAR(5) NOT NULL COMMENT 'given', mark INT, class_id INT,
  PRIMARY KEY (id), KEY by_name (name), FOREIGN KEY (class_id) REFERENCES class (id)) ENGINE=InnoDB;
INSERT INTO class VALUES (1, 'Red'); INSERT INTO pupil VALUES (0, 'Ann', 7, 1), (0, "Bo", 8, 1);
"""


@pytest.fixture(scope="module")
def sandbox():
    require("bwrap")
    return Sandbox(SandboxSettings(sandbox="bubblewrap"))


def told(findings):
    for finding in findings:
        assert all(say(finding).render(language) for say in (what, idea) for language in LANGUAGES)
    return [(finding.kind.removeprefix("sql_"), finding.line) for finding in findings]


@pytest.mark.parametrize(
    ("source", "kind", "line"),
    [
        ("SELECT a\nFROM t\nWHERE b = NULL", "equals_null", 3),
        ("where b != null", "equals_null", 1),
        ("SELECT a FROM t WHERE a NOT IN (1, NULL)", "not_in_null", 1),
        ("SELECT a FROM t\nWHERE COUNT(*) > 1 GROUP BY a", "aggregate_in_where", 2),
        ("SELECT MAX(AVG(a)) FROM t GROUP BY b", "nested_aggregate", 1),
        ("SELECT name, MAX(pay) FROM staff", "ungrouped", 1),
        ("SELECT dept,\n name, MAX(pay) FROM staff GROUP BY dept", "ungrouped", 2),
        ("SELECT a FROM t\nGROUP BY a\nWHERE b = 1", "clause_order", 3),
        ("SELECT a, b,\nFROM t", "trailing_comma", 1),
        ("SELECT, a FROM t", "trailing_comma", 1),
        ("CREATE TABLE t (\n a INT,\n b INT,\n)", "trailing_comma", 3),
        ("CREATE TABLE t (\n a INT\n b INT\n)", "missing_comma", 2),
        ("SELECT 1;\n\nUPDATE t SET a = 1", "every_row", 3),
        ("DELETE FROM t", "every_row", 1),
        ("DELETE * FROM t WHERE a = 1", "delete_star", 1),
        ("UPDATE t SET a = 1 AND b = 2 WHERE c = 3", "set_with_and", 1),
        ("SELECT a FROM t WHERE a = 1 OR 2", "bare_alternative", 1),
        ("SELECT a FROM t WHERE b = 0 AND a = 1 OR a = 2", "and_before_or", 1),
        ("CREATE TABLE t (a INT,\ndesc TEXT)", "reserved_column", 2),
        ("SELECT a FROM t WHERE a = 'x' AND a = 'y'", "never_true", 1),
        ("SELECT a FROM t WHERE 1 < a < 5", "chained_comparison", 1),
        ("SELECT a FROM t WHERE a BETWEEN 90 AND 80", "empty_range", 1),
        ("SELECT a FROM t WHERE a = 1, b = 2", "comma_condition", 1),
        ("SELECT a FROM t WHERE name = '张%'", "equals_pattern", 1),
        ("SELECT * FROM t\nJOIN u", "join_condition", 2),
        ("SELECT * FROM t, u WHERE t.a = 1", "join_condition", 1),
        ("SELECT a，b FROM t", "full_width", 1),
        ("SELECT a FROM t\nWHERE a = ‘x’", "full_width", 2),
        ("SELECT a -- it's\nFROM t WHERE a = 'x\nAND b = 'y'", "unclosed_text", 2),
        ("SELECT COUNT(a\nFROM t", "parentheses", 1),
        ("SELECT 1; SELECT *\nFORM t", "misspelt_keyword", 2),
        ("SELCT a FROM t", "misspelt_keyword", 1),
        ("CREATE TABEL t (a INT)", "misspelt_keyword", 1),
        ("SELECT * FROM order", "reserved_word", 1),
        ("SELECT a FROM t\nSELECT b FROM u", "missing_semicolon", 1),
        ("SELECT a FROM t WHERE", "cut_short", 1),
        ("SELECT a FROM t\nWHERE a = = 1", "syntax_near", 2),
        ("INSERT INTO t (a, b) VALUES (1, 2),\n(3)", "value_count", 2),
    ],
)
def test_a_mistake_is_found_without_the_tables(source, kind, line):
    assert told(examine(NO_SANDBOX, Subject("sql", source)).findings) == [(kind, line)]


@pytest.mark.parametrize(
    "source",
    [
        "UPDATE t SET a = NULL WHERE b IS NULL",
        "UPDATE t SET price = price * 2",
        "SELECT a FROM t WHERE a > (SELECT AVG(a) FROM t)",
        "SELECT s.id, s.name, COUNT(*) FROM s JOIN c ON c.s = s.id GROUP BY s.id",
        "SELECT a, SUM(b) OVER (ORDER BY a), MAX(a, b) FROM t",
        "SELECT YEAR(d) AS y, COUNT(*) FILTER (WHERE a > 1) FROM t GROUP BY y",
        "SELECT a FROM t WHERE b = 1 AND a IS DISTINCT FROM c UNION SELECT a FROM u ORDER BY 1 LIMIT 2, 3",
        "SELECT a AS 成绩（分）, '，' FROM t WHERE rate = '50%' # 注释，it's",
        "SELECT * FROM t CROSS JOIN u",
        "SELECT * FROM t, u WHERE t.id = u.id",
        "SELECT DISTINCT ON (a) a::text FROM t WHERE b ILIKE 'x%'",
        "SELECT TOP 3 * FROM t",
        "SELECT * FROM t WHERE id = #{id}",
        "DELIMITER //\nCREATE PROCEDURE p() BEGIN DELETE FROM t; END //",
        "SHOW TABLES; DESC t; GRANT ALL ON d.* TO 'a'@'b'",
        "SELECT " + "DATE(" * 30 + "a" + ")" * 30,
        "",
    ],
)
def test_a_good_statement_gets_no_finding(source):
    assert examine(NO_SANDBOX, Subject("sql", source)).findings == ()


@pytest.mark.parametrize(
    ("statement", "outcome", "kind"),
    [
        ("SELECT nmae FROM pupil", "crashed", "unknown_column"),
        ("SELECT name FROM pupil JOIN class ON class.id = class_id", "crashed", "ambiguous"),
        ("INSERT INTO class VALUES (1, 'Blue')", "crashed", "duplicate"),
        ("INSERT INTO class VALUES (2)", "crashed", "value_count"),
        ("INSERT INTO pupil (name, class_id) VALUES ('Cy', 2)", "crashed", "foreign_key"),
        ("INSERT INTO pupil (name) VALUES ('Cynthia')", "crashed", "too_long"),
        ("INSERT INTO pupil (name, mark) VALUES ('Cy', 'good')", "crashed", "wrong_value"),
        ("SELECT * FROM class WHERE id = (SELECT mark FROM pupil)", "crashed", "several_rows"),
        ("SELECT * FROM pupils", "not_run", "misspelt_table"),
        ("SELECT * FROM teacher", "not_run", None),
        ("SELECT p.name FROM pupil p JOIN class c ON c.id = class_id ORDER BY name", "finished", None),
        ("SELECT SOUNDEX(name), LENGTH(name) FROM pupil", "not_run", None),
        ("ALTER TABLE pupil ADD age INT; SELECT age FROM pupil", "finished", None),
    ],
)
def test_a_script_fails_only_where_the_students_database_would(sandbox, statement, outcome, kind):
    found = examine(sandbox, Subject("sql", TABLES + statement))
    assert (found.outcome, told(found.findings)) == (outcome, [(kind, 5)] if kind else [])


def test_a_result_is_mysqls_and_is_withheld_if_it_depends_on_which_database_is_meant(sandbox):
    query = (
        "SELECT id, mark / 2 AS half FROM pupil WHERE name = 'ann' AND mark = (SELECT MIN(mark) FROM pupil)"
    )
    assert examine(sandbox, Subject("sql", query, setup=TABLES)).output == "id | half\n1 | 3.5"
    unmarked = "CREATE TABLE t (a INT); INSERT INTO t VALUES (7), (NULL); SELECT "
    assert examine(sandbox, Subject("sql", unmarked + "COUNT(a) FROM t")).output == "COUNT(a)\n1"
    assert examine(sandbox, Subject("sql", unmarked + "a / 2 FROM t")).outcome == "not_run"


@pytest.mark.parametrize(
    ("error", "kind", "params"),
    [
        ("ERROR 1054 (42S22): Unknown column 'nmae' in 'field list'", "unknown_column", {"name": "nmae"}),
        ("1064 - ... for the right syntax to use near 'from t' at line 2", "syntax_near", {"near": "from t"}),
        ("the right syntax to use near '，b from t' at line 1", "full_width", {"character": "，"}),
        ("Error Code: 1175.", "safe_updates", {}),
        ("ERROR 1205 (HY000): Lock wait timeout exceeded", "database_error", {}),
        ('ERROR:  column "t.a" must appear in the GROUP BY clause', "ungrouped", {"name": "t.a"}),
        ('ERROR:  column "a" of relation "t" does not exist', "unknown_column", {"name": "a"}),
        ("sqlite3.OperationalError: no such table: t", "unknown_table", {"name": "t"}),
    ],
)
def test_a_databases_error_is_explained(error, kind, params):
    found = explain(error)
    assert (told([found])[0][0], found.params, found.certainty) == (kind, params, "reported")


@pytest.mark.parametrize(
    "error",
    ["ZeroDivisionError: division by zero", "SyntaxError: incomplete input", "a.c:3:1: error: expected ';'"],
)
def test_another_languages_error_is_left_alone(error):
    assert explain(error) is None


def test_every_kind_has_its_messages():
    wanted = {
        name
        for kind, topic in TOPICS.items()
        for name in (f"sql_{kind}", f"sql_{kind}_idea", f"topic_sql_{topic}")
    }
    assert wanted == {name for name in catalogue("diagnosis") if name.startswith(("sql_", "topic_sql_"))}


WORDS = (
    "SELECT UPDATE DELETE INSERT INTO VALUES SET FROM WHERE JOIN NOT IN OR NULL MAX a t 1 * = ( ) , ; ' ， \n"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join))
def test_any_text_is_examined_and_its_findings_are_on_its_lines(source):
    for _, line in told(examine(NO_SANDBOX, Subject("sql", source)).findings):
        assert line is None or 1 <= line <= source.count("\n") + 1
