"""An exam's answers in the database, handed out in batches to the workers that grade it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from zlib import crc32

from sqlalchemy import ColumnElement, func, select

from studyhall.db import Database
from studyhall.db.claims import alone, claimed
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.corrections import held_against_earlier_mark
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.grading.graders import Batch
from studyhall.exams.kinds import Track
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.review.checks.holding import is_sure_estimate, lots_of, place_sure_drafts
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow
from studyhall.jobs.service import JobService

_PROGRAMS_IN_A_BATCH = 15
_MOST_BATCHES = 32
_WORTH_SHARING = 20


class StoredBatches:
    def __init__(
        self, db: Database, jobs: JobService, exam: Exam, report: Callable[[int, int], None]
    ) -> None:
        self._db, self._jobs, self._exam, self._report = db, jobs, exam, report
        self._lessons: dict[str, int] = {}
        self._may_ask_for_help = not db.is_sqlite
        with db.read(exam.tenant_id) as session:
            progress = store.progress_of(session, exam)
        self._total = progress.grading
        self._code_batches = min(progress.handed_in // _PROGRAMS_IN_A_BATCH + 1, _MOST_BATCHES)

    def waiting(self, track: Track) -> dict[str, Batch]:
        """By a name that is the same for every worker."""
        questions = {q.id: q for q in self._exam.paper.questions if kind_of(q).track == track}
        answers = store.answers_of(self._exam).where(AnswerRow.question_id.in_(questions))
        if track != "short":  # a short answer is judged beside all the others, and the marks they were given
            answers = answers.where(AnswerRow.draft.is_(None))
        parts = self._code_batches if track == "code" else 1
        classes: dict[tuple[str, int], list[AnswerRow]] = defaultdict(list)
        with self._db.read(self._exam.tenant_id) as session:
            for row in session.scalars(answers.order_by(AnswerRow.id)):
                # By its text, so that a program handed in twice is still run once.
                part = crc32(row.content.get("text", "").encode(errors="replace")) % parts
                classes[row.question_id, part].append(row)

        batches = {}
        for (question_id, part), rows in classes.items():
            marks = {row.id: row.score for row in rows if row.decision == "marked" and row.score is not None}
            lesson = self._lessons[question_id] = sum(row.version for row in rows if row.id in marks)
            if any(row.draft is None or (not row.decision and row.learnt_from != lesson) for row in rows):
                contents = {row.id: Answer.model_validate(row.content) for row in rows}
                drafts = {row.id: DraftMark.model_validate(row.draft) for row in rows if row.draft}
                batches[f"{self._exam.id}:{question_id}:{part}"] = Batch(
                    questions[question_id], contents, marks, drafts
                )
        return batches

    async def take(self, track: Track) -> AsyncGenerator[Batch, None]:
        """Leaves to the end what another worker has in hand, and then does it only if that one did not."""
        passed_over = {}
        for name, batch in (await asyncio.to_thread(self.waiting, track)).items():
            async with claimed(self._db, name) as mine:
                if not mine:
                    passed_over[name] = batch
                elif await asyncio.to_thread(self._still_waits, batch):
                    yield batch
        for name, batch in passed_over.items():
            async with alone(self._db, name):
                if await asyncio.to_thread(self._still_waits, batch):
                    yield batch

    def keep(self, batch: Batch, drafts: Mapping[str, DraftMark]) -> None:
        """Drops what went out of date while it was drafted: whatever changed it has queued another job."""
        question, lots = batch.question, lots_of(batch.question, batch.answers)

        def keep_some(session: SchoolSession, share: Iterator[Sequence[str]]) -> None:
            row, exam = store.lock(session, self._exam)
            is_current = row.correction is None and exam.paper.question(question.id) == question
            for some in share:
                due = select(AnswerRow).where(AnswerRow.id.in_(some))
                for answer in session.scalars(due).all() if is_current else ():
                    is_asked_anew = answer.draft is None and answer.id in batch.drafts
                    if is_asked_anew or Answer.model_validate(answer.content) != batch.answers[answer.id]:
                        continue
                    answer.lot, draft = lots.get(answer.id), drafts[answer.id]
                    if answer.draft is None or answer.decision is None:
                        self._keep_one(answer, batch, draft)
                    elif answer.draft.get("model_reply") != draft.model_reply:  # or it is asked every time
                        answer.draft = answer.draft | {"model_reply": draft.model_reply}

        self._db.write_in_turns(self._exam.tenant_id, store.handfuls(list(batch.answers)), keep_some)
        if kind_of(question).is_estimated:
            place_sure_drafts(self._db, self._exam)
        with self._db.read(self._exam.tenant_id) as session:
            left = session.scalars(store.answers_of(self._exam, func.count()).where(store.GRADING)).one()
        # Only after some success, or a job that always fails would queue its like for ever.
        if self._may_ask_for_help and _WORTH_SHARING <= left < self._total:
            self._may_ask_for_help = False
            with self._db.write(self._exam.tenant_id) as session:
                store.queue_grading(session, self._jobs, store.lock(session, self._exam)[1])
        self._report(max(self._total - left, 0), self._total)

    def _keep_one(self, answer: AnswerRow, batch: Batch, draft: DraftMark) -> None:
        question = batch.question
        is_estimate = is_sure_estimate(question, batch.answers[answer.id], draft)
        if answer.earlier_mark:
            draft = held_against_earlier_mark(answer, draft, is_estimate=is_estimate)
        is_sure = is_estimate and not draft.needs_review and answer.decision is None
        # One that has just become sure is held until it has had its chance of being drawn for the sample.
        was_let_go = answer.draft is not None and answer.sure_score is not None and not answer.needs_review
        answer.needs_review = draft.needs_review or (is_sure and not was_let_go)
        answer.sure_score = draft.score if is_sure else None
        answer.draft = draft.model_dump(mode="json")
        answer.draft_score = draft.score
        answer.learnt_from = self._lessons[question.id]

    def _still_waits(self, batch: Batch) -> bool:
        due: ColumnElement[bool] = AnswerRow.draft.is_(None)
        if kind_of(batch.question).track == "short":
            due |= store.UNDECIDED & AnswerRow.learnt_from.is_distinct_from(self._lessons[batch.question.id])
        with self._db.read(self._exam.tenant_id) as session:
            return bool(
                session.scalar(select(AnswerRow.id).where(AnswerRow.id.in_(batch.answers), due).limit(1))
            )
