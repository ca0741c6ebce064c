"""What a blank sheet prints below a question's text, which is no answer when it comes back."""

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of


def printed_notices(question: Question, language: Language) -> list[str]:
    """No query can be written without the tables, which the page for answering online shows too."""
    notices = kind_of(question).notices(question, language)
    if not isinstance(question, CodeQuestion) or question.language != "sql":
        return notices
    from studyhall.exams.grading.sql.shown import setup_tables  # sqlglot is slow to import

    tables = [(table.caption.params["name"], ", ".join(table.columns)) for table in setup_tables(question)]
    lines = [
        translate("exams.sheet_blank_table", language, name=name, columns=of) for name, of in tables if of
    ]
    return [*lines, *notices]
