"""Keeps the solution's text out of feedback. A database names a column after the expression that fills it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlglot.tokenizer_core import TokenType

from studyhall.exams.grading.sql.differences import Difference
from studyhall.exams.grading.sql.reference import Expectation
from studyhall.sql.statements import word
from studyhall.sql.steps import SqlScript
from studyhall.sql.translation.parsing import is_reserved

_READS_DEFINITIONS = re.compile(r"sqlite_(?:master|schema)|pragma_", re.IGNORECASE)


def discreet(found: Difference, solution: SqlScript, answer: SqlScript, wanted: Expectation) -> Difference:
    """A column that has neither a plain name nor an alias is called by its number."""
    plain = {name for table in wanted.before.values() for name in table.shape.names}
    plain |= {*_names_in(solution), *re.findall(r"\w+\b(?!\s*\()", wanted.test.code.lower())}

    def shown(name: str, otherwise: str) -> str:
        return name if name.lower() in plain else otherwise

    params = dict(found.params)
    if found.columns:
        own = {*_names_in(answer)}
        params["columns"] = ", ".join(one if one in own else shown(one, "…") for one in found.columns)
    if found.rows is None or _READS_DEFINITIONS.search(wanted.test.code):
        return replace(found, params=params, rows=None)
    expected, got = found.rows
    headings = tuple(shown(name, f"#{at}") for at, name in enumerate(expected.columns, 1))
    return replace(found, params=params, rows=(replace(expected, columns=headings), got))


def _names_in(script: SqlScript) -> Iterator[str]:
    for tokens in (step.statement.tokens for step in script.steps if step.statement):
        for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], tokens[0]], strict=False):
            if token.token_type == TokenType.STRING:
                is_name = word(before) in ("AS", ")") or before.token_type == TokenType.VAR
            else:
                is_keyword = is_reserved(word(token), "mysql") and word(before) not in ("AS", ",", "(")
                is_syntax = (
                    word(after) == "(" or word(token) == "CASE" or token.token_type == TokenType.NUMBER
                )
                is_name = not (is_keyword or is_syntax)
            if is_name:
                yield token.text.lower()
