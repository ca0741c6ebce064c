"""What the editor asks of the server. None of it changes an exam."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from studyhall.access.course_roles import Right
from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import Conflict, Refused
from studyhall.core.language import Language
from studyhall.courses.dependencies import CourseForPapers
from studyhall.documents import limits
from studyhall.exams.dependencies import CodeGrading, Exams, ExamWithKeys, Sittings, VisibleExam
from studyhall.exams.kinds.code import code_questions
from studyhall.exams.papers.importing.found import Note, keyless_notes, unchecked_notes
from studyhall.exams.papers.importing.reading import import_paper
from studyhall.exams.papers.loading import MAX_BYTES, dump_paper, paper_data, paper_from_data
from studyhall.exams.papers.long_data import data_size, references_in
from studyhall.exams.papers.pictures import picture_uri
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.papers.writing import zipped_paper
from studyhall.exams.papers.yaml_text import dump_yaml
from studyhall.exams.sheets.blank import blank_sheet
from studyhall.exams.sitting.views import RunFinding, findings
from studyhall.web import Download, Lang, download, upload_name

router = APIRouter(tags=["papers"])
_BODY_BYTES = MAX_BYTES + 10_000
_PACKAGE_BODY_BYTES = limits.ZIP_BYTES + 10_000


class Unsaved(BaseModel):
    paper: dict[str, Any]


class NoteView(BaseModel):
    question_id: str | None
    message: str
    excerpt: str


class Preview(BaseModel):
    paper: dict[str, Any]
    notes: list[NoteView]


class SolutionCheck(BaseModel):
    question_id: str
    passed: bool
    findings: list[RunFinding]


class PaperText(BaseModel):
    yaml: str


class PictureUri(BaseModel):
    picture: str


class PaperCheck(BaseModel):
    notes: list[NoteView]
    solutions: list[SolutionCheck]


@router.post("/courses/{slug}/papers/import", max_body_size=_PACKAGE_BODY_BYTES)
def preview_import(
    course: CourseForPapers,
    file: UploadFile,
    exams: Exams,
    language: Lang,
    programs_in: Annotated[CodeLanguage | None, Form(alias="language")] = None,
) -> Preview:
    """The paper in a document, a question bank, a problem package or a YAML file, and notes on it.

    `language` is that of its programs, where the file leaves it open.
    """
    imported = import_paper(upload_name(file), file.file.read(), language=programs_in)
    paper = exams.data.keep(course.tenant_id, imported.paper)
    return Preview(paper=paper_data(paper), notes=_views(imported.notes, language))


@router.post("/courses/{slug}/papers/yaml", max_body_size=_BODY_BYTES)
def as_yaml(course: CourseForPapers, body: Unsaved) -> PaperText:
    """An unfinished paper is written out too."""
    return PaperText(yaml=dump_yaml(body.paper))


@router.post("/courses/{slug}/papers/picture", max_body_size=_BODY_BYTES)
def as_picture(course: CourseForPapers, file: UploadFile) -> PictureUri:
    if (picture := picture_uri(file.file.read())) is None:
        raise Refused("exams.editor_not_a_picture", name=upload_name(file))
    return PictureUri(picture=picture)


@router.post("/courses/{slug}/papers/check", max_body_size=_BODY_BYTES)
def check_paper(course: CourseForPapers, body: Unsaved, grader: CodeGrading, language: Lang) -> PaperCheck:
    """Lists the unchecked questions and missing keys, and runs each reference solution against its tests."""
    paper = paper_from_data(str(body.paper.get("title") or course.title), body.paper)
    drafts = grader.check_solutions(paper, course.tenant_id)
    solutions = [
        SolutionCheck(
            question_id=question.id,
            passed=draft.score == draft.max,
            findings=findings(draft.evidence, language, question, question.solution)
            + ([RunFinding(outcome="warning", message=draft.cause.render(language))] if draft.cause else []),
        )
        for question in code_questions(paper.questions).values()
        if (draft := drafts.get(question.id))
    ]
    notes = [*unchecked_notes(paper), *keyless_notes(paper)]
    return PaperCheck(notes=_views(notes, language), solutions=solutions)


@router.get("/exams/{exam_id}/paper.yaml", response_class=Download)
def paper_file(exam: ExamWithKeys, exams: Exams) -> Response:
    """A paper with more test data than one file may hold is sent on to its zip."""
    if any(references_in(exam.paper)) and data_size(exam.paper) > MAX_BYTES // 2:
        return RedirectResponse(f"/api/v1/exams/{exam.id}/paper.zip")
    whole = exams.data.whole_paper(exam.tenant_id, exam.paper)
    return download(f"{whole.title}.yaml", dump_paper(whole).encode())


@router.get("/exams/{exam_id}/paper.zip", response_class=Download)
def paper_with_data(exam: ExamWithKeys, exams: Exams) -> Response:
    whole = exams.data.whole_paper(exam.tenant_id, exam.paper)
    return download(f"{whole.title}.zip", zipped_paper(whole))


@router.get("/exams/{exam_id}/answer-sheet.docx", response_class=Download)
def answer_sheet(exam: VisibleExam, user: CurrentUser, sittings: Sittings) -> Response:
    """The sheet prints the questions, so a student gets it only once the exam has opened."""
    if not exam.course.allows(Right.SEE_HIDDEN) and sittings.view(exam, user).paper is None:
        raise Conflict("exams.not_open_upcoming")
    return download(f"{exam.paper.title}.docx", blank_sheet(exam.paper, exam.paper.language))


def _views(notes: Iterable[Note], language: Language) -> list[NoteView]:
    return [NoteView(question_id=n.question, message=n.render(language), excerpt=n.excerpt) for n in notes]
