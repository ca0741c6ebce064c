"""Passes that prove little, because the data would let through an answer that does not do the task."""

from collections import Counter
from collections.abc import Hashable, Sequence

from sqlglot import exp

from studyhall.exams.grading.sql.reference import SolutionRuns
from studyhall.exams.grading.sql.states import State
from studyhall.sql.outcomes import SqlOutcome
from studyhall.sql.steps import SqlScript

_TESTS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Like, exp.ILike, exp.Between, exp.In, exp.Is)


def is_idle(runs: SolutionRuns) -> bool:
    """On all the data, the solution finds no row, counts none and changes nothing."""
    return not any(
        any(any(row) for result in one.outcome.results for row in result.rows)
        or (one.outcome.changes and one.outcome.state != one.before)
        or one.test.code.strip()
        for one in runs.expectations
    )


def weakness_of(runs: SolutionRuns, script: SqlScript, outcomes: Sequence[SqlOutcome]) -> str | None:
    """The name of its message."""
    if _spelling(script) == _spelling(runs.solution):
        return None
    if is_idle(runs):
        return "idle_data"
    if all(one.needs_nothing for one in runs.expectations):
        return "unseen_change"
    expected = [one.outcome for one in runs.expectations]
    works = {work_of(one.before, one.outcome) for one in runs.expectations}
    if len(works) > 1:
        return None
    tables = {name for one in runs.expectations for name in one.before}
    wanted, own = (
        {read for one in group for read in one.reads if read.rpartition(".")[0] in tables}
        for group in (expected, outcomes)
    )
    trees = [_trees(one, runs.bench.dialect) for one in (runs.solution, script)]
    shares_a_table = {read.rpartition(".")[0] for read in wanted} & {read.rpartition(".")[0] for read in own}
    if (wanted and not shares_a_table and expected[0].results) or (
        _is_constant(trees[1]) and not _is_constant(trees[0])
    ):
        return "spelt_out"
    tested = _tested_columns(trees[0]) & {read.rpartition(".")[2] for read in wanted}
    return "other_condition" if tested - {read.rpartition(".")[2] for read in own} else None


def work_of(start: State, outcome: SqlOutcome) -> Hashable:
    """The rows that a run gives, adds and takes away. Those that it leaves alone prove nothing."""
    before, after = (
        Counter((name, row) for name, table in state.items() for row in table.rows.rows)
        for state in (start, outcome.state if outcome.changes else start)
    )
    given = tuple(one.rows for one in outcome.results)
    return given, frozenset((after - before).items()), frozenset((before - after).items())


def _spelling(script: SqlScript) -> list[str]:
    return [token.text.lower() for step in script.steps if step.statement for token in step.statement.tokens]


def _trees(script: SqlScript, dialect: str) -> list[exp.Expr]:
    return [tree for step in script.steps if step.statement and (tree := step.statement.tree_in(dialect))]


def _is_constant(trees: list[exp.Expr]) -> bool:
    selected = [item for tree in trees for select in tree.find_all(exp.Select) for item in select.expressions]
    return bool(selected) and not any(item.find(exp.Column, exp.Star, exp.AggFunc) for item in selected)


def _tested_columns(trees: list[exp.Expr]) -> set[str]:
    """Those that are compared with constants."""
    tests = [test for tree in trees for test in tree.find_all(*_TESTS) if test.find_ancestor(exp.Where)]
    found = [list(test.find_all(exp.Column)) for test in tests if not test.find(exp.Select)]
    return {columns[0].name.lower() for columns in found if len(columns) == 1}
