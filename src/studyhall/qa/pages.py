from fastapi import APIRouter, Request, Response

from studyhall.accounts.access import CurrentUser
from studyhall.courses.access import JoinedCourse
from studyhall.qa.routes import Queue
from studyhall.web import render

router = APIRouter()


@router.get("/courses/{slug}/questions")
def questions(request: Request, course: JoinedCourse, user: CurrentUser, queue: Queue) -> Response:
    return render(request, "qa/questions.html", course=course, questions=queue.listed(course, user))
