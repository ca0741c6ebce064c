"""What every template may do with a question or an answer."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from studyhall.core.language import Language
from studyhall.exams.display.answer_files import by_file
from studyhall.exams.display.error_places import error_places
from studyhall.exams.display.wording import gist, option_wording, wording
from studyhall.exams.grading.drafts import Evidence, RowTable
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES
from studyhall.exams.papers.program_tests import LANGUAGE_NAMES
from studyhall.exams.papers.schema import StudentQuestion

_DIALECT_NAMES = {"sqlite": "SQLite", "mysql": "MySQL", "postgresql": "PostgreSQL"}


def given_tables(question: object) -> tuple[RowTable, ...]:
    if not isinstance(question, CodeQuestion) or question.language != "sql":
        return ()
    from studyhall.exams.grading.sql.shown import setup_tables  # sqlglot is slow to import

    return setup_tables(question)


def language_name(question: StudentQuestion) -> str:
    assert question.language
    return _DIALECT_NAMES[question.dialect] if question.dialect else LANGUAGE_NAMES[question.language]


def file_language(name: str) -> str:
    return SUFFIX_LANGUAGES.get(PurePosixPath(name).suffix.lower(), "text")


def editor_options(question: StudentQuestion) -> dict[str, Any]:
    """For `codeEditor` in code-editor.js."""
    given = question.files | question.visible_test_files
    return {
        "language": question.language,
        "dialect": question.dialect,
        "answerFile": question.answer_file,
        "given": [{"name": name, "text": text} for name, text in given.items()],
    }


def marked_errors(
    evidence: Iterable[Evidence], question: object, answer: str, language: Language
) -> list[dict[str, Any]]:
    if not isinstance(question, CodeQuestion):
        return []
    return [
        place.model_dump() for item in evidence for place in error_places(question, answer, item, language)
    ]


FILTERS = (
    wording,
    gist,
    option_wording,
    by_file,
    given_tables,
    language_name,
    file_language,
    editor_options,
    marked_errors,
)
