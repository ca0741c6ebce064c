"""Runs an answer as grading does, and makes a hint of what went wrong."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from studyhall.core.errors import Conflict, Refused, TooLarge, Unavailable
from studyhall.core.exclusion import OneAtATime
from studyhall.core.lanes import Lane
from studyhall.core.messages import Message
from studyhall.diagnosis.suspects.schemas import Suspect
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.grading.code.running import ProgramRunner
from studyhall.exams.grading.code.verdicts import LONGEST_SOURCE, ProgramAttempt, fault_of, judge
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.hints.from_drafts import cautions_of, hint_from_draft
from studyhall.exams.hints.schemas import CodeHint
from studyhall.exams.hints.searching import can_be_searched, searched_hint
from studyhall.exams.hints.wording import hint_from
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_parts import code_parts
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Sandbox

if TYPE_CHECKING:
    from studyhall.exams.grading.sql.grader import SqlGrader


class Hinter:
    def __init__(self, sandbox: Sandbox, programs: ProgramRunner, sql: "Callable[[], SqlGrader]") -> None:
        self._sandbox, self._programs, self._sql = sandbox, programs, sql
        self._lane = Lane("hints", max(sandbox.slots // 2, 1))  # the other slots are kept for running tests
        self._asking = OneAtATime("exams.still_running")

    async def for_student(
        self,
        student_id: str,
        question: CodeQuestion,
        tests: Sequence[CodeTest],
        source: str,
        *,
        with_hidden: bool = False,
    ) -> CodeHint:
        with self._asking.for_person(student_id):
            try:
                return await self._lane.run(self.hint, question, tests, source, with_hidden=with_hidden)
            except Unavailable as error:  # its words are for whoever runs the server
                raise Unavailable("exams.hint_cannot_run") from error

    def hint(
        self, question: CodeQuestion, tests: Sequence[CodeTest], source: str, *, with_hidden: bool = False
    ) -> CodeHint:
        """`tests` are the visible ones, or all `with_hidden`. Raises `Unavailable` if it cannot be run."""
        if not question.has_key:
            raise Conflict("exams.code_no_tests")
        if not (with_hidden or question.can_be_tried):
            raise Conflict("exams.code_no_visible_tests")
        if not source.strip():
            raise Refused("exams.hint_no_program")
        if len(source) > LONGEST_SOURCE:
            raise TooLarge("exams.code_too_long", limit=LONGEST_SOURCE)
        if question.language == "sql" or question.test_files:
            grader = self._sql() if question.language == "sql" else self._programs
            draft = grader.draft(question, source, visible_only=not with_hidden)
            if draft.cause:
                raise Unavailable(draft.cause.key, **draft.cause.params)
            details = [one.detail for one in sorted(draft.evidence, key=lambda one: one.teacher_only)]
            return _forbidden(question, source, draft) or hint_from_draft(question, source, draft, details)
        attempt = self._programs.attempt(question, tests, source)
        draft = judge(question, tests, attempt)
        if forbidden := _forbidden(question, attempt.source, draft):
            return forbidden
        if can_be_searched(question, tests, attempt):
            return searched_hint(self._sandbox, question, tests, attempt, cautions_of(draft))
        return hint_from_draft(question, attempt.source, draft, _errors(question, tests, attempt))


def _errors(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> list[str]:
    """Of each test's last try, which is the one with the fewest faults that cost no mark."""
    if attempt.execution.compile_error is not None:
        return [attempt.execution.compile_error]
    runs = dict(enumerate(attempt.execution.runs)) | dict(attempt.second_tries)
    failed = [at for at, run in runs.items() if fault_of(question, tests[at], attempt.source, run)]
    return [runs[at].stderr for at in sorted(failed, key=lambda at: tests[at].hidden) if runs[at].status]


def _forbidden(question: CodeQuestion, source: str, draft: DraftMark) -> CodeHint | None:
    what = [one.message for one in draft.evidence if one.message.key == "exams.code_forbidden"]
    uses = forbidden_uses(source, question.language, question.forbidden) if what else {}
    lines = dict.fromkeys(source.count("\n", 0, start) + 1 for start, _ in uses.values())
    suspects = [Suspect(line, "forbidden", "forbidden") for line in lines]
    idea = Message("exams.hint_sql_idea_forbidden") if question.language == "sql" else None
    return hint_from(what, suspects, code_parts(source, question.language), idea) if what else None
