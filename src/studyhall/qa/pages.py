from typing import Annotated

from fastapi import APIRouter, Request, Response

from studyhall.accounts.access import CurrentUser
from studyhall.courses.access import JoinedCourse
from studyhall.qa.pauses import Pauses
from studyhall.qa.routes import Queue
from studyhall.web import Lang, render, service

router = APIRouter()


@router.get("/courses/{slug}/questions")
def questions(
    request: Request,
    course: JoinedCourse,
    user: CurrentUser,
    queue: Queue,
    pauses: Annotated[Pauses, service("pauses")],
    language: Lang,
) -> Response:
    pause = pauses.in_course(course, user)
    questions = [] if pause else queue.listed(course, user)
    return render(
        request,
        "qa/questions.html",
        course=course,
        questions=questions,
        pause=pause and pause.render(language),
    )
