"""Runs the solution and its near misses on sets of data."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.comparing import Comparer
from studyhall.exams.grading.sql.generating.fairness import Fairness, finds_something, premises
from studyhall.exams.grading.sql.generating.gaps import lists_measures
from studyhall.exams.grading.sql.generating.near_misses import NearMiss, near_misses
from studyhall.exams.grading.sql.generating.plans import table_plans
from studyhall.exams.grading.sql.generating.reading import SolutionReading
from studyhall.exams.grading.sql.generating.samples import DataSample, Sampler
from studyhall.exams.grading.sql.generating.writing import as_steps
from studyhall.exams.grading.sql.reference import looking, run_solution, teachers_script
from studyhall.exams.grading.sql.states import State
from studyhall.exams.grading.sql.weak_passes import work_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Sandbox
from studyhall.sql.outcomes import SqlOutcome
from studyhall.sql.running import SqlTask, SqlTrial, TrialReport
from studyhall.sql.scripts import prepare
from studyhall.sql.steps import SqlScript

COPIED = -1
"""Stands for an answer that spells out the rows which the student can see."""
_MOST_NEAR_MISSES = 180
_MOST_PREMISES = 8


@dataclass(frozen=True)
class SampleResult:
    sample: DataSample
    caught: set[int]
    is_fair: bool
    progress: int
    """How many of the solution's queries find something."""


class SampleTrials:
    """A near miss goes by its place in `misses`."""

    def __init__(self, sandbox: Sandbox, question: CodeQuestion, chance: random.Random) -> None:
        own = run_solution(sandbox, question.model_copy(update={"tests": (CodeTest(), *question.tests)}))
        self._bench, (self._base, *others) = own.bench, own.expectations
        self._known, self.dialect = others or [self._base], own.bench.dialect
        catalog, rule, state = own.bench.setup.catalog, CellRule.of(question), self._base.before
        solution = SqlTask(teachers_script("solution", question.solution, self.dialect, catalog))
        look = replace(looking(catalog), dumps=self._base.outcome.changes)
        self._first = [look, solution, replace(solution, backwards=True)]
        self._comparer = Comparer(rule)
        reading = SolutionReading(solution.script, self.dialect, state)
        self.plans = table_plans(state, reading, self._base.outcome.reads)
        shown = {cell for one in self._base.outcome.results for row in one.rows for cell in row}
        may_empty = not reading.inserted and not any(one.triggers for one in state.values())
        self.sampler = Sampler(self.plans, reading, shown, may_empty, chance)
        outcomes = [one.outcome for one in own.expectations]
        self._fairness = Fairness(reading, outcomes, rule, lists_measures(self.plans, reading))
        scripts = (prepare(text, self.dialect, catalog) for text in dict.fromkeys(premises(reading)))
        self._premises = [SqlTask(one) for one in scripts if not one.fault][:_MOST_PREMISES]
        self.misses: list[NearMiss] = []
        self._as_good: set[int] = set()
        self._tasks: list[SqlTask] = []
        for miss in near_misses(reading)[:_MOST_NEAR_MISSES]:
            if not (script := prepare(miss.text, self.dialect, catalog)).fault:
                self.misses.append(miss)
                self._tasks.append(SqlTask(script))

    def uncaught(self) -> set[int]:
        """By the question's own tests. A premise that does not hold on its own rows is dropped."""
        everything = set(range(len(self.misses)))
        trials = [self._trial(one.setup, everything) for one in self._known]
        premised, *reports = self._bench.run([SqlTrial(self._premises), *trials])
        caught = {one for report in reports for one in self._caught(report, everything) or ()}
        has_rows = any(one.rows for one in self.plans.values())
        self._premises = [
            task
            for task, outcome in zip(self._premises, premised.outcomes, strict=False)
            if not outcome.failure and (finds_something(outcome) or not has_rows)
        ]
        self._as_good = {at for at in everything - caught if self.misses[at].is_as_good}
        return everything - caught - self._as_good | (
            set() if any(one.test.hidden for one in self._known) else {COPIED}
        )

    def run(self, samples: Sequence[DataSample], alive: set[int]) -> list[SampleResult]:
        """Sets that are of no use are left out."""
        trials = [self._trial(as_steps(one), alive | self._as_good) for one in samples]
        found = []
        for sample, report in zip(samples, self._bench.run(trials) if trials else (), strict=True):
            skipped = {at - len(sample.emptied) for at in report.skipped}
            kept = replace(sample, rows=[one for at, one in enumerate(sample.rows) if at not in skipped])
            caught = self._caught(report, alive | self._as_good)
            if caught is None or (skipped and (min(skipped) < 0 or not self.sampler.is_sound(kept))):
                continue
            before, expected = report.outcomes[:2]
            held = [finds_something(one) for one in report.outcomes[3 : 3 + len(self._premises)]]
            is_busy = any(any(row) for one in expected.results for row in one.rows) or (
                expected.changes and expected.state != before.state
            )
            is_fair = all(held) and (is_busy or not kept.emptied) and self._fairness.allows(expected)
            is_fair &= not caught & self._as_good
            found.append(SampleResult(kept, caught & alive, is_fair and bool(kept.rows), sum(held) + is_busy))
        return found

    def _trial(self, setup: SqlScript, alive: set[int]) -> SqlTrial:
        misses = [self._tasks[at] for at in sorted(alive - {COPIED})]
        return SqlTrial([*self._first, *self._premises, *misses], setup, skips_failures=True)

    def _caught(self, report: TrialReport, alive: set[int]) -> set[int] | None:
        """None if the solution fails on this data, or gives what it does by chance."""
        if not report.outcomes or any(one.failure for one in report.outcomes[:3]):
            return None
        before, expected, backwards, *others = report.outcomes
        if (moved := self._comparer.difference(expected, backwards, before.state)) and not moved.passes:
            return None
        caught = {
            at
            for at, one in zip(sorted(alive - {COPIED}), others[len(self._premises) :], strict=True)
            if self._differs(expected, one, before.state, self.misses[at].is_of_rounding)
        }
        is_new = any(one.rows for one in expected.results) and self._differs(
            expected, replace(self._base.outcome, after=None), before.state
        )
        is_new |= expected.changes and work_of(before.state, expected) != work_of(
            self._base.before, self._base.outcome
        )
        return caught | {COPIED} if is_new else caught

    def _differs(self, expected: SqlOutcome, got: SqlOutcome, before: State, in_digits: bool = False) -> bool:
        found = None if got.failure else self._comparer.difference(expected, got, before)
        return bool(got.failure or (found and (found.is_sure or (in_digits and found.kind == "last_digits"))))
