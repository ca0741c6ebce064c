"""An exam, its timetable, and what a student sees of it."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, StringConstraints

from studyhall.core.fields import NO_NUL, Moment
from studyhall.courses.schemas import Course
from studyhall.exams.grading.drafts import number
from studyhall.exams.papers.schema import Paper, StudentPaper
from studyhall.exams.sheets.schema import Sheet

Phase = Literal["upcoming", "open", "handed_in", "closed"]
"""A student who has handed in and may do so again is still `open`."""
State = Literal["draft", "published"] | Phase

Score = Annotated[Decimal, PlainSerializer(number, when_used="json")]
Comment = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000, pattern=NO_NUL)]


class Schedule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", from_attributes=True)

    opens_at: Moment | None = None
    deadline: Moment | None = None
    resubmit: bool = True
    pause_qa: bool = False

    def closes_at(self, extension: datetime | None) -> datetime | None:
        """An extension never shortens a student's time."""
        return self.deadline and max(self.deadline, extension or self.deadline)

    def phase(self, at: datetime, extension: datetime | None, *, handed_in: bool, published: bool) -> Phase:
        closes_at = self.closes_at(extension)
        if published or (closes_at and at >= closes_at):
            return "closed"
        if self.opens_at and at < self.opens_at:
            return "upcoming"
        return "handed_in" if handed_in and not self.resubmit else "open"


@dataclass(frozen=True)
class Publication:
    """The one that students see."""

    id: str
    revision: int
    """Of the paper that its marks are by."""
    shown_at: datetime


@dataclass(frozen=True)
class Exam:
    """An exam that the caller may see. It holds the keys, so it is never sent to a student whole."""

    id: str
    course: Course
    paper: Paper
    revision: int
    released: bool
    schedule: Schedule
    publication: Publication | None

    @property
    def published_at(self) -> datetime | None:
        return self.publication.shown_at if self.publication else None

    @property
    def tenant_id(self) -> str:
        return self.course.tenant_id

    @property
    def url(self) -> str:
        return f"/exams/{self.id}"

    def state(self, phase: Phase) -> State:
        return "published" if self.publication else phase if self.released else "draft"


class SittingState(BaseModel):
    """What may change while a student's page is open."""

    phase: Phase
    closes_at: datetime | None
    seconds_left: float | None
    """Until it opens, or else until it closes."""
    paper_digest: str
    """Changes with what students see of the paper, and so not with a key."""
    saved: dict[str, str]
    """The answers as they stand: what was handed in, and over it what was saved since."""
    entered: dict[str, str]
    """The same as the form holds them: `B` for `选B`, and one blank to a line."""
    digest: str
    """Stands for `saved`."""
    late: list[str]
    """The questions with an answer that came too late, and awaits the teacher."""
    handed_in_at: datetime | None
    published: bool


class Sitting(SittingState):
    paper: StudentPaper | None
    """None until it opens."""
    sheet: Sheet | None
    """What was read from the hand-in that counts."""


class Edit(BaseModel):
    """Where a save comes from, so that it cannot overwrite an answer that its sender has not seen."""

    writer: Annotated[str, StringConstraints(min_length=1, max_length=40)]
    """A random name for the page."""
    number: int = Field(ge=1, le=10**9)
    """Rises with each of its saves."""
    replaces: str
    """The saved answer that it last saw."""


class Progress(BaseModel):
    """How far the marking is. All but `handed_in` count answers."""

    handed_in: int = 0
    answers: int = 0
    grading: int = 0
    to_review: int = 0
    confident: int = 0
    """Drafts that need no review, and that nobody has accepted yet."""
    awaiting_sample: int = 0
    """Sure drafts that are not among those, since their question's sample is still to be checked."""
    for_teacher: int = 0
    """Drafts that the caller may not decide, since their marks are published. The three above omit them."""
    decided: int = 0
    unpublished: int = 0
    appeals: int = 0


class SavedExam(BaseModel):
    id: str
    revision: int
    url: str

    @staticmethod
    def of(exam: Exam) -> "SavedExam":
        return SavedExam(id=exam.id, revision=exam.revision, url=exam.url)


class ExamListing(BaseModel):
    """A line in a list of exams. A teacher's has `progress`; a student's has their own state and total."""

    id: str
    title: str
    course: str
    course_title: str
    state: State
    opens_at: datetime | None
    closes_at: datetime | None
    url: str
    points: Score
    progress: Progress | None = None
    handed_in: bool = False
    total: Score | None = None


class Mark(BaseModel):
    """A teacher's mark for one answer, or for a group. `answers` has the version of each that they saw."""

    model_config = ConfigDict(extra="forbid")

    answers: dict[str, int] = Field(min_length=1, max_length=5000)
    score: Annotated[Decimal, Field(decimal_places=7)]
    comment: Comment = ""
