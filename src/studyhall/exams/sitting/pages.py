from fastapi import APIRouter, Request, Response

from studyhall.accounts.access import CurrentUser
from studyhall.exams.access import SatExam, Sittings
from studyhall.exams.papers.lines import text_parts
from studyhall.exams.sitting.views import sheet_view, unshown
from studyhall.web import Lang, render

router = APIRouter()


@router.get("/exams/{exam_id}/sit")
def sit(request: Request, exam: SatExam, user: CurrentUser, sittings: Sittings, language: Lang) -> Response:
    """The template is not given the exam, which holds the keys."""
    sitting = sittings.view(exam, user)
    return render(
        request,
        "exams/sitting/sit.html",
        exam_id=exam.id,
        title=exam.paper.title,
        course=exam.course,
        schedule=exam.schedule,
        sitting=sitting,
        state=sitting.model_dump(mode="json", exclude={"paper", "sheet"}),
        changed_since=[
            question_id
            for question_id, text in sitting.saved.items()
            if sitting.sheet and text != sitting.sheet.answer(question_id).text
        ],
        entered=sitting.entered,
        unshown=unshown(sitting),
        handed_in=sitting.sheet and sheet_view(exam.paper, sitting.sheet, language).model_dump(),
        text_parts=text_parts,
    )
