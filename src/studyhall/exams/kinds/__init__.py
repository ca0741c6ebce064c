"""One module for each type of question. The rest of the source asks a question's kind, never its type.

The type `name` is `name.py`, `name_messages.toml`, `templates/name.html` and a line in `registry.py`.
Its messages hold `kind_name`, by which people know it. Its template has the macros `form(question, name,
saved)`, for a question as students see it, and `key(question)`. It may have `details(question)`, shown below
the text, `answer(question, pieces, marked)`, and `for_teachers(question)`.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal, Protocol, TypeVar

from studyhall.core.language import Language
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.common.parts import AnswerFound, EditorForm, Engines, ShownFields, Writing, Written
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.papers.labels import ANSWER_LABEL
from studyhall.exams.sheets.printed import is_nothing
from studyhall.exams.sheets.schema import Answer

Q = TypeVar("Q", bound=Question)
Track = Literal["objective", "short", "code"]
"""The grading graph has a node of each name."""


class Kind(Protocol[Q]):
    """A kind inherits from this, and mypy then names whatever has no default and was left out."""

    # In a paper

    model: type[Q]
    names: tuple[str, ...]
    """The type's other names, in lower case and with `_` between words."""
    field_aliases: Mapping[str, str] = {}
    paper_wide: tuple[str, ...] = ()
    """The fields that may be set once for the whole paper."""
    key_fields: frozenset[str]
    """A question whose text and one of these change together may be another question."""
    unmarked_fields: frozenset[str] = frozenset()
    """Its own fields that no mark depends on."""
    editor: EditorForm

    @property
    def name(self) -> str:
        return str(self.model.model_fields["type"].default)

    def is_called(self, name: str, fields: Mapping[str, Any]) -> bool:
        return name == self.name or name in self.names

    def implied(self, name: str) -> dict[str, Any]:
        """The fields that go without saying when the type is called by this name."""
        return {}

    def unmarked(self, question: Q) -> frozenset[str]:
        """Its own fields on which no mark for this question depends."""
        return self.unmarked_fields

    @abstractmethod
    def respell(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Its own fields, from the ways in which a teacher may type them."""

    def options(self, question: Q) -> Mapping[str, str]:
        """The wordings, by the letters with which answers name them."""
        return {}

    def keeping_letters(
        self, question: Q, was: Question | None, known: Mapping[str, str], *, reworded: bool
    ) -> Q:
        """The corrected question, with each of its options under the letter that students have `known`."""
        return question

    # Before a student

    def for_student(self, question: Q) -> ShownFields:
        """With no key in it."""
        return {}

    def as_entered(self, question: Q, text: str) -> str:
        """An answer from a file as the online form would hold it, or nothing if the form cannot.

        The key plays no part, since the student sees the result.
        """
        return text

    def removed_picks(self, question: Q, text: str) -> list[str]:
        """What was ticked online, and the question no longer offers."""
        return []

    def as_shown(self, text: str, language: Language) -> str:
        """What the online form saved, as a person reads it."""
        return text

    # On a sheet

    writing: Writing

    def notices(self, question: Q, language: Language) -> list[str]:
        """The lines that a blank sheet prints below the question."""
        return []

    def starter(self, question: Q) -> str:
        """What stands in the answer's place before the student writes."""
        return ""

    def blanks(self, question: Q) -> int:
        """How many phrases the answer has, if it is made of them."""
        return 0

    def fits(self, question: Q, text: str) -> bool:
        """Whether the text is plainly an answer. Only a closed one can be."""
        return False

    def is_unfilled(self, text: str) -> bool:
        return is_nothing(text)

    def inserted(self, question: Q, bracketed: Sequence[str], gaps: Sequence[str]) -> list[str]:
        """The part of the answer in what was typed into a printed line."""
        return [text for text in (*bracketed, *gaps) if not is_nothing(text)]

    @abstractmethod
    def read(self, question: Q, written: Written) -> AnswerFound: ...

    def read_cell(self, question: Q, text: str) -> Answer:
        """The answer in a table's cell, which holds nothing else."""
        label = ANSWER_LABEL.match(text)
        return Answer(text=(label and text[label.end() :].strip()) or text.strip())

    # Marks

    track: Track
    is_estimated: bool = False
    """No draft is proved, and each learns from the teacher's marks for other answers."""
    findings_are_facts: bool = False
    """A draft's evidence is published even beside a mark that the teacher changed."""

    @abstractmethod
    async def draft(
        self, question: Q, texts: Mapping[str, str], marks: Mapping[str, Decimal], engines: Engines
    ) -> dict[str, DraftMark]:
        """A draft for each text, by the same keys. `marks` are the teacher's own, for any of them."""

    def alike(self, question: Q, texts: Mapping[str, str]) -> Mapping[str, object]:
        """For each text, a value that it shares with those that a teacher may mark with it."""
        return {key: text.strip() for key, text in texts.items()}

    def tallied(self, question: Q, text: str, language: Language) -> str:
        """One wording for all the ways to write an answer, under which statistics count it."""
        return text
