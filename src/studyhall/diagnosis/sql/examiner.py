"""Reads SQL statements, and runs them if they bring their own tables."""

from dataclasses import replace

from studyhall.core.errors import Unavailable
from studyhall.diagnosis.schemas import MOST_FINDINGS, Examination, Finding, Subject
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.diagnosis.sql.meaning import mistakes_of_meaning
from studyhall.diagnosis.sql.pasted_errors import explain
from studyhall.diagnosis.sql.pasted_scripts import likely_dialects, plain_script
from studyhall.diagnosis.sql.running import run_script, tables_made
from studyhall.diagnosis.sql.syntax import syntax_error, unclosed_text
from studyhall.sandbox import Sandbox
from studyhall.sql.slips import run_together
from studyhall.sql.statements import split_script

__all__ = ["examine", "explain"]


def examine(sandbox: Sandbox, subject: Subject) -> Examination:
    script, is_whole = plain_script(subject.source)
    written = split_script(script)
    if written is None:
        return Examination("not_compiled", (unclosed_text(script),))
    statements, findings, unseparated = [], [], []
    for parts in map(run_together, written):
        statements += parts
        unseparated += [
            sql_finding("missing_semicolon", "suspected", one.tokens[-1].line) for one in parts[:-1]
        ]
    errors = 0
    for statement in statements:
        if error := syntax_error(statement):
            findings.append(error)
            errors += 1
            if errors == MOST_FINDINGS:
                break
        else:
            findings += mistakes_of_meaning(statement)

    found = Examination("not_run")
    prepared = split_script(subject.setup) or []
    if any(one.certainty == "seen" for one in findings):
        found = Examination("not_compiled")
    elif is_whole and not errors and tables_made(prepared + statements):
        unnumbered = [replace(one, line=-len(subject.setup)) for one in prepared]
        try:
            found = run_script(
                sandbox, unnumbered + statements, likely_dialects(f"{subject.setup}\n{script}")
            )
        except Unavailable:
            if not findings:
                raise
        if any((one.line or 0) <= 0 for one in found.findings):  # it is in the teacher's part
            found = Examination("not_run")
    if unseparated or any(one.kind == "sql_ungrouped" for one in findings):  # a server would show no rows
        found = Examination("not_run") if found.output else found
    return replace(found, findings=_foremost([*found.findings, *findings, *unseparated]))


def _foremost(findings: list[Finding]) -> tuple[Finding, ...]:
    by_kind: dict[str, Finding] = {}
    for one in sorted(findings, key=lambda one: one.certainty != "seen"):
        by_kind.setdefault(one.kind, one)
    return tuple(by_kind.values())[:MOST_FINDINGS]
