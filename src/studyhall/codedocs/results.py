"""A finished output folder, read back for other parts of the product."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from studyhall.codedocs.analysis.project import PageFacts
from studyhall.codedocs.protocol.folder import Folder
from studyhall.codedocs.protocol.layout import FACTS, VIEW
from studyhall.codedocs.protocol.ledger import listed
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.language import Language


@dataclass(frozen=True)
class Results:
    facts: dict[str, Any]
    """`facts.json`."""
    pages: dict[str, PageFacts]
    """By stem. Every endpoint is in at least one, with its rules, inputs and hops."""
    modules: dict[str, list[str]]
    """The stems of each module's pages."""
    documents: dict[str, str]
    """The Markdown of the index, the modules and the dictionary, by path."""
    view: str
    """The self-contained HTML page."""


def load_results(output: Path, language: Language = "zh") -> Results:
    workspace = Workspace(output, Folder(output), language)
    folder, layout = workspace.folder, workspace.layout
    if not (facts := folder.read(FACTS)):
        raise workspace.missing(FACTS)
    modules = map(layout.lists.stem, folder.matching(layout.lists.pattern))
    paths = (
        path
        for pattern in (layout.index, layout.modules.pattern, layout.dictionary)
        for path in folder.matching(pattern)
    )
    return Results(
        json.loads(facts),
        workspace.readable_pages(),
        {module: listed(workspace, module)[0] for module in modules},
        {path: folder.text(path) for path in paths},
        folder.text(VIEW),
    )
