from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped

from studyhall.db import Row, references


class InterviewRow(Row):
    __tablename__ = "interviews"
    __table_args__ = (UniqueConstraint("user_id", "session_id"),)

    user_id: Mapped[str] = references("users")
    resume_review_id: Mapped[str | None] = references("resume_reviews")
    session_id: Mapped[str | None]
    """The orchestrator's session, if it began there."""
    opening: Mapped[str]
    """A digest of the message that began that session, which is no answer if it comes again."""
    turns: Mapped[int]
    """A write must name the count that it read, so of two at once only one lands."""
    state: Mapped[dict[str, Any]]


class TeacherQuestionRow(Row):
    __tablename__ = "interview_questions"

    author_id: Mapped[str | None] = references("users", ondelete="SET NULL")
    question: Mapped[dict[str, Any]]
