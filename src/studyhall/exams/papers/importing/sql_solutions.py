"""What an imported SQL solution needs, and whether it and its setup can be read."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp
from sqlglot.dialects.mysql import MySQL

from studyhall.exams.papers.program_tests import sqlglot_name
from studyhall.sql.catalog import Catalog
from studyhall.sql.scripts import prepare
from studyhall.sql.statements import split_script
from studyhall.sql.steps import SqlScript


@dataclass(frozen=True)
class SqlNeeds:
    """Names are in small letters."""

    tables: frozenset[str]
    """Those that must be there beforehand."""
    read: frozenset[str]
    """Those of them whose rows decide its result."""
    made: frozenset[str]
    columns: frozenset[str]
    has_alternatives: bool
    """It has several statements, which may be ways to do one thing, or the answers to several parts."""
    only_reads: bool
    """No default or constraint bears on its result."""


def parses(sql: str) -> bool:
    statements = split_script(sql)
    return bool(statements) and all(statement.tree for statement in statements or ())


def calls_for_mysql(sql: str) -> bool:
    """Whether it calls a function, such as `YEAR`, that MySQL has and SQLite lacks."""
    with closing(sqlite3.connect(":memory:")) as database:
        own = {row[0].upper() for row in database.execute("PRAGMA function_list")}
    called = set(re.findall(r"\b(\w+)\(", sql.upper())) - own - {"AND", "OR", "CAST", "EXISTS"}
    return bool(called & {"NOW", *MySQL.parser_class.FUNCTIONS})


def needs_of(solution: str, dialect: str) -> SqlNeeds:
    statements = split_script(solution, [sqlglot_name(dialect)]) or []
    trees = [tree for statement in statements if (tree := statement.tree)]
    tables: set[str] = set()
    read: set[str] = set()
    made: set[str] = set()
    for tree in trees:
        target = tree.this.find(exp.Table) if isinstance(tree.this, exp.Expr) else None
        if isinstance(tree, exp.Create) and tree.kind in {"TABLE", "VIEW"} and target:
            made.add(target.name.lower())
        # An alias stands for a table in `DELETE a FROM t a`.
        own = {alias.name.lower() for alias in tree.find_all(exp.TableAlias)} | {""}
        own -= {table.name.lower() for table in tree.find_all(exp.Table) if table.alias}
        own |= made | {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
        for table in tree.find_all(exp.Table):
            if (name := table.name.lower()) not in own and not _is_no_table(tree):
                tables.add(name)
                read |= {name} if table.find_ancestor(exp.Select, exp.Update, exp.Delete) else set()
    columns = frozenset(column.name.lower() for tree in trees for column in tree.find_all(exp.Column))
    choices = sum(isinstance(tree, exp.Query | exp.Update | exp.Delete) for tree in trees)
    only_reads = all(isinstance(tree, exp.Query) or tree.args.get("kind") == "VIEW" for tree in trees)
    return SqlNeeds(frozenset(tables), frozenset(read), frozenset(made), columns, choices > 1, only_reads)


def _is_no_table(tree: exp.Expr) -> bool:
    """The parser gives a database's or an index's name as a table's."""
    is_other = isinstance(tree, exp.Drop) and tree.kind not in {"TABLE", "VIEW"}
    return is_other or isinstance(tree, exp.Use) or tree.args.get("kind") == "DATABASE"


def fault_in(setup: str, solution: str, dialect: str) -> str:
    """The first statement that grading would not take, if there is one."""
    parser = sqlglot_name(dialect)
    fault, catalog = _read_setup(setup, parser)
    return fault or _first_fault(solution, prepare(solution, parser, catalog))


@lru_cache(maxsize=2)  # many questions may share one
def _read_setup(setup: str, parser: str) -> tuple[str, Catalog]:
    script = prepare(setup, parser, {}, is_setup=True)
    return _first_fault(setup, script), script.catalog


def _first_fault(text: str, script: SqlScript) -> str:
    if script.fault:
        return script.failed.text if script.failed else text
    statements = (step.statement for step in script.steps if step.statement)
    return next((statement.text for statement in statements if not statement.tree), "")
