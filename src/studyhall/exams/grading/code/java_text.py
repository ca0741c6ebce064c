"""Makes source files of a student's Java text. Every line keeps its number."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from studyhall.exams.papers.program_files import MOST_FILES

METHODS_CLASS = "StudyhallAnswer"
_HEADINGS = ("package", "import")
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?>(?:[^"\\\n]|\\.)*)"?|\'(?>(?:[^\'\\\n]|\\.)*)\'?'
    r"|(?P<kept>[\w$.*]+|[{};()@])",
    re.DOTALL,
)
_KINDS = {"class", "interface", "enum", "record"}
_NEVER_CLASH = {"java.util.*", "java.io.*", "java.math.*", "java.text.*"}
_ONLY_WITHIN_A_CLASS = {"static", "private", "protected"}


@dataclass(frozen=True)
class TopLevel:
    """A declaration that is within no other."""

    kind: Literal["package", "import", "type", "member"]
    name: str
    words: tuple[str, ...]
    """Those outside its brackets."""
    start: int
    end: int

    @property
    def is_public_type(self) -> bool:
        return self.kind == "type" and "public" in self.words


def declarations(source: str) -> list[TopLevel]:
    return [_declaration(*part) for part in _parts(source) if part[0]]


def _parts(source: str) -> Iterator[tuple[tuple[str, ...], int, int]]:
    words: list[str] = []
    start, depth = None, 0
    for found in _TOKEN.finditer(source):
        if not (token := found["kept"]):
            continue
        start = found.start() if start is None else start
        depth = max(depth + (token in "{(") - (token in "})"), 0)
        if depth == 0 and token in ";}":
            yield tuple(words), start, found.end()
            words, start = [], None
        elif depth == 0 and token not in "@)":
            words.append(token)
    if start is not None:
        yield tuple(words), start, len(source)


def _declaration(words: tuple[str, ...], start: int, end: int) -> TopLevel:
    if words[0] in _HEADINGS:
        name = "".join(word for word in words[1:] if word != "static")
        return TopLevel("package" if words[0] == "package" else "import", name, words, start, end)
    for word, name in pairwise(words):
        if word in _KINDS and name.replace("$", "_").isidentifier() and len(name) < 60:
            return TopLevel(
                "type" if _ONLY_WITHIN_A_CLASS.isdisjoint(words) else "member", name, words, start, end
            )
    return TopLevel("member", "", words, start, end)


def package_of(source: str) -> str:
    first = next((_declaration(*part) for part in _parts(source) if part[0]), None)
    return first.name if first and first.kind == "package" else ""


def types_in(source: str) -> set[tuple[str, str]]:
    """The package and the name of each."""
    package = package_of(source)
    return {(package, one.name) for one in declarations(source) if one.kind == "type"}


def blanked(source: str, spans: Sequence[tuple[int, int]]) -> str:
    """The spans are in order, and do not overlap."""
    parts, done = [], 0
    for start, end in spans:
        parts += [source[done:start], re.sub(r"[^\n]", " ", source[start:end])]
        done = end
    return "".join(parts) + source[done:]


def without_types(source: str, names: Collection[str]) -> str:
    found = declarations(source) if names else []
    return blanked(
        source, [(one.start, one.end) for one in found if one.kind == "type" and one.name in names]
    )


def in_package(source: str, package: str, old: str) -> str:
    """Moved from the package `old`. Either may be the one with no name."""
    gone = [
        (one.start, one.end)
        for one in declarations(source)
        if one.kind == "package" or (old and one.kind == "import" and one.name.rpartition(".")[0] == old)
    ]
    return (f"package {package}; " if package else "") + blanked(source, gone)


def with_imports_of(setup: str, source: str, own_types: Collection[str]) -> str:
    """The standard library's, as if they stood above it. None is lent that could clash with its own."""
    given = [one for one in declarations(setup) if one.kind == "import" and one.name.startswith("java.")]
    if not given:
        return source
    found = declarations(source)
    imported = {one.name for one in found if one.kind == "import"}
    whole = {name for name in (*imported, *(one.name for one in given)) if name.endswith("*")}
    may_clash = not whole.isdisjoint(imported) and not whole <= _NEVER_CLASH
    words = set(re.findall(r"[\w$]+", source)) - {name.rpartition(".")[2] for name in imported} - {*own_types}
    lent = [
        " ".join(setup[one.start : one.end].split()) + " "
        for one in given
        if one.name not in imported
        and (not may_clash if one.name in whole else one.name.split(".")[-1] in words)
    ]
    at = found[0].end if found and found[0].kind == "package" else 0
    return source[:at] + "".join(lent) + source[at:]


def split_files(source: str) -> list[tuple[str | None, str]]:
    """The files that were pasted one after another, each with the name of its public class."""
    files: list[list[TopLevel]] = [[]]
    has_type = has_public = False
    for one in declarations(source):
        is_heading = one.kind in _HEADINGS
        if (is_heading and has_type) or (one.is_public_type and has_public):
            if len(files) == MOST_FILES:
                return [(None, source)]
            shared = {"package": (), "import": ("package",)}.get(one.kind, _HEADINGS)
            files.append([earlier for earlier in files[-1] if earlier.kind in shared])
            has_type = has_public = False
        files[-1].append(one)
        has_type, has_public = has_type or not is_heading, has_public or one.is_public_type
    names = [next((one.name for one in file if one.is_public_type), None) for file in files]
    if len(files) == 1:
        return [(names[0], source)]
    return [(name, _only(source, file)) for name, file in zip(names, files, strict=True)]


def _only(source: str, kept: Sequence[TopLevel]) -> str:
    parts, done = [], 0
    for one in kept:
        parts += ["\n" * source.count("\n", done, one.start), source[one.start : one.end]]
        done = one.end
    return "".join(parts) + "\n"


def in_a_class(source: str) -> str:
    """Methods and fields that stand on their own get a class round them, which tests can extend."""
    found = [one for one in declarations(source) if one.kind not in _HEADINGS]
    members = [one for one in found if one.kind == "member"]
    if not members or (len(members) < len(found) and all(source[one.end - 1] != "}" for one in members)):
        return source
    parts, done = [source[: found[0].start], f"import java.util.*; class {METHODS_CLASS} {{ "], found[0].start
    for one in found:
        text = source[one.start : one.end]
        parts += [
            source[done : one.start],
            re.sub(r"\bprivate\b", " " * 7, text, count=1) if "private" in one.words else text,
        ]
        done = one.end
    return "".join(parts) + source[done:] + "\n}\n"
