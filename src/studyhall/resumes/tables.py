from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Row, references


class ResumeReview(Row):
    """The file itself is not kept, only the lines that were read from it."""

    __tablename__ = "resume_reviews"

    user_id: Mapped[str] = references("users")
    review: Mapped[dict[str, Any]]


class ResumeReply(Row):
    """What a model said of a resume's lines, by the digest of the question."""

    __tablename__ = "resume_replies"
    __table_args__ = (UniqueConstraint("tenant_id", "digest"),)

    digest: Mapped[str]
    reply: Mapped[str]


class ResumeReplyUse(Row):
    """A reply is deleted with the last review that rests on it."""

    __tablename__ = "resume_reply_uses"

    review_id: Mapped[str] = references("resume_reviews")
    digest: Mapped[str] = mapped_column(index=True)


class ResumeWeights(Row):
    __tablename__ = "resume_weights"
    __table_args__ = (UniqueConstraint("tenant_id"),)

    weights: Mapped[dict[str, Any]]
