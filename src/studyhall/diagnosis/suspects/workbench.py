"""Runs a program in the sandbox, as it is or with a repair, under a budget of steps."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from studyhall.diagnosis.suspects.outline import ProgramOutline
from studyhall.diagnosis.suspects.probes import probe_source
from studyhall.diagnosis.suspects.repairs import applied
from studyhall.diagnosis.suspects.schemas import Repair, Theme
from studyhall.diagnosis.suspects.switching import switched
from studyhall.sandbox import Case, Execution, Limits, Program, Run, Sandbox

MOST_BUILDS = 4
"""Java reports one kind of error at a time."""
_FAR_REACHING: set[Theme] = {"variable", "update", "flow", "order", "surplus"}
_AS_WRITTEN = 999_999
_BATCH_BYTES = 4 << 20
_BATCH_LINE = re.compile(r"^([01]) ((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)\n", re.M)


@dataclass(frozen=True, eq=False)
class Experiment:
    case: Case
    steps: int
    repair: Repair | None = None


_Results = tuple[Execution, dict[Experiment, Run]]


class Workbench:
    def __init__(self, sandbox: Sandbox, program: Program, outline: ProgramOutline) -> None:
        self._sandbox, self._program, self._outline = sandbox, program, outline

    def run(self, experiments: Sequence[Experiment], limits: Limits) -> dict[Experiment, Run]:
        """Those that do not compile are left out. If none has a repair, the runs are traced."""
        is_traced = not any(one.repair for one in experiments)
        if self._program.language == "python":
            cases = [self._python_case(one, is_traced) for one in experiments]
            runs = self._sandbox.run(replace(self._program, source=""), cases, limits).runs
            return dict(zip(experiments, runs, strict=False))
        repairs = dict(enumerate(dict.fromkeys(one.repair for one in experiments if one.repair), 1))
        for builds_left in reversed(range(MOST_BUILDS)):
            numbers: dict[Repair | None, int] = {repair: number for number, repair in repairs.items()}
            numbers[None] = 0 if is_traced else _AS_WRITTEN
            kept = [one for one in experiments if one.repair in numbers]
            headers = {one: f"{numbers[one.repair]:010}{one.steps:010}" for one in kept}
            build = switched(self._program, self._outline, repairs)
            run = self._together if self._program.language == "java" and not is_traced else self._apart
            execution, found = run(build.program, headers, limits)
            if execution.compile_error is None:
                return found
            refused = build.refused(execution.compile_error)
            if not refused or builds_left == 1:  # the complaint may be of a line other than the repair's
                refused |= {number for number, repair in repairs.items() if repair.theme in _FAR_REACHING}
            repairs = {number: repair for number, repair in repairs.items() if number not in refused}
            if not (refused and repairs):
                break
        return {}

    def _apart(self, program: Program, headers: Mapping[Experiment, str], limits: Limits) -> _Results:
        cases = [Case(header + one.case.stdin) for one, header in headers.items()]
        execution = self._sandbox.run(program, cases, limits)
        return execution, dict(zip(headers, execution.runs, strict=False))

    def _together(self, program: Program, headers: Mapping[Experiment, str], limits: Limits) -> _Results:
        """One Java process for each input. What comes after a repair that stalls it is left out."""
        groups: dict[str, list[Experiment]] = defaultdict(list)
        for one in headers:
            groups[one.case.stdin].append(one)
        cases = [
            Case(
                f"{-len(group):010}{limits.output_bytes:010}{''.join(map(headers.__getitem__, group))}{stdin}"
            )
            for stdin, group in groups.items()
        ]
        execution = self._sandbox.run(program, cases, replace(limits, output_bytes=_BATCH_BYTES))
        found = {}
        for group, run in zip(groups.values(), execution.runs, strict=False):
            for one, (status, printed) in zip(group, _BATCH_LINE.findall(run.stdout), strict=False):
                output = b64decode(printed).decode(errors="replace")
                found[one] = Run("crashed" if int(status) else "finished", int(status), output)
        return execution, found

    def _python_case(self, experiment: Experiment, is_traced: bool) -> Case:
        """The program comes with the case, so that one sandbox serves every repair."""
        source = applied(self._outline.data, experiment.repair.replacements if experiment.repair else ())
        start = f"{probe_source('python_probe.py')}\nstart(source, names, {experiment.steps}, {is_traced})"
        code = f"exec({start!r}, {{'source': {source!r}, 'names': globals()}})\n"
        if experiment.case.code:  # the program may have a function of its own called `exec`
            code += f"__import__('builtins').exec({experiment.case.code!r})"
        return replace(experiment.case, code=code)
