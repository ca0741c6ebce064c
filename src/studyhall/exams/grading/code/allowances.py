"""What is not held against a program: how it was wrapped, and how it talks to a person at the keyboard."""

import re
import textwrap
from dataclasses import dataclass, replace

from studyhall.core.messages import Message
from studyhall.exams.grading.code.layout import SOURCES
from studyhall.exams.papers.program_files import files_in, joined_files
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.sandbox import Case, Run

_FENCE = re.compile(r"[ \t]*(?:`{3,}|~{3,}|·{3})[ \t]*(?P<label>[\w+#.-]*)[^`\n]{0,80}")
_INLINE_FENCE = re.compile(
    r"\A(\s*`{1,3}(?:(?:python3?|py|c|cpp|c\+\+|java|javascript|js)\s)?)([^`]+)(`{1,3}\s*)\Z", re.I
)
_NOT_A_PROGRAM = {"output", "input", "console", "shell", "bash", "sh", "cmd"}
_PYTHON_PART = re.compile(
    r"""(?P<magic>^[ \t]*(?:%%?[a-z]|![ \t]?[a-z./]|pip3? install |\??[\w.]+\?{1,2}$)[^\n]*)"""
    r"""|#[^\n]*|\\\n|(?P<quote>"{3}|'{3}|["'])(?:\\.|.)*?(?:(?P=quote)|\Z)|(?P<open>[(\[{])|(?P<close>[)\]}])""",
    re.M | re.S,
)
_INVISIBLE = str.maketrans("\xa0\u3000\u2002\u2003", "    ", "\ufeff\u200b\x1a")
_BOOL = re.compile(r"error: .*['‘](?:bool|true|false)['’]")
_CPP_HEADERS = (
    "algorithm",
    "cctype",
    "cfloat",
    "climits",
    "cmath",
    "cstdio",
    "cstdlib",
    "cstring",
    "ctime",
    "string",
)
_PROMPTS = {"python": re.compile(r"\binput\s*\(\s*[^\s)]"), "javascript": re.compile(r"\.question\s*\(")}
_OUT_OF_INPUT = re.compile(r"^EOFError|NoSuchElementException: No line found", re.M)
_RUNS_LATER = re.compile(
    r"\b(?:then|async|await|Promise|set(?:Timeout|Interval|Immediate)|nextTick|queueMicrotask)\b"
)
_READS_A_KEY = re.compile(r"\b(?:getchar|f?getc|cin\s*\.\s*get)\s*\(")


@dataclass(frozen=True)
class Unwrapped:
    source: str
    """Each line has the number that it had."""
    notes: tuple[Message, ...]
    may_have_cut: bool
    """If the program now fails, that may be because of what was left out."""
    keeps_places: bool
    """Each character is where it was."""


def unwrap(answer: str, language: CodeLanguage) -> Unwrapped | None:
    """The program within an answer that does not compile as it stands, if anything is round it."""
    if not (files := files_in(answer)):
        return _unwrap_file(answer, language)
    found = {
        name: one
        for name, text in files.items()
        if name.endswith((*SOURCES[language], ".h", ".hpp")) and (one := _unwrap_file(text, language))
    }
    source = joined_files(files | {name: one.source for name, one in found.items()})
    notes = tuple({note.key: note for one in found.values() for note in one.notes}.values())
    may_have_cut = any(one.may_have_cut for one in found.values())
    return Unwrapped(source, notes, may_have_cut, len(source) == len(answer)) if notes else None


def _unwrap_file(answer: str, language: CodeLanguage) -> Unwrapped | None:
    unfenced, may_have_cut = _unfence(answer)
    plain = _without_magics(unfenced) if language == "python" else unfenced
    source = plain.translate(_INVISIBLE)
    if language == "python" and _is_indented(source):
        source = textwrap.dedent(source)
    steps = {
        "exams.code_unfenced": unfenced != answer,
        "exams.code_no_magics": plain != unfenced,
        "exams.code_tidied": source != plain,
    }
    notes = tuple(Message(key) for key, was_taken in steps.items() if was_taken)
    may_have_cut |= plain != unfenced
    return Unwrapped(source, notes, may_have_cut, len(source) == len(answer)) if notes else None


def _unfence(answer: str) -> tuple[str, bool]:
    """The code between fences, and whether it was any less than the whole answer in one piece."""
    if inline := _INLINE_FENCE.match(answer):
        return re.sub(r"\S", "", inline[1]) + inline[2], False
    lines = answer.split("\n")
    fences = {index: found for index, line in enumerate(lines) if (found := _FENCE.fullmatch(line))}
    if not fences:
        return answer, False
    # A lone fence at the end closes a block whose opening was lost.
    is_inside = is_code = len(fences) == 1 and not "".join(lines[max(fences) + 1 :]).strip()
    kept, left_out = [], len(fences) > 2
    for index, line in enumerate(lines):
        if fence := fences.get(index):
            is_inside = not is_inside
            is_code = is_inside and fence["label"].lower() not in _NOT_A_PROGRAM
        left_out |= not fence and not is_code and bool(line.strip())
        kept.append(line if is_code and not fence else " " * len(line))
    return "\n".join(kept), left_out


def _without_magics(source: str) -> str:
    """IPython's commands become statements that do nothing. `%time` keeps the statement that it times."""
    parts, done, position, depth = [], 0, 0, 0
    while part := _PYTHON_PART.search(source, position):
        position = part.end()
        depth = max(depth + bool(part["open"]) - bool(part["close"]), 0)
        if not part["magic"]:
            continue
        command = part[0].lstrip()
        indent = part[0].removesuffix(command)
        if depth or source.endswith("\\\n", 0, part.start()):  # the rest of an expression: `%width`
            position = part.start() + len(indent) + 1
            continue
        idle = "0" if indent else ""
        statement = "if 1:" + command[5:] if command.startswith("%time ") else idle.ljust(len(command))
        parts += [source[done : part.start()], indent, statement]
        done = position
    return "".join(parts) + source[done:]


def _is_indented(source: str) -> bool:
    return all(line[0] in " \t" for line in source.split("\n") if line.strip())


def forgiving_flags(language: CodeLanguage, error: str) -> tuple[str, ...]:
    """They make GCC take what Visual Studio or Dev-C++ would: those bring more headers, and fewer names."""
    if language == "c":
        return ("-std=c11", "-fgnu89-inline", *(["-include", "stdbool.h"] if _BOOL.search(error) else []))
    headers = (part for header in _CPP_HEADERS for part in ("-include", header))
    return ("-std=gnu++14", "-fpermissive", "-O0", *headers) if language == "cpp" else ()


def as_imported(language: CodeLanguage, source: str, case: Case) -> Case | None:
    """Statements that are given no input have no use for a Python program's `__main__` block."""
    has_block = language == "python" and case.code and not case.stdin.strip() and "__main__" in source
    return replace(case, call="None") if has_block else None


def second_try(language: CodeLanguage, source: str, case: Case, run: Run) -> Case | None:
    """The failed case as a person would run it, who looks past prompts and presses Enter to end a pause."""
    is_waiting = run.ending == "crashed" and _OUT_OF_INPUT.search(run.stderr)
    is_spinning = run.ending == "time_limit" and language in ("c", "cpp") and _READS_A_KEY.search(source)
    if is_waiting or is_spinning:
        ended = case.stdin.removesuffix("\n") + "\n" if case.stdin else ""
        return replace(case, stdin=ended + "\n", prompts=False)
    if language == "javascript" and case.code and not case.stdin and _RUNS_LATER.search(source):
        # The runner then lets the program's trial lines finish before the statements start.
        return replace(case, prompts=False) if run.ending in ("finished", "crashed") else None
    has_prompts = language in _PROMPTS and case.call is None and _PROMPTS[language].search(source)
    return replace(case, prompts=False) if has_prompts and run.ending == "finished" else None
