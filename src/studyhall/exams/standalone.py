"""Grading with no course and no database: the same graph, on a desk in memory, up to its pause."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field

from studyhall.core.messages import Message
from studyhall.exams.drafts import Draft, Evidence
from studyhall.exams.graph import grading_graph
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.schema import Answer, Sheet, TeacherMarks
from studyhall.exams.tracks import Batch, Track, Tracks, track_of
from studyhall.llm import Caller


@dataclass(frozen=True)
class GradedSheet:
    sheet: Sheet
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By question id."""


class _MemoryDesk:
    def __init__(self, paper: Paper, sheets: Sequence[Sheet], marks: TeacherMarks) -> None:
        self._paper, self._marks = paper, marks
        self.graded = {str(place): GradedSheet(sheet) for place, sheet in enumerate(sheets)}

    async def take(self, track: Track) -> AsyncGenerator[Batch, None]:
        sheets = {key: graded.sheet for key, graded in self.graded.items()}
        for question in self._paper.questions:
            if sheets and track_of(question) == track:
                answers = {key: sheet.answers.get(question.id, Answer()) for key, sheet in sheets.items()}
                marks = {
                    key: self._marks[place]
                    for key, sheet in sheets.items()
                    if (place := (sheet.student_id or "", question.id)) in self._marks
                }
                yield Batch(question, answers, marks)

    def keep(self, batch: Batch, drafts: Mapping[str, Draft]) -> None:
        own = Evidence(outcome="note", message=Message("exams.teachers_mark"))
        marked = {
            key: Draft.certain(mark, batch.question.points, "teacher", own)
            for key, mark in batch.marks.items()
        }
        for key, draft in {**drafts, **marked}.items():
            self.graded[key].drafts[batch.question.id] = draft


async def grade_sheets(
    tracks: Tracks, paper: Paper, sheets: Sequence[Sheet], marks: TeacherMarks
) -> list[GradedSheet]:
    """The teacher's marks stand, and the other drafts learn from them."""
    desk = _MemoryDesk(paper, sheets, marks)
    await grading_graph(tracks, desk, Caller(agent="exam")).ainvoke({"drafted": 0})
    return list(desk.graded.values())
