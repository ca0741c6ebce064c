"""SQL of any dialect as statements and tokens. Names, brackets and commas are all that the readers need."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = r"--[^\n]*+|\#(?![{\w])[^\n]*+|/\*(?>(?:[^*]++|\*(?!/))*)(?:\*/)?"
_QUOTED = r'`[^`\n]*+`|"[^"\n]*+"'
_NEXT_STATEMENT = r"[ \t]*+(?:create\s|alter\s+table\s|drop\s+table\s|insert\s+into\s|go[ \t]*$)"
_STRINGS = {True: r"'(?>(?:[^'\\]++|\\.|'')*)'?", False: r"'(?>(?:[^']++|'')*)'?"}
# Scripts for SQL Server often have no semicolons, so a line that starts a statement also ends one.
_STATEMENT = {
    escapes: re.compile(
        rf"(?>(?:[\s;]++|{_COMMENT})*)"
        rf"((?>(?:[^;'\"`/#$\n-]++|{string}|{_QUOTED}|{_COMMENT}|\$\$(?>(?:[^$]++|\$(?!\$))*)(?:\$\$)?"
        rf"|\n(?!{_NEXT_STATEMENT})|[^;\n])*))",
        re.IGNORECASE | re.DOTALL | re.MULTILINE,
    )
    for escapes, string in _STRINGS.items()
}
_TOKEN = {
    escapes: re.compile(
        rf"(?P<comment>{_COMMENT})|[Nn]?(?P<string>{string})|(?P<name>{_QUOTED}|\[\w[\w ]*+\])"
        r"|(?P<word>\d++\.\d++|(?>(?:[#$]\{[^{}]*+\}|[\w$])+))|(?P<mark>\S)",
        re.DOTALL,
    )
    for escapes, string in _STRINGS.items()
}
_ESCAPE = re.compile(r"''|\\(['\"\\nrt])")


class Token(NamedTuple):
    kind: str
    """`word`, `name` (a quoted one), `string`, `mark` or `comment`."""
    text: str
    """Without its quotes."""
    key: str
    """A word in lower case or a mark, and otherwise empty: what is quoted is never a keyword."""
    start: int


class Statement(NamedTuple):
    text: str
    line: int
    escapes: bool


def statements(script: str) -> Iterator[Statement]:
    # In standard SQL a backslash is a letter like any other; only MySQL's family has no COMMENT ON.
    escapes = "COMMENT ON " not in script and "comment on " not in script
    line, counted = 1, 0
    for found in _STATEMENT[escapes].finditer(script):
        if found[1]:
            line += script.count("\n", counted, found.start(1))
            counted = found.start(1)
            yield Statement(found[1], line, escapes)


def tokenize(sql: str, *, escapes: bool = True, comments: bool = False) -> list[Token]:
    tokens = []
    for found in _TOKEN[escapes].finditer(sql):
        kind = found.lastgroup or ""
        text, key = found[kind], ""
        if kind == "string":
            text = _ESCAPE.sub(_unescaped, text[1:].removesuffix("'"))
        elif kind == "name":
            text = text[1:-1]
        elif kind != "comment":
            key = text.lower()
        elif not comments:
            continue
        tokens.append(Token(kind, text, key, found.start()))
    return tokens


def _unescaped(found: re.Match[str]) -> str:
    return " " if found[1] in ("n", "r", "t") else found[1] or "'"


class Cursor:
    """Reads tokens from left to right. Past the end everything is empty."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def __bool__(self) -> bool:
        return self.at < len(self.tokens)

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else Token("", "", "", 0)

    def take(self) -> Token:
        token = self.peek()
        self.at += 1
        return token

    def accept(self, *keys: str) -> bool:
        """Steps over these keywords if all of them come next."""
        if any(self.peek(ahead).key != key for ahead, key in enumerate(keys)):
            return False
        self.at += len(keys)
        return True

    def skip(self, *keys: str) -> None:
        while self and self.peek().key in keys:
            self.at += 1

    def seek(self, *keys: str) -> bool:
        """Goes to just after the next run of these keywords, or to the end."""
        while self:
            if self.accept(*keys):
                return True
            self.at += 1
        return False

    def dotted(self) -> list[str]:
        names = [self.take().text]
        while self.accept("."):
            names.append(self.take().text)
        return names

    def name(self) -> str:
        """The last part of a name such as `shop.orders`."""
        return self.dotted()[-1]

    def items(self) -> list[list[Token]]:
        """The comma-separated items from here to the bracket that closes this level, or to the end."""
        found: list[list[Token]] = [[]]
        depth = 0
        while self:
            token = self.take()
            depth += (token.key == "(") - (token.key == ")")
            if depth < 0:
                break
            if token.key == "," and not depth:
                found.append([])
            else:
                found[-1].append(token)
        return [item for item in found if item]

    def group(self) -> list[list[Token]]:
        """The items of the brackets that open here, if any do."""
        return self.items() if self.accept("(") else []

    def names(self) -> tuple[str, ...]:
        return tuple(item[0].text for item in self.group())
