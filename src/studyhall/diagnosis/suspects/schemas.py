"""A program's tests, the small changes that are tried on it, and the lines that come under suspicion."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from studyhall.diagnosis.schemas import Finding
from studyhall.sandbox import Case, Run

Theme = Literal[
    "boundary",
    "condition",
    "arithmetic",
    "division",
    "precedence",
    "constant",
    "variable",
    "update",
    "result",
    "flow",
    "order",
    "surplus",
    "function",
    "equality",
    "reading",
    "text",
    "printed_value",
    "missing_output",
    "endless",
    "status",
    "forbidden",
]
"""What a student should think about. The message `diagnosis.theme_THEME` says it, and names no repair."""
Basis = Literal[
    "compiler",
    "database",
    "stopped",
    "repair",
    "partial_repair",
    "printed",
    "ended",
    "endless",
    "forbidden",
    "guess",
]
"""Why a line is suspected. `guess`: little more is known than that failing tests run it."""


@dataclass(frozen=True)
class TestedCase:
    """A test, and what the program as written did in it."""

    __test__ = False

    case: Case
    run: Run
    passes: Callable[[Run], bool]
    expected: str
    """The output; for a call, the value."""
    exact: bool = False
    """Whether spaces at the ends of lines count."""
    is_literal: bool = True
    """Whether the first character that differs from `expected` is a mistake."""

    def result_of(self, run: Run) -> str:
        return run.stdout if self.case.call is None else "".join(run.values[:1])


@dataclass(frozen=True)
class Replacement:
    """Of the bytes from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Repair:
    """A small change that may or may not help. It is never shown."""

    replacements: tuple[Replacement, ...]
    lines: tuple[int, ...]
    theme: Theme
    plausibility: float
    """From 0 to 1: how like a beginner's slip it is, rather than a way round the tests."""


@dataclass(frozen=True)
class Suspect:
    line: int
    basis: Basis
    theme: Theme | None = None
    finding: Finding | None = None
    """Its parameters and values may be a hidden test's."""
