"""Whether a question's test files can be run as they are set out."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from studyhall.exams.papers.answer_names import imported_modules
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.papers.values import fault

_SUFFIXES = {"python": ".py", "java": ".java"}
_JAVA_USE = re.compile(r"\b(?:extends|implements|new) +([A-Z]\w*)|\b([A-Z]\w*)\.\w+\(")


def check_test_files(
    language: CodeLanguage,
    test_files: Mapping[str, str],
    visible: Collection[str],
    others: Collection[str | None],
) -> None:
    """`others` are the names of the question's other files."""
    if test_files and language not in _SUFFIXES:
        raise fault("test_files_language")
    if test_files and not any(name.endswith(_SUFFIXES[language]) for name in test_files):
        raise fault("test_files_suffix", word=_SUFFIXES[language])
    for name in visible:
        if name not in test_files:
            raise fault("no_such_test_file", word=name)
    for name in test_files:
        if name in others:
            raise fault("test_file_twice", word=name)
    if needed := _hidden_but_needed(test_files, visible):
        raise fault("test_file_needed", word=needed)


def _hidden_but_needed(test_files: Mapping[str, str], visible: Collection[str]) -> str | None:
    """A hidden test file that a visible one cannot run without."""
    shown = {name: test_files[name] for name in visible}
    used = {part for module in imported_modules(shown) for part in module.split(".")}
    used |= {word for text in shown.values() for pair in _JAVA_USE.findall(text) for word in pair}
    for name in test_files if shown else ():
        path = PurePosixPath(name)
        is_above = path.name == "conftest.py" and any(
            path.parent in PurePosixPath(one).parents for one in shown
        )
        if name not in shown and (is_above or (path.suffix in (".py", ".java") and path.stem in used)):
            return name
    return None
