"""What the two kinds of sandbox share: the requests for a program, and putting them to a guest in turn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from studyhall.sandbox.builds import Builds
from studyhall.sandbox.channel import Channel, GuestLost
from studyhall.sandbox.runs import MEGABYTE, Case, Execution, Limits, Program, Run
from studyhall.sandbox.toolchains import OVERHEAD_MEGABYTES, main_file
from studyhall.sandbox.work_files import fault_in_names

DEFAULT_SECONDS = 2
DEFAULT_JAVA_SECONDS = 4
DEFAULT_MEGABYTES = 256
DISK_BYTES = 32 * MEGABYTE

Request = dict[str, Any]


@dataclass(frozen=True)
class Plan:
    build: Request | None
    cases: list[Request]
    command: tuple[str, ...] = ()
    """Of the sandbox, where that depends on the program."""


def limits_request(program: Program, limits: Limits) -> Request:
    megabytes = (limits.megabytes or DEFAULT_MEGABYTES) + OVERHEAD_MEGABYTES.get(program.language, 0)
    return {
        "seconds": limits.seconds
        or (DEFAULT_JAVA_SECONDS if program.language == "java" else DEFAULT_SECONDS),
        "memory_bytes": megabytes * MEGABYTE,
        "output_bytes": limits.output_bytes,
        "disk_bytes": DISK_BYTES,
    }


def case_request(program: Program, case: Case, limits: Limits) -> Request:
    request: Request = limits_request(program, limits) | {"collects": case.collects}
    if case.collects:
        request["disk_bytes"] += limits.output_bytes
    if program.language == "python":
        request |= {"name": main_file(program), "arguments": list(case.arguments)}
        request |= {"libraries": [str(path) for path in program.libraries], "modules": own_modules(program)}
        request |= {"setup": program.setup, "source": program.source}
        request |= {"call": case.call, "code": case.code, "prompts": case.prompts}
    return request


def own_modules(program: Program) -> list[str]:
    """The names under which a Python program's other files are imported."""
    folder = main_file(program).rpartition("/")[0]
    paths = [*program.files, *(path.removeprefix(f"{folder}/") for path in program.files)]
    names = {path.removesuffix("/__init__.py").removesuffix(".py") for path in paths if path.endswith(".py")}
    return sorted(filter(str.isidentifier, names))


class Engine(ABC):
    def __init__(self) -> None:
        self._builds = Builds()

    @abstractmethod
    def plan(self, program: Program, cases: Sequence[Case], limits: Limits) -> Plan: ...

    @abstractmethod
    def open(self, plan: Plan) -> Channel:
        """A new sandbox, for this program alone."""

    def execute(
        self, program: Program, cases: Sequence[Case], limits: Limits, *, until_slow: bool = False
    ) -> Execution:
        """With `until_slow`, the runs end with the first that uses up its time."""
        for names in {tuple(case.files) for case in cases}:
            if fault := fault_in_names({main_file(program), *program.files, *names}):
                return Execution(compile_error=fault)
        plan = self.plan(program, cases, limits)
        runs: list[Run] = []
        built = Run("finished")
        while len(runs) < len(cases):
            done_before = len(runs)
            try:
                with self.open(plan) as channel:
                    if plan.build and program.reusable and "argv" in plan.build:
                        built = self._builds.load(channel, plan.build)
                    elif plan.build:
                        built = channel.ask(plan.build)
                    if built.ending != "finished":
                        return Execution(compile_error=(built.stderr + built.stdout).strip() or built.ending)
                    for request in plan.cases[done_before:]:
                        runs.append(channel.ask(request))
                        if runs[-1].ending == "not_compiled":
                            return Execution(compile_error=runs[-1].stderr.strip())
                        if until_slow and runs[-1].ending == "time_limit" and runs[-1].report != "endless":
                            return Execution(tuple(runs), warnings=built.stderr)
            except GuestLost:
                # One case may leave its sandbox unfit for the next, which then gets a new one.
                if len(runs) == done_before:
                    raise
        return Execution(tuple(runs), warnings=built.stderr)
