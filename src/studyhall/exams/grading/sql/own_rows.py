"""Shows a student what their own statements do to the question's data."""

from dataclasses import replace

from studyhall.core.language import Language
from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.grading.sql.allowances import tidied
from studyhall.exams.grading.sql.explaining import fault_evidence
from studyhall.exams.grading.sql.shown import as_text, row_table
from studyhall.sql.failures import fault_of
from studyhall.sql.running import SqlBench, SqlTask, SqlTrial
from studyhall.sql.scripts import prepare
from studyhall.sql.steps import SqlScript

_MOST_TABLES = 5


def rows_of(bench: SqlBench, source: str, language: Language) -> list[Evidence]:
    found = _run(bench, source, language)
    if found[0].outcome == "note" or (tidy := tidied(source, bench.dialect)) is None:
        return found
    again = _run(bench, tidy.source, language)
    kept = [one if tidy.keeps_places else one.model_copy(update={"span": None}) for one in again]
    return kept + [Evidence(outcome="note", message=note) for note in tidy.notes]


def _run(bench: SqlBench, source: str, language: Language) -> list[Evidence]:
    script = prepare(source, bench.dialect, bench.setup.catalog)
    if script.fault:
        return [fault_evidence(script.fault, script.failed)]
    may_change = any(step.headings is None for step in script.steps)
    look = SqlTask(replace(SqlScript(), catalog=bench.setup.catalog), dumps=may_change)
    [report] = bench.run([SqlTrial([look, SqlTask(script)])])
    if report.setup_failure:
        return [Evidence(outcome="warning", message=Message("exams.code_cannot_try"))]
    before, outcome = report.outcomes
    if failure := outcome.failure:
        return [fault_evidence(fault_of(failure, bench.dialect), failure.statement)]
    shown = [(Message("exams.sql_own_rows", {"count": len(one.rows)}), "", one) for one in outcome.results]
    shown += [
        (Message("exams.sql_own_table", {"name": table.shape.name}), table.shape.name, table.rows)
        for name, table in outcome.state.items()
        if table != before.state.get(name)
    ]
    found = []
    for message, name, rows in shown[-_MOST_TABLES:]:
        table = row_table(Message("exams.sql_table" if name else "exams.sql_your_rows", {"name": name}), rows)
        found.append(
            Evidence(outcome="note", message=message, detail=as_text([table], language), tables=(table,))
        )
    found = found or [Evidence(outcome="note", message=Message("exams.sql_own_nothing"))]
    return found + [fault_evidence(one) for one in script.lax[:1]]
