"""Exams and their timetables. The rest of the exam API is in the included routers."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.fields import Moment
from studyhall.courses.dependencies import CourseForPapers, Courses, JoinedCourse
from studyhall.exams.dependencies import Class, Db, Exams, ExamToEdit, ExamToMark, ExamToRun, Intakes
from studyhall.exams.editor import routes as editor_routes
from studyhall.exams.grading.sql import routes as sql_routes
from studyhall.exams.papers.loading import MAX_BYTES, paper_from_data
from studyhall.exams.review import routes as review_routes
from studyhall.exams.review.overview import Overview, overview_of
from studyhall.exams.rubrics import routes as rubric_routes
from studyhall.exams.schemas import ExamListing, SavedExam, Schedule
from studyhall.exams.similarity import routes as similarity_routes
from studyhall.exams.sitting import routes as sitting_routes
from studyhall.web import Lang

router = APIRouter(tags=["exams"])
router.include_router(sitting_routes.router)  # first: routes are tried in order, and these are the busiest


class NewPaper(BaseModel):
    paper: dict[str, Any]


class ChangedPaper(NewPaper):
    revision: int
    """The one that the change was made to."""
    reworded: list[str] = []
    """Ids of questions that are still the same question, and keep their answers, however much has changed."""


class ExamDetails(Overview, SavedExam):
    title: str
    schedule: Schedule


class NewDeadline(BaseModel):
    deadline: Moment | None


@router.get("/exams")
def my_exams(user: CurrentUser, courses: Courses, exams: Exams) -> list[ExamListing]:
    return exams.listed(user, courses.visible_to(user))


@router.get("/courses/{slug}/exams")
def course_exams(course: JoinedCourse, user: CurrentUser, exams: Exams) -> list[ExamListing]:
    return exams.listed(user, [course])


@router.post("/courses/{slug}/exams", status_code=201, max_body_size=MAX_BYTES)
def create_exam(course: CourseForPapers, body: NewPaper, exams: Exams) -> SavedExam:
    return SavedExam.of(exams.create(course, paper_from_data(course.title, body.paper)))


@router.get("/exams/{exam_id}")
def exam_details(exam: ExamToMark, db: Db, students: Class, language: Lang) -> ExamDetails:
    overview = overview_of(db, exam, students, language)
    return ExamDetails(
        **dict(overview), **dict(SavedExam.of(exam)), title=exam.paper.title, schedule=exam.schedule
    )


@router.delete("/exams/{exam_id}", status_code=204)
def delete_exam(exam: ExamToRun, exams: Exams) -> None:
    exams.remove(exam)


@router.put("/exams/{exam_id}/paper", max_body_size=MAX_BYTES)
def change_paper(
    exam: ExamToEdit, body: ChangedPaper, user: CurrentUser, exams: Exams, intake: Intakes
) -> SavedExam:
    paper = paper_from_data(exam.paper.title, body.paper)
    if exam.released and any(exam.paper.question(question.id) is None for question in paper.questions):
        intake.collect(exam, user)  # those who have finished are then known not to have seen it
    return SavedExam.of(exams.change_paper(exam, paper, user, body.revision, body.reworded))


@router.put("/exams/{exam_id}/schedule", status_code=204)
def set_schedule(exam: ExamToRun, schedule: Schedule, exams: Exams) -> None:
    exams.set_schedule(exam, schedule)


@router.post("/exams/{exam_id}/open", status_code=204)
def open_exam(exam: ExamToRun, exams: Exams) -> None:
    exams.release(exam)


@router.post("/exams/{exam_id}/close", status_code=204)
def close_exam(exam: ExamToRun, user: CurrentUser, exams: Exams, intake: Intakes) -> None:
    exams.close(exam)
    intake.collect(exam, user)


@router.put("/exams/{exam_id}/extensions/{user_id}", status_code=204)
def extend_deadline(exam: ExamToRun, user_id: str, body: NewDeadline, courses: Courses, exams: Exams) -> None:
    exams.extend(exam, courses.student(exam.course, user_id), body.deadline)


router.include_router(review_routes.router)
router.include_router(editor_routes.router)
router.include_router(sql_routes.router)
router.include_router(rubric_routes.router)
router.include_router(similarity_routes.router)
