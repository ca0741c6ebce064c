"""A source file, and what its text shows it to offer to other files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import assert_never

from studyhall.core.messages import Message
from studyhall.documents import suffix_of
from studyhall.exams.papers.program_parts import HEADER_SUFFIXES
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.identity import Identity
from studyhall.exams.sheets.syntax import bare, outermost

PROJECT_FOLDERS = {"src", "code", "代码", "include", "main", "java", "test", "tests"}
INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"')
JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_JAVA_PACKAGE = re.compile(r"(?m)^[ \t]*package\s+([\w.]+)\s*;")
_C_FUNCTION = re.compile(
    r"(?:\b(\w+)::~?)?\b(\w+)\s*\((?:[^(){};]|\([^(){};]*\)){0,400}\)\s*(?:const\s*)?[{:]"
)
_C_VARIABLE = re.compile(r"(?m)^(?!extern|static|typedef)(?:\w+[ *]+){1,4}(\w+)(?:\[\w*\])* *[=;]")
_PYTHON_DEFINITION = re.compile(r"(?m)^(?:async def|def|class) (\w+)")
_JAVASCRIPT_DEFINITION = re.compile(
    r"\b(?:function[ *]+|class +)(\w+)"
    r"|\b(?:const|let|var) +(\w+) *= *(?:async +)?(?:function\b|(?:\([^()]*\)|\w+) *=>)"
)
_CALL_AT_MARGIN = re.compile(r"(?m)^(?:(?:for|while|if|with|try|do|await)\b|[\w.$]+\()|\b(?:input\(|stdin\b)")


def home_of(path: str) -> tuple[str, ...]:
    """The folder that stands for the file's project, whichever of a project's usual folders it is in."""
    return tuple(part for part in PurePosixPath(path).parent.parts if part not in PROJECT_FOLDERS)


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    code: str
    language: CodeLanguage
    identity: Identity = field(default_factory=Identity)
    owner: str | None = None
    """What all of one student's files have in common, if that is known."""
    data: Mapping[str, str] = field(default_factory=dict)
    """The student's data files that it opens, by the path that it gives."""
    cautions: tuple[Message, ...] = ()
    notes: tuple[str, ...] = ()
    """The text of a README beside it."""

    @cached_property
    def bare(self) -> str:
        return bare(self.code, self.language)

    @cached_property
    def defines(self) -> frozenset[str]:
        """Its outermost functions and types. In C++, also the classes whose methods it holds."""
        match self.language:
            case "java":
                return frozenset(JAVA_TYPE.findall(outermost(self.bare)))
            case "c" | "cpp":
                found = [] if self.is_header else _C_FUNCTION.findall(outermost(self.bare))
                return frozenset(owner or name for owner, name in found)
            case "python":
                return frozenset(_PYTHON_DEFINITION.findall(self.bare))
            case "javascript":
                return frozenset(map("".join, _JAVASCRIPT_DEFINITION.findall(outermost(self.bare))))
            case "sql":
                return frozenset()
            case _:
                assert_never(self.language)

    @cached_property
    def keys(self) -> frozenset[str]:
        """What other files may ask for it by."""
        keys = {f"file {self.name.lower()}"}  # as Windows finds them
        folder = PurePosixPath(self.path).parent.name
        match self.language:
            case "python":
                keys.add(f"module {folder if self.stem == '__init__' else self.stem}")
            case "javascript":
                keys |= {
                    f"script {name.lower()}" for name in (self.stem, *[folder] * (self.stem == "index"))
                } | {f"function {name}" for name in self.defines}
            case "java":
                keys |= {f"type {name}" for name in self.defines}
            case "c" | "cpp" if not (self.has_main or self.is_header):
                keys |= {f"function {name}" for name in self.defines}
                keys |= {f"variable {name}" for name in _C_VARIABLE.findall(outermost(self.bare))}
                headers = {PurePosixPath(written).stem.lower() for written in INCLUDE.findall(self.code)}
                keys |= {f"body {name}" for name in headers & {self.stem.lower()}}
            case "c" | "cpp" | "sql":
                pass
            case _:
                assert_never(self.language)
        return frozenset(keys)

    @cached_property
    def package(self) -> str:
        found = _JAVA_PACKAGE.search(self.bare) if self.language == "java" else None
        return found[1] if found else ""

    @property
    def is_header(self) -> bool:
        return suffix_of(self.path) in HEADER_SUFFIXES

    @property
    def is_compiled(self) -> bool:
        """Such a file can spoil a program that never uses it."""
        match self.language:
            case "c" | "cpp" | "java":
                return True
            case "python" | "javascript" | "sql":
                return False
            case _:
                assert_never(self.language)

    @cached_property
    def has_main(self) -> bool:
        if not self.is_compiled:
            return self.stem.lower() in {"main", "__main__", "index"}
        return bool(re.search(r"\bvoid\s+main\s*\(", self.bare)) or "main" in self.defines

    @cached_property
    def acts(self) -> bool:
        """Whether it does something when it is started, rather than only define things."""
        if self.has_main or self.is_compiled:
            return self.has_main
        return self.language == "sql" or bool(_CALL_AT_MARGIN.search(self.bare))

    @property
    def is_test(self) -> bool:
        """By its name, which a beginner's main class may have too."""
        return bool(re.search(r"^tests?_|[_.]tests?$|\.spec$|\wTests?$", self.stem))

    @cached_property
    def stem(self) -> str:
        """Without the numbers that a teacher or a learning platform has had put in front."""
        return re.sub(r"^.*\d{3}[_-](?=.)", "", PurePosixPath(self.path).stem)

    @property
    def name(self) -> str:
        return self.stem + suffix_of(self.path)

    @cached_property
    def home(self) -> tuple[str, ...]:
        folder = PurePosixPath(self.path).parent.parts
        package = tuple(filter(None, self.package.split(".")))
        if package and folder[-len(package) :] == package:
            return home_of("/".join([*folder[: -len(package)], "file"]))
        return home_of(self.path)
