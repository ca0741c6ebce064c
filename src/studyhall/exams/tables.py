from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, Numeric, PrimaryKeyConstraint, Text, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from studyhall.db import Base, Row, TenantOwned, references

SheetStatus = Literal["current", "replaced", "unmatched", "duplicate", "late"]
Decision = Literal["accepted", "marked"]
RubricState = Literal["waiting", "ready", "failed", "dismissed"]
Stage = Literal["decided", "shown"]
Action = Literal[
    "accepted",
    "marked",
    "overtaken",
    "redrafted",
    "rescaled",
    "replaced",
    "published",
    "appeal_settled",
    "withdrawn",
]

_SCORE = Numeric(12, 7)


def _publication(stage: Stage, **options: Any) -> Any:
    at_stage = f"(PublicationRow.exam_id == ExamRow.id) & (PublicationRow.stage == '{stage}')"
    return relationship(primaryjoin=at_stage, viewonly=True, **options)


class ExamRow(Row):
    """A change to an exam or to its marks locks this row first."""

    __tablename__ = "exams"

    course_id: Mapped[str] = references("courses")
    title: Mapped[str]
    paper: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    revision: Mapped[int] = mapped_column(default=1)
    released: Mapped[bool] = mapped_column(default=False)
    opens_at: Mapped[datetime | None]
    deadline: Mapped[datetime | None]
    resubmit: Mapped[bool] = mapped_column(default=True)
    pause_qa: Mapped[bool] = mapped_column(default=False)
    retired: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    """The question numbers and option letters that students have seen, and that the paper no longer has."""
    correction: Mapped[dict[str, Any] | None]
    """Set until the paper's last change has reached every answer. Meanwhile no mark is made or drafted."""

    shown: Mapped["PublicationRow | None"] = _publication("shown", lazy="joined")
    decided: Mapped["PublicationRow | None"] = _publication("decided", lazy="select")


class PublicationRow(Row):
    """A teacher's decision to publish, with the paper as it then was. Nothing else says what is published.

    While it is `decided`, its marks are being copied, unseen, and no answer or mark may change. Students see
    the one that is `shown`, whole. One that has been replaced has no stage, and goes with the next.
    """

    __tablename__ = "exam_publications"
    __table_args__ = (UniqueConstraint("exam_id", "stage"),)

    exam_id: Mapped[str] = references("exams")
    stage: Mapped[Stage | None] = mapped_column(Text)
    by_id: Mapped[str | None] = references("users", ondelete="SET NULL")
    revision: Mapped[int]
    paper: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    shown_at: Mapped[datetime | None]
    first_shown_at: Mapped[datetime | None]
    """When the exam's first publication showed the keys."""


class PublishedMark(TenantOwned, Base):
    """What a publication says of one answer. Only a settled appeal changes it."""

    __tablename__ = "exam_published_marks"
    __table_args__ = (
        Index("ix_exam_published_marks_versions", "publication_id", "tenant_id", "student_id", "version"),
    )

    publication_id: Mapped[str] = mapped_column(
        ForeignKey("exam_publications.id", ondelete="CASCADE"), primary_key=True
    )
    student_id: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[str] = mapped_column(primary_key=True)
    answer_id: Mapped[str] = references("exam_answers")
    version: Mapped[int]
    """The answer's, when it was copied."""
    score: Mapped[Decimal] = mapped_column(_SCORE)
    feedback: Mapped[dict[str, Any]]


class DataPiece(TenantOwned, Base):
    """A part of a test's long input or output."""

    __tablename__ = "exam_data_pieces"
    __table_args__ = (PrimaryKeyConstraint("tenant_id", "digest", "position"),)

    digest: Mapped[str]
    """Of the whole text."""
    position: Mapped[int]
    wanted_at: Mapped[datetime]
    size: Mapped[int]
    data: Mapped[bytes] = mapped_column(deferred=True)


class DataUse(TenantOwned, Base):
    """Keeps long data for as long as the exam."""

    __tablename__ = "exam_data_uses"

    exam_id: Mapped[str] = mapped_column(ForeignKey("exams.id", ondelete="CASCADE"), primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True, index=True)


class RubricDraftRow(Row):
    """A model's scoring points for a question. No grader reads them, and no student."""

    __tablename__ = "exam_rubric_drafts"
    __table_args__ = (UniqueConstraint("course_id", "digest"),)

    course_id: Mapped[str] = references("courses")
    digest: Mapped[str]
    """Of the text and the reference."""
    text: Mapped[str]
    reference: Mapped[str]
    points: Mapped[Decimal] = mapped_column(_SCORE)
    state: Mapped[RubricState] = mapped_column(Text)
    lines: Mapped[list[Any]]
    error: Mapped[dict[str, Any] | None]


class Extension(Row):
    __tablename__ = "exam_extensions"
    __table_args__ = (UniqueConstraint("exam_id", "student_id"),)

    exam_id: Mapped[str] = references("exams")
    student_id: Mapped[str] = references("users")
    deadline: Mapped[datetime]


class SavedAnswer(Row):
    """What a student has typed online since they last handed in."""

    __tablename__ = "exam_saved_answers"
    __table_args__ = (UniqueConstraint("exam_id", "student_id", "question_id"),)

    exam_id: Mapped[str] = references("exams")
    student_id: Mapped[str] = references("users")
    question_id: Mapped[str]
    text: Mapped[str]
    writer: Mapped[str | None]
    """The page that saved it."""
    number: Mapped[int] = mapped_column(default=0, server_default="0")
    """Which of that page's saves it was."""


class Submission(Row):
    """A sheet as it was read. Only a `current` one is graded; the last three statuses await the teacher."""

    __tablename__ = "exam_submissions"
    __table_args__ = (Index(None, "exam_id", "digest"), Index(None, "exam_id", "student_id"))

    exam_id: Mapped[str] = references("exams")
    student_id: Mapped[str | None] = references("users")
    status: Mapped[SheetStatus] = mapped_column(Text)
    source: Mapped[str]
    sheet: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    digest: Mapped[str]


class AnswerRow(Row):
    """One student's answer to one question, with its draft and the teacher's mark."""

    __tablename__ = "exam_answers"
    __table_args__ = (
        UniqueConstraint("exam_id", "student_id", "question_id"),
        # Summing the versions reads no row. Without the student, SQLite would scan it for each sheet.
        Index("ix_exam_answers_versions", "exam_id", "tenant_id", "student_id", "version"),
    )

    exam_id: Mapped[str] = references("exams")
    student_id: Mapped[str] = references("users")
    question_id: Mapped[str]
    content: Mapped[dict[str, Any]]

    draft: Mapped[dict[str, Any] | None]
    """None while it waits to be graded."""
    draft_score: Mapped[Decimal | None] = mapped_column(_SCORE)
    needs_review: Mapped[bool] = mapped_column(default=False)
    """Because the draft says so, or because it is a sure estimate that is held: see `review.checks`."""
    sure_score: Mapped[Decimal | None] = mapped_column(_SCORE)
    """The score of the latest draft, if that was a sure estimate. "Grade again" leaves it."""
    lot: Mapped[str | None]
    """Its place in the draw of the sample, shared by answers that say the same. Only estimates have one."""
    in_sample: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It was drawn, and has not been marked yet."""
    learnt_from: Mapped[int] = mapped_column(default=0)
    """Stands for the teacher's marks that the draft has seen."""

    decision: Mapped[Decision | None] = mapped_column(Text)
    score: Mapped[Decimal | None] = mapped_column(_SCORE)
    comment: Mapped[str] = mapped_column(default="")
    version: Mapped[int] = mapped_column(default=0)
    """Rises whenever the answer or the decision changes, which shows a mark made on an old page."""
    earlier_mark: Mapped[dict[str, Any] | None]
    """The teacher's mark from before the key changed, until the answer is decided again."""


class MarkEvent(Row):
    __tablename__ = "exam_mark_events"

    answer_id: Mapped[str] = references("exam_answers")
    user_id: Mapped[str | None] = references("users", ondelete="SET NULL")
    action: Mapped[Action] = mapped_column(Text)
    old: Mapped[Decimal | None] = mapped_column(_SCORE)
    new: Mapped[Decimal | None] = mapped_column(_SCORE)
    comment: Mapped[str] = mapped_column(default="")


class DraftCheck(Row):
    """A person's mark for an answer whose draft was a sure estimate. Only a new key erases it."""

    __tablename__ = "exam_draft_checks"

    exam_id: Mapped[str] = references("exams")
    question_id: Mapped[str]
    answer_id: Mapped[str | None] = references("exam_answers", ondelete="SET NULL")
    """None once another answer of the student's has been marked in its place."""
    by_id: Mapped[str | None] = references("users", ondelete="SET NULL")
    lot: Mapped[str]
    in_sample: Mapped[bool]
    drafted: Mapped[Decimal] = mapped_column(_SCORE)
    given: Mapped[Decimal] = mapped_column(_SCORE)
    points: Mapped[Decimal] = mapped_column(_SCORE)


class Appeal(Row):
    __tablename__ = "exam_appeals"

    answer_id: Mapped[str] = references("exam_answers", unique=True)
    reason: Mapped[str]
    reply: Mapped[str | None]
    """None until a teacher has settled it."""
