"""Splits a script into statements, and parses each in the dialects that it may be written in."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

DIALECTS = ("mysql", "postgres", "sqlite")
"""The likeliest first."""

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # its warnings quote the statement


_QUOTED = {TokenType.STRING, TokenType.IDENTIFIER, TokenType.NATIONAL_STRING, TokenType.HEREDOC_STRING}


def word(token: Token) -> str:
    return "" if token.token_type in _QUOTED else token.text.upper()


@dataclass(frozen=True)
class WrittenStatement:
    text: str
    line: int
    tokens: list[Token] = field(repr=False)
    """Their lines and places are the script's."""
    _trees: dict[str, exp.Expr | None] = field(default_factory=dict, repr=False)

    def tree_in(self, dialect: str) -> exp.Expr | None:
        if dialect not in self._trees:
            self._trees[dialect] = parse_sql(self.text, dialect)
        return self._trees[dialect]

    @cached_property
    def tree(self) -> exp.Expr | None:
        return next(filter(None, map(self.tree_in, DIALECTS)), None)

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[0].start + len(self.text)

    def line_of(self, node: exp.Expr) -> int:
        """Only names and values know their lines."""
        lines: list[int] = [one.meta["line"] for one in node.walk() if "line" in one.meta]
        return self.line + min(lines, default=1) - 1

    def stumble(self) -> int:
        """The index of the furthest token that any dialect reads up to."""
        places = []
        for dialect in DIALECTS:
            try:
                _parse(self.text, dialect)
            except ParseError as error:
                places += [(one["line"] or 1, one["col"] or 0) for one in error.errors[:1]]
            except UNREADABLE:
                continue
        line, column = max(places, default=(1, 0))
        end = self.tokens[0].start + sum(len(one) + 1 for one in self.text.split("\n")[: line - 1]) + column
        return max(0, sum(token.start < end for token in self.tokens) - 1)

    def part(self, start: int, end: int | None = None) -> "WrittenStatement":
        """Of those tokens."""
        tokens, first = self.tokens[start:end], self.tokens[0].start
        return WrittenStatement(
            self.text[tokens[0].start - first : tokens[-1].end + 1 - first], tokens[0].line, tokens
        )


# sqlglot recurses, and on some malformed calls its builders fail in ways of their own.
UNREADABLE = (
    SqlglotError,
    RecursionError,
    ValueError,
    IndexError,
    AttributeError,
    TypeError,
    AssertionError,
)


def parse_sql(text: str, dialect: str) -> exp.Expr | None:
    """A `Command`, as for any statement that sqlglot passes over, if it nests too deeply to tell."""
    try:
        return _parse(text, dialect)
    except UNREADABLE as error:
        gave_up = isinstance(error, RecursionError) or str(error).startswith("Maximum number of AST nodes")
        return exp.Command(this="") if gave_up else None


def _parse(text: str, dialect: str) -> exp.Expr:
    """The parser reads some nested calls twice at every level, so its work is capped."""
    return sqlglot.parse_one(text, read=dialect, max_nodes=2 * len(text) + 100)


def split_script(script: str, dialects: Sequence[str] = DIALECTS) -> list[WrittenStatement] | None:
    """None if a quote or a comment never ends."""
    for dialect in dialects:
        try:
            tokens = sqlglot.tokenize(script, read=dialect)
        except TokenError:
            continue
        groups = groupby(tokens, key=lambda token: token.token_type == TokenType.SEMICOLON)
        parts = [list(group) for is_end, group in groups if not is_end]
        return [WrittenStatement(script[one[0].start : one[-1].end + 1], one[0].line, one) for one in parts]
    return None
