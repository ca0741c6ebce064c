"""Where the material teaches something."""

from collections.abc import Sequence

from pydantic import BaseModel

from studyhall.courses.schemas import Course
from studyhall.knowledge.service import KnowledgeService


class PassageLink(BaseModel):
    source: str
    locator: str
    url: str

    @classmethod
    def to(cls, passage_id: int, source: str, locator: str) -> "PassageLink":
        return cls(source=source, locator=locator, url=f"/passages/{passage_id}")


def passage_on(knowledge: KnowledgeService, courses: Sequence[Course], *wordings: str) -> PassageLink | None:
    """For the first wording that a course really covers. Hidden material does not count."""
    as_students = [course.model_copy(update={"teaches": False}) for course in courses]
    for wording in wordings:
        searches = [knowledge.search(course, wording, k=1) for course in as_students]
        if covered := [found for found in searches if found.verdict == "covered"]:
            hit = max(covered, key=lambda found: found.confidence).hits[0]
            return PassageLink.to(hit.passage_id, hit.source, hit.locator)
    return None
