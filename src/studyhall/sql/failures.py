"""Whose fault it is that a statement failed in SQLite."""

import re

from studyhall.sql.outcomes import SqlFailure
from studyhall.sql.statements import WrittenStatement, word
from studyhall.sql.steps import Span, SqlFault

_CONSTRAINTS = {
    "duplicate": r"UNIQUE constraint failed: (?:[^.]*\.)?(.*)",
    "not_null": r"NOT NULL constraint failed: (?:[^.]*\.)?(.*)",
    "check": r"CHECK constraint failed()",
    "foreign_key": r"FOREIGN KEY constraint failed()",
}
_AS_WRITTEN = {
    "unknown_column": r"(?:no such column: |table .* has no column named )(.*)",
    "unknown_table": r"no such table: (?:main\.)?(.*)",
    "ambiguous": r"ambiguous column name: (.*)",
    "syntax": r'(?:near|unrecognized token:) "(.*)"|incomplete input',
    "no_function": r"no such function: (.*)",
}
_OF_THIS_SQLITE = re.compile(
    r"not authorized|authorization denied|not currently supported|too (?:big|large|many)|overflow"
    r"|out of memory|no such (?:module|collation)|^$"
    r'|^near "ORDER"'  # an aggregate's ORDER BY is recent
    r"|no such function: (?:concat|string_agg|octet_length|unhex|unistr|timediff|if$|format|json|regexp"
    r"|median|percentile|pow|sqrt|ceil|floor|trunc|mod|ln|log|exp|pi|sign|a?sin|a?cos|a?tan|degrees|radians)",
    re.IGNORECASE,
)


def fault_of(failure: SqlFailure, dialect: str) -> SqlFault:
    statement = failure.statement
    whole = statement.span if statement else None
    if failure.error == "interrupted":
        return SqlFault("stopped", span=whole, is_sure=False)
    if failure.refusal:
        kind, name = failure.refusal
        return SqlFault(kind, name, whole, is_sure=kind != "odd_date")
    if failure.error.startswith("user-defined"):
        return SqlFault("function_failed", span=whole, is_sure=False)
    # A translated statement's names were checked beforehand, so any other error may be the translation's.
    is_sure = dialect == "sqlite" and not _OF_THIS_SQLITE.search(failure.error)
    for kind, pattern in (_CONSTRAINTS | (_AS_WRITTEN if is_sure else {})).items():
        if found := re.match(pattern, failure.error, re.DOTALL):
            # Whether `SET id = id + 1` collides depends on the order in which rows are changed.
            is_update = dialect != "sqlite" and statement and word(statement.tokens[0]) == "UPDATE"
            name = found[1] or ""
            is_quoted = statement and all(part in statement.text.lower() for part in name.lower().split("."))
            if (
                kind in _AS_WRITTEN and not is_quoted
            ):  # a trigger can raise any words, with hidden data in them
                break
            place = _place(statement, name) if statement and kind in _AS_WRITTEN else None
            return SqlFault(kind, name, place or whole, is_sure=not (kind == "duplicate" and is_update))
    return SqlFault("refused" if is_sure else "unsupported", failure.error, whole, is_sure)


def _place(statement: WrittenStatement, name: str) -> Span | None:
    """Only if it is the one place."""
    parts = name.lower().split(".")
    texts = [token.text.lower() for token in statement.tokens]
    size = 2 * len(parts) - 1
    places = [at for at in range(len(texts)) if texts[at : at + size : 2] == parts]
    if not places or (len(places) > 1 and not name.replace(".", "").isidentifier()):
        return None
    return statement.tokens[places[0]].start, statement.tokens[places[0] + size - 1].end + 1
