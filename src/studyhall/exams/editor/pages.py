from fastapi import APIRouter, Request, Response

from studyhall.courses.access import TaughtCourse
from studyhall.exams.access import Exams, TaughtExam
from studyhall.exams.papers.loading import paper_data
from studyhall.web import render

router = APIRouter()


@router.get("/courses/{slug}/exams/new")
def new_paper(request: Request, course: TaughtCourse) -> Response:
    paper = {"title": "", "questions": []}
    return render(request, "exams/editor/editor.html", course=course, exam=None, paper=paper, retired=None)


@router.get("/exams/{exam_id}/edit")
def edit_paper(request: Request, exam: TaughtExam, exams: Exams) -> Response:
    paper = paper_data(exam.paper)
    return render(
        request,
        "exams/editor/editor.html",
        course=exam.course,
        exam=exam,
        paper=paper,
        retired=exams.retired(exam),
    )
