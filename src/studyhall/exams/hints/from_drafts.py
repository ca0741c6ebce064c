"""A hint from what grading found, where no repair can be tried.

Its words are those of the findings that a student may see. Of the others, only a line's number is used.
"""

from collections.abc import Sequence

from studyhall.core.messages import Message
from studyhall.diagnosis.suspects.schemas import Basis, Suspect
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.hints.error_lines import error_line
from studyhall.exams.hints.schemas import CodeHint
from studyhall.exams.hints.wording import hint_from, nothing_to_mend
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_parts import code_parts

_SUMMARY, _NOT_COMPILED = "exams.code_passed", "exams.code_not_compiled"
_NOT_ITS_FAULT = {
    "exams.code_lacks_library",
    "exams.code_windows_only",
    "exams.code_newer_language",
    "exams.code_compiler_stopped",
}
_SQL_IDEAS = {
    "exams.sql_wrong_order": "order",
    "exams.sql_order_by_luck": "order",
    "exams.sql_column_count": "columns",
    "exams.sql_column_order": "columns",
    "exams.sql_hidden_failed": "other_data",
}


def cautions_of(draft: DraftMark) -> list[Message]:
    is_ours = any(one.message.key in _NOT_ITS_FAULT for one in draft.evidence)
    return [Message("exams.hint_sandbox_lacks")] if is_ours else []


def hint_from_draft(question: CodeQuestion, source: str, draft: DraftMark, errors: Sequence[str]) -> CodeHint:
    """`errors` are what the compiler said, or the runs that crashed, a visible test's first."""
    told = [one for one in draft.evidence if not one.teacher_only]
    summary = [one.message for one in told if one.message.key == _SUMMARY]
    findings = [one for one in told if one.message.key != _SUMMARY]
    failures = [one for one in findings if one.outcome == "missed"]
    if draft.score == draft.max and not failures:
        return nothing_to_mend(summary)
    # Only a visible test's finding has more to it than its sentence.
    first = min(
        failures or [one for one in findings if one.outcome == "warning"],
        key=lambda one: not (one.detail or one.span),
        default=None,
    )
    what = [*summary, *([first.message] if first else [])]
    if question.language == "sql":
        return _of_query(source, what, first)
    basis: Basis = "compiler" if first and first.message.key == _NOT_COMPILED else "stopped"
    line = next(filter(None, (error_line(question, source, error) for error in errors)), None)
    parts = code_parts(source, question.language)
    return hint_from([*what, *cautions_of(draft)], [Suspect(line, basis)] if line else [], parts)


def _of_query(source: str, what: list[Message], finding: Evidence | None) -> CodeHint:
    key = finding.message.key if finding else ""
    if finding and finding.outcome != "missed":
        what.append(Message("exams.hint_sql_unsure"))
    elif finding and (rows := _odd_rows(finding)):
        return hint_from([*what, Message(f"exams.hint_sql_{rows}")], [], idea=_idea(rows))
    span = finding.span if finding else None
    suspects = [Suspect(source.count("\n", 0, span[0]) + 1, "database")] if span else []
    if key.startswith("diagnosis."):
        return hint_from(what, suspects, idea=Message(f"{key}_idea"))
    return hint_from(what, suspects, idea=_idea("error" if key.startswith("sql.") else _SQL_IDEAS.get(key)))


def _odd_rows(finding: Evidence) -> str | None:
    """Only of a query's own rows, and only if the tables show all that differs."""
    if finding.message.key != "exams.sql_wrong_rows" or any(table.more for table in finding.tables):
        return None
    odd = {table.caption.key for table in finding.tables if table.marked}
    lacks, adds = "exams.sql_expected_rows" in odd, "exams.sql_your_rows" in odd
    return "other" if lacks and adds else "missing" if lacks else "extra" if adds else None


def _idea(name: str | None) -> Message:
    return Message(f"exams.hint_sql_idea_{name or 'other'}")
