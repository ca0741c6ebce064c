"""Three exams in each sample course: one published, one whose sheets await review, and one open."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import yaml

from studyhall.db import now
from studyhall.demo.school import SampleSchool
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.review.queue import review_queue
from studyhall.exams.schemas import Exam, Mark, Schedule
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.services import Services

_DEADLINES = {"published": timedelta(days=-7), "in_review": timedelta(days=-1), "open": timedelta(days=365)}


async def seed(services: Services, school: SampleSchool) -> None:
    to_publish = []
    for language, course in school.courses.items():
        path = Path(__file__).with_name("papers") / f"{language}.yaml"
        for stage, sample in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            exam = services.exams.create(course, paper_from_data(path.name, sample["paper"]))
            services.exams.set_schedule(exam, Schedule(deadline=now() + _DEADLINES[stage]))
            services.exams.release(exam)
            if "answers" in sample:
                services.intake.take(exam, _sheets(school, sample["answers"]), school.teacher)
            if stage == "published":
                to_publish.append((exam, sample))
    await services.jobs.run_queued(services.job_handlers())
    for exam, sample in to_publish:
        while _mark(services, school, exam, sample["marks"]):  # the drafts learn, and may ask for more
            await services.jobs.run_queued(services.job_handlers())
        services.marking.publish(exam, school.teacher)
    await services.jobs.run_queued(services.job_handlers())
    for exam, sample in to_publish:
        appeal = sample["appeal"]
        student = school.students[appeal["student"] - 1]
        services.marking.appeal(exam, student, appeal["question"], appeal["reason"])


def _sheets(school: SampleSchool, answers: dict[str, list[str]]) -> list[Sheet]:
    """The last student is absent."""
    return [
        Sheet(
            source=f"{student.student_number}.docx",
            student_id=student.student_number,
            answers={name: Answer(text=texts[place % len(texts)]) for name, texts in answers.items()},
        )
        for place, student in enumerate(school.students[:-1])
    ]


def _mark(services: Services, school: SampleSchool, exam: Exam, marks: dict[str, dict[str, Any]]) -> bool:
    """Gives the sample teacher's own marks, by answer, and confirms other doubtful drafts. False if none."""
    has_marked = False
    for group in review_queue(services.db, exam):
        first = group[0]
        confirmed = {"score": (first.draft and first.draft.score) or 0} if first.needs_review else None
        if first.decision is None and (given := marks.get(first.answer.text, confirmed)):
            mark = Mark(answers={answer.id: answer.version for answer in group}, **given)
            services.marking.mark(exam, mark, school.teacher)
            has_marked = True
    return has_marked
