from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import Conflict
from studyhall.core.fields import NO_NUL, Prose
from studyhall.courses.dependencies import CourseForPapers
from studyhall.exams.dependencies import Exams, ExamToEdit, Rubrics
from studyhall.exams.kinds.short import RubricPoint, ShortQuestion
from studyhall.exams.papers.loading import paper_data, paper_from_data
from studyhall.exams.papers.values import Points
from studyhall.exams.rubrics.views import AskedRubric, OfferedRubric, RubricDraftView, offered
from studyhall.exams.schemas import SavedExam
from studyhall.web import Lang

router = APIRouter(tags=["papers"])


class RubricRequest(BaseModel):
    text: Prose
    reference: Annotated[str, StringConstraints(max_length=20_000, pattern=NO_NUL)] = ""
    points: Points = Decimal(1)


class TakenRubric(BaseModel):
    question_id: str
    draft_id: str
    rubric: Annotated[list[RubricPoint], Field(min_length=1)] | None = None
    """The draft as the teacher has edited it."""


@router.post("/courses/{slug}/rubric-drafts", status_code=202)
def ask_for_rubric(
    course: CourseForPapers, body: RubricRequest, rubrics: Rubrics, language: Lang
) -> AskedRubric:
    """The question need not have been saved."""
    draft, job_id = rubrics.ask(course, ShortQuestion(id="asked", **dict(body)))
    return AskedRubric.of(draft, language, job_id=job_id)


@router.get("/courses/{slug}/rubric-drafts/{draft_id}")
def rubric_draft(course: CourseForPapers, draft_id: str, rubrics: Rubrics, language: Lang) -> RubricDraftView:
    return RubricDraftView.of(rubrics.get(course, draft_id), language)


@router.delete("/courses/{slug}/rubric-drafts/{draft_id}", status_code=204)
def dismiss_rubric(course: CourseForPapers, draft_id: str, rubrics: Rubrics) -> None:
    rubrics.dismiss(course, draft_id)


@router.get("/exams/{exam_id}/rubric-drafts")
def offered_rubrics(exam: ExamToEdit, rubrics: Rubrics, language: Lang) -> list[OfferedRubric]:
    return offered(rubrics.of(exam), language)


@router.post("/exams/{exam_id}/rubric-drafts/take")
def take_rubric(
    exam: ExamToEdit, body: TakenRubric, user: CurrentUser, exams: Exams, rubrics: Rubrics
) -> SavedExam:
    """Makes it the question's rubric. That is a change of the key like any other."""
    draft = rubrics.of(exam).get(body.question_id)
    if draft is None or (draft.id, draft.state) != (body.draft_id, "ready"):
        raise Conflict("exams.rubric_not_offered", id=body.question_id)
    changed = paper_data(exam.paper)
    [question] = [one for one in changed["questions"] if one["id"] == body.question_id]
    question["rubric"] = [point.model_dump(mode="json") for point in body.rubric or draft.rubric]
    paper = paper_from_data(exam.paper.title, changed)
    return SavedExam.of(exams.change_paper(exam, paper, user, exam.revision))
