"""The files of a program that was pasted into a document, one below another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.program_files import MOST_FILES, is_file_name
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES, is_written_in
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.syntax import bare, outermost
from studyhall.sandbox.java_source import read_java

_NAME_ALONE = re.compile(
    r"(?P<sign>\s*(?:#{1,6}|//|/\*+)?)[\s*`=•【\[(（-]*(?:\d\d?[.、)）] ?)?"
    r"(?:(?i:file(?: ?name)?|文件名?) ?\d?[:： ] ?)?"
    r"[*`]*(?P<name>[\w$][\w$./-]{0,100}\.(?P<suffix>[a-z]{1,4}))[*`】\])）]* ?(?:文件)?"
    r"(?:的?(?:代码|内容)(?:如下)?)?[\s:：*/=-]*"
)
_DATA_SUFFIXES = {"txt", "csv", "json"}
_MAIN = re.compile(r"\b(?:int|void)\s+main\s*\(")
_PUBLIC_TYPE = re.compile(r"\bpublic\s+(?:\w+\s+){0,3}?(?:class|interface|enum|record)\s")
_JAVA_HEADER = re.compile(r"\b(?:package|import)\s[^;{}]*;")


@dataclass(frozen=True)
class ListedFiles:
    lines: dict[str, list[Line]]
    is_guess: bool
    """Comments gave the names, and may be no more than comments."""


def listed_files(lines: Sequence[Line], language: CodeLanguage, starter: Sequence[str]) -> ListedFiles | None:
    """By the lines that hold nothing but a file's name. `starter` has the names that the question gives."""
    named = {row: found for row, line in enumerate(lines) if (found := _heading(line, language))}
    # A name above a block may be repeated in its first comment.
    rows = [
        row
        for above, row in pairwise([-1, *named])
        if above < 0 or named[above]["name"] != named[row]["name"]
    ]
    if not 0 < len(rows) <= MOST_FILES or language == "sql":
        return None
    files = {named[row]["name"]: list(lines[row + 1 : end]) for row, end in pairwise([*rows, len(lines)])}
    above = list(lines[: rows[0]])
    if len(files) < len(rows) or not all(text_of(some) for some in files.values()):
        return None
    is_guess = any(_is_comment(lines[row], named[row]["sign"], lines[row + 1]) for row in rows)
    if looks_like_code(text_of(above), language):
        suffix = next(suffix for suffix, own in SUFFIX_LANGUAGES.items() if own == language)
        if f"main{suffix}" in files or language == "java":
            return None
        files = {f"main{suffix}": above} | files
    texts = {name: text_of(some) for name, some in files.items()}
    unasked = [name for name in files if name not in starter and not _is_asked_for(name, texts)]
    if is_guess and (len(files) < 2 or len(unasked) > 1):
        return None
    return ListedFiles(files, is_guess and language != "java")


def _heading(line: Line, language: CodeLanguage) -> re.Match[str] | None:
    found = _NAME_ALONE.fullmatch(line.text[:200])
    if not found or not is_file_name(found["name"]) or (line.fence is not None and not line.opens_block):
        return None
    is_data = found["suffix"] in _DATA_SUFFIXES and line.fence is None and not found["sign"][:1].isspace()
    return found if is_written_in(found["name"], language) or (is_data and "(" not in line.text) else None


def _is_comment(line: Line, sign: str, below: Line) -> bool:
    return bool(sign.strip()) and not (line.opens_block or below.opens_block or sign.startswith("##"))


def _is_asked_for(name: str, texts: dict[str, str]) -> bool:
    stem = re.escape(PurePosixPath(name).stem)
    use = (
        rf"\b{stem}\b"
        if name.endswith(".java")
        else rf"(?:import|from|require|include)\b.{{0,200}}\b{stem}\b"
    )
    return any(re.search(use, text) for other, text in texts.items() if other != name)


def start_first(files: dict[str, str], language: CodeLanguage, starter: Sequence[str]) -> dict[str, str]:
    def rank(name: str) -> tuple[bool, ...]:
        is_named = PurePosixPath(name).stem.lower() in ("main", "index")
        has_main = bool(_MAIN.search(bare(files[name], language)))
        is_asked = _is_asked_for(name, files)
        return is_written_in(name, language), name in starter[:1], has_main, is_named, not is_asked

    first = max(files, key=rank)
    return {first: files[first]} | files


def java_files(code: str) -> dict[str, str]:
    """A file for each public type. Nothing if one is there twice, as in a second attempt.

    A type with no `package` or `import` above it takes those of the one before.
    """
    outline = outermost(bare(code, "java"))
    edges: list[int] = []
    for public in _PUBLIC_TYPE.finditer(outline):
        closed = outline.rfind("}", 0, public.start()) + 1
        line_end = outline.find("\n", closed, public.start())
        edges.append(0 if not edges else closed if line_end < 0 else line_end)
    if len(edges) > MOST_FILES:
        return {}
    files, header = {}, ""
    for start, end in pairwise([*edges, len(code)]):
        own = [code[start:end][slice(*found.span())] for found in _JAVA_HEADER.finditer(outline[start:end])]
        text = code[start:end].strip("\n")
        text = text if own or not header else f"{header}\n{text}"
        header = "\n".join(own) or header
        package = re.search(r"\bpackage\s+([\w.]+)", header)
        files[
            "/".join([*(package[1].split(".") if package else []), f"{read_java(text).public_class}.java"])
        ] = text
    return files if len(files) == len(edges) and all(map(is_file_name, files)) else {}
