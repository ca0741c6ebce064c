"""Weighs what is known of each line. Its strongest sign is its basis, and the others add to its score."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from studyhall.diagnosis.nodes import line_of
from studyhall.diagnosis.schemas import Finding
from studyhall.diagnosis.suspects.outline import FUNCTIONS, LOOPS, ProgramOutline, enclosing
from studyhall.diagnosis.suspects.schemas import Repair, Suspect, TestedCase
from studyhall.diagnosis.suspects.search import Effect
from studyhall.diagnosis.suspects.traces import LineTrace, wrong_output

Sign = tuple[float, Suspect]
"""A weight, and what it speaks for."""
CONVINCING = 3
"""Below this, a sign orders the lines, but is no reason to give a student."""


def ranked(signs: Iterable[Sign]) -> list[Suspect]:
    by_line: dict[int, list[Sign]] = defaultdict(list)
    for sign in sorted(signs, key=lambda sign: -sign[0]):
        by_line[sign[1].line].append(sign)
    order = sorted(by_line, key=lambda line: (-sum(weight for weight, _ in by_line[line]), line))
    return [_summed_up(by_line[line]) for line in order]


def _summed_up(signs: Sequence[Sign]) -> Suspect:
    weight, strongest = signs[0]
    finding = next((suspect.finding for _, suspect in signs if suspect.finding), None)
    if weight < CONVINCING:
        return Suspect(strongest.line, "guess", finding=finding)
    return replace(strongest, finding=finding)


def coverage(failing: Sequence[LineTrace], passing: Sequence[LineTrace]) -> dict[int, float]:
    """Ochiai's measure: 1 for a line that all failing tests run, and no other test."""
    failed = Counter(line for trace in failing for line in trace.lines)
    passed = Counter(line for trace in passing for line in trace.lines)
    return {line: count / math.sqrt(len(failing) * (count + passed[line])) for line, count in failed.items()}


def coverage_signs(
    outline: ProgramOutline, scores: Mapping[int, float], repairs: Iterable[Repair]
) -> Iterator[Sign]:
    """The more ways a line has to be wrong, the likelier it is."""
    ways = Counter(repair.lines[0] for repair in repairs)
    working = {line_of(site.node) for site in outline.sites}
    for line, score in scores.items():
        yield score * (2 if line in working else 0.5) + min(ways[line], 20) / 25, Suspect(line, "guess")


def finding_signs(findings: Iterable[Finding]) -> Iterator[Sign]:
    for finding in findings:
        if finding.line and finding.certainty == "seen":
            yield 6, Suspect(finding.line, "stopped", finding=finding)
        elif finding.line:
            yield 2.9, Suspect(finding.line, "guess", finding=finding)


def run_signs(outline: ProgramOutline, failures: Sequence[tuple[TestedCase, LineTrace]]) -> Iterator[Sign]:
    """For each line, the strongest that any failing test gives."""
    best: dict[int, Sign] = {}
    for test, trace in failures:
        for sign in _signs_of_run(outline, test, trace):
            if sign[1].line and sign[0] > best.get(sign[1].line, (0,))[0]:
                best[sign[1].line] = sign
    yield from best.values()


def _signs_of_run(outline: ProgramOutline, test: TestedCase, trace: LineTrace) -> Iterator[Sign]:
    if test.run.ending not in ("finished", "crashed"):
        loops = {line_of(site.node) for site in outline.sites if _is_loop_header(site.node)}
        for line in trace.still_running:
            yield (4 if line in loops else 1), Suspect(line, "endless", "endless")
        return
    if trace.still_running:  # it was cut short, so its end says nothing
        return
    end = line_of(outline.main_end) if outline.main_end else trace.last or 0
    is_printed = test.case.call is None and test.is_literal
    wrong = wrong_output(trace, test.expected, exact=test.exact) if is_printed else None
    has_crashed = test.run.ending == "crashed"
    if has_crashed and is_printed and not wrong and test.run.status > 0 and outline.language in ("c", "cpp"):
        yield 5, Suspect(end, "ended", "status")
    elif test.run.values == ("None",) and not has_crashed and (left := _left_unreturned(outline, trace)):
        yield 3.5, Suspect(left, "ended", "result")
    elif wrong is None or (has_crashed if wrong.kind == "short" else not wrong.line):
        yield 1 if has_crashed else 0.5, Suspect(trace.last or 0, "guess")
    elif wrong.kind == "short":
        yield 3, Suspect(end, "ended", "missing_output")
        yield 2.9, Suspect(wrong.line, "guess")
    elif wrong.kind == "text":
        yield 7, Suspect(wrong.line, "printed", "text")
    else:
        yield 3, Suspect(wrong.line, "printed", "printed_value")


def _left_unreturned(outline: ProgramOutline, trace: LineTrace) -> int | None:
    """The last line of the Python function that the run ended in, unless it ended at a `return`."""
    last = next((site.node for site in reversed(outline.sites) if line_of(site.node) == trace.last), None)
    function = enclosing(last, FUNCTIONS) if last and last.type != "return_statement" else None
    inside = (site.node for site in outline.sites if function and site.node.end_byte <= function.end_byte)
    return max(map(line_of, inside), default=None)


def _is_loop_header(node: Node) -> bool:
    outer = node.parent
    if outer and outer.type in ("parenthesized_expression", "condition_clause"):
        outer = outer.parent
    return outer is not None and outer.type in LOOPS


def repair_signs(effects: Mapping[Repair, Effect]) -> Iterator[Sign]:
    """For each line, its best repair."""
    best: dict[int, Sign] = {}
    for repair, effect in effects.items():
        worth = 12 if effect.is_cure else 9 if effect.gain == 1 else 4 * effect.gain + 1.5 * effect.nearer
        weight = worth * (0.4 + 0.6 * repair.plausibility)
        for line in repair.lines:
            if weight > best.get(line, (0,))[0]:
                best[line] = (
                    weight,
                    Suspect(line, "repair" if effect.is_cure else "partial_repair", repair.theme),
                )
    yield from best.values()
