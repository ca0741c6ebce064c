"""The editor's button that generates hidden data. It changes no exam."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from studyhall.core.errors import Refused
from studyhall.courses.dependencies import CourseForPapers
from studyhall.exams.dependencies import CodeGrading
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.loading import MAX_BYTES, paper_from_data
from studyhall.web import Lang

router = APIRouter(tags=["papers"])


class UnsavedQuestion(BaseModel):
    question: dict[str, Any]


class GeneratedTest(BaseModel):
    setup: str
    hidden: bool


class GeneratedData(BaseModel):
    tests: list[GeneratedTest]
    message: str
    survivors: list[str]


@router.post("/courses/{slug}/papers/sql-data", max_body_size=MAX_BYTES)
def generate_sql_data(
    course: CourseForPapers, body: UnsavedQuestion, grader: CodeGrading, language: Lang
) -> GeneratedData:
    """Tests to add to an SQL question, and the near misses of its solution that nothing tells apart."""
    unfinished = body.question | {"text": body.question.get("text") or "?", "points": 1}
    [question] = paper_from_data(course.title, {"title": course.title, "questions": [unfinished]}).questions
    if not isinstance(question, CodeQuestion):
        raise Refused("exams.sql_data_needs_solution")
    made = grader.sql.hidden_data(question)
    tests = [GeneratedTest(setup=one.setup, hidden=one.hidden) for one in made.tests]
    return GeneratedData(tests=tests, message=made.message.render(language), survivors=list(made.survivors))
