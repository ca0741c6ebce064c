"""What a question may ask for that neither the rows nor the state afterwards show."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from sqlglot import exp

from studyhall.core.messages import Message
from studyhall.exams.grading.sql.attempts import SqlVerdict
from studyhall.exams.grading.sql.reference import SolutionRuns
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sql.statements import WrittenStatement, word
from studyhall.sql.steps import SqlScript

_CONTROL = re.compile(r"(?:BEGIN|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE)\b", re.IGNORECASE)
_CHANGES = ("INSERT", "UPDATE", "DELETE", "REPLACE")


def unmet_asks(question: CodeQuestion, runs: SolutionRuns, verdict: SqlVerdict) -> Iterator[Message]:
    """A name counts only if the question's text has it, so no message gives anything away."""
    if verdict.fault:
        return
    wanted, own = _transactions(runs.solution), _transactions(verdict.script)
    if wanted != own and "BEGIN" in wanted and "change" in wanted:
        yield Message("exams.sql_other_transaction")
    elif wanted != own and own[-2:] == ["BEGIN", "change"]:
        yield Message("exams.sql_not_committed")

    headings, own_headings = (
        {name.lower() for result in outcome.results for name in result.columns}
        for outcome in (runs.expectations[0].outcome, verdict.outcome)
    )
    names = [one for one in _aliases(runs) if one.lower() in headings - own_headings]
    own_words = {token.text.lower() for one in _statements(verdict.script) for token in one.tokens}
    names += [
        name.text
        for one in _statements(runs.solution)
        for before, name in pairwise(one.tokens)
        if word(before) == "CONSTRAINT" and name.text.lower() not in own_words
    ]
    if named := [one for one in dict.fromkeys(names) if _is_named(one, question.text)]:
        yield Message("exams.sql_name_unused", {"name": ", ".join(named)})


def _statements(script: SqlScript) -> list[WrittenStatement]:
    return [step.statement for step in script.steps if step.statement]


def _transactions(script: SqlScript) -> list[str]:
    """Where they start and end among the changes."""
    events: list[str] = []
    for step in script.steps:
        for found in filter(None, map(_CONTROL.match, step.sql)):
            event = found[0].upper().replace("END", "COMMIT")
            is_empty = events[-1:] == ["BEGIN"] and event in ("COMMIT", "ROLLBACK")
            events = events[:-1] if is_empty else [*events, event]
        if step.statement and word(step.statement.tokens[0]) in _CHANGES:
            events.append("change")
    return [event for event, _ in groupby(events)]


def _aliases(runs: SolutionRuns) -> list[str]:
    trees = filter(None, (one.tree_in(runs.bench.dialect) for one in _statements(runs.solution)))
    return [one.alias for tree in trees for one in tree.find_all(exp.Alias)]


def _is_named(name: str, text: str) -> bool:
    """A single letter is in most texts by chance."""
    pattern = rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])" if name.isascii() else re.escape(name)
    return len(name.encode(errors="replace")) > 1 and bool(re.search(pattern, text, re.IGNORECASE))
