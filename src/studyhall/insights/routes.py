import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, StringConstraints

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import Conflict, NotFound
from studyhall.core.fields import NO_NUL
from studyhall.courses.dependencies import CourseToFollow, FollowedCourses
from studyhall.documents.exports import write_csv, write_xlsx
from studyhall.exams.dependencies import CodeGrading, Exams
from studyhall.exams.hints.schemas import HintView, hint_view
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.sitting.service import LONGEST_ANSWER
from studyhall.insights import sheets
from studyhall.insights.analysis import ExamAnalysis
from studyhall.insights.asked import Asked
from studyhall.insights.dependencies import (
    AnalysedExam,
    ClassMastery,
    ClassQuestions,
    DraftTrust,
    Notebooks,
    OwnMistake,
    OwnNotebook,
    Waiting,
)
from studyhall.insights.mastery import Mastery
from studyhall.insights.notebook_views import Mistake, NotebookView, mistake_view
from studyhall.insights.trust import Trust
from studyhall.insights.waiting import WaitingTask
from studyhall.web import Download, Lang, download

router = APIRouter(tags=["insights"])

Format = Literal["csv", "xlsx"]


class NewAnswer(BaseModel):
    text: Annotated[str, StringConstraints(max_length=LONGEST_ANSWER, pattern=NO_NUL)]


class SelfCheck(BaseModel):
    is_right: bool


@router.get("/notebook")
async def notebook(view: OwnNotebook) -> NotebookView:
    return view


@router.post("/notebook/{exam_id}/retry")
async def retry(
    mistake: OwnMistake, answer: NewAnswer, user: CurrentUser, notebook: Notebooks, language: Lang
) -> Mistake:
    """Checks a new answer to a question that the caller got wrong. Their mark stays as it is."""
    return mistake_view(await notebook.retry(mistake, user, answer.text), language)


@router.post("/notebook/{exam_id}/hint")
async def retry_hint(
    mistake: OwnMistake, answer: NewAnswer, user: CurrentUser, exams: Exams, code: CodeGrading, language: Lang
) -> HintView:
    """What fails in a program, where to look and which idea. Nothing is kept."""
    if not isinstance(question := mistake.question, CodeQuestion):
        raise Conflict("exams.hint_not_a_program")
    await asyncio.to_thread(exams.refuse_if_paused, user)
    whole = await asyncio.to_thread(code.whole, question, user.tenant_id)
    hint = await code.hinter.for_student(user.id, whole, whole.all_tests, answer.text, with_hidden=True)
    return hint_view(hint, answer.text, language)


@router.put("/notebook/{exam_id}/self-check")
def self_check(
    mistake: OwnMistake, say: SelfCheck, user: CurrentUser, notebook: Notebooks, language: Lang
) -> Mistake:
    """The caller's own say on a retry that got no score. It does not solve the question."""
    return mistake_view(notebook.self_check(mistake, user, say.is_right), language)


@router.get("/insights/waiting")
def waiting_counts(courses: FollowedCourses, waiting: Waiting, language: Lang) -> dict[str, int]:
    """How many things await the caller, by course slug."""
    return {course.slug: sum(task.count for task in waiting.of(course, language)) for course in courses}


@router.get("/courses/{slug}/insights/waiting")
def waiting(course: CourseToFollow, waiting: Waiting, language: Lang) -> list[WaitingTask]:
    return waiting.of(course, language)


@router.get("/exams/{exam_id}/insights")
async def exam_analysis(analysis: AnalysedExam) -> ExamAnalysis:
    return analysis


@router.get("/exams/{exam_id}/insights/{table}.{format}", response_class=Download)
def export_analysis(analysis: AnalysedExam, table: str, format: Format, language: Lang) -> Response:
    return _export(analysis.title, sheets.exam_sheets(analysis, language).get(table), format)


@router.get("/courses/{slug}/insights/points")
async def knowledge_points(mastery: ClassMastery) -> Mastery:
    return mastery


@router.get("/courses/{slug}/insights/points/{table}.{format}", response_class=Download)
def export_points(slug: str, mastery: ClassMastery, table: str, format: Format, language: Lang) -> Response:
    return _export(slug, sheets.mastery_sheets(mastery, language).get(table), format)


@router.get("/courses/{slug}/insights/asked")
async def questions_asked(asked: ClassQuestions) -> Asked:
    return asked


@router.get("/courses/{slug}/insights/asked/{table}.{format}", response_class=Download)
def export_asked(slug: str, asked: ClassQuestions, table: str, format: Format, language: Lang) -> Response:
    return _export(slug, sheets.asked_sheets(asked, language).get(table), format)


@router.get("/courses/{slug}/insights/drafts")
async def drafts_changed(trust: DraftTrust) -> Trust:
    return trust


@router.get("/courses/{slug}/insights/drafts/{table}.{format}", response_class=Download)
def export_drafts(slug: str, trust: DraftTrust, table: str, format: Format, language: Lang) -> Response:
    return _export(slug, sheets.trust_sheets(trust, language).get(table), format)


def _export(subject: str, sheet: sheets.ExportedSheet | None, format: Format) -> Response:
    if sheet is None:
        raise NotFound("insights.no_sheet")
    rows = [sheet.headings, *sheet.rows]
    data = write_csv(rows) if format == "csv" else write_xlsx({sheet.title: rows})
    return download(f"{subject} - {sheet.title}.{format}", data)
