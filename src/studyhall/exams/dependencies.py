"""The exam in a route's `{exam_id}`, and the services that routes and pages ask for."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends

from studyhall.access.course_roles import Right
from studyhall.accounts.dependencies import CurrentUser
from studyhall.core.actor import Actor
from studyhall.core.lanes import LOOKUPS
from studyhall.courses.dependencies import Courses
from studyhall.db import Database
from studyhall.exams.gradebook.service import Gradebook
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.review.service import MarkingService
from studyhall.exams.rubrics.service import RubricDrafts
from studyhall.exams.schemas import Exam
from studyhall.exams.service import ExamService
from studyhall.exams.similarity.service import CopyFinder
from studyhall.exams.sitting.intake import IntakeService
from studyhall.exams.sitting.service import SittingService
from studyhall.exams.store import class_of
from studyhall.services import Services
from studyhall.web import Provider, provider

_db: Provider[Database] = provider(Services.db)
_exams: Provider[ExamService] = provider(Services.exams)
_sittings: Provider[SittingService] = provider(Services.sittings)
_intake: Provider[IntakeService] = provider(Services.intake)
_marking: Provider[MarkingService] = provider(Services.marking)
_gradebook: Provider[Gradebook] = provider(Services.gradebook)
_rubrics: Provider[RubricDrafts] = provider(Services.rubric_drafts)
_code_grader: Provider[CodeGrader] = provider(Services.code_grader)
_copy_finder: Provider[CopyFinder] = provider(Services.copy_finder)

Db = Annotated[Database, Depends(_db)]
Exams = Annotated[ExamService, Depends(_exams)]
Sittings = Annotated[SittingService, Depends(_sittings)]
Intakes = Annotated[IntakeService, Depends(_intake)]
Marking = Annotated[MarkingService, Depends(_marking)]
Marks = Annotated[Gradebook, Depends(_gradebook)]
Rubrics = Annotated[RubricDrafts, Depends(_rubrics)]
CodeGrading = Annotated[CodeGrader, Depends(_code_grader)]
Copies = Annotated[CopyFinder, Depends(_copy_finder)]


async def _visible(exam_id: str, user: CurrentUser, exams: Exams) -> Exam:
    return await LOOKUPS.run(exams.get, user, exam_id)


VisibleExam = Annotated[Exam, Depends(_visible)]


def _allowing(right: Right) -> Callable[[Exam], Awaitable[Exam]]:
    async def check(exam: VisibleExam) -> Exam:
        exam.course.require(right)
        return exam

    return check


SatExam = Annotated[Exam, Depends(_allowing(Right.STUDY))]
ExamWithKeys = Annotated[Exam, Depends(_allowing(Right.SEE_HIDDEN))]
ExamToMark = Annotated[Exam, Depends(_allowing(Right.MARK))]
ExamToPublish = Annotated[Exam, Depends(_allowing(Right.PUBLISH))]
ExamToEdit = Annotated[Exam, Depends(_allowing(Right.EDIT_PAPERS))]
ExamToRun = Annotated[Exam, Depends(_allowing(Right.RUN_EXAMS))]
ExamForReports = Annotated[Exam, Depends(_allowing(Right.SEE_REPORTS))]


def _class(exam: ExamWithKeys, db: Db, courses: Courses) -> list[Actor]:
    return class_of(db, courses, exam)


Class = Annotated[list[Actor], Depends(_class)]
