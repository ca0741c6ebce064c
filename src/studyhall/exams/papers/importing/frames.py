"""A teacher's program with a place for the answer, as a question's `setup` and a test's `code`."""

import ast
import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
    r"|(?P<directive>^[ \t]*#(?:[^\n\\]|\\.)*)|[{};]",
    re.S | re.M,
)
_MAIN = re.compile(r"[^{(]*\bmain\s*\([^{]*\{(.*)\}", re.S)
_ONLY_STARTS = re.compile(r"\s*(?:\w+ (\w+) = new \w+\(\);\s*\1|new \w+\(\))\.(\w+)\(\);\s*")
_CLASS = re.compile(r"[^{(]*\bclass\s+(\w+)\s*\{(.*)\}", re.S)


@dataclass(frozen=True)
class Surround:
    setup: str
    code: str = ""


def top_level(source: str) -> list[str]:
    """The declarations and directives of C, C++ or Java, without comments."""
    source = _TOKEN.sub(lambda token: " " if token["comment"] else token[0], source)
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(source):
        depth += (token[0] == "{") - (token[0] == "}")
        is_type = token[0] == "}" and re.match(r"[ \w,*]*;", source[token.end() : token.end() + 60])
        is_end = token["directive"] or token[0] == ";" or (token[0] == "}" and not is_type)
        if is_end and not depth:
            parts.append(source[start : token.end()].strip())
            start = token.end()
    return [part for part in (*parts, source[start:].strip()) if part]


def frame_of(language: str, before: str, after: str, *, prototypes: str = "") -> Surround | None:
    """None if the two would not do the same. `prototypes` declare the functions of an answer in C."""
    depth = sum((token[0] == "{") - (token[0] == "}") for token in _TOKEN.finditer(before))
    if language == "python":
        is_whole = not before.rpartition("\n")[2] and all(map(_is_python, (before, after)))
        return Surround(_trimmed(before), _trimmed(after)) if is_whole else None
    if language == "java":
        return _for_java(before, after, depth) if depth in {0, 1} else None
    if depth:
        return None
    if language == "javascript":
        return Surround(_trimmed(before), _trimmed(after))
    parts = top_level(after)
    bodies = [main[1] for part in parts if (main := _MAIN.fullmatch(part))]
    others = [part for part in parts if not _MAIN.fullmatch(part)]
    if language == "cpp" and not all(part.startswith("#include") for part in others):
        return None  # they may use the answer's classes
    setup = "\n".join(filter(None, (_trimmed(before), prototypes if others else "", *others)))
    code = re.sub(r"\breturn\s*\(?0\)?\s*;\s*$", "", "".join(bodies))
    return None if re.search(r"\breturn\b", code) else Surround(setup, _trimmed(code) or ";" * len(bodies))


def _for_java(before: str, after: str, depth: int) -> Surround | None:
    parts = top_level(before + after)
    imports = "".join(f"{part}\n" for part in parts if part.startswith("import "))
    types = [part for part in parts if not part.startswith("import ")]
    starting = [part for part in types if re.search(r"\bvoid\s+main\s*\(", part)]
    code = _statements_of(starting[0]) if len(starting) == 1 else None
    if code is None:
        return None if depth else Surround(_trimmed(before + after))
    others = "\n".join(part for part in types if part not in starting)
    return Surround(imports + others, imports + code)


def _statements_of(definition: str) -> str | None:
    """Those that a class runs, if that is all it is for."""
    if not (whole := _CLASS.fullmatch(definition)):
        return None
    members = top_level(whole[2])
    code = "".join(main[1] for member in members if (main := _MAIN.fullmatch(member)))
    others = [member for member in members if not _MAIN.fullmatch(member)]
    if started := _ONLY_STARTS.fullmatch(code):
        method = re.compile(rf"[^{{(]*\b{started[2]}\s*\(\)[^{{]*\{{(.*)\}}", re.S)
        code = "".join(found[1] for member in others if (found := method.fullmatch(member)))
        others = [member for member in others if not method.fullmatch(member)]
    others = [member for member in others if not re.match(r"[\w ]* SEPARATOR =", member)]
    uses_class = re.search(rf"\b(?:{whole[1]}|SEPARATOR)\b|\bargs\s*[.\[]", code)
    return None if others or uses_class else _trimmed(code) or ";"


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _trimmed(code: str) -> str:
    return re.sub(r"\A\s*\n", "", code.rstrip())
