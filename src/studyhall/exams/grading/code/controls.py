"""Runs of a program that answers are compared with, such as the solution. A class shares them."""

import hashlib
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cachetools import LRUCache

from studyhall.exams.grading.code.programs import case_of
from studyhall.exams.grading.code.statements.building import StatementRuns
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Run

_KEPT_CHARACTERS = 16 << 20
Execute = Callable[[CodeQuestion, str, Sequence[CodeTest], Mapping[int, Case]], StatementRuns]


class ControlRuns:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute
        self._kept = LRUCache[bytes, Run](_KEPT_CHARACTERS, _size)
        self._looking = threading.Lock()

    def of(self, question: CodeQuestion, source: str, tests: Sequence[CodeTest]) -> list[Run]:
        """One for each test, without prompts."""
        setting = _digest(question.model_dump_json(exclude={"tests"})) + _digest(source)
        keys = [setting + _digest(test.model_dump_json()) for test in tests]
        with self._looking:
            runs = {at: self._kept[key] for at, key in enumerate(keys) if key in self._kept}
        cases = {
            at: replace(case_of(question, test), prompts=False)
            for at, test in enumerate(tests)
            if at not in runs
        }
        found = self._execute(question, source, tests, cases).runs
        with self._looking:
            for at in cases:
                run = runs[at] = found.get(at, Run("not_compiled"))
                if run.ending != "time_limit" and _size(run) <= _KEPT_CHARACTERS:
                    self._kept[keys[at]] = run
        return [runs[at] for at in range(len(tests))]


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _size(run: Run) -> int:
    return 1000 + sum(map(len, (run.stdout, run.stderr, run.collected or "", *run.values)))
