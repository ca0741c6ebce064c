"""A hint from watching a program's lines and trying small repairs on it."""

from collections.abc import Sequence

from studyhall.core.messages import Message
from studyhall.diagnosis.suspects.locating import suspects_of_build, suspects_of_runs
from studyhall.diagnosis.suspects.schemas import TestedCase
from studyhall.diagnosis.suspects.search import ALLOWANCES
from studyhall.diagnosis.suspects.traces import shared_start
from studyhall.exams.grading.code.allowances import second_try
from studyhall.exams.grading.code.programs import case_of, program_of
from studyhall.exams.grading.code.verdicts import ProgramAttempt, fault_of
from studyhall.exams.hints.schemas import CodeHint
from studyhall.exams.hints.wording import hint_from, nothing_to_mend
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Limits, Run, Sandbox

MOST_WATCHED = 20
"""Of the tests that fail, and of those that pass. The shortest are taken."""


def can_be_searched(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> bool:
    """The search runs one file by itself, and compares what it prints or returns."""
    if question.language not in ALLOWANCES or files_in(attempt.source):
        return False
    if question.checker or question.reads or question.writes:
        return False
    if any(test.raises or (test.code and question.language != "python") for test in tests):
        return False
    program = program_of(question, attempt.source)
    if program.files or program.source != attempt.source:
        return False
    return not any(_tries_itself(question, tests[at], attempt, at) for at in attempt.second_tries)


def _tries_itself(question: CodeQuestion, test: CodeTest, attempt: ProgramAttempt, at: int) -> bool:
    """Grading looks past a program's own trial of its functions, which the search would blame."""
    run, again = attempt.execution.runs[at], attempt.second_tries[at]
    if not (test.code or test.call) or second_try(
        question.language, attempt.source, case_of(question, test), run
    ):
        return False
    return again.ending != run.ending or (bool(test.code) and again.stdout != run.stdout)


def searched_hint(
    sandbox: Sandbox,
    question: CodeQuestion,
    tests: Sequence[CodeTest],
    attempt: ProgramAttempt,
    cautions: Sequence[Message],
) -> CodeHint:
    program = program_of(question, attempt.source)
    if (error := attempt.execution.compile_error) is not None:
        suspects = suspects_of_build(sandbox, program, error)
        return hint_from([Message("exams.code_not_compiled"), *cautions], suspects)
    tested = [_tested(question, test, attempt, at) for at, test in enumerate(tests)]
    failing = [at for at, one in enumerate(tested) if not one.passes(one.run)]
    count = Message("exams.code_passed", {"passed": len(tests) - len(failing), "total": len(tests)})
    if not failing:
        return nothing_to_mend([count])
    named = min(failing, key=lambda at: tests[at].hidden)
    fault = fault_of(question, tests[named], attempt.source, tested[named].run)
    watched = [
        at
        for some in (failing, set(range(len(tests))) - set(failing))
        for at in sorted(some, key=lambda at: (len(tests[at].input), at))[:MOST_WATCHED]
    ]
    limits = Limits(question.time_limit, question.memory_limit)
    return hint_from(
        [count, Message(f"exams.code_{fault}", {"number": named + 1}), *cautions],
        suspects_of_runs(sandbox, program, [tested[at] for at in sorted(watched)], limits),
    )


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
    is_literal = question.compare != "tokens" and question.tolerance is None and not question.ignore_case
    return TestedCase(case, run, passes, expected, question.compare == "exact", is_literal)
