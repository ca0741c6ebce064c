"""Where in an answer's files its errors are, as compilers, tracebacks and stack traces tell it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from pydantic import BaseModel

from studyhall.core.display import shortened
from studyhall.core.language import Language
from studyhall.exams.display.answer_files import file_sections
from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import files_in

Told = tuple[str, int, str]
"""A file's path, a line, and what is wrong there."""

_MOST_PLACES = 10
_WORK_FOLDER = re.compile(r"^(?:(?:file://)?/(?:scratch/)?work/|\./)")
_COMPILED = re.compile(r"(?P<path>[^:]+):(?P<line>\d{1,7}):(?:\d+:)? (?:fatal )?error: (?P<words>.+)")
_PYTHON_FRAME = re.compile(r'File "(?P<path>[^"]+)", line (?P<line>\d{1,7})(?:, in .*)?')
_JAVA_FRAME = re.compile(r"at [\w$.<>]+\((?P<path>[\w$]+\.java):(?P<line>\d{1,7})\)")
_NODE_FRAME = re.compile(r"(?:at (?:[^()]* \()?)?(?P<path>(?:file://)?[^:]+):(?P<line>\d{1,7})(?::\d+\)?)?")
_THROWN = re.compile(
    r'(?!Error$)(?:Exception in thread "[^"]*" |Caused by: )?'  # a bare "Error" is a transcript's label
    r"(?P<words>[\w$.]*(?:Error|Exception)(?: \[\w+\])?(?::.*)?)"
)


class ErrorPlace(BaseModel):
    file: str | None
    """None in an answer that is one plain file."""
    line: int
    """Counted from 1 within that file."""
    columns: tuple[int, int] | None = None
    message: str


def error_places(
    question: CodeQuestion, answer: str, found: Evidence, language: Language
) -> list[ErrorPlace]:
    """A place that cannot be told from one in the teacher's code or a library's is left out."""
    if found.outcome in ("met", "note"):
        return []
    message = found.message.render(language)
    if found.span:
        return list(_spanned(answer, found.span, message))
    if question.language == "sql" or not found.detail:
        return []
    lengths = {part.name: answer.count("\n", part.start, part.end) + 1 for part in file_sections(answer)}
    tabs = _tabs(question, answer)
    lines = [line.rstrip()[:500] for line in found.detail.split("\n")]

    def is_own(path: str, line: int) -> bool:
        path = _WORK_FOLDER.sub("", path)
        return path in tabs and 1 <= line <= lengths[tabs[path]]

    places: dict[tuple[str | None, int], ErrorPlace] = {}
    for path, line, words in [one for one in _compiled(lines) if is_own(*one[:2])] or _stopped(lines, is_own):
        place = ErrorPlace(
            file=tabs[_WORK_FOLDER.sub("", path)], line=line, message=shortened(words or message, 300)
        )
        places.setdefault((place.file, line), place)  # a line's first error is the one to read
    return list(places.values())[:_MOST_PLACES]


def _spanned(answer: str, span: tuple[int, int], message: str) -> Iterator[ErrorPlace]:
    start, end = span
    for part in file_sections(answer):
        if part.start <= start <= part.end:
            margin = max(answer.rfind("\n", part.start, start) + 1, part.start)
            line = answer.count("\n", part.start, start) + 1
            yield ErrorPlace(
                file=part.name, line=line, columns=(start - margin, end - margin), message=message
            )


def _tabs(question: CodeQuestion, answer: str) -> dict[str, str | None]:
    """The file that the student typed in, for each path under which it is run. Grading may rename one."""
    typed, run = files_in(answer), own_files(question, answer)
    by_text = {text: name for name, text in typed.items()}
    tabs: dict[str, str | None] = {
        path: path if path in typed else by_text.get(text)
        for path, text in run.items()
        if not typed or path in typed or text in by_text
    }
    if question.language != "java":
        return tabs
    bare = Counter(PurePosixPath(path).name for path in run)  # a stack trace gives no folders
    return {name: tabs[path] for path in tabs if bare[name := PurePosixPath(path).name] == 1} | tabs


def _compiled(lines: list[str]) -> list[Told]:
    found = filter(None, (_COMPILED.fullmatch(line.strip()) for line in lines))
    return [(error["path"], int(error["line"]), error["words"]) for error in found]


def _stopped(lines: list[str], is_own: Callable[[str, int], bool]) -> list[Told]:
    """The innermost call that is the student's. Python names it last, and Java and Node first."""
    bare = [line.strip() for line in lines]
    for at in reversed(range(len(lines))):
        if (frame := _PYTHON_FRAME.fullmatch(bare[at])) and is_own(frame["path"], int(frame["line"])):
            quoted = " " * (len(lines[at]) - len(bare[at]))
            said = (line.strip() for line in lines[at + 1 :] if not line.startswith(quoted or " "))
            return [(frame["path"], int(frame["line"]), next(said, ""))]
    cause = max((at for at, line in enumerate(bare) if line.startswith("Caused by: ")), default=0)
    words = next((thrown["words"] for line in bare[cause:] if (thrown := _THROWN.fullmatch(line))), "")
    for line in (*bare[cause:], *bare[:cause]):
        frame = _JAVA_FRAME.fullmatch(line) or _NODE_FRAME.fullmatch(line)
        if frame and is_own(frame["path"], int(frame["line"])):
            return [(frame["path"], int(frame["line"]), words)]
    return []
