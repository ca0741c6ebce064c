"""What the routes and pages ask for. A passage that the caller may not read looks like one that is gone."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Form, Path

from studyhall.accounts.access import CurrentUser
from studyhall.core.errors import NotFound
from studyhall.courses.access import Courses, JoinedCourse
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.knowledge.arrivals import SameName
from studyhall.knowledge.gate import MaterialGate
from studyhall.knowledge.material import MaterialService
from studyhall.knowledge.reader import place_of
from studyhall.knowledge.service import KnowledgeService
from studyhall.knowledge.tables import Material
from studyhall.knowledge.uploads import UploadService
from studyhall.web import service

LARGEST_NUMBER = 2**31 - 1

Db = Annotated[Database, service("db")]
Gate = Annotated[MaterialGate, service("material_gate")]
Knowledge = Annotated[KnowledgeService, service("knowledge")]
Materials = Annotated[MaterialService, service("material")]
Uploads = Annotated[UploadService, service("uploads")]
SameNameChoice = Annotated[SameName | None, Form(description="What to do if a name is in use.")]


def _open(course: JoinedCourse, user: CurrentUser, gate: Gate) -> Course:
    return gate.admit(course, user)


OpenCourse = Annotated[Course, Depends(_open)]
"""A course whose material the caller may read just now."""


@dataclass(frozen=True)
class Cited:
    course: Course
    document: Material
    position: int


def _cited(
    passage_id: Annotated[int, Path(ge=1, le=LARGEST_NUMBER)],
    user: CurrentUser,
    db: Db,
    courses: Courses,
    material: Materials,
    gate: Gate,
) -> Cited:
    place = place_of(db, user.tenant_id, passage_id)
    try:
        course = courses.by_id(user, place.course_id)
        document = material.document(course, place.document_id)
    except NotFound:
        raise NotFound("knowledge.no_passage") from None
    return Cited(gate.admit(course, user), document, place.position)


CitedPassage = Annotated[Cited, Depends(_cited)]
