"""From how an answer fared to its score, and to feedback that keeps hidden tests hidden."""

from collections.abc import Iterator, Sequence

from studyhall.core.language import language_of
from studyhall.core.messages import Message
from studyhall.exams.grading.code.verdicts import score_of
from studyhall.exams.grading.drafts import DraftMark, Evidence, Outcome
from studyhall.exams.grading.sql.attempts import SqlVerdict
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.explaining import OF_THE_TEXT, fault_evidence, fault_message
from studyhall.exams.grading.sql.reference import SolutionRuns
from studyhall.exams.grading.sql.shown import as_text, side_by_side
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest


def judge(
    question: CodeQuestion, runs: SolutionRuns, tests: Sequence[CodeTest], verdicts: Sequence[SqlVerdict]
) -> DraftMark:
    script = verdicts[0].script
    if script.fault and not script.fault.is_sure:
        evidence = fault_evidence(script.fault)
        return DraftMark.unjudged(question.points, Message("exams.sql_not_run"), evidence)
    passed = {at for at, one in enumerate(verdicts) if one.passes}
    outcome: Outcome = "met" if len(passed) == len(tests) else "partial" if passed else "missed"
    summary = Message("exams.code_passed", {"passed": len(passed), "total": len(tests)})
    score = score_of(question, tests, passed)
    findings = _findings(question, tests, verdicts)
    draft = DraftMark.certain(
        score, question.points, "sandbox", Evidence(outcome=outcome, message=summary), *findings
    )

    open_ = {at for at, one in enumerate(verdicts) if not one.is_sure}
    if score_of(question, tests, passed | open_) != score_of(question, tests, passed - open_):
        draft = draft.doubted()
    if any(not one.passes and not (one.fault and one.fault.kind in OF_THE_TEXT) for one in verdicts):
        if script.inexact:
            draft = draft.doubted(fault_evidence(script.inexact[0]))
        elif theirs := (*runs.solution.inexact, *runs.bench.setup.inexact):
            message = Message("exams.sql_solution_inexact", {"name": theirs[0].name})
            draft = draft.doubted(Evidence(outcome="warning", message=message, teacher_only=True))
    # What the solution does too is evidently allowed on the school's server.
    allowed = {(one.kind, one.name if one.kind == "lax" else "") for one in runs.solution.lax}
    lax = [one for one in script.lax if (one.kind, one.name if one.kind == "lax" else "") not in allowed]
    if lax and score:
        draft = draft.doubted(Evidence(outcome="warning", message=fault_message(lax[0]), span=lax[0].span))
    return draft


def _findings(
    question: CodeQuestion, tests: Sequence[CodeTest], verdicts: Sequence[SqlVerdict]
) -> Iterator[Evidence]:
    """The first of each kind. Rows come with only the first visible one, and the first hidden one."""
    told: set[tuple[bool, str]] = set()
    shown: set[bool] = set()
    for number, (test, verdict) in enumerate(zip(tests, verdicts, strict=True), 1):
        found = verdict.fault or verdict.difference
        is_hidden = test.hidden and not (verdict.fault and verdict.fault.kind in OF_THE_TEXT)
        if found is None or (is_hidden, found.kind) in told:
            continue
        told.add((is_hidden, found.kind))
        evidence = _evidence(question, verdict, number, with_rows=is_hidden not in shown)
        shown |= {is_hidden} if evidence.tables else set()
        if is_hidden:
            key = "hidden_failed" if verdict.is_sure else "hidden_open"
            yield Evidence(outcome=evidence.outcome, message=Message(f"exams.sql_{key}", {"number": number}))
            note = Message("exams.code_hidden_test", {"number": number})
            yield Evidence(outcome="note", message=note, teacher_only=True)
        yield evidence.model_copy(update={"teacher_only": is_hidden})


def _evidence(question: CodeQuestion, verdict: SqlVerdict, number: int, with_rows: bool) -> Evidence:
    if verdict.fault:
        return fault_evidence(verdict.fault, verdict.failed)
    found = verdict.difference
    assert found is not None
    tables = side_by_side(*found.rows, CellRule.of(question)) if found.rows and with_rows else ()
    return Evidence(
        outcome="missed" if found.is_sure else "warning",
        message=Message(f"exams.sql_{found.kind}", {"number": number, **found.params}),
        detail=as_text(tables, language_of(question.text)),
        tables=tables,
    )
