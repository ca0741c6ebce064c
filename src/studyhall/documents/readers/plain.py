"""Text files, source files and notebooks."""

import json
import re
from collections.abc import Iterator
from typing import Any

from studyhall.documents.archives import corrupt, suffix_of
from studyhall.documents.model import Block, Document
from studyhall.documents.text import decode_text, tidy

SOURCE_LANGUAGES = {
    ".py": "python", ".java": "java", ".c": "c", ".h": "c", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp",
    ".hpp": "cpp", ".cs": "csharp", ".go": "go", ".rs": "rust", ".kt": "kotlin", ".scala": "scala",
    ".swift": "swift", ".rb": "ruby", ".php": "php", ".r": "r", ".lua": "lua", ".dart": "dart",
    ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "jsx",
    ".ts": "typescript", ".tsx": "tsx",
    ".vue": "vue", ".css": "css", ".scss": "scss", ".sql": "sql", ".sh": "bash", ".ps1": "powershell",
    ".bat": "batch", ".json": "json", ".xml": "xml", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml",
    ".ini": "ini", ".properties": "properties", ".gradle": "groovy", ".jsp": "jsp", ".tex": "latex",
}  # fmt: skip

_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def read_text(name: str, data: bytes) -> Document:
    """Empty lines end a paragraph. Line breaks and indentation are kept, since any line may be code."""
    blocks = []
    for part in re.split(r"\n\n+", "\n".join(line.rstrip() for line in decode_text(name, data).split("\n"))):
        lines = tidy(part).strip("\n").split("\n")
        if len(lines) > 1 and _underlines(lines[1], lines[0]):
            blocks.append(Block("heading", lines[0].strip(), level="=-~".index(lines[1][0]) + 1))
            lines = lines[2:]
        if any(lines):
            blocks.append(Block("paragraph", "\n".join(lines)))
    return Document(name, "text", tuple(blocks))


def _underlines(line: str, title: str) -> bool:
    """Three tildes under a longer line are a fence round code."""
    return _UNDERLINE.fullmatch(line) is not None and (line != "~~~" or len(title.strip()) <= len(line))


def read_source(name: str, data: bytes) -> Document:
    code = decode_text(name, data).rstrip().lstrip("\n")
    return Document(name, "source", (Block("code", code, language=SOURCE_LANGUAGES[suffix_of(name)]),))


def read_notebook(name: str, data: bytes) -> Document:
    try:
        notebook = json.loads(decode_text(name, data))
        language = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python"))
        blocks = tuple(block for cell in notebook["cells"] for block in _cell(name, cell, language))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise corrupt(name) from None
    return Document(name, "notebook", blocks)


def _cell(name: str, cell: dict[str, Any], language: str) -> Iterator[Block]:
    from studyhall.documents.readers.markdown import parse_markdown

    source = "".join(cell.get("source", ""))
    if cell["cell_type"] != "code":
        yield from parse_markdown(name, source).blocks
    elif source.strip():
        yield Block("code", source.strip("\n"), language=language)
        if printed := "\n".join(filter(None, map(_output, cell.get("outputs", [])))):
            yield Block("code", printed)


def _output(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        return f"{output.get('ename')}: {output.get('evalue')}"
    text = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return _TERMINAL_COLOUR.sub("", text).rstrip()
