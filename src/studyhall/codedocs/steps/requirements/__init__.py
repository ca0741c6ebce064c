"""Step 3: each page's business requirements, for a reader who does not code."""

from functools import partial

from studyhall.codedocs.prose import document
from studyhall.codedocs.protocol.step import MODEL, Made, Step, Task, has_heading
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.codedocs.steps.requirements.writing import RequirementsWriter
from studyhall.core.display import plain
from studyhall.core.messages import Message


def _plan(workspace: Workspace) -> list[Task]:
    layout, writer = workspace.layout, workspace.writer
    maker = f"{MODEL}{writer.gateway.model_for('answering')}" if writer else ""
    return [
        Task(
            stem,
            (layout.chains.path(stem), layout.features.path(stem)),
            (layout.requirements.path(stem),),
            partial(_make, workspace, stem, maker),
            maker=maker,
        )
        for stem in workspace.stems(layout.features)
    ]


def _make(workspace: Workspace, stem: str, maker: str) -> Made:
    path, page = workspace.layout.requirements.path(stem), workspace.page(stem)
    prose, settled = None, True
    if workspace.writer:
        from studyhall.codedocs.steps.requirements.polish import polish  # the model client is slow to import

        prose, settled = polish(workspace, workspace.writer, page, path)
    content = document(RequirementsWriter(workspace, page, stem, prose).blocks())
    return Made({path: content}, maker if settled else "")


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    page, squeezed = workspace.page(workspace.layout.requirements.stem(path)), "".join(content.split())
    labels = (
        feature.label for feature in page.features if feature.requests and not feature.label.startswith("(")
    )
    spellings = {label: ("".join(form.split()) for form in (label, plain(label))) for label in labels}
    if left_out := [
        label for label, forms in spellings.items() if not any(form in squeezed for form in forms)
    ]:
        return Message("codedocs.left_out", {"names": ", ".join(left_out)})
    return has_heading(workspace, path, content)


STEP = Step("requirements", _plan, _check)
