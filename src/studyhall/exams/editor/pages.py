from dataclasses import asdict
from typing import Any, get_args

from fastapi import APIRouter, Request, Response

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.courses.dependencies import CourseForPapers
from studyhall.exams.dependencies import Exams, ExamToEdit, Rubrics
from studyhall.exams.kinds import Kind
from studyhall.exams.kinds.common.question import CheckCause
from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.loading import paper_data
from studyhall.exams.papers.program_tests import LANGUAGE_NAMES
from studyhall.exams.rubrics.service import RubricDrafts
from studyhall.exams.rubrics.views import offered
from studyhall.exams.schemas import Exam
from studyhall.web import render, request_language

router = APIRouter()


@router.get("/courses/{slug}/exams/new")
def new_paper(request: Request, course: CourseForPapers, rubrics: Rubrics) -> Response:
    return _editor(request, rubrics, None, course=course, paper={"title": "", "questions": []}, retired=None)


@router.get("/exams/{exam_id}/edit")
def edit_paper(request: Request, exam: ExamToEdit, exams: Exams, rubrics: Rubrics) -> Response:
    paper = paper_data(exam.paper)
    return _editor(request, rubrics, exam, course=exam.course, paper=paper, retired=exams.retired(exam))


def _editor(request: Request, rubrics: RubricDrafts, exam: Exam | None, **context: Any) -> Response:
    language = request_language(request)
    causes = {cause: Note(cause).render(language) for cause in get_args(CheckCause)}
    kinds = {name: _declared(kind, language) for name, kind in KINDS.items()}
    drafts = [one.model_dump(mode="json") for one in offered(rubrics.of(exam), language)] if exam else []
    context |= {"exam": exam, "rubric_drafts": drafts, "has_model": rubrics.has_model}
    context["code_languages"] = LANGUAGE_NAMES
    return render(request, "exams/editor/editor.html", causes=causes, kinds=kinds, **context)


def _declared(kind: Kind[Any], language: Language) -> dict[str, Any]:
    form = kind.editor
    return asdict(form) | {
        "label": translate(f"exams.kind_{kind.name}", language),
        "fields": [asdict(field) | {"label": translate(field.label, language)} for field in form.fields],
        "script": form.script and f"/static/exams/kinds/{form.script}",
    }
