"""Hydro's exports: a folder for each problem, with `problem.yaml`, its statements and `testdata/`."""

import re
from typing import Any

from pydantic import BaseModel

from studyhall.core.language import language_of
from studyhall.exams.papers.checker import uses_testlib
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.packages.hydro_tests import HydroConfig, config_of, set_tests
from studyhall.exams.papers.importing.packages.problem import (
    LANGUAGES,
    PackagedProblem,
    TestFields,
    language_of_file,
    read_settings,
)
from studyhall.exams.papers.importing.packages.statements import FENCED, ProblemStatement, fenced
from studyhall.exams.papers.importing.packages.tree import PackageTree
from studyhall.exams.papers.program_tests import CodeLanguage

STATEMENT = re.compile(r"problem(?:_([\w-]+))?\.(md|pdf)")
_CODES: dict[CodeLanguage, str] = {"c": "c", "cpp": "cc", "java": "java", "javascript": "js", "python": "py"}
_TIME_RATES = {"java": 2.0}
_UNRUNNABLE = {
    "interactive": "interactive", "communication": "interactive", "submit_answer": "submit_answer",
    "remote_judge": "remote", "objective": "objective",
}  # fmt: skip
_PROTOCOLS = ("testlib", "hustoj", "kattis", "lemon", "syzoj", "qduoj")
_TOKENS = {"compare": "tokens"}
_STANDARD: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp"), _TOKENS),
    **dict.fromkeys(("yesno", "nyesno"), _TOKENS | {"ignore_case": True}),
    **{f"rcmp{digits}": _TOKENS | {"tolerance": 10.0**-digits} for digits in (4, 6, 9)},
    "dcmp": _TOKENS | {"tolerance": 1e-6},
    "fcmp": {},
    "lcmp": {
        "checker": {
            "source": "def check(output, expected):\n"
            "    given, wanted = (text.rstrip().splitlines() for text in (output, expected))\n"
            "    return [line.split() for line in given] == [line.split() for line in wanted]\n"
        }
    },
}
"""The checkers that come with testlib, which Hydro knows by name."""
_STRICT = "def check(output, expected):\n    return output.splitlines() == expected.splitlines()\n"
_SAMPLE = re.compile(r"(input|output)(\d{1,3})")
_EMBEDDED_PDF = re.compile(r"@\[pdf\]\(([^()\s]{1,300})\)")


class _Metadata(BaseModel):
    title: str = ""
    tag: str | list[str] = []
    content: str = ""


def read_hydro(tree: PackageTree, asked: CodeLanguage | None) -> FoundQuestion:
    metadata = read_settings(tree, "problem.yaml", _Metadata)
    problem = PackagedProblem(metadata.title or tree.name)
    data = tree.at("testdata")
    config = config_of(data)
    if config.type != "default" or config.multi_pass > 1:
        cause = "multi_pass" if config.multi_pass > 1 else _UNRUNNABLE.get(config.type, "type")
        raise problem.refusal(cause, type=config.type[:40])
    allowed = [name for name in LANGUAGES if not config.langs or any(_is(name, one) for one in config.langs)]
    solutions = {language_of_file(path) or "": f"std/{path}" for path in reversed(tree.at("std").names())}
    language = problem.choose_language(asked, allowed, solutions)
    if language in solutions:
        problem.fields["solution"] = tree.text(solutions[language])
    tags = [metadata.tag] if isinstance(metadata.tag, str) else metadata.tag
    problem.fields |= {
        "tags": [tag for tag in tags if tag.strip()],
        "compiler_flags": ["-O2"] * (language == "c"),
    }
    if config.filename:
        problem.fields |= {"reads": f"{config.filename}.in", "writes": f"{config.filename}.out"}
    if scripts := [path for path in config.user_extra_files if path.endswith(".sh")]:
        raise problem.refusal("driver", path=scripts[0][:100])
    problem.fields["files"] = problem.files_of(data, config.user_extra_files)
    _set_checker(problem, data, config)

    statement = _statement(problem, tree, metadata.content)
    samples = _take_samples(statement)
    if config.filename:
        statement.add(statement.word("files", name=config.filename))
    problem.set_statement(statement)
    seconds, megabytes = set_tests(problem, data, config, samples)
    problem.set_limits(
        seconds * _rate(config.time_limit_rate, language, _TIME_RATES.get(language, 1)),
        megabytes * _rate(config.memory_limit_rate, language, 1),
    )
    problem.leave_out(["solution/"] if tree.at("solution") else [])
    return problem.found()


def _is(language: CodeLanguage, code: str) -> bool:
    """`cc.cc17` is C++, and `py3` is Python."""
    return code.partition(".")[0].rstrip("3") == _CODES[language] and not code.endswith("py2")


def _rate(rates: dict[str, float], language: CodeLanguage, default: float) -> float:
    return max((rate for code, rate in rates.items() if _is(language, code)), default=default)


def _set_checker(problem: PackagedProblem, data: PackageTree, config: HydroConfig) -> None:
    kind = config.checker_type
    path = config.checker if isinstance(config.checker, str) else config.checker.get("file", "")
    if kind in ("default", "strict"):
        problem.fields["checker"] = {"source": _STRICT} if kind == "strict" else None
    elif path in _STANDARD and path not in data:
        problem.fields |= _STANDARD[path]
    elif kind not in _PROTOCOLS or (path and "." not in path):
        raise problem.refusal("checker_kind", kind=(path if kind in _PROTOCOLS else kind)[:40])
    elif path not in data:
        raise problem.refusal("no_checker")
    elif (language := language_of_file(path)) in (None, "javascript"):
        raise problem.refusal("checker_language", path=path[:100])
    else:
        source = data.text(path)
        if re.search(r"""["']%s["']""" % ("code" if kind == "syzoj" else "user_code"), source):
            raise problem.refusal("checker_reads_code")
        headers = [name for name in data.names() if name.endswith((".h", ".hpp"))]
        files = problem.files_of(data, [*headers, *config.judge_extra_files])
        protocol = "testlib" if uses_testlib(source) and kind != "hustoj" else kind
        problem.fields["checker"] = {
            "source": source,
            "language": language,
            "protocol": protocol,
            "files": files,
        }


def _statement(problem: PackagedProblem, tree: PackageTree, content: str) -> ProblemStatement:
    found = sorted(
        filter(None, map(STATEMENT.fullmatch, tree.names())),
        key=lambda it: (it[2] == "pdf", {"zh": 0, "en": 1}.get(it[1] or "zh", 2)),
    )
    problem.leave_out([other[0] for other in found[1:]])
    if found:
        content = tree.text(found[0][0]) if found[0][2] == "md" else f"@[pdf]({found[0][0]})"
    if not content.strip():
        raise problem.refusal("no_statement")
    unused = {f"additional_file/{name}": None for name in tree.at("additional_file").names()}

    def find(address: str) -> bytes | None:
        name = address.partition("?")[0].rpartition("/")[2]
        path = next((path for path in (f"additional_file/{name}", name) if path in tree), "")
        unused.pop(path, None)
        return tree.read(path) if path else None

    statement = ProblemStatement(language_of(content + problem.name), find)
    for at, part in enumerate(_EMBEDDED_PDF.split(content, maxsplit=3)):
        if not at % 2:
            statement.add(statement.from_markdown(part))
        elif data := find(part):
            statement.add(statement.from_pdf("statement.pdf", data))
        else:
            statement.notes.append(Note("attachment", part))
    if not statement.text:
        raise problem.refusal("no_statement")
    problem.leave_out(list(unused))
    return statement


def _take_samples(statement: ProblemStatement) -> list[TestFields]:
    """They are listings marked `input1` and `output1`, which get captions instead."""
    samples: dict[str, TestFields] = {}

    def captioned(fence: re.Match[str]) -> str:
        if not (label := _SAMPLE.fullmatch(fence["info"].strip())):
            return fence[0]
        samples.setdefault(label[2], {})[label[1]] = fence["body"]
        return f"**{statement.word(f'sample_{label[1]}', number=label[2])}**\n\n{fenced(fence['body'])}"

    statement.text = FENCED.sub(captioned, statement.text)
    return [sample for sample in samples.values() if len(sample) == 2]
