"""Step 1: the facts of the whole project, and a file of its own for each page."""

import json

from pydantic import BaseModel, ValidationError

from studyhall.codedocs.analysis.project import facts_json
from studyhall.codedocs.protocol.layout import FACTS
from studyhall.codedocs.protocol.step import Made, Step, Task
from studyhall.codedocs.protocol.workspace import Workspace, page_format
from studyhall.core.messages import Message


class _Facts(BaseModel):
    endpoints: list[dict[str, object]]
    tables: list[dict[str, object]]
    features: list[dict[str, object]]
    unresolved: list[dict[str, object]]


def _plan(workspace: Workspace) -> list[Task]:
    kind = workspace.layout.features

    def make() -> Made:
        project = workspace.project()
        files = {FACTS: _one_entry_a_line(facts_json(project, workspace.language))}
        for page in project.pages:
            files[kind.path(page.stem)] = page_format().dump_json(page, indent=1).decode() + "\n"
        return Made(files)

    return [Task("all", (), (FACTS, kind.pattern), make, workspace.source_digest)]


def _one_entry_a_line(facts: dict[str, list[object]]) -> str:
    """Short enough to read, and a change shows as a small diff."""
    lists = (
        f'"{name}": [\n' + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries) + "\n]"
        for name, entries in facts.items()
    )
    return "{\n" + ",\n".join(lists) + "\n}\n"


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    try:
        (_Facts.model_validate_json if path == FACTS else page_format().validate_json)(content)
    except ValidationError:
        return Message("codedocs.not_facts")
    return None


STEP = Step("features", _plan, _check)
