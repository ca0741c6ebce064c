"""What the three formats share: a problem on its way to being a code question."""

import math
import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from studyhall.core.errors import Refused
from studyhall.exams.kinds.code import MOST_TESTS
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.packages.statements import ProblemStatement
from studyhall.exams.papers.importing.packages.tree import PackageTree, text_in
from studyhall.exams.papers.program_files import as_binary, is_file_name
from studyhall.exams.papers.program_tests import LANGUAGE_NAMES, CodeLanguage
from studyhall.exams.papers.yaml_text import parse_yaml

POINTS = 100
LANGUAGES: tuple[CodeLanguage, ...] = ("cpp", "c", "python", "java", "javascript")
"""In order of preference. Judges set their limits for C++."""
NATIVE = ("c", "cpp")
PYTHON_2 = re.compile(r"#![^\n]*python2")
_LONGEST_SECONDS, _MOST_MEGABYTES = 60, 4096
_MOST_REPEATS, _LONGEST_REPEATS = 100, 5_000_000
_SUFFIXES: dict[str, CodeLanguage] = {
    ".c": "c", ".C": "cpp", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".c++": "cpp",
    ".py": "python", ".py3": "python", ".java": "java", ".js": "javascript",
}  # fmt: skip
_NOTHING = ("", "null", "~")

Settings = TypeVar("Settings", bound=BaseModel)
TestFields = dict[str, Any]


@dataclass
class Subtask:
    name: str
    tests: list[TestFields]
    worth: Fraction
    is_whole: bool = False
    """It earns its worth only if all its tests pass. Otherwise each earns an equal share."""
    needs: Sequence[str] = ()
    """The names of the subtasks that must pass for it to earn anything."""


@dataclass
class PackagedProblem:
    name: str
    fields: dict[str, Any] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def refusal(self, cause: str, **params: object) -> Refused:
        return Refused(f"exams.package_{cause}", name=self.name[:100], **params)

    def choose_language(
        self, asked: CodeLanguage | None, allowed: Collection[str], solved: Collection[str]
    ) -> CodeLanguage:
        possible = [language for language in LANGUAGES if language in allowed]
        if not possible:
            raise self.refusal("no_language")
        language = asked if asked in possible else next((it for it in possible if it in solved), possible[0])
        if asked is None and len(possible) > 1:
            self.notes.append(Note(f"package_language_{language}"))
        elif asked not in (None, language):
            self.notes.append(Note("package_other_language", LANGUAGE_NAMES[language]))
        self.fields["language"] = language
        return language

    def set_statement(self, statement: ProblemStatement) -> None:
        heading = f"# {' '.join(self.name.split())}"
        text = statement.text.strip().removeprefix(f"{heading}\n").strip()
        self.fields |= {"text": f"{heading}\n\n{text}", "pictures": statement.pictures}
        self.notes += statement.notes

    def set_limits(self, seconds: float, megabytes: float) -> None:
        """An interpreter needs some memory before the program has any."""
        if not (0 < seconds < math.inf and 0 < megabytes < math.inf):
            raise self.refusal("bad_limits")
        if seconds > _LONGEST_SECONDS or megabytes > _MOST_MEGABYTES:
            self.notes.append(Note("package_limits_cut", f"{seconds:g} s, {megabytes:g} MB"))
        least = 16 if self.fields["language"] in NATIVE else 64
        self.fields["time_limit"] = min(seconds, _LONGEST_SECONDS)
        self.fields["memory_limit"] = min(max(math.ceil(megabytes), least), _MOST_MEGABYTES)

    def set_subtasks(self, subtasks: list[Subtask]) -> None:
        """A subtask that needs another gets that one's tests as well, with no weight."""
        whole = sum(subtask.worth for subtask in subtasks if subtask.tests)
        scale = Fraction(1) if whole <= 10_000 else Fraction(POINTS) / whole
        passed_with: dict[str, list[TestFields]] = {}
        tests: list[TestFields] = []
        for subtask in (one for one in subtasks if one.tests):
            needed = {id(test): test for name in subtask.needs for test in passed_with.get(name, ())}
            passed_with[subtask.name] = [*needed.values(), *subtask.tests]
            is_whole = subtask.is_whole or len(subtask.tests) == 1
            is_group = is_whole and len(passed_with[subtask.name]) > 1
            group = {"group": subtask.name} if is_group else {}
            share = subtask.worth * scale / len(subtask.tests)
            weight = round(Decimal(share.numerator) / share.denominator, 7).normalize()
            if needed and not is_whole:
                if _is_cheap_to_repeat(list(needed.values()), len(subtask.tests)):
                    for number, test in enumerate(subtask.tests, 1):
                        own = {"group": f"{subtask.name}.{number}"}
                        tests.append(test | own | {"weight": weight})
                        tests += [other | own | {"weight": 0, "hidden": True} for other in needed.values()]
                    continue
                self.notes.append(Note("subtask_needs", f"{subtask.name} ← {', '.join(subtask.needs)}"))
            tests += [test | group | {"weight": weight} for test in subtask.tests]
            if is_group:
                tests += [test | group | {"weight": 0, "hidden": True} for test in needed.values()]
            if len(tests) > MOST_TESTS:
                break
        self.fields["tests"] = tests if whole else [test | {"weight": 1} for test in tests]

    def files_of(self, tree: PackageTree, paths: Sequence[str]) -> dict[str, str]:
        files = {}
        for path in paths:
            if not is_file_name(path):
                raise self.refusal("file_name", path=path[:100])
            data = tree.read(path)
            try:
                files[path] = text_in(path, data)
            except Refused:
                files[path] = as_binary(data)
        return files

    def leave_out(self, paths: Sequence[str]) -> None:
        if paths:
            self.notes.append(Note("package_left_out", ", ".join(paths)))

    def found(self) -> FoundQuestion:
        if not self.fields["tests"]:
            raise self.refusal("no_tests")
        if len(self.fields["tests"]) > MOST_TESTS:
            raise self.refusal("too_many_tests", limit=MOST_TESTS)
        return FoundQuestion({"type": "code", "points": POINTS} | self.fields, self.notes, self.name)


def _is_cheap_to_repeat(tests: list[TestFields], times: int) -> bool:
    size = sum(len(test["input"]) + len(test["output"]) for test in tests)
    return len(tests) * times <= _MOST_REPEATS and size * times <= _LONGEST_REPEATS


def language_of_file(path: str) -> CodeLanguage | None:
    return _SUFFIXES.get(posixpath.splitext(path)[1])


def read_settings(tree: PackageTree, path: str, model: type[Settings]) -> Settings:
    """A file that is absent, and a key with no value, leave the defaults."""
    text = tree.text(path) if path in tree else ""
    data = parse_yaml(
        tree.prefix + path, re.sub(r": *\t[ \t]*", ": ", text)
    )  # the judges' readers allow a tab
    try:
        return model.model_validate(_stated(data or {}))
    except ValidationError as error:
        key = " ".join(map(str, error.errors()[0]["loc"][:2]))
        raise Refused("exams.package_bad_setting", path=tree.prefix + path, key=key[:80]) from None


def _stated(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _stated(inner) for key, inner in value.items() if inner not in _NOTHING}
    return [_stated(inner) for inner in value] if isinstance(value, list) else value


def as_list(value: str | list[str] | None) -> list[str]:
    return value.split() if isinstance(value, str) else value or []
