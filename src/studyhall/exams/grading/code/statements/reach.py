"""Lets a test's statements reach what an answer defines, and keeps the answer's macros out of them."""

import re

from studyhall.exams.grading.code.forbidden import code_only
from studyhall.exams.grading.code.java_text import METHODS_CLASS, blanked, declarations

_PLAIN_CALL = re.compile(
    r"(?<![\w.$])(?<!new )(?!(?:if|for|while|switch|catch|synchronized)\b)([a-z_]\w*)\s*\("
)
_METHOD = re.compile(r"(?<![\w$.])([\w$]+)\s{0,9}\([^(){};]{0,400}\)[\w\s,.]{0,200}\{")
_PRIVATE = re.compile(r"\b(private)\b[^(){};=]{0,200}?([\w$]+)\s{0,9}\(")
_C_TYPE = r"\b(?:int|char|short|long|float|double|bool|void|unsigned|auto|string|size_t|struct \w+)\b"
_DECLARED = (
    r"\b(?!(?:return|case|else|sizeof|new|delete|throw|do)\b)\w+\s+(\w+)\s*[\[=;,({:]",
    rf"{_C_TYPE}[\s*&]+(\w+)\s*[\[=;,(:]",
    r"\w<[\w\s,:<>*]{1,80}>[\s*&]*(\w+)",
    r"\b(\w+)\s*(?:\[\w*\]\s*){0,4}=(?!=)",
    r"(?:\.|->)\s*([^\W\d]\w*)",
)
_DECLARATION = re.compile(rf"{_C_TYPE}[\s*&]+\w([^;(){{}}]{{0,400}});")
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?![\w(])", re.M)


def class_of_methods(source: str, statements: str) -> tuple[str, str]:
    """The Java class that holds the methods which the tests call by their bare names, for them to extend.

    With it comes the source, in which those methods are no longer private.
    """
    called, code = set(_PLAIN_CALL.findall(statements)), code_only(source, "java")
    found = []
    for one in declarations(source):
        if one.kind != "type" or "class" not in one.words or "abstract" in one.words:
            continue
        if one.name == METHODS_CLASS:
            return one.name, source
        body = code[one.start : one.end]
        constructors = re.findall(rf"(?<!new )\b{re.escape(one.name)} ?\(\s*(\)?)", body)
        if (held := called.intersection(_METHOD.findall(body))) and (not constructors or any(constructors)):
            found.append((len(held), one))
    if not found:
        return "", source
    one = max(found, key=lambda pair: pair[0])[1]
    final = re.compile(r"\bfinal\b").search(code, one.start, code.find("{", one.start))
    private = [
        part.span(1) for part in _PRIVATE.finditer(code, one.start, one.end) if part[2] in {*called, one.name}
    ]
    return one.name, blanked(source, [final.span(), *private] if final else private)


def constants_in(source: str) -> set[str]:
    """The C macros that take no arguments."""
    return set(_MACRO.findall(source))


def shielded(function: str, statements: str, constants: set[str]) -> str:
    """A test's C function, without the `constants` that are named like its own variables."""
    code = code_only(statements, "c")
    own = {name for pattern in _DECLARED for name in re.findall(pattern, code)}
    own |= {name for rest in _DECLARATION.findall(code) for name in re.findall(r",[\s*&]*(\w+)", rest)}
    names = sorted(own & constants)
    before = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in names)
    return before + function + "".join(f'\n#pragma pop_macro("{name}")' for name in names)
