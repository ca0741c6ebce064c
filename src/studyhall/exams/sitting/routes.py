"""Answering online, and handing in files."""

from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from pydantic import BaseModel, Field

from studyhall.accounts.access import CurrentUser
from studyhall.core.errors import Conflict
from studyhall.documents import suffix_of, unpack
from studyhall.exams.access import SatExam, Sittings
from studyhall.exams.schemas import Sitting
from studyhall.exams.sheets.reading import read_own_sheet
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES
from studyhall.exams.sitting.views import Finding, SheetView, findings, sheet_view
from studyhall.exams.sittings import LONGEST_ANSWER
from studyhall.web import Lang, upload_name

router = APIRouter(prefix="/exams/{exam_id}/sitting", tags=["sitting"])
_UPLOAD_BYTES = 50 * 1024 * 1024


class Written(BaseModel):
    question_id: str = Field(max_length=40)
    text: str = Field(max_length=LONGEST_ANSWER)


def _uploaded(exam: SatExam, user: CurrentUser, sittings: Sittings, files: list[UploadFile]) -> Sheet:
    """What the files leave out is taken from the answers saved online. Source files add to a hand-in."""
    sitting = sittings.view(exam, user)
    if sitting.phase != "open":
        raise Conflict(f"exams.not_open_{sitting.phase}")
    entries = [entry for file in files for entry in unpack(upload_name(file), file.file.read())]
    sheet = read_own_sheet(exam.paper, entries)
    answers = {question: Answer(text=text) for question, text in sitting.saved.items() if text.strip()}
    if sitting.sheet and all(suffix_of(entry.path) in SOURCE_SUFFIXES for entry in entries):
        answers = sitting.sheet.answers | answers
    answers |= {name: found for name, found in sheet.answers.items() if found.text or name not in answers}
    return sheet.model_copy(update={"answers": answers})


Uploaded = Annotated[Sheet, Depends(_uploaded)]


@router.get("")
def sitting_state(exam: SatExam, user: CurrentUser, sittings: Sittings) -> Sitting:
    return sittings.view(exam, user)


@router.put("/answer", status_code=204)
def save_answer(exam: SatExam, user: CurrentUser, sittings: Sittings, body: Written) -> None:
    sittings.save(exam, user, body.question_id, body.text)


@router.post("/run")
def run_visible_tests(
    exam: SatExam, user: CurrentUser, sittings: Sittings, body: Written, language: Lang
) -> list[Finding]:
    evidence = sittings.try_code(exam, user, body.question_id, body.text)
    return findings((item for item in evidence if not item.teacher_only), language)


@router.post("/hand-in")
def hand_in_saved(exam: SatExam, user: CurrentUser, sittings: Sittings) -> Sitting:
    return sittings.hand_in(exam, user)


@router.post("/preview", max_body_size=_UPLOAD_BYTES)
def preview_files(exam: SatExam, sheet: Uploaded, language: Lang) -> SheetView:
    """What would be handed in. Nothing is kept."""
    return sheet_view(exam.paper, sheet, language)


@router.post("/files", max_body_size=_UPLOAD_BYTES)
def hand_in_files(exam: SatExam, user: CurrentUser, sittings: Sittings, sheet: Uploaded) -> Sitting:
    return sittings.hand_in(exam, user, sheet)
