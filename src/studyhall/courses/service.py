"""Courses, and who may see each."""

from sqlalchemy import Select, delete, select

from studyhall.accounts.service import Issued, add_user, canonical_name, checked_slug, find_user
from studyhall.accounts.tables import User
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, Forbidden, NotFound, StudyhallError
from studyhall.courses.roster import Imported, Roster, RosterRow, same_name
from studyhall.courses.schemas import Course
from studyhall.courses.tables import CourseRow, Enrolment
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert


def _view(row: CourseRow, *, teaches: bool) -> Course:
    fields = {name: getattr(row, name) for name in Course.model_fields if name != "teaches"}
    return Course(**fields, teaches=teaches)


def _visible(actor: Actor) -> Select[CourseRow]:
    """An admin sees all the school's courses; anyone else, those they are enrolled in."""
    if actor.is_admin:
        return select(CourseRow)
    return select(CourseRow).join(Enrolment).where(Enrolment.user_id == actor.id)


def require_teacher(course: Course) -> Course:
    if not course.teaches:
        raise Forbidden("courses.teachers_only")
    return course


def enrol(session: SchoolSession, course_id: str, user_id: str) -> None:
    enrolment = {"tenant_id": session.tenant_id, "course_id": course_id, "user_id": user_id}
    session.execute(upsert(session, Enrolment).values(enrolment).on_conflict_do_nothing())


def _account_for(session: SchoolSession, row: RosterRow, imported: Imported) -> Actor:
    user = session.scalar(select(User).where(User.student_number == row.number))
    if user is None:
        issued = add_user(session, row.number, "student", name=row.name, student_number=row.number)
        imported.created.append(issued)
        return issued.actor
    if row.name and not same_name(row.name, user.name):
        raise Conflict("courses.other_name", line=row.line, number=row.number, name=row.name, known=user.name)
    imported.existing += 1
    return user.as_actor()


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
        return self._one(actor.tenant_id, _visible(actor).where(CourseRow.id == course_id), actor)

    def for_operator(self, tenant_id: str, slug_or_id: str) -> Course:
        """For commands and jobs, which act with a teacher's rights."""
        named = (CourseRow.slug == canonical_name(slug_or_id)) | (CourseRow.id == slug_or_id)
        try:
            return self._one(tenant_id, select(CourseRow).where(named), None)
        except NotFound:
            raise NotFound("courses.missing_for_command", slug=slug_or_id) from None

    def _one(self, tenant_id: str, statement: Select[CourseRow], actor: Actor | None) -> Course:
        with self._db.read(tenant_id) as session:
            row = session.scalar(statement)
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
                enrol(session, row.id, teacher.id)
        return _view(row, teaches=True)

    def change(self, course: Course, changes: dict[str, object]) -> Course:
        with self._db.write(course.tenant_id) as session:
            row = session.get_one(CourseRow, course.id)
            for field, value in changes.items():
                setattr(row, field, value)
        return _view(row, teaches=course.teaches)

    def members(self, course: Course, *, closed_too: bool = False) -> list[Actor]:
        """Teachers first, then students by number. Closed accounts are left out unless asked for."""
        enrolled = select(User).join(Enrolment).where(Enrolment.course_id == course.id)
        if not closed_too:
            enrolled = enrolled.where(User.active)
        with self._db.read(course.tenant_id) as session:
            users = session.scalars(
                enrolled.order_by(User.role == "student", User.student_number, User.username)
            )
            return [user.as_actor() for user in users]

    def students(self, course: Course, *, closed_too: bool = False) -> list[Actor]:
        return [member for member in self.members(course, closed_too=closed_too) if not member.is_staff]

    def student(self, course: Course, user_id: str) -> Actor:
        student = next((student for student in self.students(course) if student.id == user_id), None)
        if student is None:
            raise NotFound("courses.no_student")
        return student

    def enrol(self, course: Course, person: Actor) -> None:
        with self._db.write(course.tenant_id) as session:
            enrol(session, course.id, session.get_one(User, person.id).id)

    def add_member(self, course: Course, who: str, name: str | None) -> Issued:
        """Enrols the account that `who` names. With `name`, a student who has no account gets one."""
        with self._db.write(course.tenant_id) as session:
            if user := find_user(session, who):
                issued = Issued(user.as_actor(), None)
            elif name:
                issued = add_user(session, who, "student", name=name, student_number=who)
            else:
                raise NotFound("courses.no_such_account", name=who)
            enrol(session, course.id, issued.actor.id)
        return issued

    def import_roster(self, course: Course, roster: Roster) -> Imported:
        """Enrols every student whose row is sound. Nobody is removed, and no existing account changes."""
        imported = Imported(problems=list(roster.problems))
        with self._db.write(course.tenant_id) as session:
            for row in roster.rows:
                try:
                    enrol(session, course.id, _account_for(session, row, imported).id)
                except StudyhallError as error:
                    imported.problems.append(error.message)
        return imported

    def remove(self, course: Course, user_id: str) -> None:
        """Takes a person out of the course. Their work stays, and returns if they are enrolled again."""
        with self._db.write(course.tenant_id) as session:
            session.execute(
                delete(Enrolment).where(Enrolment.course_id == course.id, Enrolment.user_id == user_id)
            )
