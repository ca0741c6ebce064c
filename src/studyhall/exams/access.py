"""The exam in a route's `{exam_id}`, and the services that routes and pages ask for."""

from typing import Annotated

from fastapi import Depends

from studyhall.accounts.access import CurrentUser
from studyhall.core.actor import Actor
from studyhall.core.errors import Forbidden
from studyhall.core.lanes import LOOKUPS
from studyhall.courses.access import Courses
from studyhall.courses.service import require_teacher
from studyhall.db import Database
from studyhall.exams.schemas import Exam
from studyhall.exams.service import ExamService
from studyhall.exams.sittings import SittingService
from studyhall.exams.store import class_of
from studyhall.web import service

Db = Annotated[Database, service("db")]
Exams = Annotated[ExamService, service("exams")]
Sittings = Annotated[SittingService, service("sittings")]


async def _visible(exam_id: str, user: CurrentUser, exams: Exams) -> Exam:
    return await LOOKUPS.run(exams.get, user, exam_id)


VisibleExam = Annotated[Exam, Depends(_visible)]


async def _taught(exam: VisibleExam) -> Exam:
    require_teacher(exam.course)
    return exam


async def _sat(exam: VisibleExam) -> Exam:
    if exam.course.teaches:
        raise Forbidden("exams.students_only")
    return exam


TaughtExam = Annotated[Exam, Depends(_taught)]
SatExam = Annotated[Exam, Depends(_sat)]


def _class(exam: TaughtExam, db: Db, courses: Courses) -> list[Actor]:
    return class_of(db, courses, exam)


Class = Annotated[list[Actor], Depends(_class)]
