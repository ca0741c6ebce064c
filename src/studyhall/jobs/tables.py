from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.core.messages import Message
from studyhall.db import Base, Row, references

JobState = Literal["queued", "running", "done", "failed"]


class Job(Row):
    """Written in the same transaction as the work it is for, so that neither can be lost alone."""

    __tablename__ = "jobs"

    kind: Mapped[str]
    subject_id: Mapped[str] = mapped_column(index=True)
    course_id: Mapped[str | None] = references("courses")
    user_id: Mapped[str | None] = references("users")
    state: Mapped[JobState] = mapped_column(Text, default="queued", index=True)
    attempt: Mapped[int] = mapped_column(default=1)
    dispatched: Mapped[bool] = mapped_column(default=False, index=True)
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    stalls: Mapped[int] = mapped_column(default=0, server_default="0")
    """How many processes have started it since it last got further."""
    error: Mapped[dict[str, Any] | None]

    @property
    def failure(self) -> Message | None:
        return Message(**self.error) if self.error else None


OPEN = Job.state.in_(("queued", "running"))


class Heartbeat(Base):
    __tablename__ = "worker_heartbeats"

    worker_id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    """When it runs out."""
