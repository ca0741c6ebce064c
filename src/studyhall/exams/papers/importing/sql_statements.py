"""SQL as people type it into a paper: amid prose, with a word processor's signs, and short of semicolons."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

NAME = r"(?:`[^`\n]{1,64}`|\"[^\"\n]{1,64}\"|\[[^\]\n]{1,64}\]|\w{1,64})"
_TOKEN = re.compile(
    r"(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|(?<!\S)#[^\n]*|(?<!\S)//[^\n]*)"
    r"|(?P<quoted>'(?:[^'\\\n]|\\.)*'?|\"[^\"\n]*\"|`[^`\n]*`)|[‘’](?P<curly>[^‘’'\n]{0,200})[‘’]|\w+|.",
    re.S,
)
_GIVEN = re.compile(
    rf"(?:^|(?<=[;；:：]))[ \t]*"
    rf"(?=(?:create\s+(?:table|view|(?:unique\s+)?index)|insert\s+into|alter\s+table)"
    rf"\s+{NAME}[^\n。]{{0,80}}?(?:[(（]|\b(?:values|as|add)\b|$))",
    re.I | re.M,
)
_GOES_ON = re.compile(
    r"\s{0,200}(?:[(（,，;；]|(?:values?|engine|default|charset|comment|as|select|from|where|join|group|add)\b)",
    re.I,
)


def tidied(sql: str) -> str:
    """With plain signs outside its strings. Its comments stay, as every dialect reads them."""
    return "".join(map(_plain, _TOKEN.finditer(sql))).strip()


def without_comments(sql: str) -> str:
    return _TOKEN.sub(lambda token: " " if token["comment"] else token[0], sql).strip()


def _plain(token: re.Match[str]) -> str:
    if comment := token["comment"]:
        return comment if comment.startswith("/*") else f"-- {comment.lstrip('-#/ ')}"
    if token["curly"] is not None:
        return f"'{token['curly']}'"
    return token[0] if token["quoted"] or token[0].isalnum() else unicodedata.normalize("NFKC", token[0])


@lru_cache(maxsize=4)  # many questions may share a text
def given_statements(text: str) -> tuple[str, ...]:
    """Those that make or fill tables, each without its comments and its semicolon."""
    return tuple(statement for statement, _ in statements_with_lines(text))


@lru_cache(maxsize=4)
def statements_with_lines(text: str) -> tuple[tuple[str, dict[str, str]], ...]:
    """Each with the lines that it stands on, and what else those say: a comment, or words around it."""
    found = list(_statements(text))
    rest = list(text)
    for _, start, end in found:
        for token in _TOKEN.finditer(text, start, end):
            if not token["comment"]:
                rest[token.start() : token.end()] = re.sub(".", "\0", token[0])
    lines, others = text.split("\n"), "".join(rest).replace("\0", "").split("\n")
    starts = list(accumulate(len(line) + 1 for line in lines))
    rows = (range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1) for _, start, end in found)
    return tuple(
        (statement, {lines[row]: others[row].strip() for row in own})
        for (statement, _, _), own in zip(found, rows, strict=True)
    )


def _statements(text: str) -> Iterator[tuple[str, int, int]]:
    position = 0
    while start := _GIVEN.search(text, position):
        position, depth, last = len(text), 0, ""
        parts: list[str] = []
        for token in _TOKEN.finditer(text, start.end()):
            word = "" if token["comment"] else _plain(token)
            may_end = word == "\n" and depth <= 0 and last not in {",", "values"}
            if word == ";" or (may_end and not _GOES_ON.match(text, token.end())):
                position = token.end()
                break
            depth += (word == "(") - (word == ")")
            last = word.lower() if word.strip() else last
            parts.append(word)
        yield re.sub(r"(?<![ \t])[ \t]+\n", "\n", "".join(parts)).strip(), start.end(), position


def bracketed_parts(sql: str) -> tuple[str, list[str], str]:
    """What stands before the first brackets, between their commas, and after them."""
    parts: list[str] = []
    depth = opening = start = 0
    for token in _TOKEN.finditer(sql):
        depth += (token[0] == "(") - (token[0] == ")")
        if (token[0], depth) == ("(", 1):
            opening, start = token.start(), token.end()
        elif (token[0], depth) in {(",", 1), (")", 0)}:
            parts.append(sql[start : token.start()].strip())
            start = token.end()
            if not depth:
                return sql[:opening].strip(), list(filter(None, parts)), sql[start:].strip()
    return sql, [], ""


def plain_name(name: str) -> str:
    return name.strip('`"[] ').lower()
