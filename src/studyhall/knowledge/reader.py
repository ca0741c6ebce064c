"""A stretch of a document, for a person to read."""

from dataclasses import dataclass

from markupsafe import Markup
from sqlalchemy import select

from studyhall.core.errors import NotFound
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.knowledge.parts import load_parts
from studyhall.knowledge.rendering import to_markdown
from studyhall.knowledge.store import within
from studyhall.knowledge.tables import Material, Passage
from studyhall.web import render_markdown


@dataclass(frozen=True)
class Place:
    course_id: str
    document_id: str
    position: int


@dataclass(frozen=True)
class Shown:
    id: int
    position: int
    page: int | None
    locator: str
    html: Markup


def place_of(db: Database, tenant_id: str, passage_id: int) -> Place:
    """Says only where to look. Whether the caller may is decided by `read_passages`."""
    place = select(Material.course_id, Material.id, Passage.position).join(Passage)
    with db.read(tenant_id) as session:
        found = session.execute(place.where(Passage.id == passage_id)).first()
    if found is None:
        raise NotFound("knowledge.no_passage")
    return Place(*found)


def read_passages(db: Database, course: Course, document_id: str, positions: range) -> list[Shown]:
    wanted = select(Passage).where(
        Passage.material_id == document_id, Passage.position.between(positions.start, positions.stop - 1)
    )
    with db.read(course.tenant_id) as session:
        passages = session.scalars(within(course, wanted).order_by(Passage.position)).all()
    return [
        Shown(
            row.id, row.position, row.page, row.locator, render_markdown(to_markdown(load_parts(row.parts)))
        )
        for row in passages
    ]
