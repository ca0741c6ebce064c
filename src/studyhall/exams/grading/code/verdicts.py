"""From a program's runs to a score, and to feedback that keeps hidden tests hidden."""

import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from studyhall.core.display import shortened
from studyhall.core.language import language_of
from studyhall.core.messages import Message, translate
from studyhall.exams.grading.code.allowances import Unwrapped
from studyhall.exams.grading.code.comparison import gives_expected
from studyhall.exams.grading.code.doubts import doubt_of_build, doubt_of_run, doubt_of_source, waits_for_enter
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.grading.drafts import DraftMark, Evidence, Outcome, share_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Execution, Run

LONGEST_SOURCE = 200_000
SHOWN_CHARACTERS = 600
SHOWN_COMPILER_CHARACTERS = 3000
_VOID_MAIN = re.compile(r"\bvoid\s+main\b")


@dataclass(frozen=True)
class ProgramAttempt:
    source: str
    """As it was run."""
    unwrapped: Unwrapped | None
    execution: Execution
    second_tries: Mapping[int, Run]
    """By the index of the test."""
    builds_elsewhere: bool = False
    """It compiles only with more forgiving flags."""


def judge(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> DraftMark:
    if (error := attempt.execution.compile_error) is not None:
        words = shortened(error, SHOWN_COMPILER_CHARACTERS)
        refusal = Evidence(outcome="missed", message=Message("exams.code_not_compiled"), detail=words)
        draft = DraftMark.certain(Decimal(0), question.points, "sandbox", refusal)
        if doubt := doubt_of_build(question.language, attempt.source, error):
            draft = draft.doubted(doubt)
        elif attempt.builds_elsewhere:
            draft = draft.doubted(Evidence(outcome="warning", message=Message("exams.code_other_compiler")))
    else:
        draft = _judge_runs(question, tests, attempt)
    if attempt.unwrapped is None:
        return draft
    if attempt.unwrapped.may_have_cut and draft.score != draft.max:
        draft = draft.doubted(Evidence(outcome="warning", message=Message("exams.code_may_be_cut")))
    notes = [Evidence(outcome="note", message=note) for note in attempt.unwrapped.notes]
    return draft.model_copy(update={"evidence": (*draft.evidence, *notes)})


def _judge_runs(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> DraftMark:
    source, runs = attempt.source, list(attempt.execution.runs)
    faults = [fault_of(question, test, source, run) for test, run in zip(tests, runs, strict=True)]
    doubts: dict[int, Evidence] = {}
    unportable = doubt_of_source(question.language, source, attempt.execution.warnings)
    allowed = []
    for index, test in enumerate(tests):
        again = attempt.second_tries.get(index)
        if again and fault_of(question, test, source, again) is None:
            if runs[index].ending == "time_limit":  # reading on past the input's end may be the very mistake
                doubts[index] = waits_for_enter(index + 1)
            else:
                faults[index] = None
                allowed = [Evidence(outcome="note", message=Message("exams.code_allowed_prompts"))]
        elif faults[index]:
            found = (
                doubt_of_run(question, test, index + 1, source, run) for run in (runs[index], again) if run
            )
            if doubt := next(filter(None, found), unportable):
                doubts[index] = doubt

    passed = {index for index, fault in enumerate(faults) if fault is None}
    outcome: Outcome = "met" if len(passed) == len(tests) else "partial" if passed else "missed"
    summary = Message("exams.code_passed", {"passed": len(passed), "total": len(tests)})
    evidence = Evidence(outcome=outcome, message=summary), *allowed, *_failures(question, tests, runs, faults)
    shift = attempt.unwrapped is not None and not attempt.unwrapped.keeps_places
    uses = [
        Evidence(
            outcome="missed",
            message=Message("exams.code_forbidden", {"name": name}),
            span=None if shift else span,
        )
        for name, span in forbidden_uses(source, question.language, question.forbidden).items()
    ]
    if uses:  # found by spelling alone, which is too little to cost a whole question unseen
        return DraftMark.certain(Decimal(0), question.points, "sandbox", *evidence).doubted(*uses)
    score = score_of(question, tests, passed)
    draft = DraftMark.certain(score, question.points, "sandbox", *evidence)
    if score_of(question, tests, passed | doubts.keys()) == score:
        return draft
    return draft.doubted(*{doubt.message.key: doubt for doubt in reversed(doubts.values())}.values())


def score_of(question: CodeQuestion, tests: Sequence[CodeTest], passed: set[int]) -> Decimal:
    lost = {test.group for index, test in enumerate(tests) if test.group and index not in passed}
    earned = sum(tests[index].weight for index in passed if tests[index].group not in lost)
    whole = sum(test.weight for test in tests)  # the visible ones may all be samples that carry none
    share = Fraction(earned) / Fraction(whole) if whole else Fraction(len(passed), len(tests))
    if share == 1:
        return question.points
    return min(share_of(question.points, share * question.partial_credit), question.points)


def fault_of(question: CodeQuestion, test: CodeTest, source: str, run: Run) -> str | None:
    """The name of what went wrong, or None if the test passed."""
    # The `void main` of many C textbooks exits with whatever a register holds.
    has_no_status = question.language == "c" and run.status > 0 and _VOID_MAIN.search(source)
    if run.ending != "finished" and not (run.ending == "crashed" and has_no_status):
        return run.ending
    if gives_expected(question, test, run):
        return None
    return "wrong_output" if test.expect is None else "wrong_value"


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
        parts = {"code": test.code, "input": test.input, "expected": test.output or "", "got": run.stdout}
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
