"""Finds where a program uses a name that its question forbids, as in "without using sort".

Pygments is not used to tell code from comments: its C and Java lexers take quadratic time on some texts.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import assert_never

from studyhall.exams.papers.program_parts import code_parts
from studyhall.exams.papers.program_tests import CodeLanguage

_PYTHON_TEXT = re.compile(
    r"""#[^\n]*|(?P<formatted>\b(?:fr?|rf))?(?P<quote>"{3}|'{3}|["'])(?:\\.|.)*?(?:(?P=quote)|\Z)""",
    re.I | re.S,
)
_C_TEXT = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<quote>"{3}|"|(?<!\d)')(?:\\.|.)*?(?:(?P=quote)|\Z)""", re.S
)
_JAVASCRIPT_TEXT = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[`{}]"""
    # A slash where a value is due opens a regular expression.
    r"|(?:(?<=[(,=:\[!&|?;>])|(?<=\breturn))\s{0,40}/(?![/*])"
    r"(?:\\.|\[(?:\\.|[^]\\\n]){0,80}]|[^/\[\\\n]){1,200}/",
    re.S,
)
_TEMPLATE_REST = re.compile(r"(?:\\.?|[^`\\])*?(?:`|(?P<field>\$\{)|\Z)", re.S)
_SQL_COMMENT = r"(?:--|#(?!>))[^\n]*|/\*.*?(?:\*/|\Z)"
_SQL_TEXT = re.compile(rf"""{_SQL_COMMENT}|'[^']*'|"[^"]*"|`[^`]*`|(?P<open>['"`])""", re.S)
_MYSQL_TEXT = re.compile(rf"""{_SQL_COMMENT}|(?P<quote>['"`])(?:\\.|.)*?(?:(?P=quote)|\Z)""", re.S)
_AFTER_AS = {"select", "with", "values"}
_FIELD_OR_CHARACTER = re.compile(r"\{\{|(\{[^{}]*\})|.", re.S)
_DECLARES = r"(?:for|int|long|float|double|char|let|const|var) |(?:def|function) \w+\("
_STATEMENTS = {"for", "while", "if", "switch", "catch", "function"}
"""In C's family these look like the definition of a function."""


def forbidden_uses(source: str, language: CodeLanguage, names: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Where each name is first used, other than for the student's own function or variable."""
    if not names:
        return {}
    code, modules = "", set()
    for part in code_parts(source, language):  # a string that is left open ends with its file
        code = code.ljust(part.start) + code_only(part.text, language)
        modules.add(PurePosixPath(part.name).stem)
    if language == "sql":
        return {name: span for name in names if (span := _first_in_sql(code, name))}
    # The type before a method cannot be known from the text, so `list.sort` forbids every `.sort`.
    words = {name: re.findall(r"\w+", name)[-1] for name in names}
    return {name: span for name, word in words.items() if (span := _first_use(code, word, word in modules))}


def code_only(text: str, language: CodeLanguage) -> str:
    """With spaces for its comments and strings."""
    match language:
        case "python":
            return _PYTHON_TEXT.sub(_blanked, text)
        case "c" | "cpp" | "java":
            return _C_TEXT.sub(_blanked, text)
        case "javascript":
            return _javascript_only(text)
        case "sql":  # only MySQL takes a backslash for an escape
            is_standard = not any(found["open"] for found in _SQL_TEXT.finditer(text))
            return (_SQL_TEXT if is_standard else _MYSQL_TEXT).sub(_blanked, text)
        case _:
            assert_never(language)


def _blanked(text: re.Match[str]) -> str:
    if text.groupdict().get("formatted"):
        return _FIELD_OR_CHARACTER.sub(lambda part: part[1] or " " * len(part[0]), text[0])
    return " " * len(text[0])


def _javascript_only(text: str) -> str:
    """A template's fields are code, and may hold templates of their own."""
    kept, position = [], 0
    in_field: list[bool] = []  # for each brace that is open
    while found := _JAVASCRIPT_TEXT.search(text, position):
        start, end, shown = *found.span(), ""
        if found[0] == "`" or (found[0] == "}" and in_field and in_field.pop()):
            rest = _TEMPLATE_REST.match(text, end)
            assert rest
            end = rest.end()
            in_field += [True] if rest["field"] else []
        elif found[0] in "{}":
            shown = found[0]
            in_field += [False] if shown == "{" else []
        kept += [text[position:start], shown.ljust(end - start)]
        position = end
    return "".join(kept) + text[position:]


def _first_in_sql(code: str, name: str) -> tuple[int, int] | None:
    """A word after a dot or `AS` is a column's name, unless it is called."""
    phrase = r"\s+".join(re.findall(r"\w+", name.rpartition(".")[2]))
    is_alias = name.lower() not in _AFTER_AS and re.search(rf"\bas\s+{phrase}\b(?!\s*\()", code, re.I)
    called = r"(?=\s*\()" if is_alias or name.endswith("()") else ""
    found = re.search(rf"(?<![\w.@$]){phrase}\b{called}", code, re.I)
    return found.span() if found else None


def _first_use(code: str, word: str, is_own_file: bool) -> tuple[int, int] | None:
    definition = rf"\b(?:def|class|struct) +{word}\b|[\w*&>\]] {{0,8}}\b{word} *\([^(){{}};]*\)\s*\{{"
    in_javascript = (
        rf"\bfunction[ *]+{word}\b|(?m:^)[ \t]{{0,40}}{word} ?\([^(){{}};]*\) ?\{{"
        rf"|\b(?:const|let|var) +{word} *= *(?:async +)?(?:function\b|(?:\([^()]*\)|\w+) *=>)"
    )
    own_function = word not in _STATEMENTS and re.search(f"{definition}|{in_javascript}", code)
    assigned = rf"\b{word}(?:, ?\w+){{0,8}}\s*[-+*/]?=(?!=)"
    declared = rf"\b(?:{_DECLARES})(?:\w+, ?){{0,8}}{word}\b"
    own_variable = is_own_file or re.search(f"{assigned}|{declared}", code)
    for found in re.finditer(rf"\b{word}\b(?=(\s*\()?)", code):
        before = code[max(found.start() - 5, 0) : found.start()]
        is_member = before.endswith((".", "::", "->")) and before not in ("self.", "this.")
        if (is_member or not own_function) and (found[1] or not own_variable):
            return found.span()
    return None
