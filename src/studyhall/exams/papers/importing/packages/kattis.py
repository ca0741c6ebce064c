"""The problem packages of the ICPC and Kattis: the legacy version, 2025-09 and its drafts."""

import posixpath
import re
from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field

from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.packages.kattis_programs import CODES, programs_in, set_programs
from studyhall.exams.papers.importing.packages.kattis_tests import KattisData
from studyhall.exams.papers.importing.packages.kattis_validators import set_validator
from studyhall.exams.papers.importing.packages.latex import LatexReader, with_inputs
from studyhall.exams.papers.importing.packages.problem import (
    LANGUAGES,
    PackagedProblem,
    as_list,
    read_settings,
)
from studyhall.exams.papers.importing.packages.statements import ProblemStatement, fenced
from studyhall.exams.papers.importing.packages.tree import PackageTree
from studyhall.exams.papers.program_tests import CodeLanguage

UNSTATED_SECONDS = 5
_UNSTATED_MEGABYTES = 1024
_FLAGS = {"c": ["-O2"], "cpp": ["-std=gnu++2a"]}
_UNRUNNABLE = {
    "interactive": "interactive",
    "multi-pass": "multi_pass",
    "submit-answer": "submit_answer",
    "score": "own_score",
}
_STATEMENT = re.compile(r"(?:(?:problem_)?statement/)?problem(?:\.([\w-]+))?\.(md|tex|html|txt|pdf)")
_CONSTANT = re.compile(r"\{\{(\w+)(?:\.(\w+))?\}\}|\\constant\{(\w+)(?:\.(\w+))?\}")
_Constant = Annotated[str, Field(max_length=100)]


class _Limits(BaseModel):
    time_limit: float | None = None
    memory: float = _UNSTATED_MEGABYTES


class _Metadata(BaseModel):
    problem_format_version: str = "legacy"
    type: str | list[str] = "pass-fail"
    name: str | dict[str, str] = ""
    validation: str = ""
    validator_flags: str | list[str] = ""
    grading: dict[str, str] = {}
    limits: _Limits = _Limits()
    keywords: str | list[str] = ""
    languages: str | list[str] = "all"
    constants: dict[str, _Constant | dict[str, _Constant]] = {}

    def with_constants(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            constant = self.constants.get(found[1] or found[3], {})
            forms = {"value": constant} if isinstance(constant, str) else constant
            return forms.get(found[2] or found[4] or "value", found[0])

        return _CONSTANT.sub(value, text)


def read_kattis(tree: PackageTree, asked: CodeLanguage | None) -> FoundQuestion:
    metadata = read_settings(tree, "problem.yaml", _Metadata)
    lines = tree.text("domjudge-problem.ini").splitlines() if "domjudge-problem.ini" in tree else []
    ini = {key.strip(): value.strip(" '\"") for key, _, value in (line.partition("=") for line in lines)}
    names = metadata.name if isinstance(metadata.name, dict) else {"": metadata.name}
    stated = next(filter(None, (names.get("en"), names.get("zh"), *names.values(), ini.get("name"))), "")
    problem = PackagedProblem(stated or tree.name)
    is_legacy = metadata.problem_format_version.startswith("legacy")
    if not is_legacy and not metadata.problem_format_version.startswith(("2023-07", "2025-09")):
        raise problem.refusal("version", version=metadata.problem_format_version[:40])
    kinds = [*as_list(metadata.type), *metadata.validation.split()]
    if metadata.grading.get("objective") == "min":
        kinds.append("score")
    if cause := next(filter(None, map(_UNRUNNABLE.get, kinds)), None):
        raise problem.refusal(cause)

    accepted = programs_in(tree.at("submissions/accepted"))
    codes = as_list(metadata.languages)
    allowed = LANGUAGES if "all" in codes else [name for name in LANGUAGES if CODES[name] in codes]
    language = problem.choose_language(asked, allowed, [program.language or "" for program in accepted])
    set_programs(problem, tree, language, accepted, metadata.with_constants)
    problem.fields |= {"compiler_flags": _FLAGS.get(language, []), "tags": as_list(metadata.keywords)}

    data = KattisData(problem, tree.at("data"), is_legacy=is_legacy)
    data.set_tests(is_scored="scoring" in kinds)
    flags = [metadata.with_constants(flag) for flag in (*as_list(metadata.validator_flags), *data.flags())]
    is_default = is_legacy and metadata.validation.startswith("default")
    set_validator(problem, tree, flags, metadata.with_constants, is_default=is_default)
    if "custom" in kinds and "checker" not in problem.fields:
        raise problem.refusal("no_checker")

    statement = _statement(problem, tree, metadata.with_constants, is_named=bool(stated))
    for number, (given, printed) in enumerate(data.shown_instead, 1):
        statement.add(f"**{statement.word('sample_input', number=number)}**\n\n{fenced(given)}")
        statement.add(f"**{statement.word('sample_output', number=number)}**\n\n{fenced(printed)}")
    problem.set_statement(statement)
    seconds = metadata.limits.time_limit or _seconds(problem, tree, ini)
    problem.set_limits(seconds, metadata.limits.memory)
    problem.leave_out(
        [f"{folder}/" for folder in ("static_validator", "solution") if tree.at(folder)]
        + [
            f"attachments/{path}"
            for path in tree.at("attachments").names()
            if not path.startswith("templates/")
        ]
    )
    return problem.found()


def _seconds(problem: PackagedProblem, tree: PackageTree, ini: dict[str, str]) -> float:
    """A judge would time the accepted programs, and importing runs nothing."""
    written = tree.text(".timelimit") if ".timelimit" in tree else ini.get("timelimit")
    if not written:
        problem.notes.append(Note("package_no_time_limit"))
    try:
        return float(written or UNSTATED_SECONDS)
    except ValueError:
        raise problem.refusal("bad_limits") from None


def _statement(
    problem: PackagedProblem, tree: PackageTree, with_constants: Callable[[str], str], *, is_named: bool
) -> ProblemStatement:
    """In English, or else in Chinese. Only if there is no source is it read from the PDF."""
    found = [match for match in map(_STATEMENT.fullmatch, tree.names()) if match]
    if not found:
        raise problem.refusal("no_statement")
    chosen = min(found, key=lambda it: (it[2] == "pdf", {"en": 0, "zh": 1}.get((it[1] or "en")[:2], 2)))
    problem.leave_out([other[0] for other in found if other[1] != chosen[1] and other[2] != "pdf"])

    def find(address: str) -> bytes | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(chosen[0]), address))
        paths = (path + suffix for suffix in ("", ".png", ".jpg", ".jpeg"))
        return next((tree.read(one) for one in paths if one in tree), None)

    def find_text(address: str) -> str | None:
        folders = (posixpath.dirname(chosen[0]), "")
        paths = (
            posixpath.normpath(posixpath.join(at, address + end)) for at in folders for end in (".tex", "")
        )
        return next((with_constants(tree.text(one)) for one in paths if one in tree), None)

    statement = ProblemStatement("zh" if (chosen[1] or "").startswith("zh") else "en", find)
    if chosen[2] == "pdf":
        statement.add(statement.from_pdf(chosen[0], tree.read(chosen[0])))
        return statement
    source = re.sub(r"\{\{(?:nextsample|remainingsamples)\}\}", "", with_constants(tree.text(chosen[0])))
    if chosen[2] == "tex":
        reader = LatexReader(statement, with_inputs(source, find_text, statement.notes))
        statement.add(reader.read())
        problem.name = problem.name if is_named else reader.title or problem.name
    else:
        statement.add(statement.from_html(source) if chosen[2] == "html" else statement.from_markdown(source))
    return statement
