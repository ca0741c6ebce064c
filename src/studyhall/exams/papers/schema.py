"""A paper, whole and as students see it. Each type of question has its model in `exams.kinds`."""

from collections import Counter
from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from studyhall.core.language import Language, language_of
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import AnyQuestion, QuestionType, kind_of
from studyhall.exams.papers.program_tests import CodeLanguage, CodeTest, SqlDialect
from studyhall.exams.papers.values import PaperPart, Points, Text, fault

MAX_QUESTIONS = 1000


class StudentQuestion(PaperPart):
    """What a student may see of a question. A field is secret unless the question's kind shows it."""

    id: str
    type: QuestionType
    text: str
    points: Points
    pictures: tuple[str, ...]
    options: dict[str, str] = Field(default_factory=dict)
    blanks: int = 0
    language: CodeLanguage | None = None
    starter: str = ""
    forbidden: tuple[str, ...] = ()
    visible_tests: tuple[CodeTest, ...] = ()
    """The first ones, with long data cut short."""
    more_visible_tests: int = 0
    hints: bool = False
    dialect: SqlDialect | None = None
    files: dict[str, str | None] = Field(default_factory=dict)
    """Long ones are cut short, and one that is not text is None."""
    visible_test_files: dict[str, str | None] = Field(default_factory=dict)
    answer_file: str | None = None
    reads: str | None = None
    writes: str | None = None
    can_be_tried: bool = False

    @classmethod
    def of(cls, question: Question) -> Self:
        common = {name: getattr(question, name) for name in ("id", "type", "text", "points", "pictures")}
        return cls(**common, **kind_of(question).for_student(question))


class StudentPaper(PaperPart):
    title: str
    instructions: str
    points: Points
    questions: tuple[StudentQuestion, ...]


class Paper(PaperPart):
    title: Annotated[Text, StringConstraints(max_length=200)]
    instructions: str = ""
    questions: tuple[AnyQuestion, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        [(question_id, count)] = Counter(question.id for question in self.questions).most_common(1)
        if count > 1:
            raise fault("repeated_id", id=question_id)
        return self

    @property
    def points(self) -> Decimal:
        return sum((question.points for question in self.questions), Decimal(0))

    @property
    def language(self) -> Language:
        return language_of(" ".join(question.text for question in self.questions[:20]))

    @property
    def unchecked(self) -> list[str]:
        """The ids of the questions that a teacher has yet to look at."""
        return [question.id for question in self.questions if question.to_check]

    def question(self, question_id: str) -> Question | None:
        return next((question for question in self.questions if question.id == question_id), None)

    def for_students(self) -> StudentPaper:
        """The paper without keys, references, rubrics, solutions, set-up code or hidden tests."""
        return StudentPaper(
            title=self.title,
            instructions=self.instructions,
            points=self.points,
            questions=tuple(map(StudentQuestion.of, self.questions)),
        )
