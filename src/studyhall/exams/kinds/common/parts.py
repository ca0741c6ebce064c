"""What a kind declares of itself, and what it is handed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypedDict

from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.papers.labels import SectionType
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.program_tests import CodeLanguage, CodeTest, SqlDialect
from studyhall.exams.sheets.schema import Answer

if TYPE_CHECKING:
    from studyhall.evidence import Judge
    from studyhall.exams.grading.code.grading import CodeGrader
    from studyhall.llm import Caller


class ShownFields(TypedDict, total=False):
    """What a student sees of a question besides its text, points and pictures."""

    options: dict[str, str]
    blanks: int
    language: CodeLanguage
    starter: str
    forbidden: tuple[str, ...]
    visible_tests: tuple[CodeTest, ...]
    more_visible_tests: int
    hints: bool
    dialect: SqlDialect | None
    files: dict[str, str | None]
    visible_test_files: dict[str, str | None]
    answer_file: str | None
    reads: str | None
    writes: str | None
    can_be_tried: bool


@dataclass(frozen=True)
class EditorField:
    name: str
    control: Literal["line", "prose", "listing", "code", "amount", "tick"]
    label: str
    """A message's key."""


@dataclass(frozen=True)
class EditorForm:
    """The editor draws the controls of `script`, and then the `fields`."""

    fresh: Mapping[str, object] = field(default_factory=dict)
    """The fields of a new question."""
    fields: tuple[EditorField, ...] = ()
    script: str | None = None
    """A file in `static`, for controls that `fields` cannot describe."""
    model_answer: str | None = None
    """The field that holds one as text. It is kept when a teacher changes the type."""


@dataclass(frozen=True)
class Writing:
    """How an answer is written on a sheet, which is what tells it from the text round it."""

    sections: tuple[SectionType, ...]
    """The headings that it may stand under."""
    own_heading: str | None = None
    """A pattern for further names of the first of those, in a paper that has such a question."""
    is_closed: bool = False
    """It is one of a few, so it can be recognised."""
    takes_several: bool = False
    is_essay: bool = False
    """It may have headings and numbered lists of its own."""
    is_program: bool = False
    is_verbatim: bool = False
    """Its lines may hold anything, such as numbers, labels and rows of signs, and count as they stand."""
    hint: str | None = None
    """The key of a message that a blank sheet prints after the question's first line."""
    room: int = 0
    """The empty lines that a blank sheet leaves for it."""

    @property
    def is_listing(self) -> bool:
        """Its spaces and line breaks count, so it is shown in a fixed width."""
        return self.is_program or self.is_verbatim


@dataclass(frozen=True)
class Written:
    """What a student put under a question, without the paper's own words."""

    inline: Sequence[str]
    """What was written into the printed question."""
    lines: list[Line]
    from_word: bool


@dataclass(frozen=True)
class AnswerFound:
    answer: Answer
    stray: str = ""
    """Text under the question that is not its answer."""


@dataclass(frozen=True)
class Engines:
    """What a kind may draft marks with, and on whose account."""

    code: "CodeGrader"
    judge: Callable[[], "Judge"]
    """Call it only when it is needed, since it loads the encoder."""
    caller: "Caller"
    earlier: Mapping[str, DraftMark]
    """The drafts that the answers have now, which hold what a model said of them."""
