"""An answer and its question as what the sandbox takes."""

from collections.abc import Mapping

from studyhall.exams.grading.code.java_text import types_in
from studyhall.exams.grading.code.layout import SOURCES, own_files, starting_file
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import file_bytes
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Limits, Program


def program_of(
    question: CodeQuestion, answer: str, flags: tuple[str, ...] = (), statements: str = ""
) -> Program:
    """As it is started to read its input, or else for `statements` to use its names."""
    return program_from(question, own_files(question, answer), flags, statements)


def program_from(
    question: CodeQuestion, own: Mapping[str, str], flags: tuple[str, ...] = (), statements: str = ""
) -> Program:
    assert question.language != "sql"
    suffix = SOURCES[question.language][0]
    name = starting_file(question, own, statements)
    texts = dict(own)
    given = {path: text for path, text in question.files.items() if path not in own}
    if question.language == "java":  # the student's copy of a class that was handed out may be anywhere
        edited = {one for path, text in own.items() if path.endswith(suffix) for one in types_in(text)}
        given = {
            path: text
            for path, text in given.items()
            if not (path.endswith(suffix) and types_in(text) & edited)
        }
    driver = "Main.java" if question.language == "java" else f"main{suffix}"
    if driver in given and not statements and question.language not in ("c", "cpp"):
        name, texts[driver] = driver, given.pop(driver)
    name = name or f"studyhall_empty{suffix}"
    source = texts.pop(name, "")
    files = {path: text.encode(errors="replace") for path, text in texts.items()}
    files |= {path: file_bytes(content) for path, content in given.items()}
    all_flags = (*flags, *question.compiler_flags)
    return Program(question.language, source, question.setup, all_flags, name=name, files=files)


def case_of(question: CodeQuestion, test: CodeTest) -> Case:
    files = {question.reads: test.input.encode(errors="replace")} if question.reads else {}
    return Case(test.input, test.call, test.code, files=files, collects=question.writes)


def limits_of(question: CodeQuestion) -> Limits:
    longest = max((len(test.output or "") for test in question.tests), default=0)
    least = Limits.output_bytes * (8 if question.checker else 1)  # what it expects may be a placeholder
    return Limits(question.time_limit, question.memory_limit, max(least, 4 * longest))
