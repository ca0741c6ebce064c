"""Answering online, and handing in files."""

import asyncio
import os
from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from pydantic import BaseModel, Field

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import Conflict
from studyhall.core.lanes import LOOKUPS, Lane
from studyhall.documents import unpack
from studyhall.exams.dependencies import Exams, SatExam, Sittings
from studyhall.exams.hints.schemas import HintView, hint_view
from studyhall.exams.schemas import Edit, Sitting, SittingState
from studyhall.exams.sheets.reading import read_own_sheet
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.sitting.service import LONGEST_ANSWER
from studyhall.exams.sitting.views import RunFinding, SheetView, findings, sheet_view
from studyhall.web import Lang, upload_name

router = APIRouter(prefix="/exams/{exam_id}/sitting", tags=["sitting"])
_UPLOAD_BYTES = 50 * 1024 * 1024
_SAVING = Lane("saves", 2)
_READING = Lane("sheets", min(os.cpu_count() or 1, 8))


class TypedAnswer(BaseModel):
    question_id: str = Field(max_length=40)
    text: str = Field(max_length=LONGEST_ANSWER)


class TriedAnswer(TypedAnswer):
    input: str | None = Field(default=None, max_length=LONGEST_ANSWER)
    """With it, no test is run: a program reads this instead, and a query gives its rows."""


class SavedText(TypedAnswer):
    edit: Edit | None = None
    """Without it, the text overwrites whatever is saved."""


async def _uploaded(exam: SatExam, user: CurrentUser, sittings: Sittings, files: list[UploadFile]) -> Sheet:
    if await asyncio.to_thread(sittings.phase_on_arrival, exam, user) == "upcoming":
        raise Conflict("exams.not_open_upcoming")

    def read() -> Sheet:
        entries = [entry for file in files for entry in unpack(upload_name(file), file.file.read())]
        return read_own_sheet(exam.paper, entries)

    return await _READING.run(read)


Uploaded = Annotated[Sheet, Depends(_uploaded)]


@router.get("")
def sitting_state(exam: SatExam, user: CurrentUser, sittings: Sittings) -> Sitting:
    return sittings.view(exam, user)


@router.get("/news")
async def sitting_news(exam: SatExam, user: CurrentUser, sittings: Sittings) -> SittingState:
    """The same without the paper and the sheet, for an open page to poll."""
    return await LOOKUPS.run(sittings.state, exam, user)


@router.put("/answer", status_code=204)
async def save_answer(exam: SatExam, user: CurrentUser, sittings: Sittings, body: SavedText) -> None:
    """One that comes too late gets 409, and is kept for the teacher."""
    await _SAVING.run(sittings.save, exam, user, body.question_id, body.text, body.edit)


@router.post("/run")
async def run_visible_tests(
    exam: SatExam, user: CurrentUser, sittings: Sittings, body: TriedAnswer, language: Lang
) -> list[RunFinding]:
    evidence = await sittings.try_code(exam, user, body.question_id, body.text, body.input)
    shown = (item for item in evidence if not item.teacher_only)
    return findings(shown, language, exam.paper.question(body.question_id), body.text)


@router.post("/hint")
async def sitting_hint(
    exam: SatExam, user: CurrentUser, exams: Exams, sittings: Sittings, body: TypedAnswer, language: Lang
) -> HintView:
    """For a question with `hints: true`. Only its visible tests are run."""
    await asyncio.to_thread(exams.refuse_if_paused, user, but_for=exam)
    return hint_view(await sittings.hint(exam, user, body.question_id, body.text), body.text, language)


@router.post("/hand-in")
def hand_in_saved(exam: SatExam, user: CurrentUser, sittings: Sittings, seen: str | None = None) -> Sitting:
    """With `seen`, a `digest` from the sitting, it is refused if the answers have changed since."""
    return sittings.hand_in(exam, user, seen=seen)


@router.post("/preview", max_body_size=_UPLOAD_BYTES)
def preview_files(
    exam: SatExam, user: CurrentUser, sittings: Sittings, sheet: Uploaded, language: Lang
) -> SheetView:
    """What would be handed in. Nothing is kept."""
    result, replaced = sittings.preview(exam, user, sheet)
    return sheet_view(exam.paper, result, language, replaced)


@router.post("/files", max_body_size=_UPLOAD_BYTES)
def hand_in_files(
    exam: SatExam, user: CurrentUser, sittings: Sittings, sheet: Uploaded, seen: str | None = None
) -> Sitting:
    return sittings.hand_in(exam, user, sheet, seen)
