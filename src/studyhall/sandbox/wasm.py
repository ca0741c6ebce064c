"""The sandbox for machines without bubblewrap: Python compiled to WebAssembly, which has no system calls."""

import os
import sys
from collections.abc import Sequence

from studyhall.core.env_file import is_setting
from studyhall.core.errors import Unavailable
from studyhall.sandbox.channel import Channel, guest_source
from studyhall.sandbox.engine import Engine, Plan, case_request
from studyhall.sandbox.runs import Case, Limits, Program
from studyhall.sandbox.toolchains import NAMES


class Wasm(Engine):
    def plan(self, program: Program, cases: Sequence[Case], limits: Limits) -> Plan:
        if program.language != "python":
            raise Unavailable("sandbox.python_only", language=NAMES[program.language])
        if program.libraries:
            raise Unavailable("sandbox.no_libraries_in_wasm")
        runner = {"runner": guest_source("python_case", "wasm_case")}
        files = {**program.files, program.name or "main.py": program.source.encode(errors="replace")}
        requests = [
            case_request(program, case, limits)
            | runner
            | {"stdin": case.stdin.encode(errors="replace"), "files": {**files, **case.files}}
            for case in cases
        ]
        return Plan(None, requests)

    def open(self, plan: Plan) -> Channel:
        # The worker is our own code and needs its user's folders; the program inside it sees none of this.
        environment = {name: value for name, value in os.environ.items() if not is_setting(name)}
        worker = guest_source("replies", "wasm_worker")
        return Channel([sys.executable, "-P", "-c", worker], env=environment)
