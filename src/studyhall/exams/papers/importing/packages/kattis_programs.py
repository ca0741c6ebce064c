"""A Kattis package's programs: its solutions, templates and included files."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from studyhall.exams.papers.importing.packages.problem import PYTHON_2, PackagedProblem, language_of_file
from studyhall.exams.papers.importing.packages.tree import PackageTree
from studyhall.exams.papers.program_files import is_file_name, joined_files
from studyhall.exams.papers.program_tests import CodeLanguage

CODES: dict[CodeLanguage, str] = {
    "c": "c", "cpp": "cpp", "java": "java", "javascript": "javascript", "python": "python3",
}  # fmt: skip
_ENTRIES = ("__main__.py", "main.py", "main.js", "Main.java")
_HAS_MAIN = re.compile(r"\bmain\s*\(|__main__")


@dataclass(frozen=True)
class KattisProgram:
    name: str
    tree: PackageTree
    paths: tuple[str, ...]

    @property
    def language(self) -> CodeLanguage | None:
        languages = set(map(language_of_file, self.paths)) - {None}
        language = languages.pop() if len(languages) == 1 else None
        is_python_2 = language == "python" and PYTHON_2.match(self.tree.text(self.start))
        return None if is_python_2 else language

    @property
    def start(self) -> str:
        sources = [path for path in self.paths if language_of_file(path)] or list(self.paths)
        if len(sources) == 1:
            return sources[0]
        return min(
            sources, key=lambda path: (path not in _ENTRIES, not _HAS_MAIN.search(self.tree.text(path)))
        )

    def as_answer(self) -> str:
        paths = dict.fromkeys([self.start, *filter(is_file_name, self.paths)])
        files = {path: self.tree.text(path) for path in paths}
        return joined_files(files) if len(files) > 1 else files[self.start]


def programs_in(tree: PackageTree) -> list[KattisProgram]:
    """Each file is one, and so is each folder."""
    programs = []
    for name, paths in groupby(tree.names(), key=lambda path: path.partition("/")[0]):
        inner = tuple(path.partition("/")[2] for path in paths)
        programs.append(
            KattisProgram(name, tree.at(name), inner) if inner[0] else KattisProgram(name, tree, (name,))
        )
    return programs


def set_programs(
    problem: PackagedProblem,
    tree: PackageTree,
    language: CodeLanguage,
    accepted: list[KattisProgram],
    with_constants: Callable[[str], str],
) -> None:
    if solution := next((program for program in accepted if program.language == language), None):
        problem.fields["solution"] = with_constants(solution.as_answer())
    if templates := _for_language(tree.at("attachments/templates"), language):
        problem.fields["starter"] = KattisProgram("", templates, tuple(templates.all_files())).as_answer()
    included = _for_language(tree.at("include"), language)
    files = problem.files_of(included, included.all_files())
    if "__main__.py" in files and "main.py" not in files:  # the name of a driver here
        files["main.py"] = files.pop("__main__.py")
    problem.fields["files"] = {path: with_constants(text) for path, text in files.items()}


def _for_language(tree: PackageTree, language: CodeLanguage) -> PackageTree:
    return tree.at(CODES[language]) or tree.at("default")
