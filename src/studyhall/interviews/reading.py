"""Finds the course passages worth rereading after an interview."""

from collections.abc import Sequence

from studyhall.core.fields import Frozen
from studyhall.courses.schemas import Course
from studyhall.interviews.report import Report
from studyhall.knowledge.service import KnowledgeService

_WORTH_REREADING_BELOW = 75


class Reading(Frozen):
    question_index: int
    """Into the report's questions."""
    course_title: str
    source: str
    locator: str
    url: str


def readings(report: Report, courses: Sequence[Course], knowledge: KnowledgeService) -> list[Reading]:
    """At most one passage for a question, and none unless a course really covers it.

    They are looked up on each visit, since a teacher may replace or hide material.
    """
    found = []
    for index, question in enumerate(report.questions):
        if question.stage != "technical" or question.score >= _WORTH_REREADING_BELOW:
            continue
        missed = [point.text for point in question.points if point.state != "met"]
        searches = [(course, knowledge.search(course, question.text, also=missed, k=1)) for course in courses]
        covered = [(course, result) for course, result in searches if result.verdict == "covered"]
        if covered:
            course, result = max(covered, key=lambda pair: pair[1].confidence)
            hit = result.hits[0]
            url = f"/passages/{hit.passage_id}"
            found.append(
                Reading(
                    question_index=index,
                    course_title=course.title,
                    source=hit.source,
                    locator=hit.locator,
                    url=url,
                )
            )
    return found
