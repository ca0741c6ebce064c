"""What every question has, whatever its type."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import StringConstraints

from studyhall.exams.papers.values import PaperPart, Picture, Points, Text, Wording

MoodleCause = Literal[
    "weights", "option_weights", "wildcard", "tolerance", "not_a_number", "units", "keyless_gap",
    "too_many_options", "option_pictures", "gift_braces", "gift_marks", "random", "compiler_options",
    "chained_tests", "own_template", "sql_commands", "support_source",
]  # fmt: skip
CheckCause = Literal[
    MoodleCause, "answer_in_text", "picture_may_answer", "solution_moved", "unread_gap", "unread_options",
    "unclear_start", "check_key", "printings_differ", "marking_rule", "unclear_sample", "styling",
    "unread_sign", "carried_key", "sql_several", "sql_no_rows", "sql_guessed", "sql_rules", "judge_program",
    "subtask_needs",
]  # fmt: skip


class ToCheck(PaperPart):
    """Why import, or a change of type, could not vouch for a question."""

    cause: CheckCause
    """Worded by the message `exams.import_<cause>`."""
    excerpt: str = ""


class Question(PaperPart):
    id: Annotated[Text, StringConstraints(max_length=40)]
    text: Wording
    """Plain text, in which code may stand between ``` lines."""
    points: Points
    tags: tuple[Text, ...] = ()
    pictures: tuple[Picture, ...] = ()
    explanation: str = ""
    """For students, once their marks are published."""
    to_check: tuple[ToCheck, ...] = ()
    """Until a teacher has looked at the question and removed these, no student is shown the paper."""

    if TYPE_CHECKING:  # each model declares it as a literal
        type: str

    @property
    @abstractmethod
    def has_key(self) -> bool:
        """Imported papers often have no keys. The answers then go to the teacher."""
