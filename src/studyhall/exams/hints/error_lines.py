"""The line of an answer's own text that a compiler or a traceback names."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import assert_never

from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_parts import ProgramPart, code_parts

_PYTHON_FRAME = re.compile(r'File "([^"\n]{1,300})", line (\d{1,6})')
_COMPILER = re.compile(r"^ *([^:\n]{1,300}):(\d{1,6}):(?:\d+:)? (?:fatal )?error", re.M)
_JAVA_FRAME = re.compile(r"^\s*at (?!java\.|jdk\.|org\.junit\.)\S{1,300}\(([\w$]+\.java):(\d{1,6})\)", re.M)
_NODE_PLACE = re.compile(r"(?:^ *(?:at (?:[^(\n]{1,200}\()?)?)([^:(\n]{1,300}\.[cm]?js):(\d{1,6})\b", re.M)


def error_line(question: CodeQuestion, source: str, error: str) -> int | None:
    """The innermost that is the student's. A program can print what looks like one, so it must exist."""
    parts, own = code_parts(source, question.language), list(own_files(question, source))
    for path, number in _places(question, error):
        if not any(_is_named(name, path) for name in own):
            continue
        named = parts if len(parts) == 1 else [part for part in parts if _is_named(part.name, path)]
        exact = [part for part in named if part.name == path] or named
        if len(exact) == 1 and (line := _within(exact[0], int(number))):
            return line
    return None


def _places(question: CodeQuestion, error: str) -> Iterator[tuple[str, str]]:
    match question.language:
        case "python":
            yield from reversed(_PYTHON_FRAME.findall(error))
        case "c" | "cpp":
            yield from _COMPILER.findall(error)
        case "java":
            yield from (*_COMPILER.findall(error), *_JAVA_FRAME.findall(error))
        case "javascript":
            yield from _NODE_PLACE.findall(error)
        case "sql":
            return
        case _:
            assert_never(question.language)


def _is_named(name: str, path: str) -> bool:
    """Java's traces leave out the folders, and an `#include` may go through others."""
    return PurePosixPath(name).name == PurePosixPath(path).name


def _within(part: ProgramPart, line: int) -> int | None:
    length = part.text.rstrip().count("\n") + 1
    return part.lines_above + min(line, length) if 1 <= line <= part.text.count("\n") + 2 else None
