"""A paper from YAML or from the editor's JSON, and back to YAML."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from studyhall.core.errors import Refused, TooLarge
from studyhall.core.language import LANGUAGES, Language
from studyhall.core.messages import Message, translate
from studyhall.documents import decode_text, suffix_of, unpack
from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.papers.field_aliases import respell_paper
from studyhall.exams.papers.named_files import Beside, NamedFiles, in_folder
from studyhall.exams.papers.pictures import picture_uri
from studyhall.exams.papers.schema import Paper
from studyhall.exams.papers.yaml_text import dump_yaml, parse_yaml

MAX_BYTES = 20_000_000
FAULTS_SHOWN = 10
_FAULTS = {
    "missing": "missing",
    "extra_forbidden": "unknown_field",
    "string_too_short": "missing",
    "union_tag_invalid": "type",
    "union_tag_not_found": "type",
    "too_short": "too_few",
    "too_long": "too_many",
    "string_too_long": "too_many",
    "decimal_parsing": "number",
    "decimal_type": "number",
    "float_parsing": "number",
    "int_parsing": "number",
    "greater_than": "range",
    "greater_than_equal": "range",
    "less_than_equal": "range",
    "bool_parsing": "truth",
    "literal_error": "language",
}
OUR_PAPER = re.compile("^(?:\ufeff)?(?:questions|题目) *:".encode(), re.M | re.I)
_FIELD_ORDER = ("id", "type", "to_check", "text", "options", "answer")


def load_paper(name: str, data: bytes, folder: Path | None = None) -> Paper:
    """The paper in a YAML file, or in a zip with it. What it names by path is looked for below `folder`."""
    if suffix_of(name) == ".zip":
        if (paper := load_paper_zip(name, data)) is None:
            raise Refused("exams.paper_import_first", name=name)
        return paper
    return _load(name, data, in_folder(folder) if folder else None)


def load_paper_zip(name: str, data: bytes) -> Paper | None:
    """None unless the zip's outermost YAML file is one of our papers."""
    entries = {entry.path: entry for entry in unpack(name, data)}
    found = [path for path in entries if suffix_of(path) in {".yaml", ".yml"}]
    depth = min((path.count("/") for path in found), default=0)
    papers = [path for path in found if path.count("/") == depth and OUR_PAPER.search(entries[path].read())]
    if len(papers) > 1:
        raise Refused("exams.paper_zip_several", name=name, names=", ".join(papers[:5]))
    if not papers:
        return None
    own = entries[papers[0]]

    def beside(path: str) -> bytes | None:
        entry = entries.get(own.path.removesuffix(own.name) + path)
        return entry.read() if entry else None

    return _load(own.name, own.read(), beside)


def _load(name: str, data: bytes, beside: Beside | None) -> Paper:
    if len(data) > MAX_BYTES:
        raise TooLarge("exams.paper_too_large", name=name)
    if PurePath(name).suffix.lower() in {".docx", ".doc", ".md", ".xml", ".gift"}:
        raise Refused("exams.paper_import_first", name=name)
    return paper_from_data(name, parse_yaml(name, decode_text(name, data)), beside)


def paper_from_data(name: str, data: object, beside: Beside | None = None) -> Paper:
    if isinstance(data, list):
        data = {"questions": data}
    if not isinstance(data, dict):
        raise Refused("exams.paper_not_a_paper", name=name)
    fields: dict[str, Any] = {"title": PurePath(name).stem} | respell_paper(data)
    questions = fields["questions"] if isinstance(fields.get("questions"), list) else []
    named_files = NamedFiles(name, beside)
    for question in (one for one in questions if isinstance(one, dict)):
        if beside and isinstance(question.get("pictures"), list):
            question["pictures"] = [_embedded(str(picture), beside) for picture in question["pictures"]]
        if question.get("type") == "code":
            named_files.read_into(question)
    try:
        return Paper.model_validate(fields)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        # A list whose only item is faulty is also reported as too short.
        parents = {problem["loc"][:depth] for problem in problems for depth in range(len(problem["loc"]))}
        faults = [_describe(problem, questions) for problem in problems if problem["loc"] not in parents]
        listed = {language: _listed(faults, language) for language in LANGUAGES}
        raise Refused("exams.paper_faulty", name=name, faults=listed) from error


def _listed(faults: list[tuple[str | None, Message]], language: Language) -> str:
    """A line for each fault, so that a teacher mends them in one go."""
    lines = [
        (translate("exams.paper_at_question", language, id=question) if question else "")
        + fault.render(language)
        for question, fault in faults[:FAULTS_SHOWN]
    ]
    if len(faults) > FAULTS_SHOWN:
        lines.append(translate("exams.paper_more_faults", language, count=len(faults) - FAULTS_SHOWN))
    return "\n".join(lines)


def embedded(picture: str, folder: Path) -> str:
    """The picture at this path below the folder as a data URI, or else the path unchanged."""
    return _embedded(picture, in_folder(folder))


def _embedded(picture: str, beside: Beside) -> str:
    data = None if picture.startswith("data:") else beside(posixpath.normpath(picture.replace("\\", "/")))
    return (data and picture_uri(data)) or picture


def _describe(problem: ErrorDetails, questions: list[Any]) -> tuple[str | None, Message]:
    place, question_id = problem["loc"], None
    if place[:1] == ("questions",) and len(place) > 1:
        question = questions[int(place[1])]
        question_id = str(
            question["id"] if isinstance(question, dict) and "id" in question else int(place[1]) + 1
        )
        place = place[3:]
    return question_id, _fault(problem, place)


def _fault(problem: ErrorDetails, place: tuple[int | str, ...]) -> Message:
    field = " ".join(str(part + 1 if isinstance(part, int) else part) for part in place if part != "[key]")
    value = problem["input"]
    value = value.get("type", "") if isinstance(value, Mapping) else value
    params: dict[str, Any] = {"field": field, "value": str(value)[:40]}
    if problem["type"] == "paper":
        params |= problem["ctx"]
        name = params.pop("fault")
    elif place[:1] == ("pictures",):
        name = "picture"
    elif place[:1] == ("to_check",):
        name = "to_check"
    elif problem["type"] == "literal_error" and place != ("language",):
        name, params["allowed"] = (
            "one_of",
            ", ".join(re.findall(r"'(.*?)'", problem["ctx"]["expected"])),
        )
    else:
        name = _FAULTS.get(problem["type"], "form")
    return Message(f"exams.paper_fault_{name}", params | {"types": ", ".join(KINDS)})


def paper_data(paper: Paper) -> dict[str, Any]:
    """The paper as plain values, without what is at its default."""
    data = paper.model_dump(mode="json", exclude_defaults=True)
    for index, question in enumerate(paper.questions):
        fields = data["questions"][index] | {"type": question.type}
        data["questions"][index] = {name: fields[name] for name in _FIELD_ORDER if name in fields} | fields
    return data


def written_data(paper: Paper) -> dict[str, Any]:
    """The same for a YAML file, which has `compare: exact` in its short form."""
    data = paper_data(paper)
    for question in data["questions"]:
        if question.get("compare") == "exact":
            del question["compare"]
            question["exact"] = True
    return data


def dump_paper(paper: Paper) -> str:
    return dump_yaml(written_data(paper))
