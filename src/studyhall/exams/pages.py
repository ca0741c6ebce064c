from collections.abc import Sequence
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from studyhall.access.course_roles import Right
from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import NotFound
from studyhall.courses.dependencies import Courses, JoinedCourse
from studyhall.exams.dependencies import Class, Db, Exams, ExamToMark, Rubrics, SatExam, VisibleExam
from studyhall.exams.display.filters import FILTERS
from studyhall.exams.editor import pages as editor_pages
from studyhall.exams.gradebook.export_rows import left_out
from studyhall.exams.gradebook.results import result_of
from studyhall.exams.grading.draft_views import highlighted
from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.review.overview import QuestionLine, StudentLine, overview_of, sheet_of
from studyhall.exams.review.queue import GROUPS_ON_A_PAGE, as_published, first_unseen, page_of, review_queue
from studyhall.exams.similarity import pages as similarity_pages
from studyhall.exams.sitting import pages as sitting_pages
from studyhall.exams.store import class_of
from studyhall.web import Lang, add_filters, render

router = APIRouter()
add_filters(*FILTERS)

_PICKER_REACH = 60
_TEXT_TOOLS: dict[str, Any] = {"highlighted": highlighted, "kinds": KINDS}


@router.get("/exams")
def my_exams(request: Request, user: CurrentUser, courses: Courses, exams: Exams) -> Response:
    mine = courses.visible_to(user)
    return render(request, "exams/all.html", listings=exams.listed(user, mine), courses=mine)


@router.get("/courses/{slug}/exams")
def course_exams(request: Request, course: JoinedCourse, user: CurrentUser, exams: Exams) -> Response:
    return render(request, "exams/course.html", course=course, listings=exams.listed(user, [course]))


@router.get("/exams/{exam_id}")
def overview(
    request: Request, exam: VisibleExam, db: Db, courses: Courses, rubrics: Rubrics, language: Lang
) -> Response:
    if not exam.course.allows(Right.MARK):
        return RedirectResponse(f"{exam.url}/{'results' if exam.published_at else 'sit'}", 303)
    found = overview_of(db, exam, class_of(db, courses, exam), language)
    return render(
        request,
        "exams/overview.html",
        exam=exam,
        overview=found,
        rubric_drafts=rubrics.of(exam) if exam.course.allows(Right.EDIT_PAPERS) else {},
        left_out=left_out(found.students),
    )


@router.get("/exams/{exam_id}/review")
def review(
    request: Request,
    exam: ExamToMark,
    db: Db,
    students: Class,
    language: Lang,
    view: Literal["uncertain", "question", "student", "appeals"] = "uncertain",
    of: str | None = None,
    start: Annotated[int, Query(ge=0)] = 0,
    seen: str = "",
) -> Response:
    """`seen` names an answer of each group on the page that the teacher has just left."""
    found = overview_of(db, exam, students, language)
    handed_in = [student for student in found.students if student.handed_in_at]
    pickers: dict[str, Sequence[QuestionLine | StudentLine]] = {
        "question": found.questions,
        "student": handed_in,
    }
    lines = pickers.get(view, [])
    if lines:
        most_to_review = max(lines, key=lambda line: line.progress.to_review)
        of = of or most_to_review.id
        if all(line.id != of for line in lines):
            raise NotFound("exams.no_such_answers")
    exam = as_published(db, exam) if view == "appeals" else exam
    groups = review_queue(
        db,
        exam,
        question_id=of if view == "question" else None,
        student_id=of if view == "student" else None,
        appeals=view == "appeals",
        uncertain=view == "uncertain",
    )
    place = {"view": view} | ({"of": of} if of else {})
    if seen or (start and start >= len(groups)):
        start = first_unseen(groups, start, seen.split("."))
        return RedirectResponse("?" + urlencode(place | {"start": start if start < len(groups) else 0}), 303)
    chosen = next((index for index, line in enumerate(lines) if line.id == of), 0)
    return render(
        request,
        "exams/review.html",
        exam=exam,
        overview=found,
        view=view,
        lines=lines[max(chosen - _PICKER_REACH, 0) : chosen + _PICKER_REACH],
        of=of,
        groups=page_of(groups, start),
        group_count=len(groups),
        start=start,
        place=place,
        page_size=GROUPS_ON_A_PAGE,
        sheet=sheet_of(db, exam, of) if view == "student" and of else None,
        **_TEXT_TOOLS,
    )


@router.get("/exams/{exam_id}/results")
def results(request: Request, exam: SatExam, user: CurrentUser, db: Db) -> Response:
    result = result_of(db, exam, user.id)
    return render(request, "exams/results.html", exam=exam, result=result, **_TEXT_TOOLS)


router.include_router(editor_pages.router)
router.include_router(similarity_pages.router)
router.include_router(sitting_pages.router)
