"""From suspects to steps. Nothing that a test holds or a program printed is put into words."""

from collections.abc import Sequence
from dataclasses import replace

from studyhall.core.messages import Message
from studyhall.diagnosis.suspects.schemas import Suspect
from studyhall.diagnosis.wording import idea as idea_of
from studyhall.exams.hints.schemas import CodeHint, HintStep
from studyhall.exams.papers.program_parts import ProgramPart


def hint_from(
    what: Sequence[Message],
    suspects: Sequence[Suspect],
    parts: Sequence[ProgramPart] = (),
    idea: Message | None = None,
) -> CodeHint:
    """Of an answer's several `parts`, one is named, and lines are spoken of as its editor numbers them."""
    above, opening = 0, []
    if suspects and (part := _holding(parts, suspects[0].line)) and part.name:
        suspects = [one for one in suspects if _holding(parts, one.line) is part]
        above, opening = part.lines_above, [Message("exams.hint_in_file", {"name": part.name})]
    steps = (
        HintStep("what", tuple(what)),
        HintStep("where", (*opening, *_where([replace(one, line=one.line - above) for one in suspects]))),
        HintStep("idea", (idea,) if idea else _idea(suspects)),
    )
    lines = tuple(one.line for one in suspects)
    return CodeHint(steps, lines, suspects[0].basis if suspects else None, lines_above=above)


def nothing_to_mend(summary: Sequence[Message]) -> CodeHint:
    return CodeHint((HintStep("what", (*summary, Message("exams.hint_none_needed"))),), is_failing=False)


def _holding(parts: Sequence[ProgramPart], line: int) -> ProgramPart | None:
    return next((part for part in reversed(parts) if part.lines_above < line), None)


def _where(suspects: Sequence[Suspect]) -> tuple[Message, ...]:
    if not suspects:
        return (Message("exams.hint_nowhere"),)
    first, *others = suspects
    if first.basis == "guess":
        return Message("exams.hint_nowhere"), _listed("exams.hint_start_with", suspects)
    reason = Message(f"exams.hint_basis_{first.basis}", {"line": first.line})
    return (reason, _listed("exams.hint_also", others)) if others else (reason,)


def _listed(key: str, suspects: Sequence[Suspect]) -> Message:
    numbers = [str(one.line) for one in suspects]
    return Message(
        key, {"count": len(numbers), "lines": {"en": ", ".join(numbers), "zh": "、".join(numbers)}}
    )


def _idea(suspects: Sequence[Suspect]) -> tuple[Message, ...]:
    """For the first line only: an idea about another would send the student two ways."""
    first = suspects[0] if suspects else None
    if first and first.finding and (first.finding.specific or not first.theme):
        return (idea_of(first.finding),)
    if first and first.theme:
        return (Message(f"diagnosis.theme_{first.theme}"),)
    return (
        Message("exams.hint_read_error" if first and first.basis == "compiler" else "exams.hint_by_hand"),
    )
