"""Passes that the answer did not earn, since a library has what it was asked to write."""

import re
from collections.abc import Callable, Mapping

from studyhall.exams.grading.code.forbidden import code_only
from studyhall.exams.grading.code.layout import SOURCES
from studyhall.exams.grading.code.names import (
    bare_names,
    borrowings,
    code_in,
    defined_names,
    names_used,
    without_borrowings,
)
from studyhall.exams.kinds.code import CodeQuestion

_RENAMING = re.compile(r"^(?:const |let |var )?(\w+) *= *(\w+)[ \t;]*$", re.M)
Control = Callable[[str, set[int]], set[int]]
"""Which of these tests this program passes."""


def idle_passes(question: CodeQuestion, answer: str, passed: Mapping[int, str], control: Control) -> set[int]:
    """`passed` has the code of each test that the answer passed, which is empty if it has none."""
    language = question.language
    sources = [text for name, text in question.files.items() if name.endswith(SOURCES[language])]
    given = [code_only(text, language) for text in (question.setup, *sources) if text.strip()]
    if answer == question.solution or not (given or any(passed.values())):
        return set()
    files, in_given = code_in(answer, language), bare_names("\n".join(given))
    own = defined_names(files, language)
    own |= {new for code in files for new, old in _RENAMING.findall(code) if old in own}
    asked = defined_names(
        [*code_in(question.solution, language), *code_in(question.starter, language)], language
    ) - defined_names(given, language)
    lacking = asked - own - _perhaps_defined(question, files)

    codes = {text: code_only(text, language) for text in set(passed.values())}
    names = {text: names_used(code, language) for text, code in codes.items()}
    used = {at: names[text] if text else in_given for at, text in passed.items() if text or given}
    unearned = {at for at in used if passed[at] and used[at] & lacking}
    suspects = {at for at in used if used[at].isdisjoint(own)}
    if unearned or not suspects:
        return unearned
    idle = control(borrowings(files, language, own), suspects)
    if idle == passed.keys():
        return idle
    # Beside tests that use the answer, a teacher may have one that is not meant to.
    if not question.solution.strip():
        asked |= set(re.findall(r"\w+", question.text, re.ASCII))
    return {at for at in idle if used[at] & asked}


def _perhaps_defined(question: CodeQuestion, files: list[str]) -> set[str]:
    """Names that the answer may bind in a way that `defined_names` does not know."""
    code = without_borrowings("\n".join(files), question.language)
    if question.language == "java":  # one within another class may be in a test's reach
        return set(re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", code))
    if question.language == "python":
        return set(re.findall(r"\b(?:def|class) +(\w+)", code)) | set(re.findall(r"\b\w+\b(?! *\()", code))
    return set(re.findall(r"\b\w+\b(?!\s{0,9}\((?![^;{}]{0,400}\{))", code))
