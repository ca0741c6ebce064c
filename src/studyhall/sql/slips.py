"""Slips of syntax that every database rejects. sqlglot forgives some, so they are found among the tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain, pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from studyhall.sql.statements import DIALECTS, WrittenStatement, parse_sql, word

_CLAUSES = ("SELECT", "FROM", "JOIN", "WHERE", "GROUP BY", "HAVING", "ORDER BY", "LIMIT")
STARTS = ("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP")
_KEYWORDS = (
    *(*STARTS, *_CLAUSES, "GROUP", "ORDER", "INTO", "VALUES", "TABLE", "DATABASE", "DISTINCT", "BETWEEN"),
    *("LIKE", "PRIMARY", "FOREIGN", "REFERENCES", "DEFAULT", "UNIQUE", "AUTO_INCREMENT", "DESC", "NULL"),
)
_RESERVED = {"ORDER", "GROUP", "SELECT", "FROM", "WHERE", "REFERENCES"}
_NO_ITEM = {")", ",", ";", "=", "AND", "OR", "AS", "IN", "SET", "UNION", *_CLAUSES}
_BEFORE_ITEMS = {"(", "VALUES", "SET", "INTO", "AND", "OR", "ON", "AS", "IN", "DISTINCT", *_CLAUSES}
_LONGEST_REPAIRED = 4000
REACH = 4
"""How many tokens before the one that the parser stops at may be at fault."""


@dataclass(frozen=True)
class SyntaxSlip:
    kind: str
    token: Token
    params: dict[str, str] = field(default_factory=dict)


def first_slip(tokens: list[Token]) -> SyntaxSlip | None:
    return next(chain(_parentheses(tokens), _neighbours(tokens), _clause_order(tokens)), None)


def run_together(statement: WrittenStatement) -> list[WrittenStatement]:
    """Itself, or the statements that it would be with semicolons at the ends of lines."""
    if statement.tree is not None or len(statement.text) > _LONGEST_REPAIRED:
        return [statement]
    parts, start, depth, misses = [], 0, 0, 0
    for at, (before, token) in enumerate(pairwise(statement.tokens), 1):
        depth += (word(before) == "(") - (word(before) == ")")
        if depth == 0 and word(token) in STARTS and token.line > before.line and misses < REACH:
            part = statement.part(start, at)
            if part.tree is not None and not isinstance(part.tree, exp.Column | exp.Alias):
                parts.append(part)
                start = at
            else:
                misses += 1
    return [*parts, statement.part(start)] if parts else [statement]


def _parentheses(tokens: list[Token]) -> Iterator[SyntaxSlip]:
    opened = []
    for token in tokens:
        if word(token) == "(":
            opened.append(token)
        elif word(token) == ")" and not (opened and opened.pop()):
            yield SyntaxSlip("parentheses", token)
    if opened:
        yield SyntaxSlip("parentheses", opened[-1])


def _neighbours(tokens: list[Token]) -> Iterator[SyntaxSlip]:
    is_table = [word(token) for token in tokens[:2]] == ["CREATE", "TABLE"]
    for token, following in pairwise([*tokens, Token(TokenType.SEMICOLON, ";")]):
        this, after = word(token), word(following)
        if this == "," and after in _NO_ITEM:
            yield SyntaxSlip("trailing_comma", token)
        elif after == "," and this in _BEFORE_ITEMS:
            yield SyntaxSlip("trailing_comma", following)
        elif (this, after) == ("DELETE", "*"):
            yield SyntaxSlip("delete_star", token)
        elif this in {"FROM", "JOIN", "TABLE", "INTO", "UPDATE"} and after in {"ORDER", "GROUP"}:
            yield SyntaxSlip("reserved_word", following, {"name": following.text})
        elif is_table and this in _RESERVED and following.token_type in {TokenType.INT, TokenType.VARCHAR}:
            yield SyntaxSlip("reserved_word", token, {"name": token.text})


def _clause_order(tokens: list[Token]) -> Iterator[SyntaxSlip]:
    latest = [""]  # for each open parenthesis, its query's last clause
    for before, token in zip([tokens[0], *tokens], tokens, strict=False):
        this, last = word(token), latest[-1]
        if this == "(":
            latest.append("")
        elif this == ")":
            latest.pop()
        elif this in {"SELECT", "UNION", "EXCEPT", "INTERSECT", "CONFLICT", "UPDATE"}:
            latest[-1] = this if this == "SELECT" else ""
        elif last and this in _CLAUSES and word(before) not in {"DISTINCT", ".", "FOR", "AS"}:
            if _CLAUSES.index(this) < _CLAUSES.index(last) or this == last == "WHERE":
                yield SyntaxSlip("clause_order", token, {"clause": this, "after": last})
            latest[-1] = this


def misspelt(statement: WrittenStatement, places: list[int]) -> SyntaxSlip | None:
    for token in (statement.tokens[at] for at in places):
        if token.token_type != TokenType.VAR or word(token) in _KEYWORDS or len(token.text) > 20:
            continue
        for meant in get_close_matches(word(token), _KEYWORDS, n=2, cutoff=0.75):
            if reads_with(statement, token, meant):
                return SyntaxSlip("misspelt_keyword", token, {"name": token.text, "meant": meant})
    return None


def reads_with(statement: WrittenStatement, token: Token, change: str) -> bool:
    """Whether it parses with `change`, in which `{}` is the token itself, in that token's place."""
    if len(statement.text) > _LONGEST_REPAIRED:
        return False
    start, end = (at - statement.tokens[0].start for at in (token.start, token.end + 1))
    text = statement.text[:start] + change.format(statement.text[start:end]) + statement.text[end:]
    trees = (parse_sql(text, dialect) for dialect in DIALECTS[:2])
    return any(tree is not None and not isinstance(tree, exp.Command) for tree in trees)
