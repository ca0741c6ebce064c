"""Undoes what a word processor or an input method did to code. Every change is reported."""

import ast
import keyword
import re
import textwrap
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import assert_never

from studyhall.core.language import HAN
from studyhall.core.messages import Message
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.sql_text import (
    looks_like_sql,
    without_console,
    without_full_stop,
    without_sentences,
)
from studyhall.exams.sheets.syntax import JAVASCRIPT_VALUES

_DOUBLE, _SINGLE = '"“”„＂', "'‘’＇"
_STRAIGHT = str.maketrans(_DOUBLE + _SINGLE, '"' * len(_DOUBLE) + "'" * len(_SINGLE))
_SPACES = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2009\u202f", " ") | dict.fromkeys("\u200b\u2060\ufeff", "")
)
_PUNCTUATION = str.maketrans(
    {chr(point): unicodedata.normalize("NFKC", chr(point)) for point in range(0xFF01, 0xFF5F)}
    | {"–": "-", "−": "-", "—": "--", "…": "...", "。": ".", "【": "[", "】": "]", "《": "<", "》": ">"}
    | {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->"}
)
_STRINGS = "|".join(
    [
        *(rf"[{quotes}]{{3}}(?s:.*?)(?:[{quotes}]{{3}}|\Z)" for quotes in (_DOUBLE, _SINGLE)),
        r'"(?:\\.|[^"\\\n])*"',
        r"'(?:\\.|[^'\\\n])*'",
        *(rf"[{quotes}](?:\\.|[^{quotes}\\\n])*[{quotes}]" for quotes in (_DOUBLE, _SINGLE)),
    ]
)
_PYTHON_TOKEN = re.compile(rf"(#.*|(?<!\\)(?:{_STRINGS}))")
_C_TOKEN = re.compile(rf"(//.*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\\)(?:{_STRINGS}))")
_JAVASCRIPT_TOKEN = re.compile(rf"(//.*|/\*(?s:.*?)(?:\*/|\Z)|{JAVASCRIPT_VALUES}|(?<!\\)(?:{_STRINGS}))")
_SQL_TOKEN = re.compile(
    rf"((?:--|#(?!>)).*|/\*(?s:.*?)(?:\*/|\Z)|`[^`\n]*`|'[^'\n]*'|\"[^\"\n]*\""
    rf"|[{_SINGLE}][^{_SINGLE}\n]*[{_SINGLE}]|[{_DOUBLE}][^{_DOUBLE}\n]*[{_DOUBLE}])"
)
_DASH_FOR_COMMENT = re.compile(r"(?m)^([ \t]*)[–—]+(?= ?[^\d\s(]| ?\d+[.、)])")
_WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_OPENING_WORD = re.compile(r"(?m)^[ \t]*([A-Z][a-z0-9_]*)\b(?=(.{0,4}))")
_PYTHON_WORDS = frozenset({*keyword.kwlist, "print", "input"})
_C_WORDS = frozenset(
    """int long short char float double void bool boolean unsigned const static struct class public
    private if else for while do switch case default break continue return import using try catch
    printf scanf puts cout cin std
    """.split()  # noqa: SIM905
)
_JAVASCRIPT_WORDS = frozenset(
    """const let var function class if else for while do switch case default break continue return try catch
    throw import export async await console require process module
    """.split()  # noqa: SIM905
)
_JAVASCRIPT_SIGN = re.compile(
    r"(?m)^\s*(?:(?:export )?(?:(?:const|let|var) .{1,80}=|(?:async )?function\b.*\(|default |class .*\{)"
    r"|[\w$.]+\(.*[{(,]\s*$)",
    re.I,
)
_CODE_SIGN = re.compile(
    r"(?m)^\s*(?:#include|(?:def|class|import|from|for|while|if|public|int|void|return) .*[:;{})]\s*$"
    r"|def \w+\(.*\):|from [\w.]+ import [\w*(]|import \w+$"
    r"|[\w.\[\]]+ ?[-+*]?= ?\S|[A-Za-z_][\w.]*[(（].*[)）];?\s*$)",
    re.I,
)
_PROSE = re.compile(
    rf"[-—（]*[{HAN}][^=(){{}}\[\];#\"'“”]*|[A-Z][a-z']*,?(?: [A-Za-z']+,?){{1,60}}[.!:]?"
    r"|Thanks[.!]?|[-=_*—]{3,}"
)
_OUTPUT_LABEL = re.compile(
    r"(?:(?:程序)?(?:运行|输出|测试|执行)(?:结果|截图|示例)(?:如下)?|输出|(?:解题)?思路|说明|解释"
    r"|(?:Sample |Example )?(?:Output|Result|Explanation))\s*(?:[:：]|$)"
)


@dataclass(frozen=True)
class _Spelling:
    token: re.Pattern[str]
    """Its strings and comments."""
    reserved: frozenset[str] | None
    """The words that no program begins with a capital. None if case does not matter."""


def _spelling(language: CodeLanguage) -> _Spelling:
    match language:
        case "python":
            return _Spelling(_PYTHON_TOKEN, _PYTHON_WORDS)
        case "c" | "cpp" | "java":
            return _Spelling(_C_TOKEN, _C_WORDS)
        case "javascript":
            return _Spelling(_JAVASCRIPT_TOKEN, _JAVASCRIPT_WORDS)
        case "sql":
            return _Spelling(_SQL_TOKEN, None)
        case _:
            assert_never(language)


def looks_like_code(text: str, *languages: CodeLanguage) -> bool:
    """In one of these languages. With none, in Python or C's family."""
    openings = "\n".join(line[:200] for line in text.split("\n") if line.strip())

    def is_in(language: CodeLanguage) -> bool:
        match language:
            case "python" | "c" | "cpp" | "java":
                return bool(_CODE_SIGN.search(openings))
            case "javascript":
                return bool(_CODE_SIGN.search(openings) or _JAVASCRIPT_SIGN.search(openings))
            case "sql":
                return looks_like_sql(text)
            case _:
                assert_never(language)

    return any(map(is_in, languages)) if languages else is_in("python")


def repair_code(original: str, language: CodeLanguage, *, from_word: bool = False) -> Answer:
    token, reserved = (spelling := _spelling(language)).token, spelling.reserved
    steps: list[tuple[str, Callable[[str], str]]] = [("spaces", lambda code: _plain_spaces(code, token))]
    if language == "sql":
        steps += [
            ("dashes", lambda code: _DASH_FOR_COMMENT.sub(r"\1--", code)),
            ("console", without_console),
            ("prose", without_sentences),
        ]
    else:
        steps.append(("prose", lambda code: _without_prose(code, language)))

    def punctuated(code: str) -> str:
        ended = without_full_stop(code) if language == "sql" else code
        return _in_turn(token, ended, lambda part: part.translate(_PUNCTUATION), str)

    steps += [
        ("quotes", lambda code: _in_turn(token, code, str, _straight_quotes)),
        ("punctuation", punctuated),
    ]
    if from_word and reserved:
        steps.append(("capitals", lambda code: _lower_capitals(code, token, reserved, language)))
    if language == "python":
        steps.append(("tabs", lambda code: _even_tabs(code) if _misindented(code) else code))
    code, done = textwrap.dedent(original).strip("\n"), []
    for name, step in steps:
        if (changed := step(code)) != code:
            code = textwrap.dedent(changed)
            done.append(name)
    # The student may have typed the capital, and Word may have lost an indent: a person decides.
    doubts = [Message("exams.sheet_doubt_capitals")] if "capitals" in done else []
    if from_word and language == "python" and _misindented(code):
        doubts.append(Message("exams.sheet_doubt_indent"))
    return Answer(
        text=code,
        original=original if done else None,
        repairs=tuple(Message(f"exams.sheet_repair_{name}") for name in done),
        doubts=tuple(doubts),
    )


def _in_turn(
    token: re.Pattern[str], code: str, for_code: Callable[[str], str], for_text: Callable[[str], str]
) -> str:
    """Applies one change to the code proper and another to its strings and comments."""
    return "".join((for_text if at % 2 else for_code)(part) for at, part in enumerate(token.split(code)))


def _plain_spaces(code: str, token: re.Pattern[str]) -> str:
    code = re.sub(r"(?m)^[ \u3000]+", lambda lead: lead[0].replace("\u3000", "  "), code.translate(_SPACES))
    return _in_turn(token, code, lambda part: part.replace("\u3000", " "), str)


def _straight_quotes(text: str) -> str:
    if text[0] in "#/-" or (text[0].isascii() and text[-1].isascii()):
        return text
    if not re.search(f"[{HAN}]", text):  # in Chinese text, curly quotes are meant
        return text.translate(_STRAIGHT)
    edge = 3 if text[:3].translate(_STRAIGHT) in ('"""', "'''") else 1
    inside = re.sub(r"\{[^{}]*\}", lambda field: field[0].translate(_STRAIGHT), text[edge:-edge])
    return text[:edge].translate(_STRAIGHT) + inside + text[-edge:].translate(_STRAIGHT)


def _without_prose(code: str, language: CodeLanguage) -> str:
    """Leaves out sentences above and below the program, and a copy of its output."""
    lines = code.split("\n")
    signs = [at for at, line in enumerate(lines) if looks_like_code(line, language)]
    if not signs:
        return code
    bare = _in_turn(_spelling(language).token, code, str, lambda text: re.sub(r"[^\n]", "#", text)).split(
        "\n"
    )
    below = (at for at in range(signs[0] + 1, len(lines)) if _OUTPUT_LABEL.match(bare[at]))
    start, end = 0, next(below, len(lines))

    def is_prose(line: str) -> bool:
        opening = line.split(" ")[0].lower().rstrip(":")
        return not line.strip() or bool(_PROSE.fullmatch(line.rstrip()) and opening not in _PYTHON_WORDS)

    while start < signs[0] and is_prose(bare[start]):
        start += 1
    while end - 1 > signs[0] and is_prose(bare[end - 1]):
        end -= 1
    return "\n".join(lines[start:end])


def _lower_capitals(
    code: str, token: re.Pattern[str], reserved: frozenset[str], language: CodeLanguage
) -> str:
    """Word capitalises a line's first word, and `i` anywhere."""
    bare = _in_turn(token, code, str, lambda text: '""')
    words = Counter(_WORD.findall(bare))
    openings = _OPENING_WORD.findall(bare)
    at_start = Counter(word for word, _ in openings)
    use = r" ?(?:[-+*/%]?=|\+\+|--|[\[(,])" + ("" if language == "java" else r"|\.")
    wrong = {
        word
        for word, after in openings
        if words[word] == at_start[word]
        and (word.lower() in reserved or (word.lower() in words and re.match(use, after)))
    }
    wrong |= {"I"} if "i" in words else set()

    def lower(part: str) -> str:
        return _WORD.sub(lambda word: word[0].lower() if word[0] in wrong else word[0], part)

    return _in_turn(token, code, lower, str)


def _even_tabs(code: str) -> str:
    even = re.sub(r"(?m)^[ \t]+", lambda lead: lead[0].expandtabs(4), code)
    return code if _misindented(textwrap.dedent(even)) else even


def _misindented(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except IndentationError:
        return True
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return False
