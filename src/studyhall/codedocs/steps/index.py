"""Step 6: the list of modules."""

import re

from studyhall.codedocs.prose import document, grid
from studyhall.codedocs.protocol.layout import VIEW
from studyhall.codedocs.protocol.step import Made, Step, Task, has_heading
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.display import plain
from studyhall.core.messages import Message


def _plan(workspace: Workspace) -> list[Task]:
    layout, say = workspace.layout, workspace.say
    paths = {module: layout.modules.path(module) for module in workspace.stems(layout.modules)}

    def make() -> Made:
        rows = [
            (f"[{plain(module)}]({path})", _summary(workspace.folder.text(path)))
            for module, path in paths.items()
        ]
        blocks = (
            "# " + say("index_title"),
            say("index_intro", count=len(rows), dictionary=layout.dictionary, view=VIEW),
            grid((say("head_module"), say("head_contents")), rows),
        )
        return Made({layout.index: document(blocks)})

    return [Task("all", tuple(paths.values()), (layout.index,), make)]


def _summary(text: str) -> str:
    """Its first paragraph, and a warning that follows it."""
    paragraphs = [part for part in re.split(r"\n\s*\n", text.strip()) if not part.startswith("#")]
    wanted = paragraphs[:1] + [part[2:] for part in paragraphs[1:2] if part.startswith("> ")]
    return " ".join(" ".join(wanted).split())


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    if left_out := [module for module in workspace.stems(workspace.layout.modules) if module not in content]:
        return Message("codedocs.left_out", {"names": ", ".join(left_out)})
    return has_heading(workspace, path, content)


STEP = Step("index", _plan, _check)
