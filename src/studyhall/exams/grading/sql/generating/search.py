"""Draws sets of rows, runs the near misses on each, and keeps the few sets that catch the most."""

import random
from dataclasses import dataclass, replace

from studyhall.core.messages import Message
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.comparing import Comparer
from studyhall.exams.grading.sql.generating.fairness import Fairness
from studyhall.exams.grading.sql.generating.near_misses import NearMiss, near_misses
from studyhall.exams.grading.sql.generating.plans import table_plans
from studyhall.exams.grading.sql.generating.reading import SolutionReading
from studyhall.exams.grading.sql.generating.rows import NewRows, RowDrawer
from studyhall.exams.grading.sql.generating.writing import as_setup, as_steps
from studyhall.exams.grading.sql.reference import looking, run_solution, teachers_script
from studyhall.exams.grading.sql.states import State
from studyhall.exams.kinds.code import MOST_TESTS, CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Sandbox
from studyhall.sql.outcomes import SqlOutcome
from studyhall.sql.running import SqlTask, SqlTrial, TrialReport
from studyhall.sql.scripts import prepare
from studyhall.sql.steps import SqlScript

MOST_SETS = 5
_MOST_NEAR_MISSES = 150
_ROUNDS, _SETS_IN_A_ROUND = 5, 16
_MANY_ROWS = 2000
_COPIED = -1
"""Stands for an answer that spells out the rows which the student can see."""


@dataclass(frozen=True)
class HiddenData:
    tests: tuple[CodeTest, ...]
    """To add to the question's. If it had none, the first is the visible one that it had in effect."""
    message: Message
    survivors: tuple[str, ...]


def hidden_data(sandbox: Sandbox, question: CodeQuestion, seed: int = 0) -> HiddenData:
    """Raises `BrokenQuestionError`."""
    search = _Search(sandbox, question, seed)
    sets = search.best_sets(min(MOST_SETS, MOST_TESTS - len(question.all_tests)))
    tests = tuple(
        CodeTest(setup=as_setup(rows, search.plans, search.bench.dialect), hidden=True) for rows in sets
    )
    tests = (CodeTest(),) * bool(tests and not question.tests) + tests
    run_solution(sandbox, question.model_copy(update={"tests": (*question.tests, *tests)}))
    likely = [at for at, one in enumerate(search.misses) if one.is_likely]
    survivors = tuple(dict.fromkeys(search.misses[at].label for at in likely if at in search.alive))
    counts = {"count": len(sets), "caught": len({*likely} - search.alive), "total": len(likely)}
    key = (
        "sql_data_made"
        if sets
        else "sql_data_enough"
        if not search.alive & {_COPIED, *likely}
        else "sql_data_none"
    )
    return HiddenData(tests, Message(f"exams.{key}", counts), survivors)


class _Search:
    def __init__(self, sandbox: Sandbox, question: CodeQuestion, seed: int) -> None:
        own = run_solution(sandbox, question.model_copy(update={"tests": (CodeTest(), *question.tests)}))
        self.bench, (self._base, *others) = own.bench, own.expectations
        self._known = others or [self._base]
        catalog, rule = self.bench.setup.catalog, CellRule.of(question)
        self._solution = SqlTask(teachers_script("solution", question.solution, self.bench.dialect, catalog))
        self._backwards = replace(self._solution, backwards=True)
        self._look = replace(looking(catalog), dumps=self._base.outcome.changes)
        self._comparer = Comparer(rule)
        reading = SolutionReading(self._solution.script, self.bench.dialect, self._base.before)
        used = {read.rpartition(".")[0] for read in self._base.outcome.reads} | reading.tables
        self.plans = table_plans(self._base.before, reading, used)
        shown = {cell for one in self._base.outcome.results for row in one.rows for cell in row}
        self._drawer = RowDrawer(self.plans, reading.counts, shown, random.Random(seed))
        self._fairness = Fairness(reading, [one.outcome for one in own.expectations], rule)
        self.misses: list[NearMiss] = []
        self._tasks: list[SqlTask] = []
        for miss in near_misses(reading)[:_MOST_NEAR_MISSES]:
            if not (script := prepare(miss.text, self.bench.dialect, catalog)).fault:
                self.misses.append(miss)
                self._tasks.append(SqlTask(script))
        self.alive = set(range(len(self.misses)))

    def best_sets(self, most: int) -> list[NewRows]:
        reports = self.bench.run([self._trial(one.setup) for one in self._known])
        self.alive -= {one for report in reports for one in self._caught(report) or ()}
        if not any(one.test.hidden for one in self._known):
            self.alive.add(_COPIED)
        wanted, found = {*self.alive}, []
        is_large = sum(len(one.rows) for one in self.plans.values()) > _MANY_ROWS
        for _ in range(1 if is_large else _ROUNDS):
            drawn = [rows for _ in range(_SETS_IN_A_ROUND) if self.alive and (rows := self._drawer.draw())]
            reports = self.bench.run([self._trial(as_steps(rows)) for rows in drawn]) if drawn else []
            for rows, report in zip(drawn, reports, strict=True):
                kept = [one for at, one in enumerate(rows) if at not in report.skipped]
                caught = self._caught(report)
                if caught and self._fairness.allows(report.outcomes[1]) and self._is_whole(kept):
                    found.append((kept, caught))
            self.alive -= {one for _, caught in found for one in caught}
        chosen: list[NewRows] = []
        while len(chosen) < most and any(caught & wanted for _, caught in found):
            rows, caught = max(found, key=lambda one: (self._worth(one[1] & wanted), -len(one[0])))
            chosen.append(rows)
            wanted -= caught
        self.alive = wanted
        return chosen

    def _worth(self, caught: set[int]) -> int:
        return sum(3 if at == _COPIED or self.misses[at].is_likely else 1 for at in caught)

    def _trial(self, setup: SqlScript) -> SqlTrial:
        misses = [self._tasks[at] for at in sorted(self.alive - {_COPIED})]
        return SqlTrial([self._look, self._solution, self._backwards, *misses], setup, skips_failures=True)

    def _caught(self, report: TrialReport) -> set[int] | None:
        """None if the solution fails on this data, or gives what it does by chance."""
        if not report.outcomes or any(one.failure for one in report.outcomes[:3]):
            return None
        before, expected, backwards, *others = report.outcomes
        if (moved := self._comparer.difference(expected, backwards, before.state)) and not moved.passes:
            return None
        places = sorted(self.alive - {_COPIED})
        caught = {
            at for at, one in zip(places, others, strict=True) if self._differs(expected, one, before.state)
        }
        is_new = any(one.rows for one in expected.results) and self._differs(
            expected, replace(self._base.outcome, after=None), before.state
        )
        return (
            caught | {_COPIED}
            if is_new or (expected.changes and expected.state != self._base.outcome.state)
            else caught
        )

    def _differs(self, expected: SqlOutcome, got: SqlOutcome, before: State) -> bool:
        found = None if got.failure else self._comparer.difference(expected, got, before)
        return bool(got.failure or (found and (found.is_sure or found.kind == "last_digits")))

    def _is_whole(self, rows: NewRows) -> bool:
        """No row has lost its parent to a CHECK."""
        for name, row in rows:
            for link in self.plans[name].links:
                parent, key = self.plans[link.parent], self.plans[name].project(row, link.columns)
                candidates = (*(one for table, one in rows if table == link.parent), *parent.rows)
                if None not in key and all(
                    parent.project(one, link.parent_columns) != key for one in candidates
                ):
                    return False
        return True
