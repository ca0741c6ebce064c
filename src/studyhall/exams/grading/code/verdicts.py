"""From a program's runs to a score, and to feedback that keeps hidden tests hidden."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial

from studyhall.core.display import shortened
from studyhall.core.messages import Message
from studyhall.exams.grading.code.allowances import Unwrapped
from studyhall.exams.grading.code.comparison import gives_expected, is_ambiguous
from studyhall.exams.grading.code.doubts import (
    doubt_of_build,
    doubt_of_run,
    doubt_of_source,
    given_code,
    text_or_value,
    waits_for_enter,
)
from studyhall.exams.grading.code.file_doubts import doubt_of_path
from studyhall.exams.grading.code.forbidden import forbidden_uses
from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.grading.code.library_advice import how_to_add
from studyhall.exams.grading.code.statements.seals import (
    EXITED_EARLY,
    NOT_COMPILED,
    RAISED,
    raised_as_expected,
)
from studyhall.exams.grading.code.suites.marking import doubt_of_result, doubt_of_trial, failed_test
from studyhall.exams.grading.code.suites.results import SuiteAttempt
from studyhall.exams.grading.code.tampering import doubt_of_tampering
from studyhall.exams.grading.code.transcripts import SHOWN_CHARACTERS, FailedTest, failures, transcript_of
from studyhall.exams.grading.drafts import DraftMark, Evidence, Outcome, share_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Execution, Run

LONGEST_SOURCE = 200_000
SHOWN_COMPILER_CHARACTERS = 3000
_ONE_CASE = CodeTest()
"""A case of a test file weighs 1."""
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
    suite: SuiteAttempt = field(default_factory=SuiteAttempt)


def judge(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> DraftMark:
    if (error := attempt.execution.compile_error) is not None:
        words = shortened(error, SHOWN_COMPILER_CHARACTERS)
        refusal = Evidence(outcome="missed", message=Message("exams.code_not_compiled"), detail=words)
        draft = DraftMark.certain(Decimal(0), question.points, "sandbox", refusal)
        if doubt := doubt_of_build(question.language, attempt.source, error, given_code(question)):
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


@dataclass
class _Tally:
    """Tests and then the cases of test files, by index."""

    tests: list[CodeTest]
    failed: dict[int, FailedTest] = field(default_factory=dict)
    doubts: dict[int, Evidence] = field(default_factory=dict)
    notes: list[Evidence] = field(default_factory=list)
    signs: list[Evidence] = field(default_factory=list)
    """Such as of tampering. They put the passes in doubt, and not the failures."""


def _judge_runs(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> DraftMark:
    source = attempt.source
    shift = attempt.unwrapped is not None and not attempt.unwrapped.keeps_places
    tally = _tally_tests(question, tests, attempt)
    _tally_suite(question, attempt, tally)
    passed = set(range(len(tally.tests))) - tally.failed.keys()
    outcome: Outcome = "met" if not tally.failed else "partial" if passed else "missed"
    summary = Message("exams.code_passed", {"passed": len(passed), "total": len(tally.tests)})
    evidence = (
        Evidence(outcome=outcome, message=summary),
        *tally.notes,
        *failures(question, [*tally.failed.values()]),
    )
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
    score = score_of(question, tally.tests, passed)
    draft = DraftMark.certain(score, question.points, "sandbox", *evidence)
    if score and tally.signs:
        draft = draft.doubted(tally.signs[0].model_copy(update={"span": None} if shift else {}))
    if score_of(question, tally.tests, passed | tally.doubts.keys()) == score:
        return draft
    reasons = list({doubt.message.key: doubt for doubt in reversed(tally.doubts.values())}.values())
    return draft.doubted(*reasons, *how_to_add(question.language, reasons))


def _tally_tests(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> _Tally:
    source, tally = attempt.source, _Tally(list(tests))
    unportable = doubt_of_source(question.language, source, attempt.execution.warnings)
    unportable = doubt_of_path(question, source) or unportable
    for index, (test, run) in enumerate(zip(tests, attempt.execution.runs, strict=True)):
        if (fault := fault_of(question, test, source, run)) is None:
            tally.signs += [text_or_value(index + 1)] if is_ambiguous(test, run) else []
            continue
        again = attempt.second_tries.get(index)
        if again is None or fault_of(question, test, source, again):
            found = (doubt_of_run(question, test, index + 1, source, one) for one in (run, again) if one)
            if doubt := next(filter(None, found), unportable):
                tally.doubts[index] = doubt
        elif run.ending == "time_limit":  # reading on past the input's end may be the very mistake
            tally.doubts[index] = waits_for_enter(index + 1)
        else:
            note = "exams.code_allowed_trials" if test.code else "exams.code_allowed_prompts"
            tally.notes = [Evidence(outcome="note", message=Message(note))]
            continue
        tally.failed[index] = FailedTest(index + 1, test.hidden, fault, partial(transcript_of, test, run))
    if any(test.is_code and index not in tally.failed for index, test in enumerate(tests)):
        tally.signs += filter(None, [doubt_of_tampering(question, source, own_files(question, source))])
    return tally


def _tally_suite(question: CodeQuestion, attempt: ProgramAttempt, tally: _Tally) -> None:
    tally.signs += attempt.suite.signs
    if error := attempt.suite.import_error:
        words = error[-SHOWN_CHARACTERS:]
        tally.notes.append(
            Evidence(outcome="missed", message=Message("exams.suite_import_fails"), detail=words)
        )
    unportable = attempt.suite.results and (
        doubt_of_path(question, attempt.source) or doubt_of_source(question.language, attempt.source, "")
    )
    if error:  # a test file may have put words of its own in the place of the error
        crash = Run("crashed", stderr=error)
        unportable = (
            doubt_of_run(question, _ONE_CASE, len(tally.tests) + 1, attempt.source, crash)
            or unportable
            or doubt_of_trial(question, attempt.source, error)
        )
    for index, result in enumerate(attempt.suite.results, len(tally.tests)):
        tally.tests.append(_ONE_CASE)
        if result.failure:
            tally.failed[index] = failed_test(result, index + 1)
            if doubt := doubt_of_result(question, result, index + 1, attempt.source) or unportable:
                tally.doubts[index] = doubt


def passed_in(question: CodeQuestion, tests: Sequence[CodeTest], attempt: ProgramAttempt) -> set[int]:
    """Of the tests, and then of the cases of test files."""
    cases = enumerate(attempt.suite.results, len(tests))
    failed = _tally_tests(question, tests, attempt).failed
    return (set(range(len(tests))) - failed.keys()) | {at for at, case in cases if not case.failure}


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
    if run.report in (EXITED_EARLY, NOT_COMPILED):
        return run.report
    # The `void main` of many C textbooks exits with whatever a register holds.
    has_no_status = (
        question.language == "c" and run.status > 0 and not test.code and _VOID_MAIN.search(source)
    )
    if run.ending != "finished" and not (run.ending == "crashed" and has_no_status):
        return run.ending
    if test.raises and not raised_as_expected(test, run):
        return "wrong_exception" if run.report == RAISED else "not_raised"
    if (test.raises and test.output is None) or gives_expected(question, test, run):
        return None
    return "wrong_output" if test.expect is None else "wrong_value"
