from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from studyhall.core.errors import NotFound
from studyhall.exams.dependencies import Class, Copies, ExamToMark
from studyhall.exams.kinds.code import code_questions
from studyhall.exams.similarity.ranking import FLAGGED_FROM
from studyhall.web import render

router = APIRouter()

_PAIRS_ON_A_PAGE = 50


@router.get("/exams/{exam_id}/similar")
async def similar_page(
    request: Request,
    exam: ExamToMark,
    students: Class,
    copies: Copies,
    of: str | None = None,
    start: Annotated[int, Query(ge=0)] = 0,
    a: str = "",
    b: str = "",
) -> Response:
    """`of` is a question. With the students `a` and `b`, it shows their programs side by side."""
    questions = {one.id: one for one in code_questions(exam.paper.questions).values()}
    if of is not None and of not in questions:
        raise NotFound("exams.no_such_answers")
    question = questions[of] if of is not None else next(iter(questions.values()), None)
    template = "exams/similarity/pairs.html"
    shown: dict[str, Any] = {
        "exam": exam,
        "question": question,
        "students": {one.id: one for one in students},
    }
    if question and (a or b):
        likeness, sides = await copies.pair(exam, question, a, b)
        at = next((at for at, pair in enumerate(likeness.pairs) if {pair.a, pair.b} == {a, b}), None)
        template = "exams/similarity/pair.html"
        shown |= {"likeness": likeness, "sides": sides, "a": a, "b": b, "at": at}
    elif question:
        likeness = await copies.compare(exam, question)
        places = {one.id: at for at, one in enumerate(students)}
        shown["in_order"] = lambda ids: [
            students[at] for at in sorted(places[id] for id in ids if id in places)
        ]
        shown |= {"likeness": likeness, "questions": questions, "start": start}
    shown |= {"page_size": _PAIRS_ON_A_PAGE, "flagged_from": FLAGGED_FROM}
    return await run_in_threadpool(render, request, template, **shown)
