"""Runs one answer against its tests, with the allowances that grading makes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from studyhall.core.errors import Unavailable
from studyhall.core.messages import Message
from studyhall.exams.grading.code.allowances import as_imported, forgiving_flags, second_try, unwrap
from studyhall.exams.grading.code.checkers import checked
from studyhall.exams.grading.code.comparison import settled
from studyhall.exams.grading.code.controls import ControlRuns
from studyhall.exams.grading.code.expectations import may_be_text
from studyhall.exams.grading.code.idle_passes import idle_passes
from studyhall.exams.grading.code.programs import case_of, limits_of, program_of
from studyhall.exams.grading.code.statements.building import StatementRunner, StatementRuns
from studyhall.exams.grading.code.statements.seals import NOT_COMPILED
from studyhall.exams.grading.code.suites.runner import SuiteRunner
from studyhall.exams.grading.code.verdicts import ProgramAttempt, fault_of, judge, passed_in
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Execution, Run, Sandbox


class ProgramRunner:
    """Its methods raise `Unavailable` if the fault is not the answer's."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._suites = SuiteRunner(sandbox)
        self._controls = ControlRuns(self._execute)

    def draft(self, question: CodeQuestion, source: str, *, visible_only: bool) -> DraftMark:
        tests = question.visible_tests if visible_only else question.all_tests
        attempt = self.attempt(question, tests, source)
        has_files = question.visible_test_files if visible_only else question.test_files
        if has_files and attempt.execution.compile_error is None:
            attempt = self._with_test_files(question, attempt, visible_only)
            if not tests and not attempt.suite.results and attempt.suite.compile_error is None:
                raise Unavailable("exams.suite_no_cases")
        draft = judge(question, tests, attempt)
        if draft.score and (doubt := self._doubt_of_passes(question, tests, attempt, visible_only)):
            return draft.doubted(doubt)
        return draft

    def _doubt_of_passes(
        self, question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt, visible_only: bool
    ) -> Evidence | None:
        cases = attempt.suite.results
        codes = [test.call or test.code for test in tests]
        codes += [question.test_files[one.case.file] for one in cases]

        def control(source: str, places: set[int]) -> set[int]:
            some = {at: tests[at] for at in sorted(places) if at < len(tests)}
            runs = dict(zip(some, self._controls.of(question, source, [*some.values()]), strict=True))
            try:
                runs = self._checked(question, tests, runs)
                passed = {at for at, run in runs.items() if not fault_of(question, tests[at], source, run)}
                if len(some) < len(places):
                    results = self._suites.attempt(question, source, visible_only=visible_only).results
                    passed |= {at for at, one in enumerate(results, len(tests)) if not one.failure}
            except Unavailable:  # a checker need not be ready for a program that does nothing
                return set()
            return passed & places

        passed = {at: codes[at] for at in passed_in(question, tests, attempt)}
        if not (idle := idle_passes(question, attempt.source, passed, control)):
            return None
        is_hidden = [*(test.hidden for test in tests), *(one.hidden for one in cases)][min(idle)]
        message = Message("exams.code_idle_pass", {"number": min(idle) + 1})
        return Evidence(outcome="warning", message=message, teacher_only=is_hidden)

    def _with_test_files(
        self, question: CodeQuestion, attempt: ProgramAttempt, visible_only: bool
    ) -> ProgramAttempt:
        suite = self._suites.attempt(question, attempt.source, visible_only=visible_only)
        if suite.compile_error is not None and (unwrapped := unwrap(attempt.source, question.language)):
            attempt = replace(attempt, source=unwrapped.source, unwrapped=unwrapped)
            suite = self._suites.attempt(question, attempt.source, visible_only=visible_only)
        return replace(
            attempt, suite=suite, execution=replace(attempt.execution, compile_error=suite.compile_error)
        )

    def attempt(self, question: CodeQuestion, tests: Sequence[CodeTest], source: str) -> ProgramAttempt:
        """The program as written comes first, so that no allowance can fail one that works."""
        cases = {at: case_of(question, test) for at, test in enumerate(tests)}
        first = self._execute(question, source, tests, cases)
        unwrapped = None
        if first.compile_error is not None and (unwrapped := unwrap(source, question.language)):
            source = unwrapped.source
            first = self._execute(question, source, tests, cases)
        if (error := first.compile_error) is not None:
            flags = forgiving_flags(question.language, error)
            builds = (
                bool(flags)
                and self._execute(question, source, tests, {0: cases[0]}, flags).compile_error is None
            )
            return ProgramAttempt(
                source, unwrapped, Execution(compile_error=error), {}, builds_elsewhere=builds
            )
        runs = self._checked(question, tests, first.runs)
        runs |= self._apart_from_hidden(question, source, tests, runs)
        execution = Execution(tuple(runs[at] for at in cases), warnings=first.warnings)
        failed = {at: run for at, run in runs.items() if fault_of(question, tests[at], source, run)}
        trimmed = self._without_own_output(question, tests, first, failed)
        again = {}
        for at, run in failed.items():
            if at not in trimmed or fault_of(question, tests[at], source, trimmed[at]):
                case = second_try(question.language, source, cases[at], run)
                if case := as_imported(question.language, source, case or cases[at]) or case:
                    again[at] = case
        second = self._execute(question, source, tests, again)
        retried = self._checked(question, tests, second.runs)
        wrong = {at: run for at, run in retried.items() if fault_of(question, tests[at], source, run)}
        retried |= self._without_own_output(question, tests, second, wrong)
        return ProgramAttempt(source, unwrapped, execution, trimmed | retried)

    def _apart_from_hidden(
        self, question: CodeQuestion, source: str, tests: Sequence[CodeTest], runs: Mapping[int, Run]
    ) -> dict[int, Run]:
        """A failing visible test shows what it printed, which could have been read from the build."""
        if question.language not in ("c", "cpp", "java") or not any(
            test.code and test.hidden for test in tests
        ):
            return {}
        shown = {
            at: case_of(question, test)
            for at, test in enumerate(tests)
            if test.code
            and not test.hidden
            and fault_of(question, test, source, runs[at]) not in (None, NOT_COMPILED)
        }
        return self._checked(question, tests, self._execute(question, source, tests, shown).runs)

    def _without_own_output(
        self,
        question: CodeQuestion,
        tests: Sequence[CodeTest],
        found: StatementRuns,
        failed: Mapping[int, Run],
    ) -> dict[int, Run]:
        """What a program prints with no input to answer is its author's trial of it."""
        runs = {
            at: replace(found.runs[at], stdout=output)
            for at, output in found.tested_outputs.items()
            if at in failed and output.strip() and not tests[at].input
        }
        return self._checked(question, tests, runs)

    def _checked(
        self, question: CodeQuestion, tests: Sequence[CodeTest], runs: Mapping[int, Run]
    ) -> dict[int, Run]:
        solution = (
            partial(self._controls.of, question, question.solution) if question.solution.strip() else None
        )
        execution = checked(
            self._sandbox, question, [tests[at] for at in runs], Execution(tuple(runs.values())), solution
        )
        found = dict(zip(runs, execution.runs, strict=True))
        if solution is None or question.checker:
            return found
        unsettled = {at: text for at in runs if (text := tests[at].expect) and may_be_text(text)}
        for at, run in zip(
            unsettled, solution([tests[at] for at in unsettled]) if unsettled else (), strict=True
        ):
            found[at] = settled(question, unsettled[at], found[at], run)
        return found

    def _execute(
        self,
        question: CodeQuestion,
        source: str,
        tests: Sequence[CodeTest],
        cases: Mapping[int, Case],
        flags: tuple[str, ...] = (),
    ) -> StatementRuns:
        """Tests that are code share one build, and those that start the program share another."""
        coded = {at: tests[at] for at in cases if tests[at].is_code}
        found = (
            StatementRunner(self._sandbox, question, source, flags).run(coded, cases)
            if coded
            else StatementRuns()
        )
        plain = {at: case for at, case in cases.items() if at not in coded}
        if not plain or found.compile_error is not None:
            return found
        execution = self._sandbox.run(
            program_of(question, source, flags), list(plain.values()), limits_of(question)
        )
        if (error := execution.compile_error) is None:
            found.runs |= zip(plain, execution.runs, strict=True)
            found.warnings += execution.warnings
        elif coded:  # it may lack only a `main`
            found.runs |= dict.fromkeys(plain, Run("crashed", stderr=error, report=NOT_COMPILED))
        else:
            found.compile_error = error
        return found
