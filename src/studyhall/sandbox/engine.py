"""What the two kinds of sandbox share: the requests for a program, and putting them to a guest in turn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from studyhall.sandbox.channel import Channel, GuestLost
from studyhall.sandbox.runs import MEGABYTE, Case, Execution, Limits, Program, Run
from studyhall.sandbox.toolchains import JVM_OVERHEAD_MEGABYTES

DEFAULT_SECONDS = 2
DEFAULT_JAVA_SECONDS = 4
DEFAULT_MEGABYTES = 256
DISK_BYTES = 32 * MEGABYTE

Request = dict[str, Any]


@dataclass(frozen=True)
class Plan:
    build: Request | None
    cases: list[Request]


def limits_request(program: Program, limits: Limits) -> Request:
    is_java = program.language == "java"
    megabytes = (limits.megabytes or DEFAULT_MEGABYTES) + (JVM_OVERHEAD_MEGABYTES if is_java else 0)
    return {
        "seconds": limits.seconds or (DEFAULT_JAVA_SECONDS if is_java else DEFAULT_SECONDS),
        "memory_bytes": megabytes * MEGABYTE,
        "output_bytes": limits.output_bytes,
        "disk_bytes": DISK_BYTES,
    }


def case_request(program: Program, case: Case, limits: Limits) -> Request:
    request = limits_request(program, limits) | {"stdin": case.stdin.encode(errors="replace")}
    request |= {"case_files": dict(case.files), "collects": case.collects}
    if program.language == "python":
        request |= {"name": program.name or "main.py", "arguments": list(case.arguments)}
        request |= {"libraries": [str(path) for path in program.libraries]}
        request |= {"setup": program.setup, "source": program.source}
        request |= {"call": case.call, "code": case.code, "prompts": case.prompts}
    return request


class Engine(ABC):
    @abstractmethod
    def plan(self, program: Program, cases: Sequence[Case], limits: Limits) -> Plan: ...

    @abstractmethod
    def open(self, program: Program) -> Channel:
        """A new sandbox, for this program alone."""

    def execute(
        self, program: Program, cases: Sequence[Case], limits: Limits, *, until_slow: bool = False
    ) -> Execution:
        """With `until_slow`, the runs end with the first that is out of time."""
        plan = self.plan(program, cases, limits)
        runs: list[Run] = []
        built = Run("finished")
        while len(runs) < len(cases):
            done_before = len(runs)
            try:
                with self.open(program) as channel:
                    if plan.build and (built := channel.ask(plan.build)).ending != "finished":
                        return Execution(compile_error=(built.stderr + built.stdout).strip() or built.ending)
                    for request in plan.cases[done_before:]:
                        runs.append(channel.ask(request))
                        if runs[-1].ending == "not_compiled":
                            return Execution(compile_error=runs[-1].stderr.strip())
                        if until_slow and runs[-1].ending == "time_limit":
                            return Execution(tuple(runs), warnings=built.stderr)
            except GuestLost:
                # One case may leave its sandbox unfit for the next, which then gets a new one.
                if len(runs) == done_before:
                    raise
        return Execution(tuple(runs), warnings=built.stderr)
