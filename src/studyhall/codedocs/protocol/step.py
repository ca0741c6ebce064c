"""What a step is. It knows no other step: they meet only in files."""

from collections.abc import Callable
from dataclasses import dataclass

from studyhall.codedocs.protocol.records import digest
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.messages import Message

REVISION = "1"
"""Part of every digest. Raise it when the documents change, so that old ones are made again."""
MODEL = "model "
"""It leads the name of a maker that is a model."""


@dataclass(frozen=True)
class Made:
    files: dict[str, str]
    maker: str = ""


@dataclass(frozen=True)
class Task:
    """A piece of a step that is redone, or fails, on its own: one page, one module."""

    key: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    """Paths, or patterns if the task decides how many files it makes."""
    make: Callable[[], Made]
    basis: str = ""
    """Whatever else the outputs depend on, such as the digest of the source."""
    maker: str = ""
    """The model that would write it now."""

    def digest(self, workspace: Workspace) -> str:
        """Raises if an input is missing or empty."""
        parts: list[str | bytes] = [REVISION, workspace.language, self.basis]
        for path in self.inputs:
            content = workspace.folder.read(path)
            if not content or content.isspace():
                raise workspace.missing(path)
            parts += [path, content]
        return digest(parts)


def has_heading(workspace: Workspace, path: str, content: str) -> Message | None:
    lines = [line for line in content.splitlines() if line.strip()]
    return (
        None
        if len(lines) > 1 and any(line.startswith("#") for line in lines)
        else Message("codedocs.no_document")
    )


@dataclass(frozen=True)
class Step:
    name: str
    plan: Callable[[Workspace], list[Task]]
    """Writes nothing. Raises if what the step reads is not there."""
    check: Callable[[Workspace, str, str], Message | None] = has_heading
    """What is wrong with an output, given its path and content."""
    before: Callable[[Workspace], None] = lambda workspace: None
    after: Callable[[Workspace], None] = lambda workspace: None
