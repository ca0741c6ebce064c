"""Runs answers in the sandbox, several at a time."""

import asyncio
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from studyhall.core.errors import Unavailable
from studyhall.core.lanes import Lane
from studyhall.core.messages import Message
from studyhall.exams.grading.code.remarks import with_remarks
from studyhall.exams.grading.code.running import ProgramRunner
from studyhall.exams.grading.code.trials import run_on_input
from studyhall.exams.grading.code.verdicts import LONGEST_SOURCE
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.kinds.code import CodeQuestion, code_questions
from studyhall.exams.papers.schema import Paper
from studyhall.llm import Caller, Gateway
from studyhall.sandbox import Sandbox

if TYPE_CHECKING:
    from studyhall.exams.grading.sql.grader import SqlGrader
    from studyhall.exams.hints.hinter import Hinter
    from studyhall.exams.long_data import LongData


class CodeGrader:
    def __init__(
        self, sandbox: Sandbox, gateway: Gateway, data: "Callable[[], LongData] | None" = None
    ) -> None:
        """`data` is asked for only if a test refers to some, since it opens the school's database."""
        self._data = data
        self._sandbox = sandbox
        self._gateway = gateway
        self._lane = Lane("sandbox", sandbox.slots)
        self.programs = ProgramRunner(sandbox)

    @cached_property
    def sql(self) -> "SqlGrader":
        from studyhall.exams.grading.sql.grader import SqlGrader  # sqlglot is slow to import

        return SqlGrader(self._sandbox)

    @cached_property
    def hinter(self) -> "Hinter":
        from studyhall.exams.hints.hinter import Hinter  # grading alone needs no parsers

        return Hinter(self._sandbox, self.programs, lambda: self.sql)

    async def draft_all(
        self, question: CodeQuestion, sources: Mapping[str, str], caller: Caller
    ) -> dict[str, DraftMark]:
        """A draft for each source, by the same keys. A program handed in twice is run once."""
        try:
            question = await asyncio.to_thread(self.whole, question, caller.tenant_id)
        except Unavailable as error:
            return dict.fromkeys(sources, DraftMark.unjudged(question.points, error.message))
        # A few join the lane at a time, so that a student's trial run does not wait for a whole class.
        turn = asyncio.Semaphore(self._sandbox.slots)

        async def draft_one(source: str) -> DraftMark:
            async with turn:
                draft = await self._lane.run(self.draft, question, source)
            return await with_remarks(self._gateway, caller, question, source, draft)

        distinct = list(dict.fromkeys(sources.values()))
        drafts = dict(zip(distinct, await asyncio.gather(*map(draft_one, distinct)), strict=True))
        return {key: drafts[source] for key, source in sources.items()}

    def whole(
        self, question: CodeQuestion, tenant_id: str | None, *, visible_only: bool = False
    ) -> CodeQuestion:
        """With the long data that its tests refer to. Raises `Unavailable` if that is not to be had."""
        if not any(test.references for test in (question.visible_tests if visible_only else question.tests)):
            return question
        if self._data is None or tenant_id is None:
            raise Unavailable("exams.code_data_missing")
        return self._data().whole(tenant_id, question, visible_only=visible_only)

    def draft(self, question: CodeQuestion, source: str) -> DraftMark:
        if source.strip() in ("", question.starter.strip()):
            empty = Evidence(outcome="missed", message=Message("exams.objective_unanswered"))
            return DraftMark.certain(Decimal(0), question.points, "rule", empty)
        if not question.has_key:
            return DraftMark.unjudged(question.points, Message("exams.code_no_tests"))
        return self._run(question, source)

    async def try_visible(
        self, question: CodeQuestion, source: str, tenant_id: str | None = None
    ) -> list[Evidence]:
        """What a student is told of a trial run."""
        if not question.can_be_tried:
            return [Evidence(outcome="note", message=Message("exams.code_no_visible_tests"))]
        draft = await self._lane.run(self._run, question, source, tenant_id, visible_only=True)
        if draft.cause:  # its words are for whoever runs the server
            return [Evidence(outcome="warning", message=Message("exams.code_cannot_try"))]
        return list(draft.evidence)

    async def try_input(self, question: CodeQuestion, source: str, typed: str) -> list[Evidence]:
        """What a program does with a student's own input, or the rows that their query gives."""
        try:
            if question.language == "sql":
                return await self._lane.run(lambda: self.sql.own_rows(question, source))
            return await self._lane.run(run_on_input, self._sandbox, question, source, typed)
        except Unavailable:
            return [Evidence(outcome="warning", message=Message("exams.code_cannot_try"))]

    def check_solutions(self, paper: Paper, tenant_id: str | None = None) -> dict[str, DraftMark]:
        """How the reference solutions fare against their own tests, by question id."""
        return {
            question.id: self._run(question, question.solution, tenant_id)
            for question in code_questions(paper.questions).values()
            if question.has_key and question.solution.strip()
        }

    def _run(
        self, question: CodeQuestion, source: str, tenant_id: str | None = None, *, visible_only: bool = False
    ) -> DraftMark:
        if len(source) > LONGEST_SOURCE:
            return DraftMark.unjudged(
                question.points, Message("exams.code_too_long", {"limit": LONGEST_SOURCE})
            )
        grader = self.sql if question.language == "sql" else self.programs
        try:
            whole = self.whole(question, tenant_id, visible_only=visible_only)
            return grader.draft(whole, source, visible_only=visible_only)
        except Unavailable as error:
            return DraftMark.unjudged(question.points, error.message)


def shows_fault(check: DraftMark) -> bool:
    """Whether the check of a solution found the question wrong, and not merely beyond this machine."""
    if check.score is not None:
        return check.score < check.max
    is_broken = check.cause is not None and check.cause.key.startswith("exams.sql_broken_")
    return is_broken and any(item.outcome == "missed" for item in check.evidence)
