"""Has pytest run the cases that a session wants, and tell it what became of each."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any

import pytest

OPTIONS = (
    *("-c", "studyhall.ini", "--rootdir=.", "--capture=sys", "--tb=native", "-qq", "--no-summary"),
    *("--log-file=studyhall.log", "-W", "ignore", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
)


class Plugin:
    def __init__(
        self, session: Any, words_of: Callable[[BaseException], str], is_off: Callable[[Any], bool]
    ) -> None:
        self._session, self._words_of, self._is_off = session, words_of, is_off
        self._names: dict[Any, tuple[str, int]] = {}
        self._kinds: list[str] = []
        self._words = ""

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, Any]:
        self._session.let_answer_in()
        try:
            return (yield)
        except Exception as error:
            self._session.say("broken", words=self._words_of(error.__cause__ or error))
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except SystemExit as error:
            self._session.say("broken", words=self._words_of(error))
            raise

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._session.say("broken", words=str(report.longrepr))

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and call.when == "collect":
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError)
            self._session.say("broken", words=self._words_of((is_wrapped and error.__cause__) or error))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        rows = Counter[str]()
        for item in items:
            if self._session.is_teachers(getattr(item, "cls", None) or getattr(item, "obj", None)):
                function = item.nodeid.partition("::")[2].partition("[")[0]
                rows[function] += hasattr(item, "callspec")
                self._names[item] = function, rows[function]
        if self._session.is_census:
            for item, (function, row) in self._names.items():
                if _has_no_rows(item):
                    self._session.say("rows", function)
                elif not self._is_switched_off(item):
                    self._session.say("case", function, row)
        is_run = not self._session.is_census
        items[:] = [item for item, name in self._names.items() if is_run and self._session.is_wanted(*name)]

    def _is_switched_off(self, item: Any) -> bool:
        from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

        return bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item)) or self._is_off(item.instance)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, Any]:
        self._kinds, self._words = [], ""
        self._session.start_case(*self._names[item])
        result = yield
        kind = next((kind for kind in ("failed", "skipped", "passed") if kind in self._kinds), "failed")
        self._session.end_case(kind, *self._names[item], self._words)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo and not self._words:
            error = call.excinfo.value
            is_fixture = isinstance(error, pytest.FixtureLookupError)
            self._words = f"fixture {error.argname!r} not found" if is_fixture else self._words_of(error)  # type: ignore[attr-defined]
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self._kinds.append(report.outcome)


def _has_no_rows(item: Any) -> bool:
    """Its parameters come from the answer, which a stand-in knows nothing of."""
    return any("empty parameter set" in str(mark.kwargs.get("reason")) for mark in item.iter_markers("skip"))


def run_pytest(session: Any, words_of: Callable[[BaseException], str], is_off: Callable[[Any], bool]) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    session.watch(pytest)
    pytest.main([*OPTIONS, session.order["file"]], [Plugin(session, words_of, is_off)])
