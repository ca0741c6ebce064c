"""What the routes and pages ask for. A passage that the caller may not read looks like one that is gone."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path

from studyhall.accounts.access import CurrentUser
from studyhall.core.errors import NotFound
from studyhall.courses.access import Courses
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.knowledge.material import MaterialService
from studyhall.knowledge.reader import place_of
from studyhall.knowledge.service import KnowledgeService
from studyhall.knowledge.tables import Material
from studyhall.knowledge.uploads import UploadService
from studyhall.web import service

LARGEST_NUMBER = 2**31 - 1

Db = Annotated[Database, service("db")]
Knowledge = Annotated[KnowledgeService, service("knowledge")]
Materials = Annotated[MaterialService, service("material")]
Uploads = Annotated[UploadService, service("uploads")]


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
) -> Cited:
    place = place_of(db, user.tenant_id, passage_id)
    try:
        course = courses.by_id(user, place.course_id)
        return Cited(course, material.document(course, place.document_id), place.position)
    except NotFound:
        raise NotFound("knowledge.no_passage") from None


CitedPassage = Annotated[Cited, Depends(_cited)]
