"""Who is in which course, within a transaction."""

from collections.abc import Collection

from sqlalchemy import Select, delete, select

from studyhall.accounts.tables import User
from studyhall.courses.tables import AccountOrigin, Enrolment
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert


def members_of(course_id: str) -> Select[User]:
    """Teachers first, then students by number."""
    enrolled = select(User).join(Enrolment, Enrolment.user_id == User.id)
    return enrolled.where(Enrolment.course_id == course_id).order_by(
        User.role == "student", User.student_number, User.username
    )


def enrol(session: SchoolSession, course_id: str, user_ids: Collection[str]) -> None:
    rows = [{"tenant_id": session.tenant_id, "course_id": course_id, "user_id": one} for one in user_ids]
    if rows:
        session.connection().execute(upsert(session, Enrolment).on_conflict_do_nothing(), rows)


def end_studies(session: SchoolSession, user_id: str) -> bool:
    """For a student who joins the staff. They would otherwise teach every course that they took, with its
    keys and their classmates' accounts; and their old teachers must never get a login to theirs.

    Says whether a course had created the account.
    """
    session.execute(delete(Enrolment).where(Enrolment.user_id == user_id))
    origin = delete(AccountOrigin).where(AccountOrigin.user_id == user_id)
    return session.scalar(origin.returning(AccountOrigin.id)) is not None
