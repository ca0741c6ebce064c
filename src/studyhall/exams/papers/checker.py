"""The teacher's program that decides whether an output is right, where several may be."""

import re
from typing import Any, Literal

from pydantic import Field

from studyhall.exams.papers.program_files import MOST_FILES, FileName
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES
from studyhall.exams.papers.respelling import as_name, converted
from studyhall.exams.papers.values import PaperPart

CheckerLanguage = Literal["python", "c", "cpp", "java"]
CheckerProtocol = Literal["plain", "kattis", "testlib", "hustoj", "lemon", "syzoj", "qduoj"]
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]', re.M)
_JAVA_MAIN = re.compile(r"\bstatic\s+void\s+main\s*\(")


class Checker(PaperPart):
    source: str = Field(min_length=1)
    language: CheckerLanguage = "python"
    protocol: CheckerProtocol = "plain"
    """How it is given a test, and how it answers. All but `plain` are those of other judges."""
    files: dict[FileName, str] = Field(default_factory=dict, max_length=MOST_FILES)
    arguments: tuple[str, ...] = ()
    """They follow those of the protocol."""


def uses_testlib(source: str) -> bool:
    return "registerTestlibCmd" in source


def respell_checker(value: Any) -> Any:
    """The source alone will do: it shows its language, and whether it is written with testlib."""
    if isinstance(value, str):
        value = {"source": value} if value.strip() else None
    if not isinstance(value, dict) or not isinstance(source := value.get("source"), str):
        return value
    language = "cpp" if _INCLUDE.search(source) else "java" if _JAVA_MAIN.search(source) else "python"
    if uses_testlib(source):
        value = {"protocol": "testlib"} | value
    return converted(
        {"language": language} | value,
        language=lambda name: LANGUAGE_ALIASES.get(as_name(name), name),
        arguments=lambda words: words.split() if isinstance(words, str) else words,
    )
