from datetime import datetime
from typing import Any

from sqlalchemy import Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.core.language import Language
from studyhall.db import Row, references


class ProjectRow(Row):
    """A course's project, or one person's. With neither, it was deleted and is being erased."""

    __tablename__ = "projects"

    course_id: Mapped[str | None] = references("courses")
    owner_id: Mapped[str | None] = references("users")
    name: Mapped[str]
    language: Mapped[Language] = mapped_column(Text)
    uploaded_at: Mapped[datetime]
    upload: Mapped[str | None]
    """The id of the stored zip, which is kept only until it has been read."""
    job_id: Mapped[str | None]
    summary: Mapped[dict[str, Any] | None]
    questions: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    skills: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)

    @property
    def is_deleted(self) -> bool:
        return not (self.course_id or self.owner_id)


class ProjectDocument(Row):
    __tablename__ = "project_documents"
    __table_args__ = (UniqueConstraint("project_id", "path"),)

    project_id: Mapped[str] = references("projects")
    path: Mapped[str]
    content: Mapped[str]
