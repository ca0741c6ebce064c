"""What a program gave as its output, and what the question's checker says of it.

The checker has a sandbox of its own, since it is told what each test expects.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code.checking.driver import COULD_NOT_READ, NAME, NO_VERDICT, RAISED
from studyhall.exams.grading.code.checking.protocols import (
    CONVENTIONS,
    EXPECTED,
    INPUT,
    OUTPUT,
    CheckerVerdict,
)
from studyhall.exams.grading.code.comparison import CheckedRun
from studyhall.exams.grading.code.likeness import without_labels
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.checker import Checker
from studyhall.exams.papers.program_files import file_bytes
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Execution, Limits, Program, Run, Sandbox

LIMITS = Limits(seconds=10, megabytes=1024)
_AT_ONCE = 6
"""Of more tests than this, one goes first: a checker that hangs would use up the time of them all."""
_LONGEST_REMARK = 600
_TESTLIB = re.compile(r'#\s*include\s*[<"]testlib\.h[>"]')


SolutionRuns = Callable[[Sequence[CodeTest]], list[Run]]


def checked(
    sandbox: Sandbox,
    question: CodeQuestion,
    tests: Sequence[CodeTest],
    execution: Execution,
    solution: SolutionRuns | None = None,
) -> Execution:
    """A file that the question has written takes the place of standard output.

    Raises `Unavailable` if the checker cannot say whether the output of a finished run is right.
    """

    def written(runs: Sequence[Run]) -> list[Run]:
        return [run if question.writes is None else replace(run, stdout=run.collected or "") for run in runs]

    runs = written(execution.runs)
    if question.checker is not None and runs:
        places = [at for at, test in enumerate(tests[: len(runs)]) if test.raises is None]
        pairs = [(tests[at], runs[at]) for at in places]
        judged = _judged(
            sandbox,
            question.checker,
            pairs,
            lambda some: written(solution(some)) if solution else [],
            is_c=question.language == "c",
        )
        for at, run in zip(places, judged, strict=True):
            runs[at] = run
    return replace(execution, runs=tuple(runs))


def _judged(
    sandbox: Sandbox,
    checker: Checker,
    pairs: list[tuple[CodeTest, Run]],
    solution: SolutionRuns,
    *,
    is_c: bool,
) -> list[CheckedRun]:
    """The output of a program that then crashed or hung is checked too: if right, a teacher is told."""
    asked = [
        at
        for at, (test, run) in enumerate(pairs)
        if run.ending == "finished" or (run.ending in ("crashed", "time_limit") and _output(test, run))
    ]
    cases = [_case(checker, pairs[at][0], _output(*pairs[at])) for at in asked]
    replies = dict(zip(asked, _replies(sandbox, checker, cases), strict=True))
    verdicts = {at: _verdict(checker, reply) for at, reply in replies.items()}

    # `int("seven")` is the student's fault, if the checker reads and accepts a right output.
    unread = [at for at in asked if verdicts[at] == "none" and _is_unread(checker, *pairs[at], replies[at])]
    right = {at: text for at in unread if (text := _expected(pairs[at][0])).strip()}
    if lacking := [at for at in unread if at not in right]:
        for at, run in zip(lacking, solution([pairs[at][0] for at in lacking]), strict=False):
            right |= {at: _output(pairs[at][0], run)} if run.ending == "finished" else {}
    untried = set(unread) - right.keys()
    for at in untried | _accepted(sandbox, checker, pairs, list(right.items())):
        verdicts[at] = "rejected"

    for at, verdict in verdicts.items():
        run = pairs[at][1]
        may_pass = run.ending == "finished" or (is_c and run.status > 0)  # `void main` has no status
        if may_pass and verdict in ("none", "partly"):
            raise (
                Unavailable("exams.checker_partly") if verdict == "partly" else _failure(checker, replies[at])
            )
    rejected = {at: pairs[at] for at in asked if verdicts[at] == "rejected" and pairs[at][0].call is None}
    bare = [
        (at, text) for at, (test, run) in rejected.items() for text in without_labels(run.stdout, test.input)
    ]
    labelled = _accepted(sandbox, checker, pairs, bare)
    return [
        CheckedRun(
            **vars(run),
            accepted=verdicts.get(at) == "accepted",
            remark=_remark(replies.get(at)),
            but_for_labels=at in labelled,
            unread=at in untried,
        )
        for at, (_, run) in enumerate(pairs)
    ]


def _accepted(
    sandbox: Sandbox, checker: Checker, pairs: list[tuple[CodeTest, Run]], outputs: list[tuple[int, str]]
) -> set[int]:
    """The places of the tests for which it accepts one of these other outputs."""
    replies = _replies(sandbox, checker, [_case(checker, pairs[at][0], text) for at, text in outputs])
    return {
        at for (at, _), reply in zip(outputs, replies, strict=True) if _verdict(checker, reply) == "accepted"
    }


def _output(test: CodeTest, run: Run) -> str:
    return run.stdout if test.call is None else "".join(run.values[-1:])


def _expected(test: CodeTest) -> str:
    return test.expect or test.output or ""


def _case(checker: Checker, test: CodeTest, output: str) -> Case:
    convention = CONVENTIONS[checker.protocol]
    texts = {INPUT: test.call or test.input, EXPECTED: _expected(test)}
    if checker.protocol != "kattis":
        texts[OUTPUT] = output
    if convention.writes:
        texts[convention.writes] = ""
    for_driver = (checker.protocol,) if checker.language == "python" else ()
    return Case(
        output if convention.reads_stdin else "",
        arguments=(*for_driver, *convention.arguments, *checker.arguments),
        files={name: text.encode(errors="replace") for name, text in texts.items()},
        collects=convention.writes,
    )


def _replies(sandbox: Sandbox, checker: Checker, cases: list[Case]) -> list[Run]:
    program = _program(checker)
    runs: list[Run] = []
    for part in filter(None, [cases] if len(cases) <= _AT_ONCE else [cases[:1], cases[1:]]):
        execution = sandbox.run(program, part, LIMITS)
        if (error := execution.compile_error) is not None:
            key = "exams.checker_needs_testlib" if _lacks_testlib(checker) else "exams.checker_not_compiled"
            first = next((line for line in error.splitlines() if "error" in line), error)
            raise Unavailable(key, cause=first[:200])
        runs += execution.runs
        if runs[0].ending == "time_limit":
            raise _failure(checker, runs[0])
    return runs


def _program(checker: Checker) -> Program:
    own = {name: file_bytes(content) for name, content in checker.files.items()}
    if checker.language == "python":
        own[NAME] = checker.source.encode(errors="replace")
        return Program("python", _resource("driver.py"), name="studyhall_driver.py", files=own)
    if _lacks_testlib(checker):
        own["testlib.h"] = _resource("testlib.h").encode()
    flags = {"c": ("-O2", "-I."), "cpp": ("-I.",), "java": ()}[checker.language]
    if checker.language == "cpp" and checker.protocol == "kattis":
        flags += ("-std=gnu++2a",)
    return Program(checker.language, checker.source, flags=flags, files=own, reusable=True)


@cache
def _resource(name: str) -> str:
    return (files("studyhall.exams.grading.code.checking") / name).read_text(encoding="utf-8")


def _lacks_testlib(checker: Checker) -> bool:
    return "testlib.h" not in checker.files and bool(_TESTLIB.search(checker.source))


def _verdict(checker: Checker, reply: Run) -> CheckerVerdict:
    has_exited = reply.ending in ("finished", "crashed") and reply.status >= 0
    if checker.language == "python":
        has_exited &= reply.status not in (COULD_NOT_READ, RAISED, NO_VERDICT)
    elif checker.language == "java":
        has_exited &= "Exception in thread" not in reply.stderr and not reply.stderr.startswith("Error: ")
    return CONVENTIONS[checker.protocol].verdict(reply) if has_exited else "none"


def _is_unread(checker: Checker, test: CodeTest, run: Run, reply: Run) -> bool:
    """Any other exception may be a slip that only an unusual right answer meets."""
    is_empty = not _output(test, run).strip()
    has_raised = reply.status == COULD_NOT_READ or (reply.status == RAISED and is_empty)
    return checker.language == "python" and has_raised


def _failure(checker: Checker, reply: Run) -> Unavailable:
    """A student may come to see the cause, so it holds none of the checker's own words."""
    if reply.ending not in ("finished", "crashed"):
        return Unavailable("exams.checker_stopped")
    if checker.language == "python" and reply.status == NO_VERDICT:
        return Unavailable("exams.checker_no_verdict")
    if checker.language == "python" and reply.status in (COULD_NOT_READ, RAISED):
        return Unavailable("exams.checker_failed", cause=reply.stderr.strip().rpartition("\n")[2][:80])
    cause = f"signal {-reply.status}" if reply.status < 0 else f"exit {reply.status}"
    return Unavailable("exams.checker_failed", cause=cause)


def _remark(reply: Run | None) -> str:
    parts = (reply.collected or "", reply.stdout, reply.stderr) if reply else ()
    return "\n".join(filter(None, map(str.strip, parts)))[:_LONGEST_REMARK]
