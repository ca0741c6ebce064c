"""Which files an answer is, what they are called, and which of them starts."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from studyhall.exams.grading.code.java_text import (
    declarations,
    in_package,
    package_of,
    split_files,
    types_in,
    with_imports_of,
    without_types,
)
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import files_in

SOURCES = {
    "python": (".py",),
    "c": (".c",),
    "cpp": (".cpp", ".cc", ".cxx"),
    "java": (".java",),
    "javascript": (".js", ".cjs", ".mjs"),
}
_C_MAIN = re.compile(r"^[ \t]*(?:(?:int|void|signed|auto)\s+)?main\s*\(", re.M)
_MAIN = {
    "python": re.compile(r"""^if\s+__name__\s*==\s*['"]__main__""", re.M),
    "c": _C_MAIN,
    "cpp": _C_MAIN,
    "java": re.compile(r"\bvoid\s+main\s*\("),
    "javascript": re.compile(r"\brequire\.main\s*==="),
}
_IMPORT = re.compile(r"^[ \t]*(?:import|from) [^\n]*|\brequire\([^\n)]{0,200}", re.M)
_DEFINITION = re.compile(
    r"\b(?:def|class|struct|function|const|let|var) +(\w+)|\b(\w+) ?\([^(){};]{0,200}\)\s{0,9}\{"
)
_BUILT = (".class", ".jar", ".pyc")
_ASSERTING = {"Test", "Assert", "Assertions", "Assume", "Assumptions", "TestCase"}
_ALL_OF_JUNIT = re.compile(r"\bimport\s+(?:org\.)?(?:junit|assertj)[\w.]*\.\*")


def own_files(question: CodeQuestion, answer: str) -> dict[str, str]:
    """The student's files that count: the teacher's win, but for those that the starter hands out."""
    files = _as_sources(question, files_in(answer) or {_name_of_text(question): answer})
    editable = _handed_out(question.starter, question.language) | {question.answer_file}
    fixed = {name for name in question.files if not {name, PurePosixPath(name).name} & editable}
    fixed |= question.test_files.keys()
    if question.language == "java":
        return _java_files(question, files, fixed)
    sources = [name for name in files if name.endswith(SOURCES[question.language]) and name not in fixed]
    wanted = question.answer_name
    if len(sources) == 1 and wanted and wanted.endswith(SOURCES[question.language]) and wanted not in files:
        files = {wanted if name == sources[0] else name: text for name, text in files.items()}
    return {name: text for name, text in files.items() if name not in fixed and not name.endswith(_BUILT)}


def starting_file(question: CodeQuestion, files: Mapping[str, str], statements: str = "") -> str | None:
    """With `statements`, the file that defines most of what they name."""
    sources = [name for name in files if name.endswith(SOURCES[question.language])]
    if len(sources) < 2:
        return next(iter(sources), None)
    named = set(re.findall(r"\w+", statements))
    is_script = question.language in ("python", "javascript")
    imported = (
        set(re.findall(r"\w+", " ".join(_IMPORT.findall("\n".join(files.values()))))) if is_script else ()
    )

    def claim(name: str) -> tuple[int, ...]:
        stem, has_main = PurePosixPath(name).stem, bool(_MAIN[question.language].search(files[name]))
        defined = named & {one or other for one, other in _DEFINITION.findall(files[name])} if named else ()
        is_called_main = stem.lower() in ("main", "__main__") and (is_script or has_main)
        return len(defined), is_called_main, stem not in imported, has_main

    return max(sources, key=claim)


def _as_sources(question: CodeQuestion, files: dict[str, str]) -> dict[str, str]:
    """Dev-C++ saves C as `.cpp`, and Notepad saves anything as `.txt`."""
    suffixes = SOURCES[question.language]
    if question.answer_name in files or any(name.endswith(suffixes) for name in files):
        return files
    if len(files) == 1 and not next(iter(files)).endswith((".h", ".hpp")):
        return {_name_of_text(question): next(iter(files.values()))}
    others = (*SOURCES["c"], *SOURCES["cpp"]) if question.language in ("c", "cpp") else ()
    return {
        str(PurePosixPath(name).with_suffix(suffixes[0])) if name.endswith(others) else name: text
        for name, text in files.items()
    }


def _name_of_text(question: CodeQuestion) -> str:
    if question.answer_name:
        return question.answer_name
    if question.language == "java":
        return "Answer.java"
    suffix = SOURCES[question.language][0]
    return f"answer{suffix}" if f"main{suffix}" in question.files else f"main{suffix}"


@lru_cache(maxsize=16)
def _handed_out(starter: str, language: str) -> frozenset[str | None]:
    if files := files_in(starter):
        return frozenset({*files, *(PurePosixPath(name).name for name in files if language == "java")})
    types = [one.name for one in declarations(starter) if one.kind == "type"] if language == "java" else []
    return frozenset(f"{name}.java" for name in types)


def _java_files(question: CodeQuestion, files: Mapping[str, str], fixed: set[str]) -> dict[str, str]:
    """Each is named after its public class, and has none of the teacher's classes."""
    given, tests = (
        {name: text for name, text in part.items() if name.endswith(".java")}
        for part in (question.files, question.test_files)
    )
    found: dict[str, str] = {}
    for name, whole in files.items():
        for public, text in split_files(whole) if name.endswith(".java") else ():
            path = str(PurePosixPath(name).with_stem(public)) if public else name
            while path in found or path in fixed:
                path = f"{len(found)}/{path}"
            found[path] = text
    taken = {one for name, text in (given | tests).items() if name in fixed for one in types_in(text)}
    for text in filter(_ALL_OF_JUNIT.search, tests.values()):  # a class beside it would hide JUnit's own
        taken |= {(package_of(text), name) for name in _ASSERTING}
    own = {
        name: text
        for name, text in files.items()
        if not name.endswith((".java", *_BUILT)) and name not in fixed
    }
    named = {name for text in found.values() for _, name in types_in(text)}
    for path, text in _beside(found, tests or given).items():
        types = types_in(text)
        if not types or types - taken:
            kept = without_types(text, {name for _, name in types & taken})
            own[path] = with_imports_of(question.setup, kept, named)
    return own


def _beside(files: dict[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """In the teacher's package. An IDE gives a program one of its own, and a pasted text may have none."""
    theirs = {package_of(text) for text in given.values()}
    if len(theirs) != 1:
        return files
    named = set(re.findall(r"[\w$]+", " ".join(given.values())))
    imports = [one.name for text in given.values() for one in declarations(text) if one.kind == "import"]
    packages = {name: package_of(text) for name, text in files.items()}
    needed = {
        old
        for name, old in packages.items()
        if any(kind in named for _, kind in types_in(files[name]))
        and not any(imported.startswith(f"{old}.") for imported in imports)
    }
    if len(needed - theirs) != 1:
        return files
    [old], [new] = needed - theirs, theirs
    return files | {name: in_package(files[name], new, old) for name in packages if packages[name] == old}
