"""A notebook as lines. What its cells printed is no part of any answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

from studyhall.documents.archives import corrupt
from studyhall.documents.text import NOT_IN_XML
from studyhall.exams.papers.lines import Line, text_lines

_ATTACHMENT = re.compile(r"(?<=\]\()attachment:([^)\s]+)")


def notebook_lines(path: str, text: str) -> list[Line]:
    try:
        cells = json.loads(text)["cells"]
        return [line for number, cell in enumerate(cells) for line in _cell_lines(number, cell)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise corrupt(path) from None


def _cell_lines(number: int, cell: dict[str, Any]) -> Iterator[Line]:
    source = re.sub(r"\r\n?", "\n", NOT_IN_XML.sub("", "".join(cell.get("source", "")))).strip("\n")
    if cell["cell_type"] == "code":
        yield from (Line(text, fence="python", cell=number) for text in source.split("\n") if source.strip())
        return
    attachments = dict(cell.get("attachments") or {})

    def address(found: re.Match[str]) -> str:
        """Only once for each picture, however often it is named."""
        for kind, data in attachments.pop(found[1], {}).items():
            return f"data:{kind};base64,{''.join(''.join(data).split())}"
        return found[0]

    is_markdown = cell["cell_type"] == "markdown"
    yield from text_lines(_ATTACHMENT.sub(address, source), markdown=is_markdown, closed_only=True)
