"""From a class's sheets to published marks, appeals and exports."""

from collections.abc import Iterator

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.errors import NotFound, StudyhallError
from studyhall.core.fields import Prose
from studyhall.documents import Entry, unpack
from studyhall.exams.dependencies import (
    Class,
    Db,
    ExamForReports,
    ExamToMark,
    ExamToPublish,
    ExamToRun,
    Intakes,
    Marking,
    SatExam,
)
from studyhall.exams.gradebook.export import ExportKind, export_marks, exported_rows
from studyhall.exams.gradebook.export_rows import result_rows
from studyhall.exams.gradebook.results import result_of
from studyhall.exams.review.overview import shut_out_by_publishing
from studyhall.exams.review.queue import as_published, review_queue
from studyhall.exams.review.service import Marked
from studyhall.exams.review.views import ResultView, ReviewedView, result_view, reviewed_view
from studyhall.exams.schemas import Mark
from studyhall.web import UPLOAD_BYTES, Download, Lang, download, upload_name

router = APIRouter(prefix="/exams/{exam_id}")


class Started(BaseModel):
    job_id: str | None


class Uploaded(Started):
    matched: int
    unchanged: int
    unmatched: list[str]
    duplicates: list[str]
    refused: list[str]


class SavedMarks(Started):
    versions: dict[str, int]


class Publishing(Started):
    shut_out: int
    """Students who could still have handed in, and now cannot."""


class OfQuestion(BaseModel):
    question_id: str


class AcceptedDrafts(BaseModel):
    accepted: int


class Owner(BaseModel):
    user_id: str


class NewAppeal(BaseModel):
    question_id: str
    reason: Prose


@router.post("/sheets", max_body_size=UPLOAD_BYTES)
def upload_class(
    exam: ExamToRun, files: list[UploadFile], user: CurrentUser, intake: Intakes, language: Lang
) -> Uploaded:
    unopened: list[StudyhallError] = []

    def entries() -> Iterator[Entry]:
        for file in files:
            try:
                yield from unpack(upload_name(file), file.file.read())
            except StudyhallError as error:
                unopened.append(error)

    taken = intake.upload(exam, entries(), user)
    refused = [error.render(language) for error in (*unopened, *taken.refused)]
    return Uploaded.model_validate(vars(taken) | {"refused": refused})


@router.post("/sheets/{sheet_id}/assign", status_code=202)
def assign_sheet(exam: ExamToRun, sheet_id: str, owner: Owner, user: CurrentUser, intake: Intakes) -> Started:
    return Started(job_id=intake.assign(exam, sheet_id, owner.user_id, user))


@router.delete("/sheets/{sheet_id}", status_code=204)
def discard_sheet(exam: ExamToRun, sheet_id: str, intake: Intakes) -> None:
    intake.discard(exam, sheet_id)


@router.post("/collect", status_code=202)
def collect_saved_answers(exam: ExamToRun, user: CurrentUser, intake: Intakes) -> Started:
    return Started(job_id=intake.collect(exam, user))


@router.get("/review")
def answers_to_review(
    exam: ExamToMark,
    db: Db,
    language: Lang,
    question_id: str | None = None,
    user_id: str | None = None,
    appeals: bool = False,
    uncertain: bool = False,
) -> list[list[ReviewedView]]:
    """Groups of alike answers, in the order in which to mark them."""
    exam = as_published(db, exam) if appeals else exam
    groups = review_queue(
        db, exam, question_id=question_id, student_id=user_id, appeals=appeals, uncertain=uncertain
    )
    return [[reviewed_view(answer, language) for answer in group] for group in groups]


@router.post("/marks")
def mark_answers(exam: ExamToMark, mark: Mark, user: CurrentUser, marking: Marking) -> SavedMarks:
    return _saved(marking.mark(exam, mark, user))


def _saved(marked: Marked) -> SavedMarks:
    if marked.overtaken:  # raised only now that the mark is safe in the answer's history
        raise marked.overtaken
    return SavedMarks(versions=marked.versions, job_id=marked.job_id)


@router.post("/accept")
def accept_confident_drafts(exam: ExamToMark, user: CurrentUser, marking: Marking) -> AcceptedDrafts:
    return AcceptedDrafts(accepted=marking.accept_confident(exam, user))


@router.post("/marks/keep", status_code=202)
def keep_earlier_marks(exam: ExamToMark, body: OfQuestion, user: CurrentUser, marking: Marking) -> Started:
    """Gives back the marks that a change of this question's key returned to review."""
    return Started(job_id=marking.keep_earlier_marks(exam, body.question_id, user))


@router.post("/regrade", status_code=202)
def regrade(exam: ExamToMark, marking: Marking) -> Started:
    return Started(job_id=marking.regrade(exam))


@router.post("/publish", status_code=202)
def publish_marks(
    exam: ExamToPublish, user: CurrentUser, db: Db, students: Class, marking: Marking
) -> Publishing:
    with db.read(exam.tenant_id) as session:
        shut_out = shut_out_by_publishing(session, exam, students)
    return Publishing(job_id=marking.publish(exam, user), shut_out=shut_out)


@router.get("/export", response_class=Download)
def export_gradebook(
    exam: ExamForReports, db: Db, students: Class, language: Lang, format: ExportKind = "xlsx"
) -> Response:
    """The header `Students-Left-Out` counts those whom a file for Moodle or Canvas does not have."""
    rows = result_rows(db, exam, students)
    ending = f".{format}" if format in ("xlsx", "csv") else f"-{format}.csv"
    response = download(exam.paper.title + ending, export_marks(exam.paper, rows, format, language))
    response.headers["Students-Left-Out"] = str(len(rows) - len(exported_rows(rows, format)))
    return response


@router.get("/results")
def my_results(exam: SatExam, user: CurrentUser, db: Db, language: Lang) -> ResultView:
    result = result_of(db, exam, user.id)
    if result is None:
        raise NotFound("exams.no_results")
    return result_view(result, language)


@router.post("/appeals", status_code=204)
def appeal(exam: SatExam, body: NewAppeal, user: CurrentUser, marking: Marking) -> None:
    marking.appeal(exam, user, body.question_id, body.reason)


@router.post("/appeals/decisions")
def settle_appeal(exam: ExamToPublish, mark: Mark, user: CurrentUser, marking: Marking) -> SavedMarks:
    return _saved(marking.settle(exam, mark, user))
