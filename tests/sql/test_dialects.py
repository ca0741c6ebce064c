"""Each expected value here is what MySQL 9 or PostgreSQL 18 gives."""

import random
import re

import pytest

from studyhall.core.messages import catalogue
from studyhall.sandbox import Sandbox
from studyhall.sandbox.settings import SandboxSettings
from studyhall.sql.failures import fault_of
from studyhall.sql.running import SqlBench, SqlTask, SqlTrial
from studyhall.sql.scripts import prepare
from tests.support.programs import require

SETUP = """
CREATE TABLE t (id SERIAL PRIMARY KEY, name VARCHAR(4), n INT, price DECIMAL(5, 2), day DATE);
INSERT INTO t (name, n, price, day) VALUES ('ann', 7, 0.1, '2024-1-31'), ('Ann', NULL, 1.005, NULL),
  ('Bo', 2, 0.2, '2023-12-01');
"""
MYSQL = {
    "SELECT id FROM t WHERE name = \"ANN\" && !(n < 5) || `n` = 2 # why": [1, 3],
    "SELECT COUNT(DISTINCT name), MAX(LOWER(name) LIKE 'B_'), 'a' IN ('A') FROM t": [2, 1, 1],
    "SELECT n / 2, n DIV 2, price FROM t ORDER BY n LIMIT 0, 2": [None, None, 1.01, 1, 1, 0.2],
    "SELECT SUM(price) = 0.3, CONCAT(SUM(price), '!'), AVG(n / 3) FROM t WHERE n": [1, "0.30!", 1.5],
    "SELECT day + INTERVAL 1 MONTH, DATE_FORMAT(day, '%c/%e') FROM t WHERE day > '2024/1/9'":
        ["2024-02-29", "1/31"],
    "SELECT GROUP_CONCAT(IF(n, n, '-') ORDER BY id DESC SEPARATOR '') FROM t": ["2-7"],
    "SELECT id FROM t WHERE n >= ALL (SELECT n FROM t WHERE id <> 2) OR n > ALL (SELECT n FROM t)": [1],
    "UPDATE t SET n = n + 1, price = n WHERE id = 1; SELECT price FROM t WHERE id = 1": [8],
    "DELETE a FROM t a JOIN t b ON a.name = b.name AND a.id > b.id; SELECT id FROM t": [1, 3],
    "INSERT t SET id = 8; INSERT INTO t VALUES (); SELECT MAX(id) FROM t": [9],
    "ALTER TABLE t CHANGE price cost INT FIRST, DROP day; SELECT * FROM t WHERE id = 2": [1, 2, "Ann", None],
    "INSERT INTO t (name) VALUES ('Carla')": "too_long",
    "SELECT * FROM (SELECT n FROM t)": "derived_alias",
    "SELECT n AS m FROM t WHERE m > 1": "unknown_column",
    "SELECT id FROM t WHERE n = (SELECT n FROM t)": "several_rows",
    "CREATE TABLE u (a INT b INT)": "syntax",
    "SELECT CASE WHEN n 1 END FROM t": "syntax",
    "UPDATE t SET n = 2.5e0; SELECT MAX(n) FROM t": [2],
    "SELECT FIELD(name, 'bo', 'ANN'), FIELD(n, 2), INSERT(name, 2, 1, '**') FROM t WHERE id = 2":
        [2, 0, "A**n"],
    "ALTER TABLE t AUTO_INCREMENT = 100; INSERT INTO t VALUES (); SELECT MAX(id) FROM t": [100],
    "SET autocommit = 0; DELETE FROM t; ROLLBACK; SELECT COUNT(*) FROM t": [3],
    "不会": "syntax",
}  # fmt: skip
POSTGRES = {
    "SELECT id FROM t WHERE name LIKE 'a%' OR name ILIKE 'b%' ORDER BY id": [1, 3],
    "SELECT n / 2, n::numeric / 2, name || n FROM t ORDER BY n LIMIT 2": [1, 1, "Bo2", 3, 3.5, "ann7"],
    "SELECT DISTINCT ON (LOWER(name)) id FROM t ORDER BY LOWER(name), n DESC": [2, 3],
    "SELECT day - DATE '2024-01-01', GREATEST(n, NULL), name FROM t WHERE id = '1' GROUP BY id":
        [30, 7, "ann"],
    "UPDATE t SET n = n + 1, price = n WHERE id = 1; SELECT price FROM t WHERE id = 1": [7],
    "INSERT INTO t (id) VALUES (8); INSERT INTO t DEFAULT VALUES; SELECT id FROM t WHERE id > 3 ORDER BY 1":
        [4, 8],
    "SELECT LOWER(name) FROM t ORDER BY LENGTH(name) DESC FETCH FIRST 1 ROW WITH TIES": ["ann", "ann"],
    "SELECT name, MAX(n) FROM t": "ungrouped",
    "SELECT n AS m FROM t GROUP BY m HAVING m > 1": "unknown_column",
    'SELECT "Name" FROM t': "unknown_column",
    "SELECT id FROM t WHERE name = 1": "operand_types",
    "SELECT n / 0 FROM t": "divide_by_zero",
    "SELECT IFNULL(n, 0) FROM t": "no_function",
}  # fmt: skip
DUMP = """-- MySQL dump
/*!40101 SET NAMES utf8mb4 */;
CREATE DATABASE IF NOT EXISTS `shop` DEFAULT CHARACTER SET utf8mb4; USE `shop`;
DROP TABLE IF EXISTS `order`;
CREATE TABLE `order` (
  `id` int(11) unsigned NOT NULL AUTO_INCREMENT COMMENT '编号',
  `who` int DEFAULT NULL,
  `note` varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT 'new',
  PRIMARY KEY (`id`) USING BTREE, KEY `who` (`who`),
  CONSTRAINT `to_user` FOREIGN KEY (`who`) REFERENCES `user` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COMMENT='订单';
LOCK TABLES `order` WRITE;
/*!40000 ALTER TABLE `order` DISABLE KEYS */;
INSERT INTO `order` VALUES (1,1,'it\\'s'),(2,2,'NEW');
UNLOCK TABLES;
CREATE TABLE `user` (`id` int PRIMARY KEY); INSERT INTO `user` VALUES (1),(2);
"""
ON_THE_DUMP = {
    "DELETE FROM user WHERE id = 2; SELECT note FROM `order`": ["it's"],
    "INSERT INTO `order` (who) VALUES (1); SELECT id FROM `order` WHERE note = 'new'": [7],
}


@pytest.mark.parametrize(
    ("dialect", "setup", "wanted"),
    [("mysql", SETUP, MYSQL), ("postgres", SETUP, POSTGRES), ("mysql", DUMP, ON_THE_DUMP)],
    ids=["mysql", "postgres", "mysqldump"],
)
def test_a_statement_means_what_it_does_on_its_own_server(dialect, setup, wanted):
    require("bwrap")
    sandbox = Sandbox(SandboxSettings(sandbox="bubblewrap"))
    bench = SqlBench(sandbox, dialect, prepare(setup, dialect, {}, is_setup=True))
    scripts = [prepare(text, dialect, bench.setup.catalog) for text in wanted]
    [report] = bench.run([SqlTrial([*map(SqlTask, scripts)])])
    found = {}
    for text, script, outcome in zip(wanted, scripts, report.outcomes, strict=True):
        fault = fault_of(outcome.failure, dialect) if outcome.failure else script.fault
        assert (fault is None or fault.is_sure) and not script.inexact and not script.lax, text
        found[text] = fault.kind if fault else [cell for row in outcome.results[-1].rows for cell in row]
    assert found == wanted


@pytest.mark.parametrize("dialect", ["mysql", "postgres", "sqlite"])
def test_any_jumble_is_translated_or_refused_with_a_message_and_a_place(dialect):
    chance, catalog = random.Random(0), prepare(SETUP, dialect, {}, is_setup=True).catalog
    texts = [re.findall(r"'[^']*'|\w+|\S", one) for one in (*MYSQL, *POSTGRES, *DUMP.split(";"))]
    for _ in range(400):
        words, others = [*chance.choice(texts)], chance.choice(texts)
        at = chance.randint(0, len(words))
        words[at : at + chance.randint(0, 2)] = chance.sample(others, min(len(others), chance.randint(0, 2)))
        if fault := prepare(text := " ".join(words), dialect, catalog).fault:
            assert fault.kind in catalogue("sql"), text
            assert fault.span is None or 0 <= fault.span[0] < fault.span[1] <= len(text) + 1, text
