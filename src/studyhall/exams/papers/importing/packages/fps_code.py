"""The code in an FPS problem: its solution, its template, and what the judge puts round an answer."""

import ast
import re

from lxml import etree

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.packages.problem import NATIVE, PYTHON_2, PackagedProblem, TestFields
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, CodeLanguage

_LANGUAGES = LANGUAGE_ALIASES | {"cc": "cpp", "clang": "c", "clang++": "cpp"}
_INCLUDED = "answer.h"
_DROP = re.compile(r"\bdrop\s+table\s+(?!if\s)", re.I)
_CREATE = re.compile(r"""\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?([`"]?\w+[`"]?)""", re.I)


def code_in(item: etree._Element, tag: str, *, foreign: bool = False) -> dict[str, str]:
    """The first in each language. With `foreign`, in those that we lack too."""
    found: dict[str, str] = {}
    for element in item.iterfind(tag):
        name = element.get("language", "c++").partition("(")[0].strip().lower()
        if PYTHON_2.match(element.text or ""):
            name = "Python 2"
        if (element.text or "").strip() and (foreign or name in _LANGUAGES):
            found.setdefault(_LANGUAGES.get(name, name), element.text or "")
    return found


def set_code(problem: PackagedProblem, item: etree._Element, language: CodeLanguage) -> None:
    """HUSTOJ joins three texts into one program, and stores a solution so joined."""
    before, after, template, solution = (
        code_in(item, tag).get(language, "") for tag in ("prepend", "append", "template", "solution")
    )
    solution = _bare(solution, before, after)
    if _stand_alone(language, before, after):
        problem.fields |= {"setup": before, "starter": template, "solution": solution}
        for test in problem.fields["tests"]:
            test["code"] = after
        return
    if language in NATIVE:
        driver = "\n".join([before, f'#include "{_INCLUDED}"', after])
        problem.fields |= {"files": {f"main.{language}": driver}, "answer_file": _INCLUDED}
    else:
        template = "\n".join([before, template, after]).strip("\n") + "\n"
        solution = solution and "\n".join([before, solution, after]).strip("\n") + "\n"
    problem.fields |= {"starter": template, "solution": solution}
    problem.notes.append(Note("package_wrapper_shown"))


def set_sql(
    problem: PackagedProblem, item: etree._Element, samples: list[TestFields], hidden: list[TestFields]
) -> None:
    """Each input makes the tables anew. No appended query is needed, since the tables are compared."""
    after, template, solution = (
        code_in(item, tag).get("sql", "") for tag in ("append", "template", "solution")
    )
    if not (solution and samples):
        raise problem.refusal("not_sql")
    setup, *others = (_DROP.sub("drop table if exists ", test["input"]) for test in (*samples, *hidden))
    afresh = "".join(f"drop table if exists {table};\n" for table in reversed(_CREATE.findall(setup)))
    tests = [{"setup": afresh + text, "hidden": at >= len(samples)} for at, text in enumerate(others, 1)]
    problem.fields |= {"language": "sql", "setup": setup, "tests": [{}, *tests]}
    problem.fields["solution"] = _bare(solution, "", after)
    # An answer that is the starter unchanged counts as none.
    if template.strip("; \n") != problem.fields["solution"].strip("; \n"):
        problem.fields["starter"] = template


def _bare(solution: str, before: str, after: str) -> str:
    if before:
        solution = solution.lstrip().removeprefix(before.strip()).lstrip("\n")
    return solution.rstrip().removesuffix(after.strip()) if after else solution


def _stand_alone(language: CodeLanguage, before: str, after: str) -> bool:
    """Whether the two can be the question's `setup` and its tests' `code`."""
    if language == "python":
        try:
            ast.parse(before), ast.parse(after)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True
    return not (before or after)
