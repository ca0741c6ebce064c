"""Runs an answer against a question's test files. Which cases there are is settled without the answer."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Protocol

from cachetools import LRUCache

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code.suites.results import (
    UNTRIED,
    CaseFailure,
    Census,
    FileRun,
    SuiteAttempt,
    SuiteCase,
    SuiteResult,
    cases_in,
)
from studyhall.exams.grading.code.tampering import doubt_of_tampering, reaches_inside
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sandbox import Sandbox

_BEARS_ON_CASES = {
    *("language", "test_files", "visible_test_files", "files", "answer_file", "setup", "starter", "solution"),
    *("compiler_flags", "time_limit", "memory_limit"),
}


class TestFramework(Protocol):
    def files_of(self, answer: str) -> dict[str, str]: ...

    def census(self, names: Collection[str], present: Collection[str]) -> Census:
        """Of the files `names`. The test files `present` are in the work folder."""

    def run(
        self, own: Mapping[str, str], census: Census, present: Collection[str]
    ) -> dict[str, FileRun] | str:
        """Or the compiler's message, which may quote a test."""

    def alone(self, own: Mapping[str, str]) -> tuple[str | None, str]:
        """Why the answer does not compile on its own, and why it cannot be imported."""


class SuiteRunner:
    """Raises `Unavailable` if the fault is not the answer's."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._suites = LRUCache[str, _Suite](32)
        self._looking = threading.Lock()

    def attempt(self, question: CodeQuestion, answer: str, *, visible_only: bool) -> SuiteAttempt:
        key = question.model_dump_json(include=_BEARS_ON_CASES)
        with self._looking:
            if (suite := self._suites.get(key)) is None:
                suite = self._suites[key] = _Suite(self._sandbox, question.model_copy(update={"tests": ()}))
        return suite.attempt(answer, visible_only=visible_only)


class _Suite:
    """Visible files run with no hidden one in the sandbox, so what is said of them gives none away."""

    def __init__(self, sandbox: Sandbox, question: CodeQuestion) -> None:
        self._question = question
        self._framework = _framework(sandbox, question)
        self._censuses: dict[bool, Census] = {}
        self._solution_failures: dict[bool, set[SuiteCase]] = {}
        self._learning = threading.RLock()

    def attempt(self, answer: str, *, visible_only: bool) -> SuiteAttempt:
        censuses = {hidden: self._census(hidden) for hidden in ([False] if visible_only else [False, True])}
        if not visible_only and not any(map(cases_in, censuses.values())):
            raise Unavailable("exams.suite_no_cases")
        own = self._framework.files_of(answer)
        results: list[SuiteResult] = []
        sign, import_error = doubt_of_tampering(self._question, answer, own), None
        for hidden, census in censuses.items():
            runs = self._framework.run(own, census, self._present(hidden)) if cases_in(census) else {}
            if import_error is None and (isinstance(runs, str) or any(map(_was_not_loaded, runs.values()))):
                compile_error, import_error = self._framework.alone(own)
                if compile_error is not None:
                    return SuiteAttempt(compile_error=compile_error)
            found = _results(census, runs, hidden)
            if any(one.failure for one in found) and not import_error:
                flawed = self._failed_by_solution(hidden, answer, found)
                found = [replace(one, fails_solution=one.case in flawed) for one in found]
            results += found
            changed = [run.changed for run in runs.values() if run.changed] if isinstance(runs, dict) else []
            sign = sign or (reaches_inside(changed[0]) if changed else None)
        return SuiteAttempt(tuple(results), import_error=import_error or "", signs=(sign,) if sign else ())

    def _present(self, hidden: bool) -> list[str]:
        return [
            name for name in self._question.test_files if hidden or name in self._question.visible_test_files
        ]

    def _census(self, hidden: bool) -> Census:
        with self._learning:
            if hidden not in self._censuses:
                present = self._present(hidden)
                names = [
                    name for name in present if (name not in self._question.visible_test_files) == hidden
                ]
                self._censuses[hidden] = self._framework.census(names, present)
            return self._censuses[hidden]

    def _failed_by_solution(self, hidden: bool, answer: str, found: list[SuiteResult]) -> set[SuiteCase]:
        if not (solution := self._question.solution).strip():
            return set()
        with self._learning:
            if hidden not in self._solution_failures:
                if answer != solution:
                    census, own = self._census(hidden), self._framework.files_of(solution)
                    found = _results(census, self._framework.run(own, census, self._present(hidden)), hidden)
                self._solution_failures[hidden] = {one.case for one in found if one.failure}
            return self._solution_failures[hidden]


def _framework(sandbox: Sandbox, question: CodeQuestion) -> TestFramework:
    if question.language == "java":
        from studyhall.exams.grading.code.suites.junit import JUnitSuites  # its parser is slow to import

        return JUnitSuites(sandbox, question)
    from studyhall.exams.grading.code.suites.python import PythonSuites

    return PythonSuites(sandbox, question)


def _was_not_loaded(run: FileRun) -> bool:
    return run.trouble is not None and not run.rows and run.trouble.fault in ("case_not_run", "exited_early")


def _results(census: Census, runs: Mapping[str, FileRun] | str, hidden: bool) -> list[SuiteResult]:
    return [
        SuiteResult(
            case,
            hidden,
            CaseFailure(UNTRIED, runs) if isinstance(runs, str) else runs[case.file].failure_of(case),
        )
        for case in cases_in(census)
    ]
