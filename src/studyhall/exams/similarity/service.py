"""Compares the answers that an exam's class has handed in. It stores nothing and changes no mark."""

import json
from dataclasses import astuple, dataclass
from hashlib import sha256

from cachetools import LRUCache

from studyhall.core.errors import NotFound
from studyhall.core.lanes import Lane
from studyhall.db import Database
from studyhall.exams import store
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.schemas import Exam
from studyhall.exams.similarity.matches import SideBySide, side_by_side
from studyhall.exams.similarity.questions import task_of
from studyhall.exams.similarity.ranking import ClassLikeness, compare_class
from studyhall.exams.similarity.task import SetTask
from studyhall.exams.tables import AnswerRow

_CACHED_ITEMS = 500_000


@dataclass(frozen=True)
class _Compared:
    programs: dict[str, str]
    task: SetTask
    likeness: ClassLikeness


class CopyFinder:
    """Programs go by their student's user id."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lane = Lane("copying", 1)  # which also guards the cache
        self._known: LRUCache[str, ClassLikeness] = LRUCache(_CACHED_ITEMS, getsizeof=_items)

    async def compare(self, exam: Exam, question: CodeQuestion) -> ClassLikeness:
        return (await self._lane.run(self._compare, exam, question)).likeness

    async def pair(
        self, exam: Exam, question: CodeQuestion, a: str, b: str
    ) -> tuple[ClassLikeness, SideBySide]:
        found = await self._lane.run(self._compare, exam, question)
        if a == b or not {a, b} <= found.programs.keys():
            raise NotFound("exams.no_such_answers")
        texts = found.programs[a], found.programs[b]
        return found.likeness, await self._lane.run(side_by_side, *texts, found.task, found.likeness)

    def _compare(self, exam: Exam, question: CodeQuestion) -> _Compared:
        answers = store.answers_of(exam, AnswerRow.student_id, AnswerRow.content)
        with self._db.read(exam.tenant_id) as session:
            rows = session.execute(answers.where(AnswerRow.question_id == question.id)).all()
        programs = {student_id: content.get("text", "") for student_id, content in rows}
        task = task_of(question)
        key = sha256(json.dumps([astuple(task), programs], sort_keys=True).encode()).hexdigest()
        if (likeness := self._known.get(key)) is None:
            likeness = self._known[key] = compare_class(programs, task)
        return _Compared(programs, task, likeness)


def _items(likeness: ClassLikeness) -> int:
    return min(100 + len(likeness.pairs) + len(likeness.common) + len(likeness.peculiar), _CACHED_ITEMS)
