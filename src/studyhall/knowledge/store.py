"""Which of a course's documents and passages a reader sees, and the lock that writers take."""

from typing import TypeVarTuple

from sqlalchemy import ColumnElement, Select, select

from studyhall.courses.schemas import Course
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.knowledge.tables import CourseIndex, Edition, Material, Passage, Placing

_Columns = TypeVarTuple("_Columns")


def readable(course: Course) -> Select[Material]:
    """Where every read of documents starts."""
    return select(Material).where(_may_see(course))


def within(course: Course, passages: Select[*_Columns]) -> Select[*_Columns]:
    """What every read of passages goes through."""
    return placed(passages).where(_may_see(course))


def placed(passages: Select[*_Columns]) -> Select[*_Columns]:
    """Joins each passage to its place and its document, and so drops those that are in none just now."""
    return (
        passages.join(Placing, (Placing.passage_id == Passage.id) & ~Placing.withheld)
        .join(Edition, Edition.id == Placing.edition_id)
        .join(Material, Material.id == Edition.material_id)
    )


def _may_see(course: Course) -> ColumnElement[bool]:
    in_course = Material.course_id == course.id
    return in_course if course.teaches else in_course & ~Material.hidden


def lock_index(session: SchoolSession, course_id: str) -> CourseIndex:
    """Holds the course's lock for the rest of the transaction, so call it before reading what will change."""
    first = {
        "tenant_id": session.tenant_id,
        "course_id": course_id,
        "revision": 1,
        "passages": 0,
        "encoder": "",
    }
    revised = {"revision": CourseIndex.revision + 1}
    statement = upsert(session, CourseIndex).values(first)
    statement = statement.on_conflict_do_update(index_elements=["course_id"], set_=revised)
    return session.scalars(statement.returning(CourseIndex)).one()
