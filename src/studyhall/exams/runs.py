"""Runs the grading graph over the database, as a job. A course's jobs run one at a time."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command
from sqlalchemy import select

from studyhall.core.errors import NotFound
from studyhall.courses.service import CourseService
from studyhall.db import Database
from studyhall.db.checkpoints import thread_id
from studyhall.exams import store
from studyhall.exams.drafts import Draft
from studyhall.exams.graph import grading_graph
from studyhall.exams.publishing import publish_decided
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow, ExamRow
from studyhall.exams.tracks import TRACKS, Batch, Track, Tracks, track_of
from studyhall.jobs.service import JobRun
from studyhall.llm import Caller


class StoredDesk:
    def __init__(self, db: Database, exam: Exam, report: Callable[[int, int], None]) -> None:
        self._db, self._exam, self._report = db, exam, report
        self._lessons: dict[str, int] = {}
        with db.read(exam.tenant_id) as session:
            self._total = store.progress_of(session, exam).grading

    def waiting(self, track: Track) -> list[Batch]:
        questions = {q.id: q for q in self._exam.paper.questions if track_of(q) == track}
        answers = store.answers_of(self._exam).where(AnswerRow.question_id.in_(questions))
        if track != "short":  # a short answer is judged beside all the others, and the marks they were given
            answers = answers.where(AnswerRow.draft.is_(None))
        classes: dict[str, list[AnswerRow]] = defaultdict(list)
        with self._db.read(self._exam.tenant_id) as session:
            for row in session.scalars(answers.order_by(AnswerRow.id)):
                classes[row.question_id].append(row)

        batches = []
        for question_id, rows in classes.items():
            marks = {row.id: row.score for row in rows if row.decision == "marked" and row.score is not None}
            lesson = self._lessons[question_id] = sum(row.version for row in rows if row.id in marks)
            if any(row.draft is None or (not row.decision and row.learnt_from != lesson) for row in rows):
                contents = {row.id: Answer.model_validate(row.content) for row in rows}
                batches.append(Batch(questions[question_id], contents, marks))
        return batches

    def keep(self, batch: Batch, drafts: Mapping[str, Draft]) -> None:
        """Drops what went out of date while it was drafted: whatever changed it has queued another job."""
        question = batch.question
        with self._db.write(self._exam.tenant_id) as session:
            _, exam = store.lock(session, self._exam)
            if exam.paper.question(question.id) != question:
                return
            undrafted = AnswerRow.draft.is_(None) | store.UNDECIDED
            for row in session.scalars(
                store.answers_of(exam).where(AnswerRow.question_id == question.id, undrafted)
            ):
                if Answer.model_validate(row.content) == batch.answers.get(row.id):
                    draft = drafts[row.id]
                    row.draft = draft.model_dump(mode="json")
                    row.draft_score, row.needs_review = draft.score, draft.needs_review
                    row.learnt_from = self._lessons[question.id]
            left = store.progress_of(session, exam).grading
        self._report(max(self._total - left, 0), self._total)


class GradingRuns:
    def __init__(self, db: Database, courses: CourseService, tracks: Tracks) -> None:
        self._db, self._courses, self._tracks = db, courses, tracks

    async def run(self, job: JobRun) -> None:
        """Drafts whatever waits, up to the pause; then, if a teacher has decided to publish, resumes."""
        with suppress(NotFound):  # the exam was deleted meanwhile
            await self._run(await asyncio.to_thread(self._exam, job), job)

    async def _run(self, exam: Exam, job: JobRun) -> None:
        desk = await asyncio.to_thread(StoredDesk, self._db, exam, job.progress)
        checkpointer = await asyncio.to_thread(lambda: self._db.checkpointer)
        caller = Caller(exam.tenant_id, course_id=exam.course.id, agent="exam")
        graph = grading_graph(self._tracks, desk, caller, lambda by: self._publish(exam, by), checkpointer)
        thread = thread_id(exam.tenant_id, "exam", exam.id)
        config: RunnableConfig = {"configurable": {"thread_id": thread}, "recursion_limit": 10}

        is_paused = bool((await graph.aget_state(config)).interrupts)
        if not is_paused or await asyncio.to_thread(any, map(desk.waiting, TRACKS)):
            await checkpointer.adelete_thread(thread)  # or every mark would leave checkpoints behind
            await graph.ainvoke({"drafted": 0}, config, durability="sync")
        if publisher := await asyncio.to_thread(self._publisher, exam):
            await graph.ainvoke(Command(resume=publisher), config, durability="sync")

    def _exam(self, job: JobRun) -> Exam:
        course = self._courses.for_operator(job.tenant_id, job.course_id or "")
        with self._db.read(job.tenant_id) as session:
            row = session.get(ExamRow, job.subject_id)
            if row is None:
                raise NotFound("exams.missing")
            return store.as_exam(row, course)

    def _publisher(self, exam: Exam) -> str | None:
        with self._db.read(exam.tenant_id) as session:
            return session.scalar(select(ExamRow.publishing_by).where(ExamRow.id == exam.id))

    def _publish(self, exam: Exam, by_id: str) -> None:
        with self._db.write(exam.tenant_id) as session:
            publish_decided(session, exam, by_id)
