"""Test files for unittest and pytest."""

import ast
import builtins
import json
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.grading.code.programs import program_from
from studyhall.exams.grading.code.suites.pytest_zip import NAME, pytest_zip
from studyhall.exams.grading.code.suites.reports import guest_file, new_secret, run_file, said_in
from studyhall.exams.grading.code.suites.results import Census, FileRun, Rows
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.answer_names import FRAMEWORKS, imported_modules, wanted_files
from studyhall.exams.papers.program_files import file_bytes, files_in
from studyhall.sandbox import Case, Limits, Run, Sandbox
from studyhall.sandbox.engine import DEFAULT_MEGABYTES, DEFAULT_SECONDS

START_SECONDS = {False: 1, True: 3}
"""Without pytest and with it. A Python other than Studyhall's has to compile it first."""
REPORT_BYTES = 16 << 20
_NEEDS_PYTEST = re.compile(r"\bpytest\b|^(?:async )?def test|^class Test\w*(?:\((?:object)?\))?:", re.M)
_STUDENTS_TEST = re.compile(r"(?:.*/)?(?:conftest|test_\w*|\w*_test)\.py")
_NO_TESTS = ("conftest.py", "__init__.py")


class PythonSuites:
    def __init__(self, sandbox: Sandbox, question: CodeQuestion) -> None:
        self._sandbox, self._question = sandbox, question
        self._wanted = wanted_files("python", question.test_files, question.files)

    def files_of(self, answer: str) -> dict[str, str]:
        """Without the student's own tests, and what would be taken for the framework or a library."""
        question = self._question
        asked = {
            *self._wanted,
            question.answer_file,
            *files_in(question.starter),
            *files_in(question.solution),
        }
        used = {name.partition(".")[0] for name in imported_modules(question.test_files)}
        taken = FRAMEWORKS | (used & sys.stdlib_module_names) | {"__init__", "studyhall_pytest"}
        own = own_files(question, answer)
        imported = set(imported_modules(own)) - {"conftest"}

        def is_left_out(name: str) -> bool:
            is_test = _STUDENTS_TEST.fullmatch(name) and PurePosixPath(name).stem not in imported
            return bool(is_test or taken & _modules_of([name], self._folders([name])))

        return {name: text for name, text in own.items() if name in asked or not is_left_out(name)}

    def census(self, names: Collection[str], present: Collection[str]) -> Census:
        """The cases as they are with the solution, or else with a stand-in for the answer."""
        solution = self.files_of(self._question.solution) if self._question.solution.strip() else None
        found = {}
        for name in names:
            if name.endswith(".py") and PurePosixPath(name).name not in _NO_TESTS:
                listed = None if solution is None else self._listed(solution, present, name)
                listed = listed if isinstance(listed, dict) else self._listed({}, present, name)
                if isinstance(listed, str):
                    raise _unloadable(name, listed)
                found[name] = listed
        return found

    def run(
        self, own: Mapping[str, str], census: Census, present: Collection[str]
    ) -> dict[str, FileRun] | str:
        return {
            name: run_file(partial(self._start, own, present, name), functions)
            for name, functions in census.items()
            if functions
        }

    def alone(self, own: Mapping[str, str]) -> tuple[str | None, str]:
        """Why the answer does not compile, and why it cannot be imported."""
        names = [name for name in own if name.endswith(".py")]
        asked = [name for name in names if any(f"/{name}".endswith(f"/{one}") for one in self._wanted)]
        for name in asked or names[:1]:
            program = program_from(self._question, own, statements="\n")
            files = {**program.files, program.name or "": program.source.encode(errors="replace")}
            del files[name]
            program = replace(program, name=name, source=own[name], files=files)
            limits = Limits(self._question.time_limit, self._question.memory_limit)
            execution = self._sandbox.run(program, [Case(call="None")], limits)
            if execution.compile_error is not None or execution.runs[0].ending == "crashed":
                errors = "".join(run.stderr for run in execution.runs)
                return execution.compile_error, "" if "No module named 'pytest'" in errors else errors
        return None, ""

    def _listed(self, own: Mapping[str, str], present: Collection[str], name: str) -> dict[str, Rows] | str:
        """Or why the file could not be loaded."""
        run = self._start(own, present, name, secret := new_secret(), None)
        said = said_in(run.stdout, secret)
        if broken := next((one.words for one in said if one.kind == "broken"), None):
            return broken
        if not said or said[-1].kind != "done":
            return run.stderr or run.ending
        functions: dict[str, list[int]] = {}
        for one in (one for one in said if one.kind in ("case", "rows")):
            functions.setdefault(one.function, []).extend([one.row] if one.kind == "case" else [])
        return {function: tuple(rows) or None for function, rows in functions.items()}

    def _start(
        self,
        own: Mapping[str, str],
        present: Collection[str],
        name: str,
        secret: str,
        functions: Mapping[str, Collection[int]] | None,
    ) -> Run:
        question = self._question
        tests = {path: question.test_files[path] for path in present}
        with_pytest = bool(_NEEDS_PYTEST.search(tests[name])) or any(
            path.endswith("conftest.py") for path in tests
        )
        program = program_from(question, own, statements="\n")
        files = {**program.files, program.name or "": program.source.encode(errors="replace")}
        files |= {path: file_bytes(text) for path, text in tests.items()}
        files |= {NAME: pytest_zip(), "studyhall.ini": b"[pytest]\n"} if with_pytest else {}
        folders = [name.rpartition("/")[0], *self._folders(own)]
        absent = [] if own or functions is not None else filter(None, [*self._wanted, question.answer_file])
        stand_ins = [path.removesuffix(".py").replace("/", ".") for path in absent]
        order = {
            "secret": secret,
            "file": name,
            "pytest": with_pytest,
            "functions": None if functions is None else {key: list(rows) for key, rows in functions.items()},
            "folders": list(dict.fromkeys(folders)),
            "modules": sorted(_modules_of(own, folders)),
            "stand_ins": stand_ins,
            "starred": _undefined_names(tests[name]) if stand_ins else [],
        }
        program = replace(
            program, source=guest_file("python_suite.py"), name="studyhall_suite.py", files=files
        )
        seconds = (question.time_limit or DEFAULT_SECONDS) + START_SECONDS[with_pytest]
        limits = Limits(seconds, (question.memory_limit or DEFAULT_MEGABYTES) + 64, REPORT_BYTES)
        execution = self._sandbox.run(
            program, [Case(files={"studyhall_case": json.dumps(order).encode()})], limits
        )
        return execution.runs[0] if execution.runs else Run("crashed", stderr=execution.compile_error or "")

    def _folders(self, own: Collection[str]) -> list[str]:
        """Where modules are looked for. A student's may be in a folder such as `src`."""
        below = [
            name.removesuffix(f"/{one}") for one in self._wanted for name in own if name.endswith(f"/{one}")
        ]
        return ["", *below]


def _modules_of(files: Collection[str], folders: Collection[str]) -> set[str]:
    paths = [name.removeprefix(f"{folder}/") for name in files for folder in folders if name.endswith(".py")]
    return {path.partition("/")[0].removesuffix(".py") for path in paths}


def _undefined_names(text: str) -> list[str]:
    """Those that `import *` may be meant to bring."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    imported = {(node.asname or node.name).partition(".")[0] for node in nodes if isinstance(node, ast.alias)}
    used = {node.id for node in nodes if isinstance(node, ast.Name) and not node.id.startswith("_")}
    return sorted(used - imported - set(dir(builtins)))


def _unloadable(name: str, words: str) -> Unavailable:
    """A student may come to see the cause, so it quotes nothing of the file."""
    if missing := re.search(r"^ModuleNotFoundError: No module named '(\w+)", words, re.M):
        return Unavailable("exams.suite_lacks_library", name=missing[1])
    line = re.findall(rf'File "{re.escape(name)}", line (\d+)', words)
    kinds = re.findall(r"^(?:[\w.]*(?:Error|Exception|Exit)\b|\w+_limit$)", words, re.M)
    return Unavailable(
        "exams.suite_broken", name=":".join([name, *line[-1:]]), cause="".join(kinds[-1:]) or "?"
    )
