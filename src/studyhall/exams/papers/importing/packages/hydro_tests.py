"""A Hydro problem's tests: those that its settings list, or else those that its files' names pair up."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from studyhall.exams.kinds.code import MOST_TESTS
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.packages.problem import (
    PackagedProblem,
    Subtask,
    TestFields,
    read_settings,
)
from studyhall.exams.papers.importing.packages.tree import PackageTree, natural

_Score = Annotated[float, Field(ge=0, le=1e9)]
_AMOUNT = re.compile(r"(\d+(?:\.\d*)?) ?([a-z]*)")
_SECONDS = {"": 0.001, "ms": 0.001, "s": 1, "us": 1e-6}
_MEGABYTES = {"": 1.0} | {
    letter + end: size for letter, size in (("k", 1 / 1024), ("m", 1), ("g", 1024)) for end in ("", "b", "ib")
}
_DATA = re.compile(r"(?i)(.*)\.(in|out?|ans)(\d*)(?:\.txt)?|(.*(in|out)put.*)\.txt")
_SUBTASK = re.compile(r"(?<!\d)(\d{1,6})[-_]\d+$")
_POINTER = "version https://git-lfs"


class _Case(BaseModel):
    input: str = "/dev/null"
    output: str = "/dev/null"
    score: _Score = 0
    time: str = ""
    memory: str = ""


class _Subtask(BaseModel):
    id: int | None = None
    type: Literal["min", "max", "sum"] = "min"
    score: _Score = 0
    needs: list[int] = Field(default=[], alias="if")
    time: str = ""
    memory: str = ""
    cases: list[_Case] = []


class HydroConfig(BaseModel):
    type: str = "default"
    multi_pass: int = 0
    time: str = "1000ms"
    memory: str = "256m"
    time_limit_rate: dict[str, float] = {}
    memory_limit_rate: dict[str, float] = {}
    langs: list[str] = []
    filename: str = Field(default="", pattern=r"^[\w.-]{0,70}$")
    checker_type: str = "default"
    checker: str | dict[str, str] = ""
    user_extra_files: list[str] = []
    judge_extra_files: list[str] = []
    cases: list[_Case] = []
    subtasks: list[_Subtask] = []


def config_of(data: PackageTree) -> HydroConfig:
    return read_settings(data, "config.yml" if "config.yml" in data else "config.yaml", HydroConfig)


def set_tests(
    problem: PackagedProblem, data: PackageTree, config: HydroConfig, samples: list[TestFields]
) -> tuple[float, float]:
    """Gives the seconds and megabytes of the most generous test."""
    listed = [_Subtask(type="sum", cases=config.cases)] if config.cases else config.subtasks
    if not any(subtask.cases for subtask in listed):
        listed = _inferred(data, listed)
    if sum(len(subtask.cases) for subtask in listed) > MOST_TESTS:
        raise problem.refusal("too_many_tests", limit=MOST_TESTS)
    absent: list[str] = []
    subtasks = []
    parts_of: dict[str, list[str]] = {}
    worths = _shares(100, [subtask.score for subtask in listed])
    for number, (subtask, worth) in enumerate(zip(listed, worths, strict=True), 1):
        name, needs = str(number if subtask.id is None else subtask.id), list(map(str, subtask.needs))
        needs = [part for other in dict.fromkeys(needs) for part in parts_of.get(other, [other])]
        read = [(case, test) for case in subtask.cases if (test := _test(data, case, absent))]
        if subtask.type == "sum" and any(case.score for case, _ in read):
            scores = _shares(worth, [case.score for case, _ in read])
            parts = enumerate(zip(read, scores, strict=True), 1)
            subtasks += [Subtask(f"{name}.{at}", [one[1]], score, needs=needs) for at, (one, score) in parts]
            parts_of[name] = [f"{name}.{at}" for at in range(1, len(read) + 1)]
        else:
            subtasks.append(Subtask(name, [test for _, test in read], worth, subtask.type != "sum", needs))
        if subtask.type == "max" and len(read) > 1:
            problem.notes.append(Note("marking_rule", f"{name}: max"))
    if absent:
        problem.notes.append(Note("package_absent", ", ".join(absent)))
    if not any(subtask.tests for subtask in subtasks):
        raise (
            problem.refusal("tests_absent", paths=", ".join(absent[:6]))
            if absent
            else problem.refusal("no_tests")
        )
    problem.set_subtasks([Subtask("sample", samples, Fraction(0)), *subtasks])

    cases = [(case, subtask) for subtask in listed for case in subtask.cases]
    times = {_amount(problem, case.time or one.time or config.time, _SECONDS) for case, one in cases}
    sizes = {_amount(problem, case.memory or one.memory or config.memory, _MEGABYTES) for case, one in cases}
    if len(times) > 1 or len(sizes) > 1:
        problem.notes.append(Note("package_limits_differ"))
    return max(times), max(sizes)


def _inferred(data: PackageTree, stated: list[_Subtask]) -> list[_Subtask]:
    """`a1.in` goes with `a1.out` or `a1.ans`, and `2-3.in` is in subtask 2, which is all or nothing."""
    pairs: dict[str, dict[str, str]] = {}
    for path in sorted(data.all_files(), key=natural):
        if named := _DATA.fullmatch(path):
            side = "input" if (named[2] or named[5]).lower() == "in" else "output"
            stem = re.sub("(?i)output", "input", named[4] or named[1] + named[3])
            pairs.setdefault(stem.lower(), {}).setdefault(side, path)
    subtasks = {subtask.id: subtask for subtask in stated}
    for stem, pair in pairs.items():
        grouped = _SUBTASK.search(stem)
        number = int(grouped[1]) if grouped else 1
        base = next(iter(pair.values())).rpartition(".")[0]
        case = _Case(input=pair.get("input", f"{base}.in"), output=pair.get("output", f"{base}.out"))
        subtasks.setdefault(number, _Subtask(id=number, type="min" if grouped else "sum")).cases.append(case)
    return [subtask for subtask in subtasks.values() if subtask.cases]


def _test(data: PackageTree, case: _Case, absent: list[str]) -> TestFields | None:
    paths = (case.input, case.output)
    if not (lacking := [path for path in paths if path != "/dev/null" and path not in data]):
        texts = ["" if path == "/dev/null" else data.text(path) for path in paths]
        if not (
            lacking := [path for path, text in zip(paths, texts, strict=True) if text.startswith(_POINTER)]
        ):
            return {"input": texts[0], "output": texts[1], "hidden": True}
    absent += lacking
    return None


def _shares(total: Fraction | int, scores: list[float]) -> list[Fraction]:
    """Those with no score of their own share what is left."""
    left = max(Fraction(total) - Fraction(sum(scores)), Fraction(0))
    unscored = scores.count(0)
    return [Fraction(score) or left / unscored for score in scores]


def _amount(problem: PackagedProblem, text: str, units: dict[str, float]) -> float:
    found = _AMOUNT.fullmatch(text.strip().lower())
    if not found or found[2] not in units:
        raise problem.refusal("bad_limits")
    return round(float(found[1]) * units[found[2]], 6)
