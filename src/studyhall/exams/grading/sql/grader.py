"""Drafts the mark of an SQL answer."""

import hashlib
import threading
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar

from cachetools import TTLCache

from studyhall.core.errors import Refused, Unavailable
from studyhall.core.language import LANGUAGES, language_of
from studyhall.core.messages import Message
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.grading.sql.allowances import TIGHT_COMMENT, tidied
from studyhall.exams.grading.sql.asks import unmet_asks
from studyhall.exams.grading.sql.attempts import attempt, passing_part
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.explaining import broken_question, fault_evidence
from studyhall.exams.grading.sql.generating.search import HiddenData, hidden_data
from studyhall.exams.grading.sql.own_rows import rows_of
from studyhall.exams.grading.sql.reference import BrokenQuestionError, SolutionRuns, bench_of, run_solution
from studyhall.exams.grading.sql.verdicts import judge
from studyhall.exams.grading.sql.weak_passes import is_idle, weakness_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sandbox import Sandbox
from studyhall.sql.steps import SqlFault

LONGEST_SQL = 20_000
"""It is parsed in the server, which a longer one would hold up."""
_KEPT_SECONDS = 900
_Made = TypeVar("_Made")


class SqlGrader:
    """Safe to share between threads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._kept: TTLCache[tuple[str, bytes], _Once] = TTLCache(64, _KEPT_SECONDS)
        self._keeping = threading.Lock()

    def draft(self, question: CodeQuestion, source: str, *, visible_only: bool) -> DraftMark:
        """Raises `Unavailable` if the fault is not the answer's."""
        try:
            runs = self._once(run_solution, question)
        except BrokenQuestionError as error:
            return DraftMark.unjudged(question.points, *broken_question(error))
        if len(source) > max(LONGEST_SQL, 2 * len(question.solution)):
            return DraftMark.unjudged(question.points, Message("exams.code_too_long", {"limit": LONGEST_SQL}))
        draft = self._draft(question, runs, source, visible_only)
        if draft.score == draft.max or (tidy := tidied(source, runs.bench.dialect)) is None:
            return draft
        again = self._draft(question, runs, tidy.source, visible_only)
        if (again.score or 0) < (draft.score or 0):
            return draft
        if tidy.may_have_cut and again.score != again.max:
            again = again.doubted(Evidence(outcome="warning", message=Message("exams.code_may_be_cut")))
        kept = [one if tidy.keeps_places else one.model_copy(update={"span": None}) for one in again.evidence]
        notes = [Evidence(outcome="note", message=note) for note in tidy.notes]
        if again.score and TIGHT_COMMENT in tidy.notes:
            again = again.doubted()
        return again.model_copy(update={"evidence": (*kept, *notes)})

    def own_rows(self, question: CodeQuestion, source: str) -> list[Evidence]:
        """What the statements give on the data of `setup`. It tells nothing of the solution."""
        if len(source) > LONGEST_SQL:
            return [
                Evidence(outcome="warning", message=Message("exams.code_too_long", {"limit": LONGEST_SQL}))
            ]
        try:
            return rows_of(self._once(bench_of, question), source, language_of(question.text))
        except (BrokenQuestionError, Unavailable):  # their words are for the teacher
            return [Evidence(outcome="warning", message=Message("exams.code_cannot_try"))]

    def hidden_data(self, question: CodeQuestion, seed: int = 0) -> HiddenData:
        """Raises `Refused` if the question does not run, and `Unavailable` if nothing does."""
        if question.language != "sql" or not question.has_key:
            raise Refused("exams.sql_data_needs_solution")
        try:
            return hidden_data(self._sandbox, question, seed)
        except BrokenQuestionError as error:
            cause, fault = broken_question(error)
            why = {
                one: f"{cause.render(one)} {fault.message.render(one)} {fault.detail}" for one in LANGUAGES
            }
            raise Refused("exams.sql_data_broken", why=why) from None

    def _draft(
        self, question: CodeQuestion, runs: SolutionRuns, source: str, visible_only: bool
    ) -> DraftMark:
        wanted = [one for one in runs.expectations if not (visible_only and one.test.hidden)]
        if not wanted:
            return DraftMark.unjudged(question.points, Message("exams.code_no_visible_tests"))
        verdicts = attempt(runs, wanted, source, CellRule.of(question))
        draft = judge(question, runs, [one.test for one in wanted], verdicts)
        if visible_only:
            draft = draft.model_copy(
                update={"evidence": tuple(one for one in draft.evidence if not one.teacher_only)}
            )
        if uses := forbidden_uses(source, "sql", question.forbidden):
            named = (
                Evidence(outcome="missed", message=Message("exams.code_forbidden", {"name": name}), span=span)
                for name, span in uses.items()
            )
            return DraftMark.certain(Decimal(0), question.points, "sandbox", *draft.evidence).doubted(*named)
        if visible_only:
            return draft
        is_sure_loss = draft.score != draft.max and not draft.needs_review
        if is_sure_loss and (part := passing_part(runs, source, CellRule.of(question))):
            return draft.doubted(
                Evidence(outcome="warning", message=Message("exams.sql_part_passes"), span=part)
            )
        if not draft.score:
            return draft
        if unmet := [*unmet_asks(question, runs, verdicts[0])]:
            draft = draft.doubted(*(Evidence(outcome="warning", message=one) for one in unmet))
        if weakness := weakness_of(runs, verdicts[0].script, [one.outcome for one in verdicts]):
            message = Message(f"exams.sql_{weakness}")
            return draft.doubted(Evidence(outcome="warning", message=message, teacher_only=True))
        if source == question.solution:
            faults: tuple[SqlFault, ...] = (*runs.solution.inexact[:1], *runs.solution.lax[:1])
            notes = [fault_evidence(one) for one in faults]
            notes += [Evidence(outcome="warning", message=Message("exams.sql_idle_data"))] * is_idle(runs)
            private = (one.model_copy(update={"teacher_only": True}) for one in notes)
            return draft.model_copy(update={"evidence": (*draft.evidence, *private)})
        return draft

    def _once(self, make: Callable[[Sandbox, CodeQuestion], _Made], question: CodeQuestion) -> _Made:
        key = make.__name__, hashlib.sha256(repr(question).encode(errors="replace")).digest()
        with self._keeping:
            once = self._kept.setdefault(key, _Once())
        with once.lock:
            if once.made is None:
                try:
                    once.made = make(self._sandbox, question)
                except BrokenQuestionError as error:
                    once.made = error
        if isinstance(once.made, BrokenQuestionError):
            raise once.made.with_traceback(None)
        return once.made  # type: ignore[return-value]


class _Once:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.made: object = None
