"""Generated data must fail near misses, and no answer that is as good as the solution."""

import json

import pytest
from typer.testing import CliRunner

from studyhall.cli.app import build_app
from studyhall.exams.grading.sql.grader import SqlGrader
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.loading import load_paper
from studyhall.sandbox import Sandbox
from studyhall.sandbox.settings import SandboxSettings
from tests.support.programs import require

SETUP = """
CREATE TABLE team (code CHAR(3) PRIMARY KEY, title VARCHAR(8));
CREATE TABLE player (
  id INT PRIMARY KEY, name VARCHAR(8), sex CHAR(1) CHECK (sex IN ('男', '女')), age INT CHECK (age < 60),
  joined DATE, team CHAR(3), goals INT
);
INSERT INTO team VALUES ('T01', 'Owls'), ('T02', 'Foxes');
INSERT INTO player VALUES (1, '王明', '男', 30, '2020-06-01', 'T01', 4),
  (2, '李红', '女', 12, '2017-03-09', 'T01', 7), (3, '赵小刚', '男', 15, '2022-08-20', 'T02', 9);
"""
JOIN = "FROM team JOIN player ON team = code"
FIELDS = {"type": "code", "text": "?", "points": 1, "language": "sql", "setup": SETUP}


@pytest.fixture(scope="module")
def grader():
    require("bwrap")
    return SqlGrader(Sandbox(SandboxSettings(sandbox="bubblewrap")))


@pytest.mark.parametrize(
    ("dialect", "solution", "right", "wrong"),
    [
        (
            "mysql",
            "SELECT name FROM player WHERE age >= 18 AND sex = '男' AND YEAR(joined) = 2020",
            ["SELECT DISTINCT name FROM player WHERE age > 17 && sex <> '女' && joined LIKE '2020%'"],
            [
                "SELECT name FROM player WHERE age > 18 AND sex = '男' AND YEAR(joined) = 2020",
                "SELECT name FROM player WHERE age >= 18 AND YEAR(joined) = 2020",
            ],
        ),
        (
            "postgresql",
            "SELECT title, COUNT(id) FROM team LEFT JOIN player ON team = code GROUP BY code",
            ["SELECT title, COUNT(name) FROM player RIGHT JOIN team ON team = code GROUP BY title"],
            [f"SELECT title, COUNT(*) {JOIN} GROUP BY title"],
        ),
        (
            "sqlite",
            f"SELECT DISTINCT title {JOIN} WHERE name LIKE '王%'",
            ["SELECT title FROM team WHERE code IN (SELECT team FROM player WHERE name GLOB '王*')"],
            [
                f"SELECT title {JOIN} WHERE name LIKE '王%'",
                f"SELECT DISTINCT title {JOIN} WHERE name LIKE '%王%'",
            ],
        ),
        (
            "mysql",
            "SELECT name FROM player WHERE age = (SELECT MAX(age) FROM player)",
            ["SELECT name FROM player ORDER BY age DESC LIMIT 1"],
            [],
        ),
        (
            "mysql",
            "SELECT id, SUM(goals) OVER (ORDER BY age) FROM player",
            ["SELECT id, SUM(goals) OVER (ORDER BY age, id) FROM player"],
            [],
        ),
        (
            "postgresql",
            "DELETE FROM player WHERE age < 15",
            ["DELETE FROM player WHERE NOT age >= 15"],
            ["DELETE FROM player WHERE age < 14", "DELETE FROM player WHERE id = 2"],
        ),
        (
            "mysql",
            "SELECT COUNT(goals), COUNT(name) FROM player",
            ["SELECT SUM(goals IS NOT NULL), COUNT(*) FROM player"],
            ["SELECT COUNT(*), COUNT(*) FROM player", "SELECT COUNT(DISTINCT goals), COUNT(*) FROM player"],
        ),
        (
            "postgresql",
            "SELECT title FROM team WHERE NOT EXISTS (SELECT * FROM player WHERE team = code)",
            ["SELECT title FROM team LEFT JOIN player ON team = code WHERE id IS NULL"],
            ["SELECT title FROM team WHERE code NOT IN (SELECT team FROM player)"],
        ),
        (
            "sqlite",
            "SELECT title FROM team WHERE code NOT IN (SELECT team FROM player)",
            ["SELECT title FROM team WHERE NOT EXISTS (SELECT 1 FROM player WHERE team = code)"],
            ["SELECT title FROM team WHERE code IS NULL"],
        ),
        (
            "sqlite",
            "SELECT name, title FROM player LEFT JOIN team ON team = code WHERE goals < 5 OR goals IS NULL",
            ["SELECT name, title FROM team RIGHT JOIN player ON team = code WHERE IFNULL(goals, 0) < 5"],
            [
                f"SELECT name, title {JOIN} WHERE goals < 5 OR goals IS NULL",
                "SELECT name, title FROM player LEFT JOIN team ON team = code WHERE goals < 5",
            ],
        ),
        (
            "mysql",
            f"SELECT title, goals {JOIN}",
            ["SELECT title, goals FROM player LEFT JOIN team ON team = code"],
            [f"SELECT DISTINCT title, goals {JOIN}"],
        ),
        (
            "postgresql",  # only rows taken away or altered can tell: the first player meets both conditions
            "SELECT MIN(id) FROM player WHERE age >= 18 AND goals < 5",
            ["SELECT id FROM player WHERE age > 17 AND goals <= 4 ORDER BY id LIMIT 1"],
            ["SELECT MIN(id) FROM player WHERE age > 18 AND goals < 5", "SELECT MIN(id) FROM player"],
        ),
        (
            "mysql",
            "SELECT name FROM player WHERE age > ALL (SELECT age FROM player WHERE team = 'T02')",
            ["SELECT name FROM player WHERE age > (SELECT MAX(age) FROM player WHERE team = 'T02')"],
            ["SELECT name FROM player WHERE age > ANY (SELECT age FROM player WHERE team = 'T02')"],
        ),
    ],
)
def test_only_right_answers_pass_on_generated_data(grader, dialect, solution, right, wrong):
    question = CodeQuestion(id="1", dialect=dialect, solution=solution, **FIELDS)
    tested = question.model_copy(update={"tests": grader.hidden_data(question).tests})
    for answer in (*right, *wrong):
        assert grader.draft(question, answer, visible_only=True).score == 1, answer
        draft = grader.draft(tested, answer, visible_only=False)
        assert (draft.score == 1, draft.needs_review) == (answer in right, False), answer


def test_tables_without_rows_are_filled_and_a_name_stands_for_one_row(grader):
    having = "HAVING COUNT(*) > 2 AND MIN(age) > 20"
    solution = f"SELECT code {JOIN} WHERE title <> 'Owls' GROUP BY code {having}"
    fields = FIELDS | {"setup": SETUP.partition("INSERT")[0], "dialect": "mysql", "solution": solution}
    question = CodeQuestion(id="1", **fields)
    tested = question.model_copy(update={"tests": grader.hidden_data(question).tests})
    owls = "IFNULL((SELECT code FROM team WHERE title = 'Owls'), '')"
    right = f"SELECT team FROM player WHERE team <> {owls} GROUP BY team {having}"
    for answer in (right, solution.replace("> 2 ", "> 3 "), solution.replace("> 20", ">= 20")):
        draft = grader.draft(tested, answer, visible_only=False)
        assert (draft.score == 1, draft.needs_review) == (answer == right, False), answer


def test_the_command_is_seeded_and_tells_what_no_data_caught(grader, tmp_path):
    question = FIELDS | {"solution": "SELECT COUNT(name) FROM player WHERE age > 20"}
    (tmp_path / "in.yaml").write_text(json.dumps({"title": "SQL", "questions": [question]}))
    arguments = ["paper", "sql-data", str(tmp_path / "in.yaml"), "-o", str(tmp_path / "out.yaml"), "--json"]
    [report] = json.loads(CliRunner().invoke(build_app(), arguments).stdout)["questions"]
    assert report["survivors"] == ["COUNT(name) → COUNT(*)"]  # which is as good: everyone has a name
    [written] = load_paper("out.yaml", (tmp_path / "out.yaml").read_bytes()).questions
    assert [test.hidden for test in written.tests] == [False] + [True] * report["tests"]
    assert written.tests == grader.hidden_data(written.model_copy(update={"tests": ()})).tests


def test_the_editor_gets_tests_or_is_told_what_does_not_run(grader, school):
    api = school.teacher.api
    question = FIELDS | {"text": "", "solution": "SELECT title FROM team"}
    made = api("POST", "/courses/py/papers/sql-data", {"question": question})
    assert [test["hidden"] for test in made["tests"]] == [False, True]
    assert "INSERT INTO team (code, title) VALUES\n  ('T" in made["tests"][1]["setup"]
    broken = question | {"solution": "SELECT motto FROM team"}
    assert "motto" in str(api("POST", "/courses/py/papers/sql-data", {"question": broken}, status=422))
