"""What can be told of a program's lines without compiling it, even with prose around them."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.program_parts import code_parts
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.sql_text import SQL_TEXT, foreign_sql
from studyhall.sandbox.runs import ProgramLanguage

_QUOTED = r""""(?>(?:\\.|[^"\\\n])*)"?|'(?>(?:\\.|[^'\\\n])*)'?"""
_PYTHON_TEXT = re.compile(rf"#.*|\"{{3}}(?s:.*?)\"{{3}}|'{{3}}(?s:.*?)'{{3}}|{_QUOTED}")
_C_TEXT = re.compile(rf"//.*|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))|\"{{3}}(?s:.*?)\"{{3}}|{_QUOTED}")
JAVASCRIPT_VALUES = (
    r"`(?:\\.|[^`\\]){0,5000}`|(?:(?<=[(,=:\[!&|?])|(?<=[,=:&|?] )|(?<=return ))"
    r"/(?![/*])(?:\\.|\[(?:\\.|[^]\\\n]){0,80}]|[^/\[\\\n]){1,200}/"
)
"""Templates, and the regular expressions that a slash opens where a value is due."""
_JAVASCRIPT_TEXT = re.compile(rf"//.*|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))|{JAVASCRIPT_VALUES}|{_QUOTED}")
_PLAIN = str.maketrans("“”‘’（）｛｝【】", "\"\"''(){}[]")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_PYTHON_STATEMENT = re.compile(
    r"[@%!]|[rf]?\"|[\w.]+ ?(?:\(|\[.*[=(])|[\w.,*()\[\] ]*(?:: ?[\w.\[\], |]+)?\W{0,2}="
)
_C_LINE = re.compile(r"#\s*[a-z]|@|template\b|.*[;{}]$")
_JAVASCRIPT_LINE = re.compile(
    r"""(?:const|let|var|function|class|import|export|if|else|for|while|do|try|switch|throw|async|await)\b"""
    r"""|[\w$.]+ ?(?:[(\["]|\W{0,3}=|\+\+|--)|[.;?:(){}\[\]"&|+]|#!|.*[;{}]$"""
)


def bare(code: str, language: CodeLanguage) -> str:
    """The code with spaces for its comments and quotes for its strings. Everything keeps its place."""

    def blanked(text: re.Match[str]) -> str:
        if text.lastgroup == "unclosed":
            return text[0]
        return re.sub(r"[^\n]", " " if text[0][0] in "#/-" else '"', text[0])

    return _text_in(language).sub(blanked, code)


def _text_in(language: CodeLanguage) -> re.Pattern[str]:
    match language:
        case "python":
            return _PYTHON_TEXT
        case "c" | "cpp" | "java":
            return _C_TEXT
        case "javascript":
            return _JAVASCRIPT_TEXT
        case "sql":
            return SQL_TEXT
        case _:
            assert_never(language)


def outermost(bare_code: str) -> str:
    """With spaces for all that is between braces."""
    pieces, depth = [], 0
    for piece in re.split(r"([{}])", bare_code):
        depth = max(depth - (piece == "}"), 0)
        pieces.append(" " * len(piece) if depth else piece)
        depth += piece == "{"
    return "".join(pieces)


@dataclass
class _Bracket:
    row: int
    closed: bool = False


def enclosures(texts: Sequence[str], language: CodeLanguage) -> list[int]:
    """For each line, the row that opens the string, comment or brackets in which it begins, or -1.

    What is never closed encloses nothing, so a forgotten brace does not take the next question with it.
    """
    # The bracket of `5)` closes nothing.
    numbers = [leading_number(text) for text in texts]
    rests = [text[n.end :] if n and n.style == ")" else text for text, n in zip(texts, numbers, strict=True)]
    code = "\n".join(rests).translate(_PLAIN)
    opened, row, position = [-1] * len(texts), 0, 0
    for found in _text_in(language).finditer(code):
        row, position = row + code.count("\n", position, found.start()), found.start()
        if found.lastgroup != "unclosed":
            inner = found[0].count("\n")
            opened[row + 1 : row + 1 + inner] = [row] * inner
    stacks: dict[str, list[_Bracket]] = {opener: [] for opener in _OPENERS.values()}
    innermost = []
    for row, text in enumerate(bare(code, language).split("\n")):
        innermost.append([stack[-1] for stack in stacks.values() if stack])
        for mark in re.findall(r"[(){}\[\]]", text):
            if mark in stacks:
                stacks[mark].append(_Bracket(row))
            elif stack := stacks[_OPENERS[mark]]:
                stack.pop().closed = True
    return [
        max([start, *(bracket.row for bracket in brackets if bracket.closed)])
        for start, brackets in zip(opened, innermost, strict=False)
    ]


def foreign_line(code: str, language: CodeLanguage) -> str | None:
    """The first line between the program's statements that is no statement, such as a remark or output."""
    if language == "sql":
        return foreign_sql(code)
    return next(filter(None, (_foreign_in(part.text, language) for part in code_parts(code, language))), None)


def _foreign_in(code: str, language: ProgramLanguage) -> str | None:
    texts, bares = code.split("\n"), bare(code, language).split("\n")
    inside = enclosures(texts, language)
    rows = [row for row, text in enumerate(bares) if text.strip()]
    lines = ["", *(bares[row].rstrip() for row in rows), ""]
    for at, row in enumerate(rows):
        above, text, below = lines[at : at + 3]
        if inside[row] < 0 and not above.endswith("\\") and not _is_statement(above, text, below, language):
            return texts[row]
    return None


def _is_statement(above: str, text: str, below: str, language: ProgramLanguage) -> bool:
    match language:
        case "python":
            word = re.split(r"\W", text, maxsplit=1)[0]
            known = text[0].isspace() or keyword.iskeyword(word) or word in {"print", "match"}
            return known or bool(_PYTHON_STATEMENT.match(text[:200]))
        case "c" | "cpp" | "java":
            return bool(_C_LINE.match(text.strip())) or below.lstrip().startswith("{")
        case "javascript":  # its semicolons may be left out
            return bool(_JAVASCRIPT_LINE.match(text.strip())) or above.endswith((*"=>+-*?:,&|", "else"))
        case _:
            assert_never(language)
