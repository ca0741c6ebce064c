"""Syntax errors.

sqlglot rejects some good statements. So a fault is named only if a small change makes the statement parse.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token

from studyhall.diagnosis.schemas import Finding
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.sql.slips import REACH, STARTS, SyntaxSlip, first_slip, misspelt, reads_with
from studyhall.sql.statements import DIALECTS, WrittenStatement, parse_sql, word

FULL_WIDTH = re.compile("[，；（）＝＜＞＊！、。‘’“”＇＂]")

_UNJUDGED = re.compile(r":=|\.\.\.|…|%s|%\(|\{\w*\}|<\w+>|\[")
"""A template's gaps, and forms that sqlglot reads only in part."""


def unclosed_text(script: str) -> Finding:
    """Once a quote is lost every later one is misread, so the first text that spans lines is the one."""
    texts = re.finditer(
        r"--[^\n]*|#[^\n]*|/\*.*?(\*/|\Z)|(['\"`])[^\n]*?(\2|$)", script, re.DOTALL | re.MULTILINE
    )
    broken = next((found for found in texts if found[1] == "" or found[3] == ""), None)
    if broken and (curly := re.search("[‘’“”]", broken[0])):
        return sql_finding(
            "full_width", "seen", script.count("\n", 0, broken.start()) + 1, character=curly[0]
        )
    return sql_finding("unclosed_text", "seen", broken and script.count("\n", 0, broken.start()) + 1)


def syntax_error(statement: WrittenStatement) -> Finding | None:
    tokens = statement.tokens
    is_sql = word(tokens[0]) in {*STARTS, "WITH"}
    if not is_sql:
        return _seen(misspelt(statement, [0])) if len(tokens) > 2 else None
    if found := next(_full_width(tokens), None) or _seen(first_slip(tokens)):
        return found
    if isinstance(statement.tree, exp.Command):  # sqlglot's word for a statement that it passes over
        return _seen(misspelt(statement, [1])) if len(tokens) > 2 else None
    if statement.tree is not None or _UNJUDGED.search(statement.text):
        return None
    if any(parse_sql(statement.text, other) for other in ("tsql", "oracle")):
        return None
    return _unreadable(statement)


def _seen(slip: SyntaxSlip | None) -> Finding | None:
    return sql_finding(slip.kind, "seen", slip.token.line, **slip.params) if slip else None


def _full_width(tokens: list[Token]) -> Iterator[Finding]:
    for before, token in pairwise(tokens):
        marks = FULL_WIDTH.findall(word(token))
        is_name = token.text[:1].isalpha() and not token.text[0].isascii() and marks == ["（", "）"]
        is_heading = word(before) == "AS" and marks in (["（", "）"], ["“", "”"], ["‘", "’"])
        if marks and not is_name and not is_heading:  # MySQL allows them in a name
            yield sql_finding("full_width", "seen", token.line, character=marks[0])


def _unreadable(statement: WrittenStatement) -> Finding | None:
    tokens, at = statement.tokens, statement.stumble()
    near = list(range(at, max(0, at - REACH - 1), -1))
    if found := _seen(misspelt(statement, near)):
        return found
    for one in near:
        token, is_new_line = tokens[one], tokens[one].line > tokens[one - 1].line
        is_condition = any(word(earlier) == "WHERE" for earlier in tokens[:one])
        if word(token) == "," and is_condition and reads_with(statement, token, " AND "):
            return sql_finding("comma_condition", "seen", token.line)
        is_item = is_new_line or word(tokens[0]) == "CREATE" or word(token) == "("
        if is_item and not is_condition and _starts_item(token) and reads_with(statement, token, ", {}"):
            return sql_finding("missing_comma", "suspected", tokens[one - 1].line, name=token.text)
    if word(tokens[0]) in {"ALTER", "DROP"} or (word(tokens[0]) == "CREATE" and word(tokens[1]) != "TABLE"):
        return None  # sqlglot knows too few of their forms
    if at == len(tokens) - 1 and parse_sql(f"{statement.text} x", DIALECTS[0]):
        return sql_finding("cut_short", "suspected", tokens[at].line)
    return sql_finding("syntax_near", "suspected", tokens[at].line, near=tokens[at].text)


def _starts_item(token: Token) -> bool:
    is_name = token.token_type in Parser.ID_VAR_TOKENS and token.token_type not in Parser.TYPE_TOKENS
    return is_name or word(token) in {"(", "PRIMARY KEY", "FOREIGN KEY", "CONSTRAINT", "DATE", "TEXT"}
