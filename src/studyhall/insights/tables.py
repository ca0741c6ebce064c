from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped

from studyhall.db import Row, references


class RetryRow(Row):
    """A student's latest try at a question that they got wrong. No mark depends on it."""

    __tablename__ = "notebook_retries"
    __table_args__ = (UniqueConstraint("student_id", "exam_id", "question_id"),)

    student_id: Mapped[str] = references("users")
    exam_id: Mapped[str] = references("exams")
    question_id: Mapped[str]
    retry: Mapped[dict[str, Any]]
