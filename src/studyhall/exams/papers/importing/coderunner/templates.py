"""What a question's type or template runs round the answer, as a `setup` and each test's `code`."""

import re
from dataclasses import dataclass

from studyhall.exams.papers.importing.coderunner.exported import Element, ExportedQuestion, part_of
from studyhall.exams.papers.importing.coderunner.python_names import without_unused
from studyhall.exams.papers.importing.coderunner.twig import ANSWER, ESCAPED
from studyhall.exams.papers.importing.coderunner.twig_syntax import TwigUnread
from studyhall.exams.papers.importing.frames import Surround, frame_of
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES

PROGRAMS = {"c_program", "cpp_program", "java_program", "multilanguage"}
"""Their test code is a caption, and is not run."""
_FUNCTIONS = {"c_function", "cpp_function", "java_method", "java_class"}
BUILT_IN = {*PROGRAMS, *_FUNCTIONS, "python3", "python3_w_input", "nodejs", "sql"}
_BOOKKEEPING = {"SEPARATOR", "__student_answer__"}
_ECHO_INPUT = """\
def input(prompt="", read=input):
    line = read(prompt)
    print(line)
    return line
"""


@dataclass(frozen=True)
class Harness:
    setup: str
    codes: list[str]
    """One for each case."""
    is_guess: bool = False
    """It is what the language's plain type would run, and the question's own may do more."""


def harness_of(question: ExportedQuestion, language: str, cases: list[Element]) -> Harness:
    if question.template:
        return _from_template(question, language, cases) or _guessed(language, cases)
    if question.kind not in BUILT_IN:
        return _guessed(language, cases)
    parts = ("extra", "testcode") if question.kind == "cpp_function" else ("testcode",)
    codes = ["\n;\n".join(filter(None, (_code(case, name) for name in parts))) for case in cases]
    if question.kind in PROGRAMS:
        return Harness("", [""] * len(cases))
    if question.kind in _FUNCTIONS:
        return Harness("", [code or ";" for code in codes])
    return Harness(_ECHO_INPUT if question.kind == "python3_w_input" else "", codes)


def _code(case: Element, name: str) -> str:
    return part_of(case, name).strip("\n").rstrip()


def _guessed(language: str, cases: list[Element]) -> Harness:
    fed = [case for case in cases if part_of(case, "stdin").strip()]
    echoes = language == "python" and bool(fed) and all(map(_is_echoed, fed))
    codes = [_code(case, "testcode") for case in cases]
    if language != "python":  # a caption alone would take the place of the program's `main`
        codes = [code if re.search(r"(?m)^[ \t]*[^\s/]", code) else "" for code in codes]
    return Harness(_ECHO_INPUT if echoes else "", codes, is_guess=True)


def _is_echoed(case: Element) -> bool:
    """Whether each typed line ends a line of the output after a prompt, in turn."""
    printed = (line.rstrip() for line in part_of(case, "expected").split("\n"))
    typed = [line.rstrip() for line in part_of(case, "stdin").split("\n") if line.strip()]
    return all(any(line.endswith(own) and line != own for line in printed) for own in typed)


def _from_template(question: ExportedQuestion, language: str, cases: list[Element]) -> Harness | None:
    """It is rendered for each test alone, and cut where the answer stands."""
    if LANGUAGE_ALIASES.get(question.setting("language").lower(), language) != language:
        return None
    frames = [_frame(question, language, case) for case in cases]
    whole = [frame for frame in frames if frame is not None]
    if len(whole) < len(frames) or len({frame.setup for frame in whole}) != 1:
        return None
    return Harness(whole[0].setup, [frame.code for frame in whole])


def _frame(question: ExportedQuestion, language: str, case: Element) -> Surround | None:
    test = {name: part_of(case, name) for name in ("testcode", "stdin", "expected", "extra")}
    names = {"TEST": test, "TESTCASES": [test], "ANSWER_LANGUAGE": ""}
    names |= {"STUDENT_ANSWER": ANSWER, "ESCAPED_STUDENT_ANSWER": ANSWER + ESCAPED}
    try:
        program = question.twig.render(question.template, question.names | names)
    except TwigUnread:
        return None
    parts = re.split(f"{ANSWER}(?!{ESCAPED})", program)
    if len(parts) != 2 or re.search(r"\S", parts[0].rpartition("\n")[2]):
        return None
    before, after = parts
    if language == "python":
        if before.rpartition("\n")[2]:
            return None
        before = without_unused(before, _BOOKKEEPING, after) + "\n"
        after = without_unused(after, _BOOKKEEPING, before)
    return None if ANSWER in before + after else frame_of(language, before, after)
