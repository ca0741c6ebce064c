"""Runs a script that brings its own tables, once as each database that it may be meant for.

A failure or a result is told only if those runs agree on it.
"""

from dataclasses import dataclass
from difflib import get_close_matches

from sqlglot import exp

from studyhall.diagnosis.schemas import Examination
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.sandbox import Sandbox
from studyhall.sql.catalog import Cell
from studyhall.sql.failures import fault_of
from studyhall.sql.outcomes import STOPPED, RowSet
from studyhall.sql.running import SqlBench, SqlTask, SqlTrial
from studyhall.sql.scripts import translate_all
from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import SqlFault, SqlScript, SqlStep

MOST_ROWS = 10
LONGEST_VALUE = 60
_TOLD = {
    *("unknown_column", "ambiguous", "value_count", "duplicate", "not_null", "check", "foreign_key"),
    *("column_count", "already_exists", "wrong_value", "too_long", "several_rows"),
}


@dataclass(frozen=True)
class _Report:
    script: SqlScript
    fault: SqlFault | None
    failed: WrittenStatement | None
    result: RowSet | None
    reads: frozenset[str]


def tables_made(statements: list[WrittenStatement]) -> set[str]:
    return _tables(statements, exp.Create)


def run_script(sandbox: Sandbox, statements: list[WrittenStatement], dialects: list[str]) -> Examination:
    filled = _tables(statements, exp.Insert)
    is_unchecked = any("foreign_key_checks" in one.text.lower() for one in statements)
    parents = set() if is_unchecked else filled & tables_made(statements)
    reports = [_run(sandbox, statements, dialect, parents) for dialect in dialects]
    # A script that a database cannot read as it is written was not meant for it.
    first, *others = [one for one in reports if not (one.fault and one.fault.kind == "syntax")] or reports
    if any(other.failed is not first.failed for other in others):
        return Examination("not_run")
    if first.fault:
        return _failure(first.fault, first.failed, statements)
    if first.result is None:
        return Examination("finished")
    shown = _as_text(first.result)
    agree = all(one.result and _as_text(one.result)[1:] == shown[1:] for one in others)
    is_faithful = not any(one.script.inexact or one.script.lax for one in (first, *others))
    has_read = first.result.rows or any(read.rpartition(".")[0] in filled for read in first.reads)
    if not (is_faithful and agree and filled and has_read):
        return Examination("not_run")
    return Examination("finished", output="\n".join(shown))


def _run(sandbox: Sandbox, statements: list[WrittenStatement], dialect: str, parents: set[str]) -> _Report:
    if dialect == "sqlite":
        script = SqlScript(tuple(SqlStep(one, (one.text,)) for one in statements))
    else:
        script = translate_all(statements, dialect, {}, is_setup=True, parents=parents)
    [report] = SqlBench(sandbox, dialect).run([SqlTrial([SqlTask(script)])])
    if not report.outcomes:
        return _Report(script, fault_of(STOPPED, dialect), None, None, frozenset())
    [outcome] = report.outcomes
    if failure := outcome.failure:
        return _Report(script, fault_of(failure, dialect), failure.statement, None, outcome.reads)
    last = outcome.results[-1] if outcome.results else None
    return _Report(script, script.fault, script.failed, last, outcome.reads)


def _tables(statements: list[WrittenStatement], kind: type[exp.Expr]) -> set[str]:
    trees = [one.tree for one in statements if isinstance(one.tree, kind)]
    tables = [
        tree.this.find(exp.Table) for tree in trees if tree.this and tree.args.get("kind") != "DATABASE"
    ]
    return {table.name.lower() for table in tables if table}


def _failure(
    fault: SqlFault, failed: WrittenStatement | None, statements: list[WrittenStatement]
) -> Examination:
    if fault.kind == "stopped":
        return Examination("too_long")
    if failed is None or not fault.is_sure:
        return Examination("not_run")
    line = failed.line + failed.text.count("\n", 0, max((fault.span or failed.span)[0] - failed.span[0], 0))
    if fault.kind == "unknown_table":
        name, made = fault.name.lower(), tables_made(statements[: statements.index(failed)])
        found = (
            sql_finding("misspelt_table", "suspected", line, name=name, meant=meant)
            for meant in get_close_matches(name, made - {name}, n=1, cutoff=0.85)
        )
        return Examination("not_run", tuple(found), lacks=name)
    if fault.kind not in _TOLD or (fault.kind == "wrong_value" and not fault.name):
        return Examination("not_run")
    return Examination("crashed", (sql_finding(fault.kind, "seen", line, name=fault.name),))


def _as_text(result: RowSet) -> list[str]:
    rows = (result.columns, *result.rows[:MOST_ROWS])
    return [" | ".join(map(_shown, row)) for row in rows] + ["…"] * (len(result.rows) > MOST_ROWS)


def _shown(value: Cell) -> str:
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return "NULL" if value is None else str(value)[:LONGEST_VALUE]
