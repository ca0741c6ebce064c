"""Finds the suspect lines of a program that does not compile, or fails some of its tests."""

import re
from collections.abc import Sequence
from dataclasses import replace

from studyhall.diagnosis.examiners import examiner_for
from studyhall.diagnosis.nodes import line_of
from studyhall.diagnosis.schemas import Finding, Subject
from studyhall.diagnosis.suspects import ranking
from studyhall.diagnosis.suspects.outline import ProgramOutline, below
from studyhall.diagnosis.suspects.repairs import repairs_of
from studyhall.diagnosis.suspects.schemas import Suspect, TestedCase
from studyhall.diagnosis.suspects.search import ALLOWANCES, RepairSearch
from studyhall.diagnosis.suspects.traces import read_trace
from studyhall.diagnosis.suspects.workbench import Experiment, Workbench
from studyhall.sandbox import Case, Limits, Program, Sandbox

MOST_SUSPECTS = 3
MOST_REPAIRED_LINES = 100
LONGEST_WATCHED = 20_000
"""In characters. A longer program is only examined."""
_NAMED_LINE = re.compile(
    r'File "main\.py", line (\d+)|^(?:main\.c(?:pp)?|[^\s/:]+\.java):(\d+):(?:\d+:)? (?:fatal )?error', re.M
)


def _findings(sandbox: Sandbox, program: Program, case: Case | None) -> tuple[Finding, ...]:
    if program.language == "javascript":
        return ()
    subject = Subject(program.language, program.source, case, program.setup, program.flags)
    return examiner_for(program.language).examine(sandbox, subject).findings


def suspects_of_build(sandbox: Sandbox, program: Program, error: str) -> list[Suspect]:
    """The likeliest first. A parser that recovers from errors may know better where one began."""
    found = [
        Suspect(one.line, "compiler", finding=one) for one in _findings(sandbox, program, None) if one.line
    ]
    found += [Suspect(int(one or other), "compiler") for one, other in _NAMED_LINE.findall(error)]
    if found and len(program.source) <= LONGEST_WATCHED and not _is_too_deep(program):
        nodes = below(ProgramOutline(program.language, program.source).root)
        found += [Suspect(line_of(node), "guess") for node in nodes if node.is_error or node.is_missing]
    return _first_few(program, found)


def _is_too_deep(program: Program) -> bool:
    """Python refuses more than 100 levels of indentation, and tree-sitter's grammar crashes on about 500."""
    return program.language == "python" and len(set(re.findall(r"(?m)^[ \t\f\\]*", program.source))) > 100


def suspects_of_runs(
    sandbox: Sandbox, program: Program, tests: Sequence[TestedCase], limits: Limits
) -> list[Suspect]:
    """The likeliest first. At least one test fails. Raises `Unavailable` as the sandbox does."""
    failing = [at for at, test in enumerate(tests) if not test.passes(test.run)]
    # A crash tells most. A run that is out of time would only be waited for again.
    ended = [tests[at] for at in failing if tests[at].run.ending != "time_limit"]
    examined = min(ended, key=lambda test: test.run.ending != "crashed", default=None)
    signs = list(ranking.finding_signs(_findings(sandbox, program, examined.case))) if examined else []
    if len(program.source) > LONGEST_WATCHED:
        return _first_few(program, ranking.ranked(signs))

    outline, allowance = ProgramOutline(program.language, program.source), ALLOWANCES[program.language]
    bench = Workbench(sandbox, program, outline)
    watched = [Experiment(test.case, allowance.traced_steps) for test in tests]
    runs = bench.run(watched, limits)
    traces = {at: read_trace(runs[one]) for at, one in enumerate(watched) if one in runs}
    failures = [(tests[at], traces[at]) for at in failing if at in traces]
    others = [trace for at, trace in traces.items() if at not in failing]
    scores = ranking.coverage([trace for _, trace in failures], others)
    signs += ranking.run_signs(outline, failures)

    search = RepairSearch(bench, tests, traces, allowance, limits)
    # Only a line that a test runs can be changed so that it passes.
    pointed_at = {suspect.line for _, suspect in signs}
    run_lines = traces[search.first].lines if search.first is not None else frozenset()
    likeliest = sorted(run_lines, key=lambda line: (line not in pointed_at, -scores[line], -line))
    repairs = repairs_of(outline, set(likeliest[:MOST_REPAIRED_LINES]))
    repairs.sort(
        key=lambda repair: (
            -repair.plausibility
            * (0.5 + max(scores.get(line, 0.7) + 0.2 * (line in pointed_at) for line in repair.lines))
        )
    )
    signs += ranking.coverage_signs(outline, scores, repairs)
    signs += ranking.repair_signs(search.effects(repairs))
    return _first_few(program, ranking.ranked(signs))


def _first_few(program: Program, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Each line once. A program can print what looks like a report, so a line is checked to exist."""
    length = program.source.rstrip().count("\n") + 1
    first: dict[int, Suspect] = {}
    for suspect in suspects:
        if 1 <= suspect.line <= length + 1:
            line = min(suspect.line, length)
            first.setdefault(line, replace(suspect, line=line))
    return list(first.values())[:MOST_SUSPECTS]
