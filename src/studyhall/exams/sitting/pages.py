from fastapi import APIRouter, Request, Response

from studyhall.accounts.dependencies import CurrentUser
from studyhall.exams.dependencies import SatExam, Sittings
from studyhall.exams.display.filters import given_tables
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sitting.views import sheet_view, unshown
from studyhall.web import Lang, render

router = APIRouter()


@router.get("/exams/{exam_id}/sit")
def sit(request: Request, exam: SatExam, user: CurrentUser, sittings: Sittings, language: Lang) -> Response:
    """The template is not given the exam, which holds the keys."""
    sitting = sittings.view(exam, user)
    changed_since = {
        question_id: Answer(text=text)
        for question_id, text in sitting.saved.items()
        if sitting.sheet and text != sitting.sheet.answer(question_id).text
    }
    counting = sitting.sheet and sitting.sheet.with_answers({} if sitting.phase == "open" else changed_since)
    return render(
        request,
        "exams/sitting/sit.html",
        exam_id=exam.id,
        title=exam.paper.title,
        course=exam.course,
        schedule=exam.schedule,
        sitting=sitting,
        state=sitting.model_dump(mode="json", exclude={"paper", "sheet"}),
        changed_since=list(changed_since),
        entered=sitting.entered,
        unshown=unshown(sitting),
        removed={
            one.id: kind_of(one).removed_picks(one, sitting.saved.get(one.id, ""))
            for one in exam.paper.questions
        },
        handed_in=counting and sheet_view(exam.paper, counting, language).model_dump(),
        tables={one.id: given_tables(one) for one in exam.paper.questions if sitting.phase == "open"},
    )
