"""Runs prepared scripts in the sandbox. Each has a database of its own, so none sees what another did."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from studyhall.core.errors import Unavailable
from studyhall.sandbox import Case, Limits, Program, Sandbox
from studyhall.sql.outcomes import STOPPED, SqlFailure, SqlOutcome, read_outcome
from studyhall.sql.steps import SqlScript

MOST_ROWS = 20_000
DEFAULT_SECONDS = 2.0
_OUTPUT_BYTES = 32 << 20
_SETUP_SECONDS = 10


@dataclass(frozen=True, eq=False)
class SqlTask:
    script: SqlScript
    after: SqlScript = field(default_factory=SqlScript)
    """Runs once the state has been read."""
    dumps: bool = False
    """The state is wanted even if nothing changed."""
    backwards: bool = False
    """Tables are read from their end, which shows whether a result depends on the order of storage."""


@dataclass(frozen=True)
class SqlTrial:
    tasks: Sequence[SqlTask]
    setup: SqlScript = field(default_factory=SqlScript)
    skips_failures: bool = False


@dataclass(frozen=True)
class TrialReport:
    outcomes: tuple[SqlOutcome, ...] = ()
    """One for each task, unless a setup failed."""
    setup_failure: SqlFailure | None = None
    skipped: tuple[int, ...] = ()


@dataclass(frozen=True)
class SqlBench:
    """A database as a setup leaves it, at one moment."""

    sandbox: Sandbox
    dialect: str
    setup: SqlScript = field(default_factory=SqlScript)
    now: str = field(default_factory=lambda: datetime.now().astimezone().strftime("%Y-%m-%d %H:%M:%S"))
    seconds: float = DEFAULT_SECONDS
    """For each task."""
    megabytes: int | None = None

    def run(self, trials: Sequence[SqlTrial]) -> list[TrialReport]:
        """Raises `Unavailable` if no SQL can be run here."""
        numbers = {task: at for at, task in enumerate(dict.fromkeys(t for one in trials for t in one.tasks))}
        request = {
            "dialect": self.dialect,
            "now": self.now,
            "seconds": self.seconds,
            "most_rows": MOST_ROWS,
            "setup": _steps(self.setup),
            "scripts": [
                {"steps": _steps(one.script), "after": _steps(one.after)}
                | {"dumps": one.dumps, "backwards": one.backwards}
                for one in numbers
            ],
            "trials": [
                {"setup": _steps(one.setup), "skips_failures": one.skips_failures}
                | {"scripts": [numbers[task] for task in one.tasks]}
                for one in trials
            ],
        }
        seconds = _SETUP_SECONDS + min(self.seconds * len(trials), 110)
        case, limits = Case(json.dumps(request)), Limits(seconds, self.megabytes, _OUTPUT_BYTES)
        runs = self.sandbox.run(Program("python", _guest()), [case], limits).runs
        if not runs or (runs[0].ending == "crashed" and not runs[0].stdout and "Error" in runs[0].stderr):
            raise Unavailable("sql.no_sqlite", cause=runs[0].stderr.strip().split("\n")[-1] if runs else "")
        lines = (json.loads(line) for line in runs[0].stdout.split("\n")[:-1])  # the last may be cut short
        if failure := _outcome(next(lines, None), SqlTask(self.setup)).failure:
            return [TrialReport(setup_failure=failure)] * len(trials)
        return [_report(trial, lines) for trial in trials]


def _report(trial: SqlTrial, lines: Iterator[Any]) -> TrialReport:
    filled = next(lines, None)
    if filled and (failure := _outcome(filled, SqlTask(trial.setup)).failure):
        return TrialReport(setup_failure=failure)
    reports = [next(lines, None) for _ in trial.tasks]
    outcomes = (
        _outcome(reports[0] if report == "same" else report, task)
        for report, task in zip(reports, trial.tasks, strict=True)
    )
    return TrialReport(tuple(outcomes), skipped=tuple(filled["skipped"]) if filled else ())


def _outcome(report: dict[str, Any] | None, task: SqlTask) -> SqlOutcome:
    return SqlOutcome(failure=STOPPED) if report is None else read_outcome(report, task.script, task.after)


def _steps(script: SqlScript) -> list[dict[str, Any]]:
    return [{"sql": step.sql, "ranking": step.ranking and step.ranking.sql} for step in script.steps]


@cache
def _guest() -> str:
    folder = files("studyhall.sql.guest")
    names = ("values", "dates", "connections", "runner")
    source = "\n".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in names)
    return re.sub(r"^from studyhall\S+ import (?:\([^)]*\)|.*)", "", source, flags=re.MULTILINE)
