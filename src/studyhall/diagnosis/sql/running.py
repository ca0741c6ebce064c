"""Runs a script that brings its own tables in SQLite, once as each database that it may be meant for.

A failure or a result is told only if those runs agree on it.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from sqlglot import exp

from studyhall.diagnosis.schemas import Examination, Finding
from studyhall.diagnosis.sql.guest import MOST_ROWS
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.diagnosis.sql.pasted_errors import sqlite_error
from studyhall.diagnosis.sql.translating import NotPortable, for_sqlite, gives_same_values
from studyhall.sandbox import Case, Program, Sandbox
from studyhall.sql.statements import SqlStatement

_SAME_EVERYWHERE = {
    "unknown_column",
    "ambiguous",
    "value_count",
    "duplicate",
    "not_null",
    "check",
    "foreign_key",
}
_SAME_EVERYWHERE |= {"column_count", "already_exists"}
_NOT_COLUMNS = {"sysdate", "user", "rownum", "default", "current_user", "localtime", "localtimestamp", "ctid"}


@dataclass(frozen=True)
class _Report:
    failed: int | None = None
    error: str = ""
    selected: int | None = None
    rows: list[list[str]] | None = None


def tables_made(statements: list[SqlStatement]) -> set[str]:
    return _tables(statements, exp.Create)


def run_script(sandbox: Sandbox, statements: list[SqlStatement], dialects: list[str]) -> Examination:
    filled = _tables(statements, exp.Insert)
    is_unchecked = any("foreign_key_checks" in one.text.lower() for one in statements)
    parents = set() if is_unchecked else filled & tables_made(statements)
    steps = {dialect: _steps(statements, dialect, parents) for dialect in dialects}
    reach = max(len(one) for name, one in steps.items() if name != "sqlite" or len(steps) == 1)
    scripts = [
        {"steps": one[:reach], "foreign_keys": name != "sqlite"}
        for name, one in steps.items()
        if len(one) >= reach
    ]
    guest = Path(__file__).with_name("guest.py").read_text(encoding="utf-8")
    runs = sandbox.run(Program("python", guest), [Case(json.dumps(scripts))]).runs
    if not runs or runs[0].ending != "finished":  # or this Python has no sqlite3
        return Examination("too_long" if runs and runs[0].ending == "time_limit" else "not_run")
    reports = [_Report(**json.loads(line)) for line in runs[0].stdout.splitlines()]
    # A script that SQLite cannot read as it is written was not meant for it.
    first, *others = [one for one in reports if not one.error.endswith("syntax error")] or reports
    if any(other.failed != first.failed for other in others):
        return Examination("not_run")
    if first.failed is not None:
        return _failure(statements, first.failed, first.error, dialects)
    is_faithful = dialects == ["sqlite"] or all(
        one.tree and gives_same_values(one.tree) for one in statements
    )
    if reach < len(statements):
        return Examination("not_run")
    if first.rows is None or first.selected is None:
        return Examination("finished")
    query = statements[first.selected].tree
    read = {table.name.lower() for table in query.find_all(exp.Table)} if query else set()
    agree = all(other.rows and other.rows[1:] == first.rows[1:] for other in others)
    if not (is_faithful and agree and filled) or (len(first.rows) == 1 and not read & filled):
        return Examination("not_run")
    return Examination("finished", output=_as_text(first.rows, query))


def _tables(statements: list[SqlStatement], kind: type[exp.Expr]) -> set[str]:
    trees = [one.tree for one in statements if isinstance(one.tree, kind)]
    tables = [
        tree.this.find(exp.Table) for tree in trees if tree.this and tree.args.get("kind") != "DATABASE"
    ]
    return {table.name.lower() for table in tables if table}


def _steps(statements: list[SqlStatement], dialect: str, parents: set[str]) -> list[list[str]]:
    """Up to the first statement that cannot be carried over."""
    if dialect == "sqlite":
        return [[one.text] for one in statements]
    steps = []
    with suppress(NotPortable):
        for statement in statements:
            if (tree := statement.tree_in(dialect)) is None:
                break
            steps.append(for_sqlite(tree, dialect, parents))
    return steps


def _failure(statements: list[SqlStatement], at: int, error: str, dialects: list[str]) -> Examination:
    statement, tree = statements[at], statements[at].tree
    kind, params = sqlite_error(error) or ("", {})
    if tree is None:
        return Examination("not_run")
    name = params.get("name", "").rpartition(".")[2].lower()
    named = [one for one in tree.find_all(exp.Identifier) if one.name.lower() == name]
    line = statement.line_of(named[0]) if named and kind != "duplicate" else statement.line
    found: Finding | None = None
    if kind == "unknown_table":
        made = tables_made(statements[:at])
        if meant := get_close_matches(name, made, n=1, cutoff=0.85):
            found = sql_finding("misspelt_table", "suspected", line, name=name, meant=meant[0])
        return Examination("not_run", (found,) if found else (), lacks=name)
    if own := re.fullmatch(r"CHECK constraint failed: (wrong_value|too_long) (.+)", error):
        found = sql_finding(own[1], "seen", statement.line, name=own[2])
    elif "user-defined aggregate" in error:
        found = sql_finding("several_rows", "seen", statement.line_of(tree.find(exp.Subquery) or tree))
    elif kind in _SAME_EVERYWHERE and not _is_sqlites_own(kind, error, tree, named, dialects):
        found = sql_finding(kind, "seen", line, **params)
    return Examination("crashed", (found,)) if found else Examination("not_run")


def _is_sqlites_own(
    kind: str, error: str, tree: exp.Expr, named: list[exp.Identifier], dialects: list[str]
) -> bool:
    if kind == "ambiguous":  # others look in the select list first
        bare = [one for one in named if isinstance(one.parent, exp.Column) and not one.parent.table]
        return all(one.find_ancestor(exp.Order, exp.Group, exp.Having) for one in bare)
    if kind == "unknown_column":  # SQLite's subqueries see less of the query around them
        is_nested = any(
            one.find_ancestor(exp.Lateral)
            or (one.find_ancestor(exp.Order, exp.Group) and one.find_ancestor(exp.Subquery))
            for one in named
        )
        is_alias = any(isinstance(one.parent, exp.Alias | exp.TableAlias) for one in named)
        return not named or is_nested or is_alias or named[0].name.lower() in _NOT_COLUMNS
    if counts := re.search(r"has (\d+) columns but (\d+) values", error):  # PostgreSQL fills in the rest
        return dialects == ["postgres"] and int(counts[2]) < int(counts[1])
    return kind == "duplicate" and not gives_same_values(tree)


def _as_text(rows: list[list[str]], query: exp.Expr | None) -> str:
    heading = rows[0]
    if isinstance(query, exp.Query) and not query.is_star and len(query.selects) == len(heading):
        heading = [
            one.output_name if isinstance(one, exp.Alias | exp.Column) else one.sql() for one in query.selects
        ]
    lines = [" | ".join(row) for row in (heading, *rows[1 : MOST_ROWS + 1])]
    return "\n".join(lines + ["…"] * (len(rows) > MOST_ROWS + 1))
