"""Test files for JUnit 4 and 5. A method that does not compile against the answer is taken out, and fails."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code.java_text import package_of, types_in
from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.grading.code.programs import program_from
from studyhall.exams.grading.code.statements.seals import NOT_COMPILED
from studyhall.exams.grading.code.suites.junit_jars import jars_for, libraries_used
from studyhall.exams.grading.code.suites.junit_source import JUnitMethod, junit_census, read_junit
from studyhall.exams.grading.code.suites.reports import guest_file, run_file
from studyhall.exams.grading.code.suites.results import UNTRIED, CaseFailure, Census, FileRun
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import file_bytes
from studyhall.sandbox import Case, Limits, Program, Run, Sandbox
from studyhall.sandbox.engine import DEFAULT_JAVA_SECONDS

MOST_BUILDS = 6
START_SECONDS = 4
REPORT_BYTES = 16 << 20
_RUNNERS = {"JUnit 4": "StudyhallFour", "JUnit 5": "StudyhallFive"}
_ERROR = re.compile(r"^(?:\./)?(\S[^\n:]*\.java):(\d+): error: [^\n]*\n[^\n]*(?:\n(?!\S)[^\n]*)*", re.M)
_RESERVED = re.compile(
    r"(?:org\.(?:junit|assertj|hamcrest|opentest4j|apiguardian)|junit|studyhall|net\.bytebuddy)\b"
)
_STUDENTS_TEST = re.compile(r"^[ \t]*@Test\b", re.M)
_CONFIGURATION = ("META-INF", "junit-platform.properties")


class _NotCompiled(Exception):
    """The compiler's message is its argument."""


@dataclass
class _Cuts:
    """What was taken out, with the compiler's message."""

    files: dict[str, str] = field(default_factory=dict)
    methods: dict[tuple[str, JUnitMethod], str] = field(default_factory=dict)


class JUnitSuites:
    def __init__(self, sandbox: Sandbox, question: CodeQuestion) -> None:
        self._sandbox, self._question = sandbox, question
        self._read = {
            name: read_junit(text) for name, text in question.test_files.items() if name.endswith(".java")
        }
        self._libraries = libraries_used(question.test_files.values())

    def files_of(self, answer: str) -> dict[str, str]:
        """Without the student's own tests, and whatever would take the place of a part of JUnit."""
        named = set(re.findall(r"[\w$]+", " ".join(self._question.test_files.values())))

        def is_left_out(text: str) -> bool:
            is_test = _STUDENTS_TEST.search(text) and named.isdisjoint(kind for _, kind in types_in(text))
            return bool(is_test or _RESERVED.match(package_of(text)))

        return {
            name: text
            for name, text in own_files(self._question, answer).items()
            if not name.startswith(_CONFIGURATION) and not (name.endswith(".java") and is_left_out(text))
        }

    def census(self, names: Collection[str], present: Collection[str]) -> Census:
        """Rows that a method makes are counted in a run of the solution, if there is one."""
        every = junit_census(self._read)
        census = {name: dict(every[name]) for name in names if name in every}
        unknown = {
            name: {key: None for key, rows in found.items() if rows is None} for name, found in census.items()
        }
        if self._question.solution.strip() and any(unknown.values()):
            runs = self.run(self.files_of(self._question.solution), unknown, present)
            for name, run in runs.items() if isinstance(runs, dict) else ():
                census[name] |= {key: tuple(rows) for key, rows in run.rows.items() if not any(rows.values())}
        return census

    def run(
        self, own: Mapping[str, str], census: Census, present: Collection[str]
    ) -> dict[str, FileRun] | str:
        """Or what the compiler said, if it blames no test file."""
        cuts = _Cuts()
        for _ in range(MOST_BUILDS):
            program = self._program(own, present, cuts)
            try:
                return {name: self._run_file(program, name, found, cuts) for name, found in census.items()}
            except _NotCompiled as refusal:
                if not self._cut(str(refusal), cuts):
                    return str(refusal)
        return {name: self._run_file(None, name, found, cuts) for name, found in census.items()}

    def alone(self, own: Mapping[str, str]) -> tuple[str | None, str]:
        program = program_from(self._question, own, statements="\n")
        program = replace(program, main_class="studyhall.None", libraries=jars_for(self._libraries))
        return self._sandbox.run(program, [Case()]).compile_error, ""

    def _cut(self, error: str, cuts: _Cuts) -> bool:
        found = list(_ERROR.finditer(error))
        if any(one[1].startswith("studyhall/") for one in found):
            raise Unavailable("exams.suite_junit_broken", cause=found[0][0].partition("\n")[0][:200])
        if not found or any(one[1] not in self._read for one in found):
            return False
        for one in found:
            name, line = one[1], int(one[2])
            methods = [method for method in self._read[name].methods if line in method.lines]
            if methods and all(method.is_test or method.is_helper for method in methods):
                cuts.methods |= {
                    (name, method): one[0] for method in methods if (name, method) not in cuts.methods
                }
            else:
                cuts.files.setdefault(name, one[0])
        return True

    def _run_file(
        self, program: Program | None, name: str, functions: Collection[str], cuts: _Cuts
    ) -> FileRun:
        if name in cuts.files:
            return FileRun(trouble=CaseFailure(NOT_COMPILED, cuts.files[name]))
        gone = {
            f"{one.name}#{method.name}": CaseFailure(NOT_COMPILED, cuts.methods[name, method])
            for one in self._read[name].classes
            for method in one.methods
            if method.is_test and (name, method) in cuts.methods
        }
        left = [function for function in functions if function not in gone]
        found = FileRun(trouble=CaseFailure(UNTRIED))
        if program and left:
            found = run_file(partial(self._start, program, name), left)
        found.rows |= {function: {0: failure} for function, failure in gone.items()}
        return found

    def _program(self, own: Mapping[str, str], present: Collection[str], cuts: _Cuts) -> Program:
        program = program_from(self._question, own, statements="\n")
        files = dict(program.files)
        for name in (name for name in present if name not in cuts.files):
            gone = [method for file, method in cuts.methods if file == name]
            read = self._read.get(name)
            files[name] = read.without(gone) if read else file_bytes(self._question.test_files[name])
        runners = ["StudyhallSuite", *(_RUNNERS[name] for name in self._libraries if name in _RUNNERS)]
        files |= {f"studyhall/{name}.java": guest_file(f"{name}.java").encode() for name in runners}
        files["META-INF/services/org.junit.jupiter.api.extension.Extension"] = b"studyhall.StudyhallFive"
        # A run that a case has ended is taken up again with the same build.
        jars = jars_for(self._libraries)
        return replace(
            program, files=files, main_class="studyhall.StudyhallSuite", libraries=jars, reusable=True
        )

    def _start(
        self, program: Program, name: str, secret: str, functions: Mapping[str, Collection[int]]
    ) -> Run:
        question = self._question
        known = [
            one for one in libraries_used([question.test_files[name]]) + self._libraries if one in _RUNNERS
        ]
        is_five = "JUnit 5" in libraries_used([question.test_files[name]]) or known[:1] == ["JUnit 5"]
        sources = "\t".join(path for path in self._read if path in program.files)
        lines = [secret, _RUNNERS["JUnit 5" if is_five else "JUnit 4"], sources]
        lines += [" ".join([function, *map(str, rows)]) for function, rows in functions.items()]
        seconds = (question.time_limit or DEFAULT_JAVA_SECONDS) + START_SECONDS
        case = Case(files={"studyhall_case": "\n".join(lines).encode()})
        execution = self._sandbox.run(program, [case], Limits(seconds, question.memory_limit, REPORT_BYTES))
        if execution.compile_error is not None:
            raise _NotCompiled(execution.compile_error)
        return execution.runs[0]
