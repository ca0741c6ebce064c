"""Runs an answer as grading does, and makes a hint of what went wrong."""

from collections.abc import Callable, Sequence

from studyhall.core.errors import Conflict, Refused, TooLarge, Unavailable
from studyhall.core.exclusion import OneAtATime
from studyhall.core.lanes import Lane
from studyhall.core.messages import Message
from studyhall.diagnosis.suspects.locating import suspects_of_build, suspects_of_runs
from studyhall.diagnosis.suspects.schemas import Suspect, TestedCase
from studyhall.diagnosis.suspects.traces import shared_start
from studyhall.exams.grading.code.allowances import second_try
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.grading.code.programs import program_of
from studyhall.exams.grading.code.verdicts import LONGEST_SOURCE, ProgramAttempt, fault_of, judge
from studyhall.exams.hints.schemas import CodeHint, HintStep
from studyhall.exams.hints.wording import hint_from
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Limits, Run, Sandbox

Attempts = Callable[[CodeQuestion, Sequence[CodeTest], str], ProgramAttempt]
_NOT_ITS_FAULT = {
    "exams.code_lacks_library",
    "exams.code_windows_only",
    "exams.code_newer_language",
    "exams.code_compiler_stopped",
}


class Hinter:
    def __init__(self, sandbox: Sandbox, attempt: Attempts) -> None:
        self._sandbox, self._attempt = sandbox, attempt
        self._lane = Lane("hints", max(sandbox.slots // 2, 1))  # the other slots are kept for running tests
        self._asking = OneAtATime("exams.still_running")

    async def for_student(
        self, student_id: str, question: CodeQuestion, tests: Sequence[CodeTest], source: str
    ) -> CodeHint:
        with self._asking.for_person(student_id):
            try:
                return await self._lane.run(self.hint, question, tests, source)
            except Unavailable as error:  # its words are for whoever runs the server
                raise Unavailable("exams.hint_cannot_run") from error

    def hint(self, question: CodeQuestion, tests: Sequence[CodeTest], source: str) -> CodeHint:
        """Raises `Unavailable` if the sandbox cannot run the program."""
        if not tests:
            raise Conflict("exams.code_no_visible_tests" if question.tests else "exams.code_no_tests")
        if not source.strip():
            raise Refused("exams.hint_no_program")
        if len(source) > LONGEST_SOURCE:
            raise TooLarge("exams.code_too_long", limit=LONGEST_SOURCE)
        attempt = self._attempt(question, tests, source)
        told = {item.message.key for item in judge(question, tests, attempt).evidence}
        caution = [Message("exams.hint_sandbox_lacks")] if told & _NOT_ITS_FAULT else []
        program = program_of(question, attempt.source)
        if (error := attempt.execution.compile_error) is not None:
            suspects = suspects_of_build(self._sandbox, program, error)
            return hint_from([Message("exams.code_not_compiled"), *caution], suspects)
        if uses := forbidden_uses(attempt.source, question.language, question.forbidden):
            return _forbidden(attempt.source, uses)
        tested = [_tested(question, test, attempt, at) for at, test in enumerate(tests)]
        failing = [at for at, one in enumerate(tested) if not one.passes(one.run)]
        count = Message("exams.code_passed", {"passed": len(tests) - len(failing), "total": len(tests)})
        if not failing:
            return CodeHint((HintStep("what", (count, Message("exams.hint_none_needed"))),), is_failing=False)
        named = min(failing, key=lambda at: tests[at].hidden)
        fault = fault_of(question, tests[named], attempt.source, tested[named].run)
        limits = Limits(question.time_limit, question.memory_limit)
        return hint_from(
            [count, Message(f"exams.code_{fault}", {"number": named + 1}), *caution],
            suspects_of_runs(self._sandbox, program, tested, limits),
        )


def _forbidden(source: str, uses: dict[str, tuple[int, int]]) -> CodeHint:
    lines = dict.fromkeys(source.count("\n", 0, start) + 1 for start, _ in uses.values())
    what = [Message("exams.code_forbidden", {"name": name}) for name in uses]
    return hint_from(what, [Suspect(line, "forbidden", "forbidden") for line in lines])


def _tested(question: CodeQuestion, test: CodeTest, attempt: ProgramAttempt, at: int) -> TestedCase:
    """Under grading's allowances, so that a prompt that costs no mark is not blamed."""
    source, run, again = attempt.source, attempt.execution.runs[at], attempt.second_tries.get(at)
    case, expected = Case(test.input, test.call, test.code), test.expect or test.output or ""

    def passes(run: Run) -> bool:
        return fault_of(question, test, source, run) is None

    def right_start(run: Run | None) -> int:
        return shared_start(run.stdout, expected) if run else 0

    if again and run.ending != "time_limit" and (passes(again) or right_start(again) >= right_start(run)):
        case, run = second_try(question.language, source, case, run) or case, again
    elif not (passes(run) or right_start(run)):  # once it is repaired, its prompts will be left out
        case = second_try(question.language, source, case, Run("finished")) or case
    return TestedCase(case, run, passes, expected, question.compare == "exact")
