from fastapi import APIRouter, Request, Response

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import NotFound
from studyhall.courses.dependencies import CourseForReports
from studyhall.exams.dependencies import Exams, Marks
from studyhall.exams.kinds.registry import kind_of
from studyhall.insights import sheets
from studyhall.insights.analysis import EASY_ABOVE, HARD_BELOW, SEPARATES_FROM, analyse
from studyhall.insights.dependencies import (
    ClassMastery,
    ClassQuestions,
    DraftTrust,
    OwnMistake,
    OwnNotebook,
    Waiting,
)
from studyhall.insights.notebook_views import mistake_view
from studyhall.web import Lang, render

router = APIRouter()


@router.get("/notebook")
def notebook(request: Request, view: OwnNotebook) -> Response:
    return render(request, "insights/notebook.html", notebook=view)


@router.get("/notebook/{exam_id}")
def retry(request: Request, mistake: OwnMistake, language: Lang) -> Response:
    view = mistake_view(mistake, language)
    return render(
        request,
        "insights/retry.html",
        entry=mistake,
        mistake=view,
        kind=kind_of(mistake.question),
    )


@router.get("/courses/{slug}/insights")
def overview(
    request: Request,
    course: CourseForReports,
    user: CurrentUser,
    gradebook: Marks,
    waiting: Waiting,
    exams: Exams,
    language: Lang,
    exam: str | None = None,
) -> Response:
    titles = dict(reversed(gradebook.sat_exams(course).items()))
    if exam and exam not in titles:
        raise NotFound("exams.missing")
    shown = exam or next(iter(titles), None)
    analysis = analyse(gradebook, exams.get(user, shown), language) if shown else None
    return render(
        request,
        "insights/overview.html",
        course=course,
        tasks=waiting.of(course, language),
        titles=titles,
        exam=analysis,
        sound_zone=(HARD_BELOW, EASY_ABOVE, SEPARATES_FROM),
        sheets=analysis and sheets.exam_sheets(analysis, language),
    )


@router.get("/courses/{slug}/insights/points")
def points(request: Request, course: CourseForReports, mastery: ClassMastery, language: Lang) -> Response:
    tables = sheets.mastery_sheets(mastery, language)
    return render(request, "insights/points.html", course=course, mastery=mastery, sheets=tables)


@router.get("/courses/{slug}/insights/asked")
def questions(request: Request, course: CourseForReports, asked: ClassQuestions, language: Lang) -> Response:
    return render(
        request,
        "insights/asked.html",
        course=course,
        asked=asked,
        sheets=sheets.asked_sheets(asked, language),
    )


@router.get("/courses/{slug}/insights/drafts")
def drafts(request: Request, course: CourseForReports, trust: DraftTrust, language: Lang) -> Response:
    return render(
        request,
        "insights/drafts.html",
        course=course,
        trust=trust,
        sheets=sheets.trust_sheets(trust, language),
    )
