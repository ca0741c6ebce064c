from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Row, references


class Conversation(Row):
    """Callers choose their session ids, so one names a conversation only together with its owner."""

    __tablename__ = "conversations"
    __table_args__ = (UniqueConstraint("user_id", "session_id"),)

    user_id: Mapped[str] = references("users")
    session_id: Mapped[str]
    title: Mapped[str]
    course: Mapped[str | None]
    """The slug that the last message was sent with."""
    updated_at: Mapped[datetime]


class ChatTurn(Row):
    """A message and all that was streamed in reply."""

    __tablename__ = "chat_turns"

    conversation_id: Mapped[str] = references("conversations")
    message: Mapped[str]
    label: Mapped[str]
    reply: Mapped[str]
    events: Mapped[list[Any]]
    """All but the tokens and the progress."""
    course_id: Mapped[str | None] = references("courses", ondelete="SET NULL")
    question_id: Mapped[str | None] = references("queued_questions", ondelete="SET NULL")
    stopped: Mapped[bool] = mapped_column(default=False)

    def event(self, kind: str) -> dict[str, Any] | None:
        return next((event for event in self.events if event["type"] == kind), None)
