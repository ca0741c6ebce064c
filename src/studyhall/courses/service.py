"""Courses, and who may see each."""

import unicodedata
from collections.abc import Iterator
from dataclasses import fields

from sqlalchemy import Select, bindparam, delete, select

from studyhall.accounts.passwords import draw_password
from studyhall.accounts.service import Issued, add_user, canonical_name, checked_slug, find_user
from studyhall.accounts.tables import User
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, Forbidden, NotFound
from studyhall.courses.enrolments import enrol, members_of
from studyhall.courses.importing import Imported, import_roster
from studyhall.courses.roster import Roster, same_name
from studyhall.courses.schemas import Course
from studyhall.courses.tables import AccountOrigin, CourseRow, Enrolment
from studyhall.db import Database
from studyhall.db.tenancy import prebuilt

_ACTOR_COLUMNS = [getattr(User, field.name) for field in fields(Actor)]
_ENROLLED = select(CourseRow).join(Enrolment).where(Enrolment.user_id == bindparam("user"))
_ENROLLED_BY_ID = prebuilt(_ENROLLED.where(CourseRow.id == bindparam("id")))


def _view(row: CourseRow, *, teaches: bool) -> Course:
    stored = {name: getattr(row, name) for name in Course.model_fields if name != "teaches"}
    return Course(**stored, teaches=teaches)


def _visible(actor: Actor) -> Select[CourseRow]:
    """An admin sees all the school's courses; anyone else, those they are enrolled in."""
    return select(CourseRow) if actor.is_admin else _ENROLLED.params(user=actor.id)


def require_teacher(course: Course) -> Course:
    if not course.teaches:
        raise Forbidden("courses.teachers_only")
    return course


class CourseService:
    def __init__(self, db: Database) -> None:
        self._db = db

    def visible_to(self, actor: Actor) -> list[Course]:
        with self._db.read(actor.tenant_id) as session:
            rows = session.scalars(_visible(actor).order_by(CourseRow.created_at))
            return [_view(row, teaches=actor.is_staff) for row in rows]

    def by_slug(self, actor: Actor, slug: str) -> Course:
        return self._one(
            actor.tenant_id, _visible(actor).where(CourseRow.slug == canonical_name(slug)), actor
        )

    def by_id(self, actor: Actor, course_id: str) -> Course:
        statement = select(CourseRow).filter_by(id=course_id) if actor.is_admin else _ENROLLED_BY_ID
        return self._one(actor.tenant_id, statement, actor, user=actor.id, id=course_id)

    def for_operator(self, tenant_id: str, slug_or_id: str) -> Course:
        """For commands and jobs, which act with a teacher's rights."""
        named = (CourseRow.slug == canonical_name(slug_or_id)) | (CourseRow.id == slug_or_id)
        try:
            return self._one(tenant_id, select(CourseRow).where(named), None)
        except NotFound:
            raise NotFound("courses.missing_for_command", slug=slug_or_id) from None

    def _one(
        self, tenant_id: str, statement: Select[CourseRow], actor: Actor | None, **values: str
    ) -> Course:
        with self._db.glance(tenant_id) as session:
            row = session.scalar(statement, values)
        if row is None:
            raise NotFound("courses.missing")
        return _view(row, teaches=actor is None or actor.is_staff)

    def add(
        self, tenant_id: str, slug: str, title: str | None = None, teacher: Actor | None = None
    ) -> Course:
        row = CourseRow(slug=checked_slug(slug), title=title or slug)
        with self._db.write(tenant_id) as session:
            if session.scalar(select(CourseRow.id).where(CourseRow.slug == row.slug)):
                raise Conflict("courses.slug_taken", slug=row.slug)
            session.add(row)
            session.flush()
            if teacher:
                enrol(session, row.id, [teacher.id])
        return _view(row, teaches=True)

    def change(self, course: Course, changes: dict[str, object]) -> Course:
        with self._db.write(course.tenant_id) as session:
            row = session.get_one(CourseRow, course.id)
            for field, value in changes.items():
                setattr(row, field, value)
        return _view(row, teaches=course.teaches)

    def members(self, course: Course, *, closed_too: bool = False) -> list[Actor]:
        """Teachers first, then students by number. Closed accounts are left out unless asked for."""
        enrolled = members_of(course.id) if closed_too else members_of(course.id).where(User.active)
        with self._db.read(course.tenant_id) as session:
            return [Actor(*row) for row in session.execute(enrolled.with_only_columns(*_ACTOR_COLUMNS)).all()]

    def students(self, course: Course, *, closed_too: bool = False) -> list[Actor]:
        return [member for member in self.members(course, closed_too=closed_too) if not member.is_staff]

    def student(self, course: Course, user_id: str) -> Actor:
        with self._db.read(course.tenant_id) as session:
            student = session.scalar(
                members_of(course.id).where(User.id == user_id, User.role == "student", User.active)
            )
        if student is None:
            raise NotFound("courses.no_student")
        return student.as_actor()

    def enrol(self, course: Course, person: Actor) -> None:
        with self._db.write(course.tenant_id) as session:
            enrol(session, course.id, [session.get_one(User, person.id).id])

    def add_member(self, course: Course, who: str, name: str | None) -> Issued:
        """Enrols the account that `who` names. With `name`, a student who has no account gets one."""
        password = draw_password()
        with self._db.write(course.tenant_id) as session:
            if user := find_user(session, who):
                if name and not same_name(name, user.name):
                    raise Conflict("courses.someone_else", who=who, name=name, known=user.name)
                issued = Issued(user.as_actor(), None)
            elif name:
                number = unicodedata.normalize("NFKC", who)  # as a roster would give it
                issued = add_user(session, who, "student", password, name=name, student_number=number)
                session.add(AccountOrigin(user_id=issued.actor.id, course_id=course.id))
            else:
                raise NotFound("courses.no_such_account", name=who)
            enrol(session, course.id, [issued.actor.id])
        return issued

    def import_roster(self, course: Course, roster: Roster) -> Iterator[Imported]:
        """Enrols every student whose row is sound, and gives each part's outcome once it is stored."""
        return import_roster(self._db, course, roster)

    def remove(self, course: Course, user_id: str) -> None:
        """Takes a person out of the course. Their work stays, and returns if they are enrolled again."""
        with self._db.write(course.tenant_id) as session:
            session.execute(
                delete(Enrolment).where(Enrolment.course_id == course.id, Enrolment.user_id == user_id)
            )
