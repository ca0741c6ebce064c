"""Three exams in each sample course: one published, one whose sheets await review, and one open."""

from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import yaml

from studyhall.db import now
from studyhall.demo.school import SampleSchool
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.review import review_queue
from studyhall.exams.schemas import Exam, Mark, Schedule
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.wiring import Services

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
                to_publish.append(exam)
    await services.jobs.run_queued(services.job_handlers())
    for exam in to_publish:
        _confirm_drafts(services, school, exam)
        services.marking.publish(exam, school.teacher)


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


def _confirm_drafts(services: Services, school: SampleSchool, exam: Exam) -> None:
    for group in review_queue(services.db, exam, uncertain=True):
        score = (group[0].draft and group[0].draft.score) or Decimal(0)
        mark = Mark(answers={answer.id: answer.version for answer in group}, score=score)
        services.marking.mark(exam, mark, school.teacher)
