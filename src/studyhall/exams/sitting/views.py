"""What a student is shown of a test run and of their own sheet, in their language."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel

from studyhall.core.language import Language
from studyhall.exams.display.error_places import ErrorPlace, error_places
from studyhall.exams.grading.drafts import Evidence, Outcome
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of, writing_of
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.schema import Paper
from studyhall.exams.schemas import Sitting
from studyhall.exams.sheets.schema import Sheet


class TableView(BaseModel):
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    marked: tuple[int, ...]
    more: int


class FileView(BaseModel):
    name: str
    text: str


class RunFinding(BaseModel):
    outcome: Outcome
    message: str
    detail: str = ""
    tables: list[TableView] = []
    places: list[ErrorPlace] = []
    """Where in the answer the errors are that it tells of."""


class AnswerView(BaseModel):
    question_id: str
    is_code: bool
    text: str
    files: list[FileView]
    """Those of a program that has several."""
    original: str | None
    repairs: list[str]
    doubts: list[str]
    pictures: tuple[str, ...]
    replaces: bool
    """It would take the place of another answer of the student's."""


class SheetView(BaseModel):
    answers: list[AnswerView]
    unassigned: tuple[str, ...]


def findings(
    evidence: Iterable[Evidence], language: Language, question: Question | None = None, answer: str = ""
) -> list[RunFinding]:
    """Given the question and the answer, errors have their places."""
    return [
        RunFinding(
            outcome=item.outcome,
            message=item.message.render(language),
            detail=item.detail,
            tables=[
                TableView(caption=one.caption.render(language), **one.model_dump(exclude={"caption"}))
                for one in item.tables
            ],
            places=error_places(question, answer, item, language)
            if isinstance(question, CodeQuestion)
            else [],
        )
        for item in evidence
    ]


def sheet_view(paper: Paper, sheet: Sheet, language: Language, replaced: Collection[str] = ()) -> SheetView:
    answers = [
        AnswerView(
            question_id=question.id,
            is_code=writing_of(question).is_listing,
            text=kind_of(question).as_shown(answer.text, language),
            files=[FileView(name=name, text=text) for name, text in files_in(answer.text).items()]
            if writing_of(question).is_program
            else [],
            original=answer.original,
            repairs=[message.render(language) for message in answer.repairs],
            doubts=[message.render(language) for message in answer.doubts],
            pictures=answer.pictures,
            replaces=question.id in replaced,
        )
        for question in paper.questions
        for answer in [sheet.answer(question.id)]
    ]
    return SheetView(answers=answers, unassigned=sheet.unassigned)


def unshown(sitting: Sitting) -> dict[str, str]:
    """Answers handed in that the form cannot show, such as a picture or a choice that could not be read."""
    return {
        question_id: answer.text
        for question_id, answer in (sitting.sheet.answers if sitting.sheet else {}).items()
        if sitting.saved.get(question_id, "") == answer.text
        and answer.says_something
        and not sitting.entered.get(question_id, "").strip()
    }
