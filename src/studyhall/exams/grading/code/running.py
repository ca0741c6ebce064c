"""Runs one answer against its tests, with the allowances that grading makes."""

from collections.abc import Sequence

from studyhall.exams.grading.code.allowances import forgiving_flags, second_try, unwrap
from studyhall.exams.grading.code.checkers import checked
from studyhall.exams.grading.code.programs import case_of, limits_of, program_of
from studyhall.exams.grading.code.verdicts import ProgramAttempt, fault_of, judge
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Execution, Sandbox


class ProgramRunner:
    """Its methods raise `Unavailable` if the fault is not the answer's."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def draft(self, question: CodeQuestion, source: str, *, visible_only: bool) -> DraftMark:
        tests = question.visible_tests if visible_only else question.all_tests
        return judge(question, tests, self.attempt(question, tests, source))

    def attempt(self, question: CodeQuestion, tests: Sequence[CodeTest], source: str) -> ProgramAttempt:
        """The program as written comes first, so that no allowance can fail one that works."""
        cases = [case_of(question, test) for test in tests]
        execution = self._execute(question, source, tests, cases)
        unwrapped = None
        if execution.compile_error is not None and (unwrapped := unwrap(source, question.language)):
            source = unwrapped.source
            execution = self._execute(question, source, tests, cases)
        if (error := execution.compile_error) and (flags := forgiving_flags(question.language, error)):
            forgiven = self._execute(question, source, tests[:1], cases[:1], flags)
            return ProgramAttempt(
                source, unwrapped, execution, {}, builds_elsewhere=forgiven.compile_error is None
            )
        again = {
            index: case
            for index, run in enumerate(execution.runs)
            if fault_of(question, tests[index], source, run)
            and (case := second_try(question.language, source, cases[index], run))
        }
        retried = [tests[index] for index in again]
        runs = self._execute(question, source, retried, list(again.values())).runs if again else ()
        return ProgramAttempt(source, unwrapped, execution, dict(zip(again, runs, strict=False)))

    def _execute(
        self,
        question: CodeQuestion,
        source: str,
        tests: Sequence[CodeTest],
        cases: Sequence[Case],
        flags: tuple[str, ...] = (),
    ) -> Execution:
        execution = self._sandbox.run(program_of(question, source, flags), cases, limits_of(question))
        return checked(self._sandbox, question, tests, execution)
