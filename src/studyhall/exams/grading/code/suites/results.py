"""The cases of a question's test files, and what became of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from studyhall.exams.grading.drafts import Evidence

Rows = tuple[int, ...] | None
"""Of a test function: 0 alone, or its sets of parameters from 1 on. None if they are not known beforehand."""
Census = Mapping[str, Mapping[str, Rows]]
"""By file and by function."""
UNTRIED = "case_untried"


@dataclass(frozen=True)
class SuiteCase:
    file: str
    function: str
    row: int | None
    """None stands for all its rows, which then pass or fail together."""


@dataclass(frozen=True)
class CaseFailure:
    fault: str
    """As in the key of its message."""
    words: str = ""
    """The framework's or the compiler's. They quote the test."""


@dataclass
class FileRun:
    rows: dict[str, dict[int, CaseFailure | None]] = field(default_factory=dict)
    """By function. None is a pass."""
    trouble: CaseFailure | None = None
    """Why the other cases did not run."""
    changed: str = ""
    """A part of the framework that was replaced during the run."""

    def failure_of(self, case: SuiteCase) -> CaseFailure | None:
        rows = self.rows.get(case.function, {})
        unrun = rows.get(0) or self.trouble or CaseFailure("case_not_run")
        if case.row is not None:
            return rows.get(case.row, unrun)
        is_whole = rows and not (self.trouble and self.trouble.fault == UNTRIED)
        return next(filter(None, rows.values()), None if is_whole else unrun)


@dataclass(frozen=True)
class SuiteResult:
    case: SuiteCase
    hidden: bool
    failure: CaseFailure | None
    fails_solution: bool = False
    """The teacher's own solution does not pass it."""


@dataclass(frozen=True)
class SuiteAttempt:
    results: tuple[SuiteResult, ...] = ()
    compile_error: str | None = None
    import_error: str = ""
    """Both are of the answer on its own, with no test file near it."""
    signs: tuple[Evidence, ...] = ()
    """That the answer reaches for the framework."""


def cases_in(census: Census) -> list[SuiteCase]:
    return [
        SuiteCase(file, function, row)
        for file, functions in census.items()
        for function, rows in functions.items()
        for row in rows or [None]
    ]
