"""Says why a statement did not run."""

from studyhall.core.display import shortened
from studyhall.core.messages import Message
from studyhall.diagnosis.schemas import Finding
from studyhall.diagnosis.sql.syntax import syntax_error
from studyhall.exams.grading.drafts import Evidence, Outcome
from studyhall.exams.grading.sql.reference import BrokenQuestionError
from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import Span, SqlFault

SYNTAX = {"syntax", "unreadable"}
OF_THE_TEXT = {*SYNTAX, "unclosed_text", "unknown_column", "unknown_table", "ambiguous", "no_function"}
"""They tell nothing of a test's data."""
_LONGEST_NAME = 120


def fault_message(fault: SqlFault) -> Message:
    kind = "syntax_end" if fault.kind == "syntax" and not fault.name else fault.kind
    return Message(f"sql.{kind}", {"name": fault.name[:_LONGEST_NAME]})


def fault_evidence(fault: SqlFault, statement: WrittenStatement | None = None) -> Evidence:
    """A syntax error is told in the diagnosis's words, if it is sure of the slip."""
    finding = syntax_error(statement) if statement and fault.kind in SYNTAX and fault.is_sure else None
    if statement and finding and finding.certainty == "seen":
        message = Message(f"diagnosis.{finding.kind}", dict(finding.params))
        return Evidence(outcome="missed", message=message, span=_place(finding, statement) or fault.span)
    outcome: Outcome = "missed" if fault.is_sure else "warning"
    return Evidence(outcome=outcome, message=fault_message(fault), span=fault.span)


def _place(finding: Finding, statement: WrittenStatement) -> Span | None:
    named = {str(one).upper() for key, one in finding.params.items() if key in ("name", "clause")}
    on_line = [token for token in statement.tokens if token.line == finding.line]
    tokens = [token for token in on_line if token.text.upper() in named][-1:]
    return (tokens[0].start, tokens[0].end + 1) if tokens else None


def broken_question(error: BrokenQuestionError) -> tuple[Message, Evidence]:
    """The cause, and for the teacher alone the error with its statement."""
    text, start = error.text, error.fault.span[0] if error.fault.span else None
    detail = ""
    if start is not None:
        line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
        detail = f"{text.count(chr(10), 0, start) + 1}: {shortened(line, 300)}"
    cause = Message(f"exams.sql_broken_{error.part}", {"number": error.number})
    outcome: Outcome = "missed" if error.fault.is_sure else "warning"
    return cause, Evidence(
        outcome=outcome, message=fault_message(error.fault), detail=detail, teacher_only=True
    )
