from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Row, references


class CourseRow(Row):
    __tablename__ = "courses"
    __table_args__ = (UniqueConstraint("tenant_id", "slug"),)

    slug: Mapped[str]
    title: Mapped[str]
    hints_only: Mapped[bool] = mapped_column(default=False)
    general_answers: Mapped[bool] = mapped_column(default=False)
    web_answers: Mapped[bool] = mapped_column(default=False)


class Enrolment(Row):
    """A student takes the course; a teacher teaches it."""

    __tablename__ = "enrolments"
    __table_args__ = (UniqueConstraint("course_id", "user_id"),)

    course_id: Mapped[str] = references("courses")
    user_id: Mapped[str] = references("users")


class AccountOrigin(Row):
    """The course that created a student's account. It outlasts their enrolment."""

    __tablename__ = "account_origins"

    user_id: Mapped[str] = references("users", unique=True)
    course_id: Mapped[str] = references("courses")
    import_id: Mapped[str | None]
    """Shared by the accounts of one upload of a roster."""
