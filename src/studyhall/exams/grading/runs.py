"""Runs the grading graph over the database, as a job."""

import asyncio
from contextlib import suppress

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from studyhall.core.errors import NotFound
from studyhall.courses.service import CourseService
from studyhall.db import Database
from studyhall.db.checkpoints import thread_id
from studyhall.db.claims import alone, claimed
from studyhall.exams import store
from studyhall.exams.corrections import finish_correction
from studyhall.exams.grading.graders import TRACKS, Graders
from studyhall.exams.grading.graph import draft_waiting, grading_graph
from studyhall.exams.grading.stored_batches import StoredBatches
from studyhall.exams.review.checks.holding import place_sure_drafts
from studyhall.exams.review.publishing import finish_publishing
from studyhall.exams.schemas import Exam
from studyhall.exams.tables import ExamRow
from studyhall.jobs.service import Handler, JobRun, JobService
from studyhall.llm import Caller


class GradingRuns:
    def __init__(self, db: Database, jobs: JobService, courses: CourseService, graders: Graders) -> None:
        self._db, self._jobs, self._courses, self._graders = db, jobs, courses, graders

    def handlers(self) -> dict[str, Handler]:
        return {store.GRADING_JOB: self.run}

    async def run(self, job: JobRun) -> None:
        """One worker at a time runs an exam's graph. Another drafts beside it, and then has its turn."""
        with suppress(NotFound):  # the exam was deleted meanwhile
            async with claimed(self._db, job.subject_id) as is_first:
                if is_first:
                    await self._run_graph(job)
                    return
            _, batches, caller = await asyncio.to_thread(self._open, job)
            await asyncio.gather(*(draft_waiting(self._graders, batches, caller, track) for track in TRACKS))
            async with alone(self._db, job.subject_id):
                await self._run_graph(job)

    async def _run_graph(self, job: JobRun) -> None:
        """Drafts whatever waits, up to the pause; then, if a teacher has decided to publish, resumes."""
        exam, batches, caller = await asyncio.to_thread(self._open, job)
        checkpointer = await asyncio.to_thread(lambda: self._db.checkpointer)
        graph = grading_graph(
            self._graders, batches, caller, lambda: finish_publishing(self._db, exam), checkpointer
        )
        thread = thread_id(exam.tenant_id, "exam", exam.id)
        config: RunnableConfig = {"configurable": {"thread_id": thread}, "recursion_limit": 10}

        is_paused = bool((await graph.aget_state(config)).interrupts)
        if not is_paused or await asyncio.to_thread(any, map(batches.waiting, TRACKS)):
            await checkpointer.adelete_thread(thread)  # or every mark would leave checkpoints behind
            await graph.ainvoke({"drafted": 0}, config, durability="sync")
        if await asyncio.to_thread(self._is_decided, exam):
            await graph.ainvoke(Command(resume=True), config, durability="sync")

    def _open(self, job: JobRun) -> tuple[Exam, StoredBatches, Caller]:
        course = self._courses.for_operator(job.tenant_id, job.course_id or "")
        with self._db.read(job.tenant_id) as session:
            row = session.get(ExamRow, job.subject_id)
            if row is None:
                raise NotFound("exams.missing")
            exam = store.as_exam(row, course)
        finish_correction(self._db, exam)
        place_sure_drafts(self._db, exam)  # after a crash, or if a question and its checks were removed
        caller = Caller(exam.tenant_id, course_id=course.id, agent="exam")
        return exam, StoredBatches(self._db, self._jobs, exam, job.progress), caller

    def _is_decided(self, exam: Exam) -> bool:
        with self._db.read(exam.tenant_id) as session:
            return store.row_of(session, exam).decided is not None
