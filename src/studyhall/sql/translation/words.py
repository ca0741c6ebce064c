"""Reads a definition word by word. sqlglot knows too few forms of CREATE and ALTER, and forgives too much."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NoReturn

from sqlglot import exp

from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import Span
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.parsing import is_reserved, parse_part

_WORD = r"""\s+|--[^\n]*|/\*.*?\*/|{own}|(?P<word>`(?:[^`]|``)*`|[\w$\x80-\U0010ffff]+|\S)"""
_WORDS = {
    "mysql": re.compile(
        _WORD.format(own=r"""#[^\n]*|(?P<text>'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*")"""), re.S
    ),
    "postgres": re.compile(_WORD.format(own=r"""(?P<text>'(?:[^']|'')*'|"(?:[^"]|"")*")"""), re.S),
}
_KEYWORDS = str.split(
    "PRIMARY FOREIGN REFERENCES DEFAULT UNIQUE AUTO_INCREMENT CONSTRAINT CHECK NULL VARCHAR INTEGER "
    "DECIMAL TABLE COLUMN CASCADE DELETE UPDATE MODIFY RENAME INDEX VIEW DATETIME FLOAT DOUBLE "
    "UNSIGNED COMMENT EXISTS"
)
_LIKE_KEYWORDS = {
    "VARCHAR2",
    "TABLES",
    "COLUMNS",
    "DEFAULTS",
    "CONSTRAINTS",
    "NULLS",
    "FLOAT4",
    "FLOAT8",
    "INDEXES",
}


@dataclass(frozen=True)
class _Word:
    text: str
    span: Span


class WordReader:
    def __init__(self, context: ScriptContext, statement: WrittenStatement) -> None:
        self.context, self._statement, start = context, statement, statement.span[0]
        found = (one for one in _WORDS[context.dialect].finditer(statement.text) if one.lastgroup)
        self._words = [_Word(one[0], (start + one.start(), start + one.end())) for one in found]
        self._words.append(_Word("", statement.span))
        self._at = 0

    @property
    def next(self) -> str:
        """In upper case. Empty at the end."""
        return self._words[self._at].text.upper()

    @property
    def last_span(self) -> Span:
        return self._words[self._at - 1].span

    @property
    def is_before_a_type(self) -> bool:
        following = self._words[min(self._at + 1, len(self._words) - 1)].text.upper()
        return following in (
            "INT",
            "INTEGER",
            "CHAR",
            "VARCHAR",
            "TEXT",
            "DATE",
            "DATETIME",
            "DECIMAL",
            "FLOAT",
        )

    def sees(self, phrase: str) -> bool:
        wanted = phrase.split()
        return [one.text.upper() for one in self._words[self._at : self._at + len(wanted)]] == wanted

    def take(self, *phrases: str) -> str | None:
        """The first of them that comes next."""
        found = next((one for one in phrases if self.sees(one)), None)
        self._at += len(found.split()) if found else 0
        return found

    def expect(self, *phrases: str) -> str:
        return self.take(*phrases) or self.stumble()

    def skip(self) -> str:
        if not self.next:
            self.stumble()
        self._at += 1
        return self._words[self._at - 1].text

    def end(self) -> None:
        if self.next:
            self.stumble()

    def stumble(self, is_sure: bool = False) -> NoReturn:
        """A word that is not known here may be good. A mark, a misspelt keyword or an early end is not."""
        this = self._words[self._at]
        is_misspelt = self.next not in (*_KEYWORDS, *_LIKE_KEYWORDS) and get_close_matches(
            self.next[:20], _KEYWORDS, 1, 0.8
        )
        if is_sure or is_misspelt or this.text in ("", ",", ")"):
            self.context.refuse("syntax", this.text, this.span)
        near = self._words[:-1][max(self._at - 3, 0) : self._at + 3]
        start, end = (at - self._statement.span[0] for at in (near[0].span[0], near[-1].span[1]))
        text = " ".join(self._statement.text[start:end].split())
        text = "… " * (start > 0) + text + " …" * (end < len(self._statement.text))
        self.context.refuse("unsupported", text, this.span, is_sure=False)

    def name(self) -> str:
        """Without its schema's."""
        text = self._words[self._at].text
        quote = "`" if self.context.is_mysql else '"'
        if text[:1] == quote:
            name = text[1:-1].replace(quote * 2, quote)
        elif re.fullmatch(r"[\w$\x80-\U0010ffff]+", text) and not text.isdecimal():
            name = text if self.context.is_mysql else text.lower()
            if is_reserved(text, self.context.dialect):
                self.context.may_be_refused(text)
        else:
            self.stumble(is_sure=True)
        self._at += 1
        return self.name() if self.take(".") else name

    def number(self) -> int:
        return int(self.skip()) if self.next.isdecimal() and len(self.next) < 19 else self.stumble()

    def text(self) -> str:
        if self.next[:1] not in ("'", '"'):
            self.stumble(is_sure=self.next != "N")
        text = self.skip()
        return text[1:-1].replace(text[0] * 2, text[0])

    def expression(self, *endings: str) -> exp.Expr:
        """Up to a comma, a closing parenthesis or one of these phrases."""
        first, depth = self._at, 0
        while self.next and (depth or self._at == first or not any(map(self.sees, (",", ")", *endings)))):
            depth += (self.next == "(") - (self.next == ")")
            self._at += 1
        return self._parsed(first)

    def query(self, *endings: str) -> exp.Expr:
        first = self._at
        while self.next and not any(map(self.sees, endings)):
            self._at += 1
        return self._parsed(first)

    def _parsed(self, first: int) -> exp.Expr:
        start, end = self._words[first].span[0], self.last_span[1]
        inside = [at for at, one in enumerate(self._statement.tokens) if one.end >= start and one.start < end]
        if first == self._at or not inside:
            self.stumble(is_sure=True)
        return parse_part(self.context, self._statement.part(inside[0], inside[-1] + 1))
