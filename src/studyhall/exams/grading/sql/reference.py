"""Runs a question's setup and solution, once for all the answers to it."""

import re
from dataclasses import dataclass, replace

from studyhall.exams.grading.sql.allowances import as_typed_by_a_teacher, tidied
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.comparing import Comparer
from studyhall.exams.grading.sql.states import State
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest, sqlglot_name
from studyhall.sandbox import Sandbox
from studyhall.sql.catalog import Catalog
from studyhall.sql.failures import fault_of
from studyhall.sql.outcomes import SqlFailure, SqlOutcome
from studyhall.sql.running import DEFAULT_SECONDS, SqlBench, SqlTask, SqlTrial
from studyhall.sql.scripts import prepare
from studyhall.sql.steps import SqlFault, SqlScript

_CONSTRAINTS = {"duplicate", "not_null", "check", "foreign_key", "too_long", "wrong_value", "refused"}
_BY_CHANCE = re.compile(r"\b(?:rand|random|randomblob|uuid)\s*\(", re.IGNORECASE)


class BrokenQuestionError(Exception):
    """The teacher's part does not run."""

    def __init__(self, part: str, fault: SqlFault, text: str, number: int = 0) -> None:
        self.part, self.fault, self.text, self.number = part, fault, text, number


@dataclass(frozen=True)
class Expectation:
    test: CodeTest
    setup: SqlScript
    before: State
    outcome: SqlOutcome
    is_arbitrary: bool
    """The solution gives something else when its tables are stored in another order."""
    needs_nothing: bool
    """An answer that does nothing would pass."""


@dataclass(frozen=True)
class SolutionRuns:
    bench: SqlBench
    solution: SqlScript
    expectations: tuple[Expectation, ...]


def looking(catalog: Catalog) -> SqlTask:
    """It only reads the state."""
    return SqlTask(SqlScript(catalog=catalog), dumps=True)


def bench_of(sandbox: Sandbox, question: CodeQuestion) -> SqlBench:
    dialect = sqlglot_name(question.dialect)
    setup = teachers_script("setup", question.setup, dialect, {})
    seconds = question.time_limit or DEFAULT_SECONDS
    return SqlBench(sandbox, dialect, setup, seconds=seconds, megabytes=question.memory_limit)


def teachers_script(part: str, text: str, dialect: str, catalog: Catalog, number: int = 0) -> SqlScript:
    script = prepare(as_typed_by_a_teacher(text, dialect), dialect, catalog, is_setup=part.endswith("setup"))
    if script.fault and (tidy := tidied(text, dialect)) and not tidy.may_have_cut:
        again = prepare(tidy.source, dialect, catalog, is_setup=part.endswith("setup"))
        script = script if again.fault else again
    if script.fault:
        raise BrokenQuestionError(part, script.fault, text, number)
    return script


def run_solution(sandbox: Sandbox, question: CodeQuestion) -> SolutionRuns:
    """Raises `BrokenQuestionError`."""
    bench = bench_of(sandbox, question)
    trials: list[SqlTrial] = []
    solution = SqlScript()
    for number, test in enumerate(question.all_tests, 1):
        setup = teachers_script("test_setup", test.setup, bench.dialect, bench.setup.catalog, number)
        if not trials or setup.catalog is not trials[-1].setup.catalog:
            solution = teachers_script("solution", question.solution, bench.dialect, setup.catalog, number)
        task = SqlTask(solution, teachers_script("code", test.code, bench.dialect, solution.catalog, number))
        code = prepare(as_typed_by_a_teacher(test.code, bench.dialect), bench.dialect, setup.catalog)
        trials.append(
            SqlTrial(
                [replace(looking(setup.catalog), after=code), task, replace(task, backwards=True)], setup
            )
        )

    def check(part: str, text: str, failure: SqlFailure | None, number: int) -> None:
        if failure and not (part == "code" and fault_of(failure, bench.dialect).kind in _CONSTRAINTS):
            raise BrokenQuestionError(part, fault_of(failure, bench.dialect), text, number)

    expectations, comparer = [], Comparer(CellRule.of(question))
    for number, (test, trial, report) in enumerate(
        zip(question.all_tests, trials, bench.run(trials), strict=True), 1
    ):
        if failure := report.setup_failure:
            is_tests = any(failure.step is step for step in trial.setup.steps)
            check(*(("test_setup", test.setup) if is_tests else ("setup", question.setup)), failure, number)
        before, outcome, backwards = report.outcomes
        check("setup", "", before.failure, number)
        check("solution", question.solution, outcome.failure, number)
        check("code", test.code, outcome.after.failure if outcome.after else None, number)
        tables = [one.rows for one in outcome.state.values()]
        if any(one.is_cut for one in (*outcome.results, *tables)):
            raise BrokenQuestionError("solution", SqlFault("too_many_rows"), "", number)
        moved = None if backwards.failure else comparer.difference(outcome, backwards, before.state)
        is_arbitrary = bool(
            backwards.failure or (moved and not moved.passes) or _BY_CHANCE.search(question.solution)
        )
        needs_nothing = not (trial.tasks[0].after.fault or comparer.difference(outcome, before, before.state))
        expectations.append(
            Expectation(test, trial.setup, before.state, outcome, is_arbitrary, needs_nothing)
        )
    if not solution.steps:
        raise BrokenQuestionError("solution", SqlFault("empty"), "", 1)
    return SolutionRuns(bench, solution, tuple(expectations))
