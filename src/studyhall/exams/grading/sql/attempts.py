"""Runs one answer on each test's data, and says how it fared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice

from studyhall.exams.grading.sql.allowances import as_typed_by_a_teacher
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.checks import checks_agree
from studyhall.exams.grading.sql.comparing import Comparer, is_probed
from studyhall.exams.grading.sql.differences import Difference
from studyhall.exams.grading.sql.reference import Expectation, SolutionRuns
from studyhall.exams.grading.sql.secrecy import discreet
from studyhall.sql.failures import fault_of
from studyhall.sql.outcomes import STOPPED, SqlOutcome
from studyhall.sql.running import SqlTask, SqlTrial
from studyhall.sql.scripts import prepare, statements_of
from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import Span, SqlFault, SqlScript

_PICKS_ROWS = re.compile(r"\b(?:limit|fetch|over|group_concat|string_agg|distinct\s+on)\b", re.IGNORECASE)
_MOST_PARTS, _LONGEST_PARTS, _MOST_RETRIED = 30, 40_000, 4


@dataclass(frozen=True)
class SqlVerdict:
    script: SqlScript
    outcome: SqlOutcome
    fault: SqlFault | None = None
    """Why it did not run."""
    failed: WrittenStatement | None = None
    difference: Difference | None = None

    @property
    def passes(self) -> bool:
        return self.fault is None and (self.difference is None or self.difference.passes)

    @property
    def is_sure(self) -> bool:
        return all(one.is_sure for one in (self.fault, self.difference) if one)


def attempt(
    runs: SolutionRuns, wanted: Sequence[Expectation], source: str, rule: CellRule
) -> list[SqlVerdict]:
    dialect = runs.bench.dialect
    scripts: dict[int, SqlScript] = {}
    tasks: dict[tuple[int, str], list[SqlTask]] = {}
    trials = []
    for one in wanted:
        key = id(one.setup.catalog) if dialect != "sqlite" else 0
        script = scripts[key] = scripts.get(key) or prepare(source, dialect, one.setup.catalog)
        if (key, one.test.code) not in tasks:
            after = prepare(as_typed_by_a_teacher(one.test.code, dialect), dialect, script.catalog)
            task = SqlTask(script, after)
            turned = [replace(task, backwards=True)] if _PICKS_ROWS.search(source) else []
            tasks[key, one.test.code] = [task, *turned]
        trials.append(SqlTrial(tasks[key, one.test.code], one.setup))
    runnable = [trial for trial in trials if not trial.tasks[0].script.fault]
    reports = iter(runs.bench.run(runnable) if runnable else ())
    comparer = _comparer(runs, rule)
    verdicts = []
    for one, trial in zip(wanted, trials, strict=True):
        task = trial.tasks[0]
        if task.script.fault:
            verdicts.append(SqlVerdict(task.script, SqlOutcome(), task.script.fault, task.script.failed))
        else:
            outcomes = next(reports).outcomes or (SqlOutcome(failure=STOPPED),)
            verdict = _verdict(one, task, outcomes, comparer, dialect)
            told = verdict.difference and discreet(verdict.difference, runs.solution, task.script, one)
            verdicts.append(replace(verdict, difference=told))
    return verdicts


def passing_part(runs: SolutionRuns, source: str, rule: CellRule) -> Span | None:
    """One statement, or the first or last few, that would pass alone: one of two methods, or work undone."""
    dialect, first = runs.bench.dialect, runs.expectations[0]
    spans = [one.span for one in statements_of(source, dialect)]
    if len(spans) < 2:
        return None
    (start, _), (_, end) = spans[0], spans[-1]
    parts = dict.fromkeys(part for one in spans for part in ((start, one[1]), one, (one[0], end)))
    tasks, length = {}, 0
    for part in [one for one in parts if one != (start, end)][:_MOST_PARTS]:
        if (length := length + part[1] - part[0]) > _LONGEST_PARTS:
            break
        if not (script := prepare(source[slice(*part)], dialect, first.setup.catalog)).fault:
            code = prepare(as_typed_by_a_teacher(first.test.code, dialect), dialect, script.catalog)
            tasks[part] = SqlTask(script, code)
    if not tasks:
        return None
    [report], comparer = runs.bench.run([SqlTrial([*tasks.values()], first.setup)]), _comparer(runs, rule)
    likely = (
        part
        for (part, task), outcome in zip(tasks.items(), report.outcomes, strict=False)
        if _verdict(first, task, [outcome], comparer, dialect).passes
    )
    for part in islice(likely, _MOST_RETRIED):
        if all(one.passes for one in attempt(runs, runs.expectations, source[slice(*part)], rule)):
            return part
    return None


def _comparer(runs: SolutionRuns, rule: CellRule) -> Comparer:
    tries_triggers = any(is_probed(one.outcome) for one in runs.expectations)
    return Comparer(rule, cache(partial(checks_agree, runs.bench)), tries_triggers)


def _verdict(
    wanted: Expectation, task: SqlTask, outcomes: Sequence[SqlOutcome], comparer: Comparer, dialect: str
) -> SqlVerdict:
    outcome, *turned = outcomes
    if failure := outcome.failure:
        return SqlVerdict(task.script, outcome, fault_of(failure, dialect), failure.statement)
    found = comparer.difference(wanted.outcome, outcome, wanted.before)
    if found and found.kind.startswith("test_code"):
        failure = outcome.after.failure if outcome.after else None
        fault = task.after.fault or (failure and fault_of(failure, dialect))
        found = replace(found, is_sure=not fault or fault.is_sure)
    if task.after.fault and (found is None or found.passes):
        found = Difference("test_code_failed", is_sure=task.after.fault.is_sure)
    if found and found.is_sure and found.rows and found.kind != "column_count":
        is_luck = any(
            not one.failure and not comparer.difference(wanted.outcome, one, wanted.before) for one in turned
        )
        if wanted.is_arbitrary or is_luck:
            found = replace(found, kind="arbitrary", is_sure=False)
    return SqlVerdict(task.script, outcome, difference=found)
