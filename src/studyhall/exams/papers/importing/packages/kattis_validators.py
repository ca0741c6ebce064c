"""A Kattis package's output validator, as our comparison or as a checker."""

import math
import re
from collections.abc import Callable

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.packages.kattis_programs import KattisProgram, programs_in
from studyhall.exams.papers.importing.packages.problem import PackagedProblem, language_of_file
from studyhall.exams.papers.importing.packages.tree import PackageTree

_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}
_WRITES_SCORE = re.compile(r"score(?:_multiplier)?\.txt|accept_with_score")
_TWO_TOLERANCES = """\
import re

ABSOLUTE, RELATIVE = {absolute!r}, {relative!r}
NUMBER = re.compile(r"[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?", re.ASCII)


def same(given, wanted):
    if not (NUMBER.fullmatch(given) and NUMBER.fullmatch(wanted)) or abs(float(wanted)) == float("inf"):
        return given == wanted
    return abs(float(given) - float(wanted)) <= max(ABSOLUTE, RELATIVE * abs(float(wanted)))


def check(output, expected):
    given, wanted = (re.findall({pieces}, text{folded}) for text in (output, expected))
    return len(given) == len(wanted) and all(map(same, given, wanted))
"""


def set_validator(
    problem: PackagedProblem,
    tree: PackageTree,
    flags: list[str],
    with_constants: Callable[[str], str],
    *,
    is_default: bool,
) -> None:
    programs = programs_in(tree.at("output_validators"))
    if single := tree.at("output_validator"):
        inner = programs_in(single)  # drafts of 2025-09 kept a folder within it
        programs = inner if len(inner) == 1 else [KattisProgram("", single, tuple(single.names()))]
    if is_default or not programs:
        problem.leave_out([program.tree.prefix for program in programs])
        _set_comparison(problem, flags)
        return
    program = programs[0]
    if len(programs) > 1:
        raise problem.refusal("several_checkers")
    if {"build", "run"} & set(program.paths):
        raise problem.refusal("checker_script")
    if program.language in (None, "javascript"):
        raise problem.refusal("checker_language", path=program.start[:100])
    files = {
        path: with_constants(text) for path, text in problem.files_of(program.tree, program.paths).items()
    }
    sources = "".join(text for path, text in files.items() if language_of_file(path))
    if problem.fields.get("partial_credit", True) and (sign := _WRITES_SCORE.search(sources)):
        problem.notes.append(Note("marking_rule", f"{program.start}: {sign[0]}"))
    problem.fields["checker"] = {
        "source": files.pop(program.start),
        "language": program.language,
        "protocol": "kattis",
        "files": files,
        "arguments": flags,
    }


def _set_comparison(problem: PackagedProblem, flags: list[str]) -> None:
    """Our `tolerance` is absolute or relative. Where the two differ, a small checker compares."""
    tolerances: dict[str, float] = {}
    words = iter(flags)
    for flag in words:
        if flag in ("case_sensitive", "space_change_sensitive"):
            continue
        try:
            value = float(next(words, ""))
        except ValueError:
            value = math.nan
        if flag not in _TOLERANCES or not 0 <= value <= 1e9:
            raise problem.refusal("flag", flag=flag[:60])
        tolerances |= dict.fromkeys(_TOLERANCES[flag], value)
    is_exact, ignores_case = "space_change_sensitive" in flags, "case_sensitive" not in flags
    absolute, relative = tolerances.get("absolute", 0.0), tolerances.get("relative", 0.0)
    if absolute == relative:
        problem.fields |= {"compare": "exact" if is_exact else "tokens", "ignore_case": ignores_case}
        problem.fields["tolerance"] = absolute if tolerances else None
        return
    pieces, folded = r'r"\S+|\s+"' if is_exact else r'r"\S+"', ".lower()" * ignores_case
    source = _TWO_TOLERANCES.format(absolute=absolute, relative=relative, pieces=pieces, folded=folded)
    problem.fields["checker"] = {"source": source}
