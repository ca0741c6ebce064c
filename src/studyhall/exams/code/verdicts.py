"""From a program's runs to a score, and to feedback that keeps hidden tests hidden."""

import re
import signal
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from studyhall.core.display import shortened
from studyhall.core.language import language_of
from studyhall.core.messages import Message, translate
from studyhall.exams.code.comparison import same_output, same_value
from studyhall.exams.code.forbidden import forbidden_uses
from studyhall.exams.drafts import Draft, Evidence, Outcome, share_of
from studyhall.exams.papers.schema import CodeQuestion, CodeTest
from studyhall.sandbox import Execution, Run

SHOWN_CHARACTERS = 600
SHOWN_COMPILER_CHARACTERS = 3000
_VOID_MAIN = re.compile(r"\bvoid\s+main\b")


def judge(question: CodeQuestion, tests: Sequence[CodeTest], source: str, execution: Execution) -> Draft:
    if execution.compile_error is not None:
        words = shortened(execution.compile_error, SHOWN_COMPILER_CHARACTERS)
        refusal = Evidence(outcome="missed", message=Message("exams.code_not_compiled"), detail=words)
        return Draft.certain(Decimal(0), question.points, "sandbox", refusal)

    faults = [_fault(question, test, source, run) for test, run in zip(tests, execution.runs, strict=True)]
    passed = [test for test, fault in zip(tests, faults, strict=True) if fault is None]
    share = Fraction(sum(test.weight for test in passed)) / Fraction(sum(test.weight for test in tests))
    outcome: Outcome = "met" if share == 1 else "partial" if share else "missed"
    summary = Message("exams.code_passed", {"passed": len(passed), "total": len(tests)})
    score = question.points if share == 1 else share_of(question.points, share * question.partial_credit)
    failures = _failures(question, tests, execution.runs, faults)
    evidence = Evidence(outcome=outcome, message=summary), *failures
    uses = [
        Evidence(outcome="missed", message=Message("exams.code_forbidden", {"name": name}), span=span)
        for name, span in forbidden_uses(source, question.language, question.forbidden).items()
    ]
    if uses:  # found by spelling alone, which is too little to cost a whole question unseen
        return Draft.certain(Decimal(0), question.points, "sandbox", *evidence).doubted(*uses)
    return Draft.certain(min(score, question.points), question.points, "sandbox", *evidence)


def _fault(question: CodeQuestion, test: CodeTest, source: str, run: Run) -> str | None:
    """The name of what went wrong, or None if the test passed."""
    # The `void main` of many C textbooks exits with whatever a register holds.
    has_no_status = question.language == "c" and run.status > 0 and _VOID_MAIN.search(source)
    if run.ending != "finished" and not (run.ending == "crashed" and has_no_status):
        return run.ending
    if test.expect is not None:
        return None if same_value(run.values, test.expect) else "wrong_value"
    return None if same_output(run.stdout, test.output or "", exact=question.exact) else "wrong_output"


def _failures(
    question: CodeQuestion, tests: Sequence[CodeTest], runs: Sequence[Run], faults: Sequence[str | None]
) -> list[Evidence]:
    """The first failure of each kind. Only the first visible one, and the first hidden one, come in full."""
    evidence = []
    told: set[tuple[bool, str]] = set()
    for number, (test, run, fault) in enumerate(zip(tests, runs, faults, strict=True), 1):
        if fault is None or (test.hidden, fault) in told:
            continue
        is_first = all(hidden != test.hidden for hidden, _ in told)
        told.add((test.hidden, fault))
        message = Message(f"exams.code_{fault}", {"number": number})
        detail = _transcript(question, test, run) if is_first else ""
        if not test.hidden:
            evidence.append(Evidence(outcome="missed", message=message, detail=detail))
            continue
        evidence.append(Evidence(outcome="missed", message=message))
        if detail:  # even the program's own output could be an echo of the hidden input
            note = Message("exams.code_hidden_test", {"number": number})
            evidence.append(Evidence(outcome="note", message=note, detail=detail, teacher_only=True))
    return evidence


def _transcript(question: CodeQuestion, test: CodeTest, run: Run) -> str:
    if test.call is None:
        parts = {"input": test.input, "expected": test.output or "", "got": run.stdout}
    else:
        parts = {"call": test.call, "expected": test.expect or "", "got": "".join(run.values[:1])}
    if run.ending == "crashed":
        status = signal.strsignal(-run.status) if 0 < -run.status < signal.NSIG else f"exit {run.status}"
        parts["error"] = run.stderr[-SHOWN_CHARACTERS:] or status or ""
    language = language_of(question.text)
    return "\n".join(
        f"{translate(f'exams.code_label_{label}', language)}\n{_indented(text)}"
        for label, text in parts.items()
        if text or label == "got"
    )


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in shortened(text, SHOWN_CHARACTERS).splitlines())
