"""Compiles an answer once with all its tests. A test that does not compile against it costs only itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from studyhall.exams.grading.code.programs import limits_of
from studyhall.exams.grading.code.statements.seals import NOT_COMPILED, Seal
from studyhall.exams.grading.code.statements.staging import idle_case, sealed_case, staged
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Execution, Run, Sandbox

MOST_BUILDS = 12
UNTRIED = "studyhall_untried"
"""In place of a compiler's message, for a test that was given up on."""
_NODE_REFUSAL = "studyhall_not_compiled\n"
_BLAME = re.compile(
    r"^(?:\./)?studyhall_test_(\d+)(?:\.java)?:[\d:]+ +(?:(?:fatal )?error: |required from here)"
    r"|in function [`‘']studyhall_test_(\d+)[^\n]*\n[^\n]*undefined reference",
    re.M,
)
_OF_OWN_MAIN = re.compile(r"studyhall_own_main[^\n]*(?:\n(?![^\n]*In function)[^\n]*)*")
_OUR_NAME = re.compile(r"studyhall_test_\d+(?:\.java)?")


@dataclass
class StatementRuns:
    """By the tests' numbers."""

    runs: dict[int, Run] = field(default_factory=dict)
    tested_outputs: dict[int, str] = field(default_factory=dict)
    """What the statements alone printed, where the program printed before them."""
    compile_error: str | None = None
    """Of the answer on its own, so it quotes no test."""
    warnings: str = ""


class StatementRunner:
    def __init__(self, sandbox: Sandbox, question: CodeQuestion, answer: str, flags: tuple[str, ...]) -> None:
        self._sandbox, self._question, self._answer, self._flags = sandbox, question, answer, flags
        self._with_usual_names = True
        self._seal = Seal()

    def run(self, tests: Mapping[int, CodeTest], cases: Mapping[int, Case]) -> StatementRuns:
        found = StatementRuns()
        error = self._try(tests, cases, found)
        if error is None or self._question.language in ("python", "javascript"):
            found.compile_error = error
            return found
        if (own_error := self._error_alone()) is not None:
            # A name of the student's may clash with one in a header that they never asked for.
            self._with_usual_names = False
            if self._question.language == "java" or self._error_alone() is not None:
                return StatementRuns(compile_error=own_error)
            error = self._try(tests, cases, found)
        failed, builds = [(dict(tests), error)], 0
        while failed:
            batch, error = failed.pop()
            for part in _without_the_faulty(batch, error, found) if error is not None else ():
                if (builds := builds + 1) > MOST_BUILDS:
                    found.runs |= dict.fromkeys(part, Run("crashed", stderr=UNTRIED, report=NOT_COMPILED))
                else:
                    failed.append((part, self._try(part, cases, found)))
        return found

    def _try(
        self, tests: Mapping[int, CodeTest], cases: Mapping[int, Case], found: StatementRuns
    ) -> str | None:
        """Adds the runs to `found`, or gives the compiler's message."""
        sealed = [sealed_case(self._question, test, at, cases[at], self._seal) for at, test in tests.items()]
        execution = self._execute(tests, sealed)
        for (at, test), run in zip(tests.items(), execution.runs, strict=False):
            if run.stderr.startswith(
                _NODE_REFUSAL
            ):  # a program could say so itself, of what a hidden test gave it
                alone = self._execute({}, [idle_case(self._question)]).runs[0].stderr
                if alone.startswith(_NODE_REFUSAL):
                    return alone.removeprefix(_NODE_REFUSAL)
            found.runs[at], tested = self._seal.opened(test, run)
            if tested is not None:
                found.tested_outputs[at] = tested
        found.warnings += execution.warnings
        return execution.compile_error

    def _error_alone(self) -> str | None:
        return self._execute({}, [idle_case(self._question)]).compile_error

    def _execute(self, tests: Mapping[int, CodeTest], cases: list[Case]) -> Execution:
        program = staged(
            self._question, self._answer, tests, self._flags, with_usual_names=self._with_usual_names
        )
        execution = self._sandbox.run(program, cases, limits_of(self._question))
        error = execution.compile_error and execution.compile_error.replace("studyhall_own_main", "main")
        return replace(execution, compile_error=error, warnings=_OF_OWN_MAIN.sub("", execution.warnings))


def _without_the_faulty(
    tests: dict[int, CodeTest], error: str, found: StatementRuns
) -> list[dict[int, CodeTest]]:
    """Records the tests that the compiler blames, and gives the batches to build next."""
    blamed: dict[int, str] = {}
    for place in _BLAME.finditer(error):
        lines = error[place.start() : place.start() + 2000].split("\n")
        if place[2]:
            words = lines[1].rpartition("): ")[2]
        elif ".java" in place[0]:  # it quotes the line, and points at the place
            words = "\n".join(
                [lines[0], *(line for line in lines[3:5] if line.startswith(("  symbol", "  location")))]
            )
        else:  # a template's error comes after the line that used it
            words = next((line for line in lines if "error: " in line), lines[0])
        blamed.setdefault(int(place[1] or place[2]), words)
    if len(tests) == 1:
        blamed.setdefault(next(iter(tests)), error)
    for at in blamed.keys() & tests.keys():
        found.runs[at] = Run("crashed", stderr=_OUR_NAME.sub("test", blamed[at]), report=NOT_COMPILED)
    left = [(at, test) for at, test in tests.items() if at not in blamed]
    half = len(left) // 2 if len(left) == len(tests) else 0
    return [dict(part) for part in (left[:half], left[half:]) if part]
