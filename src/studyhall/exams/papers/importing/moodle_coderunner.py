"""Questions of Moodle's CodeRunner plugin."""

import ast
import builtins
import re
from collections.abc import Mapping
from typing import Any

from lxml import etree

from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.weighted import digits, number_in
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, CodeLanguage

Element = etree._Element

_PROGRAMS = {"c_program", "cpp_program", "java_program"}  # their test code is a caption, and is not run
_PYTHON = {"python3", "python3_w_input"}
_NEEDS_A_MAIN = {"c_function", "cpp_function", "java_method", "java_class"}
_TEMPLATES = ("template", "pertesttemplate", "combinatortemplate", "custom_template")
_PLAIN_TEMPLATE = re.compile(r"(?:\{\{ *STUDENT_ANSWER *\}\}\s*(?:\{\{ *TEST\.testcode *\}\})?)?")
_LIMITS = {"cputimelimitsecs": ("time_limit", 1, 60), "memlimitmb": ("memory_limit", 16, 4096)}
_SELECTED_PRECHECK, _PRECHECK_ONLY = "3", "1"
_ECHO_INPUT = """\
def input(prompt="", read=input):
    line = read(prompt)
    print(line)
    return line
"""


def is_prototype(element: Element) -> bool:
    """It defines a type of question, and is not one to be asked."""
    return _own(element, "prototypetype") not in {"", "0"}


def set_code_runner(
    found: FoundQuestion, element: Element, prototypes: Mapping[str, Element], chosen: CodeLanguage | None
) -> None:
    kind = _own(element, "coderunnertype")
    # A type's `language` is that of its template, which is often Python whatever the student writes.
    names = (
        _own(element, "acelang"),
        _own(prototypes.get(kind), "acelang"),
        kind,
        re.split(r"[_\s]", kind)[0],
    )
    language = next(filter(None, (LANGUAGE_ALIASES.get(name.lower()) for name in names)), None)
    language = language or (chosen if kind == "multilanguage" else None)
    solution, starter = _code(element.findtext("answer")), _code(element.findtext("answerpreload"))
    cases = _marked_cases(found, element)
    if _own(element, "twigall") == "1" and re.search(r"\{[{%]", found.fields["text"]):
        found.notes.append(Note("random", _own(element, "templateparams")))
    if language is None:
        found.notes.append(Note("other_language", kind))
        found.fields |= {"type": "short", "reference": solution}
        _show_as_text(found, element, cases, starter)
        return
    found.fields |= {"type": "code", "language": language, "solution": solution, "starter": starter}
    found.fields["partial_credit"] = _own(element, "allornothing") == "0"
    if kind == "python3_w_input":
        found.fields["setup"] = _ECHO_INPUT
    _set_limits(found, element)

    codes = [_part(case, "testcode") for case in cases if kind not in _PROGRAMS]
    if obstacles := _obstacles(element, cases):
        found.notes.append(Note("tests_left_out", ", ".join(obstacles)))
        found.notes += [Note("test_code", code) for code in codes if kind in _NEEDS_A_MAIN and code.strip()]
        _show_as_text(found, element, cases)
        return
    found.fields["tests"] = [_test(element, case, runs_code=kind in _PYTHON) for case in cases]
    if "args" in (options := _own(element, "sandboxparams")):
        found.notes.append(Note("compiler_options", options))
    if names_needed := _borrowed_names(codes, solution):
        found.notes.append(Note("chained_tests", ", ".join(names_needed)))


def _obstacles(element: Element, cases: list[Element]) -> list[str]:
    """What gives the tests another meaning than they would have here, where right answers would fail."""
    kind, grader, editor = (_own(element, name) for name in ("coderunnertype", "grader", "uiplugin"))
    obstacles = {
        f"coderunnertype: {kind}": kind not in _PROGRAMS | _PYTHON,
        "template": not all(_PLAIN_TEMPLATE.fullmatch(_own(element, name)) for name in _TEMPLATES),
        "__student_answer__": any("__student_answer__" in _part(case, "testcode") for case in cases),
        grader: grader not in {"", "EqualityGrader"},
        f"uiplugin: {editor}": editor.lower() not in {"", "ace", "none"},
        "twigall": _own(element, "twigall") == "1" and any(_has_twig(case) for case in cases),
        "attachments": _own(element, "attachmentsrequired") not in {"", "0"},
    } | {file.get("name", "file"): True for file in element.iterfind("testcases/file")}
    return [cause for cause, applies in obstacles.items() if applies]


def _own(element: Element | None, name: str) -> str:
    return "" if element is None else (element.findtext(name) or "").strip()


def _part(case: Element, name: str) -> str:
    return case.findtext(f"{name}/text") or ""


def _expected(case: Element) -> str:
    return _part(case, "output") or _part(case, "expected")  # older exports have the first


def _code(text: str | None) -> str:
    return (text or "").strip("\n").rstrip()


def _has_twig(case: Element) -> bool:
    return bool(re.search(r"\{[{%]", _part(case, "testcode") + _part(case, "stdin") + _expected(case)))


def _marked_cases(found: FoundQuestion, element: Element) -> list[Element]:
    cases = []
    for case in element.iterfind("testcases/testcase"):
        parts = [part for part in (_part(case, "testcode"), _part(case, "stdin"), _expected(case)) if part]
        trial = _own(element, "precheck") == _SELECTED_PRECHECK and case.get("testtype") == _PRECHECK_ONLY
        if trial or number_in(case.get("mark")) == 0:
            found.notes.append(Note("unmarked_test", "\n".join(parts)))
        elif "".join(parts).strip() or _part(case, "extra").strip():
            cases.append(case)
    return cases


def _is_example(element: Element, case: Element) -> bool:
    """Only examples are shown with the question, and only in the columns of the table of results."""
    columns = _own(element, "resultcolumns")
    withheld = columns and any(_part(case, name) and name not in columns for name in ("testcode", "stdin"))
    return case.get("useasexample") == "1" and not withheld and (not columns or "expected" in columns)


def _test(element: Element, case: Element, *, runs_code: bool) -> dict[str, Any]:
    mark = number_in(case.get("mark"))
    return {
        "input": _part(case, "stdin"),
        "code": _code(_part(case, "testcode")) if runs_code else "",
        "output": _expected(case),
        "hidden": not _is_example(element, case),
        "weight": digits(mark) if mark else 1,
    }


def _show_as_text(found: FoundQuestion, element: Element, cases: list[Element], starter: str = "") -> None:
    """What Moodle showed beside the question, and has no other place in it."""
    blocks = [starter] if starter else []
    for case in cases:
        if _is_example(element, case):
            given = [_code(_part(case, name)) for name in ("testcode", "stdin")]
            blocks.append("\n".join([*filter(None, given), "→", _code(_expected(case))]))
    found.fields["text"] += "".join(f"\n```\n{block}\n```" for block in blocks)


def _set_limits(found: FoundQuestion, element: Element) -> None:
    for name, (field, least, most) in _LIMITS.items():
        if (limit := number_in(_own(element, name))) is not None:
            found.fields[field] = max(least, min(int(limit) or most, most))  # 0 is no limit
            if found.fields[field] != limit:
                found.notes.append(Note("limit", f"{name}: {limit} → {found.fields[field]}"))


def _borrowed_names(codes: list[str], solution: str) -> list[str]:
    """CodeRunner runs all the tests in one program, so one may use what an earlier one set up."""
    given = _names(solution)[0] | set(dir(builtins))
    earlier: set[str] = set()
    borrowed: set[str] = set()
    for code in codes:
        bound, used = _names(code)
        borrowed |= (used & earlier) - bound - given
        earlier |= bound
    return sorted(borrowed)


def _names(code: str) -> tuple[set[str], set[str]]:
    """Those that the code binds, and those that it uses."""
    bound: set[str] = set()
    used: set[str] = set()
    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return bound, used
    for node in nodes:
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(node.name)
    return bound, used
