"""What a program gave as its output, and what the question's checker says of it."""

from collections.abc import Sequence
from dataclasses import replace

from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Execution, Sandbox


def checked(
    sandbox: Sandbox, question: CodeQuestion, tests: Sequence[CodeTest], execution: Execution
) -> Execution:
    """A file that the question has written takes the place of standard output."""
    if question.writes is None:
        return execution
    return replace(execution, runs=tuple(replace(run, stdout=run.collected or "") for run in execution.runs))
