"""Runs one of the teacher's test files against an answer, or lists its cases."""

# pathlib is slow to import.
# ruff: noqa: PTH107, PTH109, PTH123
from __future__ import annotations

import os
import sys

WORK = os.getcwd()
sys.path[:] = [path for path in sys.path if path != WORK]  # until the frameworks are in

import hashlib  # noqa: E402
import importlib  # noqa: E402
import io  # noqa: E402
import json  # noqa: E402
import traceback  # noqa: E402
import unittest  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LONGEST_WORDS = 1500


class Nowhere(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)


class SuiteSession:
    def __init__(self) -> None:
        with open("studyhall_case", encoding="utf-8") as file:
            self.order = json.load(file)
        os.remove("studyhall_case")
        self.is_census = self.order["functions"] is None
        self._out, self._count, self._sha256 = sys.stdout, 0, hashlib.sha256
        sys.stdout, sys.stderr = (io.TextIOWrapper(Nowhere(), encoding="utf-8") for _ in range(2))
        self.is_in_case = False
        self._originals: list[tuple[Any, str, Any]] = []
        self.watch(unittest.TestCase)
        vars(unittest)["main"] = lambda *_, **__: None  # a file may end with it, and no `__main__` guard

    def say(self, kind: str, function: str = "", row: int = 0, words: str = "") -> None:
        if len(words) > LONGEST_WORDS:
            words = words[: LONGEST_WORDS // 2] + "\n...\n" + words[-LONGEST_WORDS // 2 :]
        name, text = (one.encode(errors="replace").hex() for one in (function, words))
        body = f"{kind} {name} {row} {text}"
        signature = self._sha256(f"{self._count} {body} {self.order['secret']}".encode()).hexdigest()
        self._count += 1
        self._out.write(f"\nstudyhall {body} {signature}\n")
        self._out.flush()

    def watch(self, owner: Any) -> None:
        self._originals += [(owner, name, part) for name, part in vars(owner).items() if callable(part)]

    def start_case(self, function: str, row: int) -> None:
        self.is_in_case = True
        self.say("start", function, row)

    def end_case(self, kind: str, function: str, row: int, words: str) -> None:
        self.is_in_case = False
        for owner, name, original in self._originals:
            if vars(owner).get(name) is not original:
                self.say("changed", words=f"{owner.__name__}.{name}")
                break
        self.say(kind, function, row, words)

    def is_wanted(self, function: str, row: int) -> bool:
        return row not in self.order["functions"].get(function, [row])

    def is_teachers(self, definition: Any) -> bool:
        """`import *` brings the answer's own tests in among the teacher's."""
        module = str(getattr(definition, "__module__", ""))
        return module.partition(".")[0] not in self.order["modules"] and module != "unittest.mock"

    def let_answer_in(self) -> None:
        sys.path[:0] = [f"{WORK}/{folder}".rstrip("/") for folder in self.order["folders"]]
        for name in list(sys.modules):
            if name.partition(".")[0] in self.order["modules"] and name not in (
                "__main__",
                "builtins",
                "sys",
            ):
                del sys.modules[name]
        if self.order["stand_ins"]:
            _stand_in(self.order["stand_ins"], self.order["starred"])


def _stand_in(modules: list[str], starred: list[str]) -> None:
    """Modules that have whatever is asked of them."""
    from unittest.mock import MagicMock

    for module in modules:
        parts = module.split(".")
        for length in range(1, len(parts) + 1):
            name = ".".join(parts[:length])
            if length == len(parts) or not os.path.isdir(name.replace(".", "/")):  # noqa: PTH112
                sys.modules[name] = MagicMock(__all__=starred, __path__=[], __name__=name, __spec__=None)


def words_of(error: BaseException) -> str:
    """The frames in the work folder, and the message."""
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename.startswith(f"{WORK}/")]
    kept = [one for one in frames if not one.filename.startswith(f"{WORK}/studyhall_")][-4:]
    lines = [*traceback.format_list(kept), *traceback.format_exception_only(type(error), error)]
    return "".join(lines).replace(f"{WORK}/", "")


class CaseResult(unittest.TestResult):
    """A case has passed only if it is said to have. One with subtests passes if they all do."""

    kind, words = "failed", ""

    def addSuccess(self, test: Any) -> None:
        self.kind = "passed"

    def addError(self, test: Any, err: Any) -> None:
        self.words = self.words or words_of(err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.kind, self.words = "skipped", reason


def _flat(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from _flat(test) if isinstance(test, unittest.TestSuite) else [test]


def _is_switched_off(test: Any) -> bool:
    owners = (test, getattr(test, getattr(test, "_testMethodName", ""), None))
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(owner, mark, False) is True for owner in owners for mark in marks)


def run_unittest(session: SuiteSession) -> None:
    session.let_answer_in()
    module = importlib.import_module(session.order["file"].rpartition("/")[2].removesuffix(".py"))
    if not session.is_teachers(getattr(module, "load_tests", None)):
        del module.load_tests
    found = _flat(unittest.TestLoader().loadTestsFromModule(module))
    tests = {
        test.id().removeprefix(f"{module.__name__}."): test
        for test in found
        if session.is_teachers(type(test))
    }
    if session.is_census:
        for name in (name for name, test in tests.items() if not _is_switched_off(test)):
            session.say("case", name)
        return
    outcome = CaseResult()

    class Announced(unittest.TestSuite):
        """A class's set-up then counts as part of its first case."""

        _cleanup = False

        def __iter__(self) -> Iterator[Any]:
            for name, test in tests.items():
                if session.is_wanted(name, 0):
                    outcome.kind, outcome.words = "failed", ""
                    session.start_case(name, 0)
                    yield test
                    session.end_case(outcome.kind, name, 0, outcome.words)

    Announced().run(outcome)


def main() -> None:
    session = SuiteSession()
    if session.order["pytest"]:
        sys.path.insert(0, f"{WORK}/studyhall_pytest.zip")
        run = importlib.import_module("studyhall_pytest").run_pytest
    session.say("loading")
    try:
        run(session, words_of, _is_switched_off) if session.order["pytest"] else run_unittest(session)
    except BaseException as error:
        if not session.is_in_case:
            session.say("broken", words=words_of(error))
    if not session.is_in_case:  # else the host takes up the rest in a new process
        session.say("done")


if __name__ == "__main__":
    main()
