"""One HTML file that holds everything: search, drawn chains, and who writes each table."""

import base64
import hashlib
import html
import json
from pathlib import Path

from pydantic_core import to_jsonable_python

from studyhall.codedocs.analysis.frontend.facts import endpoint_key
from studyhall.codedocs.analysis.project import PageFacts
from studyhall.codedocs.prose import feature_name
from studyhall.codedocs.protocol.layout import FACTS, VIEW
from studyhall.codedocs.protocol.ledger import listed
from studyhall.codedocs.protocol.step import Made, Step, Task
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.messages import Message, catalogue

_HERE = Path(__file__).parent


def _plan(workspace: Workspace) -> list[Task]:
    layout = workspace.layout
    modules = workspace.stems(layout.lists)
    inputs = (FACTS, *workspace.folder.matching(layout.features.pattern), *map(layout.lists.path, modules))
    return [Task("all", inputs, (VIEW,), lambda: Made({VIEW: _html(workspace, modules)}))]


def _html(workspace: Workspace, modules: list[str]) -> str:
    pages, facts = workspace.readable_pages(), json.loads(workspace.folder.text(FACTS))
    words = {key: entry[workspace.language] for key, entry in catalogue("codedocs").items()}
    data = {
        "words": {
            key.removeprefix("view_"): text
            for key, text in words.items()
            if key.startswith(("view_", "hop_"))
        },
        "stacks": facts.get("stacks", []),
        "modules": [
            [name, [stem for stem in listed(workspace, name)[0] if stem in pages]] for name in modules
        ],
        "pages": {stem: _page(workspace, page) for stem, page in pages.items()},
        "endpoints": {endpoint_key(one): one for page in pages.values() for one in page.endpoints},
        "tables": facts["tables"],
        "unresolved": facts["unresolved"],
    }
    packed = json.dumps(to_jsonable_python(data), ensure_ascii=False, separators=(",", ":"))
    script = "".join((_HERE / name).read_text(encoding="utf-8") for name in ("chain.js", "view.js"))
    return (
        (_HERE / "view.html")
        .read_text(encoding="utf-8")
        .format(
            language=workspace.language,
            title=html.escape(words["view_title"]),
            style=(_HERE / "view.css").read_text(encoding="utf-8"),
            data=packed.replace("<", "\\u003c"),
            script=script,
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _page(workspace: Workspace, page: PageFacts) -> dict[str, object]:
    features = [
        {"name": feature_name(workspace, one), "file": one.file, "line": one.line, "requests": one.requests}
        | {"permissions": [permission.value for permission in one.permissions]}
        | {"fields": [field.label or field.name for field in one.fields]}
        for one in page.features
        if one.requests
    ]
    return {name: getattr(page, name) for name in ("title", "kind", "route", "menu", "file")} | {
        "features": features
    }


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    return None if "</html>" in content.lower() else Message("codedocs.not_a_page")


STEP = Step("view", _plan, _check)
