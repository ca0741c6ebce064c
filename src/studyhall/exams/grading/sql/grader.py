"""Drafts the mark of an SQL answer."""

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sandbox import Sandbox


class SqlGrader:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def draft(self, question: CodeQuestion, source: str, *, visible_only: bool) -> DraftMark:
        """Raises `Unavailable` if the fault is not the answer's."""
        return DraftMark.unjudged(question.points, Message("exams.code_no_tests"))
