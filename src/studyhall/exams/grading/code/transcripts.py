"""What is said of failed tests. Of a hidden one, a student learns its number and the kind of failure."""

import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from studyhall.core.display import shortened
from studyhall.core.language import language_of
from studyhall.core.messages import Message, translate
from studyhall.exams.grading.code.comparison import CheckedRun, SettledRun
from studyhall.exams.grading.code.statements.building import UNTRIED
from studyhall.exams.grading.code.statements.seals import EXITED_EARLY, NOT_COMPILED, what_was_raised
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Run

SHOWN_CHARACTERS = 600


@dataclass(frozen=True)
class FailedTest:
    number: int
    hidden: bool
    fault: str
    parts: Callable[[], Mapping[str, str]]
    """Its transcript, by label."""


def failures(question: CodeQuestion, failed: Sequence[FailedTest]) -> list[Evidence]:
    """The first failure of each kind. Only the first visible one, and the first hidden one, come in full."""
    evidence = []
    told: set[tuple[bool, str]] = set()
    for test in failed:
        if (test.hidden, test.fault) in told:
            continue
        is_first = all(hidden != test.hidden for hidden, _ in told)
        told.add((test.hidden, test.fault))
        message = Message(f"exams.code_{test.fault}", {"number": test.number})
        detail = _written(question, test.parts()) if is_first else ""
        if not test.hidden:
            evidence.append(Evidence(outcome="missed", message=message, detail=detail))
            continue
        evidence.append(Evidence(outcome="missed", message=message))
        if detail:  # even the program's own output could be an echo of the hidden input
            note = Message("exams.code_hidden_test", {"number": test.number})
            evidence.append(Evidence(outcome="note", message=note, detail=detail, teacher_only=True))
    return evidence


def transcript_of(test: CodeTest, run: Run) -> dict[str, str]:
    if test.call is None:
        parts = {"code": test.code, "input": test.input, "expected": test.output or "", "got": run.stdout}
    else:
        expected = run.expected if isinstance(run, SettledRun) else test.expect or ""
        parts = {"call": test.call, "expected": expected, "got": "".join(run.values[:1])}
    if run.report == NOT_COMPILED or (test.raises and test.output is None):
        del parts["got"]
    if test.raises:
        parts |= {"raises": test.raises, "raised": what_was_raised(run)}
    if run.ending == "crashed" and run.report != EXITED_EARLY and run.stderr != UNTRIED:
        status = signal.strsignal(-run.status) if 0 < -run.status < signal.NSIG else f"exit {run.status}"
        parts["error"] = run.stderr[-SHOWN_CHARACTERS:] or status or ""
    return parts | ({"remark": run.remark} if isinstance(run, CheckedRun) else {})


def _written(question: CodeQuestion, parts: Mapping[str, str]) -> str:
    language = language_of(question.text)
    return "\n".join(
        f"{translate(f'exams.code_label_{label}', language)}\n{_indented(text)}"
        for label, text in parts.items()
        if text or label == "got"
    )


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in shortened(text, SHOWN_CHARACTERS).splitlines())
