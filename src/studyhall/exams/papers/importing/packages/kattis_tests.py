"""A Kattis package's tests, and the worth that its groups give them."""

import posixpath
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from studyhall.exams.kinds.code import MOST_TESTS
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.packages.problem import (
    PackagedProblem,
    Subtask,
    TestFields,
    as_list,
    read_settings,
)
from studyhall.exams.papers.importing.packages.tree import PackageTree

_Score = Annotated[float, Field(ge=0, le=1e12)]
_LEGACY_KEYS = {"on_reject", "grader_flags", "accept_score"}
_SHOWN_INSTEAD = (".in.statement", ".ans.statement", ".out")
_DEEPEST = 20


class _DraftScoring(BaseModel):
    score: _Score | Literal["unbounded"] | None = None
    aggregation: str | None = None
    require_pass: str | list[str] = ""


class _Config(BaseModel):
    """Of a group or of one test, in any version."""

    args: list[str] = []
    output_validator_args: str | list[str] = ""
    output_validator_flags: str | list[str] | dict[str, str] = ""
    on_reject: str = "break"
    grading: str = "default"
    grader_flags: str = ""
    accept_score: _Score = 1
    reject_score: float = 0
    max_score: _Score | Literal["unbounded"] | None = None
    score_aggregation: str | None = None
    require_pass: str | list[str] = ""
    scoring: _DraftScoring = _DraftScoring()

    def under(self, outer: "_Config") -> "_Config":
        return outer.model_copy(update={name: getattr(self, name) for name in self.model_fields_set})


@dataclass
class _Group:
    name: str
    own: _Config
    config: _Config
    """With what it inherits."""
    tests: list[TestFields] = field(default_factory=list)
    groups: list["_Group"] = field(default_factory=list)

    @property
    def all_tests(self) -> list[TestFields]:
        return [*self.tests, *(test for group in self.groups for test in group.all_tests)]


class KattisData:
    def __init__(self, problem: PackagedProblem, tree: PackageTree, *, is_legacy: bool) -> None:
        self._problem, self._tree, self._is_legacy = problem, tree, is_legacy
        self._flags: dict[bool, dict[tuple[str, ...], str]] = {True: {}, False: {}}
        """Of secret tests and of samples: each set of flags, and the first test that has it."""
        self.shown_instead: list[tuple[str, str]] = []
        """The samples that the statement shows in another form than they are run in."""
        top = self._config("")
        self._groups = {"": _Group("", top, top)}
        paths = [f"{part}/{path}" for part in ("sample", "secret") for path in tree.at(part).all_files()]
        if sum(path.endswith(".in") for path in paths) > MOST_TESTS:
            raise problem.refusal("too_many_tests", limit=MOST_TESTS)
        if any(".files/" in path for path in paths):
            raise problem.refusal("test_extras")
        absent = []
        for stem in dict.fromkeys(
            path.rpartition(".")[0] for path in paths if path.endswith((".in", ".ans"))
        ):
            if lacking := [stem + suffix for suffix in (".in", ".ans") if stem + suffix not in tree]:
                absent += lacking
            else:
                self._add(stem)
        if absent:
            problem.notes.append(Note("package_absent", ", ".join(absent)))

    def flags(self) -> tuple[str, ...]:
        """For the validator. Those of the secret tests serve for the samples too."""
        found = self._flags[True] or self._flags[False] or {(): ""}
        if len(found) > 1:
            ways = [f"  {path[:200]}: {' '.join(flags)[:200] or '-'}" for flags, path in found.items()]
            raise self._problem.refusal("flags_differ", ways="\n".join(ways[:6]))
        return next(iter(found))

    def set_tests(self, *, is_scored: bool) -> None:
        top = self._groups[""]
        if not is_scored or "secret" not in self._groups:
            self._problem.fields |= {"tests": top.all_tests, "partial_credit": False}
            return
        samples = self._groups["sample"].all_tests if "sample" in self._groups else []
        secret = self._groups["secret"]
        if self._is_legacy or any(
            group.own.model_fields_set & _LEGACY_KEYS for group in self._groups.values()
        ):
            subtasks = self._by_grader(secret)
            if not {"ignore_sample", "always_accept", "accept_if_any_accepted"} & set(
                top.own.grader_flags.split()
            ):
                for subtask in subtasks:
                    subtask.needs = ["sample"]
        else:
            subtasks = self._by_aggregation(secret)
        self._problem.set_subtasks([Subtask("sample", samples, Fraction(0)), *subtasks])

    def _config(self, folder: str) -> _Config:
        paths = [posixpath.join(folder, name) for name in ("test_group.yaml", "testdata.yaml")]
        return read_settings(self._tree, paths[paths[0] not in self._tree], _Config)

    def _group(self, name: str) -> _Group:
        if name.count("/") > _DEEPEST:
            raise self._problem.refusal("file_name", path=name[:100])
        if name not in self._groups:
            outer, own = self._group(posixpath.dirname(name)), self._config(name)
            self._groups[name] = _Group(name, own, own.under(outer.config))
            outer.groups.append(self._groups[name])
        return self._groups[name]

    def _add(self, stem: str) -> None:
        tree, group, is_secret = self._tree, self._group(posixpath.dirname(stem)), stem.startswith("secret/")
        config = read_settings(tree, f"{stem}.yaml", _Config).under(group.config)
        if config.args:
            raise self._problem.refusal("test_extras")
        flags = config.output_validator_args or config.output_validator_flags
        listed = tuple(as_list(flags.get("flags") if isinstance(flags, dict) else flags))
        self._flags[is_secret].setdefault(listed, f"{tree.prefix}{stem}.in")
        given, printed = tree.text(f"{stem}.in"), tree.text(f"{stem}.ans")
        shown = [not is_secret and stem + end in tree and tree.text(stem + end) for end in _SHOWN_INSTEAD]
        if any(shown):
            self.shown_instead.append((shown[0] or given, shown[1] or shown[2] or printed))
        group.tests.append({"input": given, "output": printed, "hidden": is_secret or any(shown)})

    def _by_grader(self, group: _Group) -> list[Subtask]:
        """The legacy way: a group that is not accepted scores nothing."""
        config, flags = group.config, group.config.grader_flags.split()
        if config.grading == "custom":
            raise self._problem.refusal("own_score")
        mode = next((flag for flag in reversed(flags) if flag in ("sum", "avg", "min", "max")), "sum")
        parts = [self._by_grader(inner) for inner in group.groups]
        parts += [[Subtask(group.name, [test], Fraction(config.accept_score))] for test in group.tests]
        worths = [sum((subtask.worth for subtask in part), Fraction(0)) for part in parts]
        total = sum(worths, Fraction(0))
        worth = {"sum": total, "avg": total / len(parts), "min": min(worths), "max": max(worths)}[mode]
        is_lenient = mode != "min" and bool({"always_accept", "accept_if_any_accepted"} & set(flags))
        if is_lenient:
            is_faithful = len(parts) == 1 or (mode != "max" and config.on_reject != "break")
        else:
            is_faithful = all(len(part) == 1 for part in parts)
        if config.reject_score or not is_faithful:
            self._problem.notes.append(Note("marking_rule", f"{group.name}: {config.grader_flags}"))
        if not is_lenient:
            return [Subtask(group.name, group.all_tests, worth, is_whole=True)]
        subtasks = [subtask for part in parts for subtask in part]
        for subtask in subtasks:
            subtask.worth *= worth / total if total else 0
        return subtasks

    def _by_aggregation(self, secret: _Group) -> list[Subtask]:
        """The way of 2025-09, where only a folder with settings of its own is a group."""
        has_groups = any(group.own.model_fields_set for group in secret.groups) and not secret.tests
        subtasks = []
        for group in secret.groups if has_groups else [secret]:
            own = group.own
            worth = own.scoring.score if own.max_score is None else own.max_score
            if worth == "unbounded" or (worth is None and has_groups):
                raise self._problem.refusal("own_score")
            mode = own.score_aggregation or own.scoring.aggregation or ("pass-fail" if has_groups else "sum")
            needs = as_list(own.require_pass or own.scoring.require_pass) + as_list(secret.own.require_pass)
            subtasks.append(
                Subtask(
                    group.name,
                    group.all_tests,
                    Fraction(100 if worth is None else worth),
                    mode != "sum",
                    needs,
                )
            )
        if has_groups and (secret.own.score_aggregation or secret.own.scoring.aggregation or "sum") != "sum":
            return [Subtask("secret", secret.all_tests, Fraction(100), is_whole=True)]
        return subtasks
