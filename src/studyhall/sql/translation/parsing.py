"""Parses a query or a change. sqlglot takes more than any one database does, and less than each."""

import re
from functools import cache
from itertools import accumulate, pairwise
from typing import NoReturn

from sqlglot import Dialect, exp
from sqlglot.dialects.mysql import MySQL
from sqlglot.errors import ParseError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from studyhall.sql.slips import REACH, first_slip, misspelt
from studyhall.sql.statements import UNREADABLE, WrittenStatement, word
from studyhall.sql.translation.context import ScriptContext

_OWN_SYNTAX = ("CAST", "CONVERT", "EXTRACT", "TRIM", "SUBSTRING", "POSITION", "GROUP_CONCAT", "STRING_AGG")
_ENDS = {
    ")",
    ",",
    ";",
    "FROM",
    "WHERE",
    "GROUP BY",
    "HAVING",
    "ORDER BY",
    "LIMIT",
    "UNION",
    "JOIN",
    "ON",
    "AND",
    "OR",
}
_NEEDS_MORE = {
    "AS",
    "GROUP BY",
    "ORDER BY",
    "WHERE",
    "HAVING",
    "ON",
    "LIMIT",
    "IN",
    "SET",
    "VALUES",
    "DISTINCT",
}
_NEEDS_MORE |= {"USING", "FROM", "JOIN", "BETWEEN", "LIKE", "IS", "NOT", "."}
_BASIC = set(
    str.split(
        "SELECT FROM WHERE GROUP ORDER BY HAVING LIMIT AS ON AND OR NOT IN IS NULL LIKE BETWEEN EXISTS "
        "DISTINCT ASC DESC JOIN INNER LEFT RIGHT OUTER CROSS UNION INSERT INTO VALUES UPDATE SET DELETE "
        "CASE WHEN THEN ELSE END COUNT SUM AVG MIN MAX ROUND TOP ( ) , . * + - / = <> != < <= > >="
    )
)
"""sqlglot reads every good statement that has only these and names."""
_NAMES = {TokenType.VAR, *Parser.TYPE_TOKENS}
_TIGHT_CALLS = set(
    str.split(
        "ADDDATE CAST COUNT CURDATE CURTIME DATE_ADD DATE_SUB EXTRACT GROUP_CONCAT MAX MID MIN NOW POSITION "
        "STDDEV STDDEV_POP STDDEV_SAMP SUBDATE SUBSTR SUBSTRING SUM SYSDATE TRIM VARIANCE VAR_POP VAR_SAMP"
    )
)
"""MySQL takes no space between these and their parenthesis, unless its mode has IGNORE_SPACE."""
_DEEPEST = 12
_OF_OTHERS = {
    "mysql": {
        "==",
        "::",
        "ILIKE",
        "NULLS",
        "FILTER",
        "FETCH",
        "RETURNING",
        "ISNULL",
        "NOTNULL",
        "STRING_AGG",
    },
    "postgres": {
        "==",
        "<=>",
        "DIV",
        "XOR",
        "REGEXP",
        "RLIKE",
        "SEPARATOR",
        "STRAIGHT_JOIN",
        "IGNORE",
        "DUPLICATE",
    },
}
_RESERVED = {
    "mysql": {one.upper() for one in MySQL.Generator.RESERVED_KEYWORDS},
    "postgres": set(
        str.split(
            "ALL AND ANY ARRAY ASC BOTH CASE CAST CHECK COLUMN CONSTRAINT CREATE CROSS DEFAULT DESC DO END "
            "FOR FULL GROUP INNER IS LEFT LIMIT NATURAL OFFSET ONLY ORDER OUTER RIGHT SOME TABLE TO UNIQUE "
            "USER WINDOW"
        )
    ),
}


@cache
def _parser(dialect: str) -> type[Parser]:
    """It leaves a call as it was spelt, where sqlglot would make one thing of several functions."""
    base = Dialect.get_or_raise(dialect).parser_class
    parsers = {name: one for name, one in base.FUNCTION_PARSERS.items() if name in _OWN_SYNTAX}
    bare = {name: one for name, one in base.NO_PAREN_FUNCTION_PARSERS.items() if name in ("ANY", "CASE")}
    members = {"FUNCTIONS": {}, "FUNCTION_PARSERS": parsers, "NO_PAREN_FUNCTION_PARSERS": bare}
    return type("AsSpelt", (base,), members)


def parse_as_spelt(text: str, dialect: str) -> exp.Expr:
    """Raises one of `UNREADABLE`."""
    reader = Dialect.get_or_raise(dialect)
    [tree] = _parser(dialect)(dialect=reader, max_nodes=2 * len(text) + 100).parse(
        reader.tokenize(text), text
    )
    assert tree is not None
    return tree


def parse_part(context: ScriptContext, part: WrittenStatement) -> exp.Expr:
    """Of the statement, or of some of its tokens."""
    context.offset = part.span[0]
    if slip := first_slip(part.tokens):
        _refuse(context, slip.token)
    _check_neighbours(context, part.tokens)
    try:
        tree = parse_as_spelt(part.text, context.dialect)
    except ParseError as error:
        refuse_unreadable(context, part, is_too_deep=str(error).startswith("Maximum number"))
    except UNREADABLE:
        refuse_unreadable(context, part, is_too_deep=True)
    _check_words(context, part.tokens, tree)
    return tree


def refuse_unreadable(context: ScriptContext, part: WrittenStatement, is_too_deep: bool = False) -> NoReturn:
    at = 0 if is_too_deep else part.stumble()
    if not is_too_deep and (slip := misspelt(part, list(range(at, max(-1, at - REACH - 1), -1)))):
        _refuse(context, slip.token)
    if not is_too_deep and part.tree is None and _is_basic(context, part.tokens):
        _refuse(context, part.tokens[at])
    context.refuse("unreadable", is_sure=False)


def _refuse(context: ScriptContext, token: Token) -> NoReturn:
    context.refuse("syntax", token.text, (token.start, token.end + 1))


def _is_basic(context: ScriptContext, tokens: list[Token]) -> bool:
    names = {name for key, shape in context.catalog.items() for name in (key, *shape.names)}
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], tokens[0]], strict=False):
        if (
            word(before) == "AS"
            or word(after) == "."
            or re.fullmatch(r"[a-z]\d?|[^\x00-\x7f]+", token.text, re.I)
        ):
            names.add(token.text.lower())
    depths = accumulate((word(token) == "(") - (word(token) == ")") for token in tokens)
    return max(depths) <= _DEEPEST and all(
        (token.text.lower() in names and token.token_type in _NAMES)
        or token.token_type == TokenType.NUMBER
        or {*word(token).split()} <= _BASIC
        for token in tokens
    )


def _check_neighbours(context: ScriptContext, tokens: list[Token]) -> None:
    open_betweens = [0]
    for before, token, following in zip([tokens[0], *tokens], tokens, [*tokens[1:], None], strict=False):
        this, after = word(token), word(following) if following else ";"
        if word(before) == ".":
            continue
        is_idiom = (this, after) in (("DISTINCT", "FROM"), ("DISTINCT", "ON")) or word(before) == "DEFAULT"
        if (
            this in _NEEDS_MORE
            and after in _ENDS
            and not is_idiom
            and not (this == "VALUES" and context.dialect != "mysql")
        ):
            _refuse(context, token)
        if (this, after) in (("ASC", "DESC"), ("DESC", "ASC"), ("SELECT", "AS")) or this == "==":
            _refuse(context, following or token)
        if this == "SELECT" and after in _ENDS and context.is_mysql:
            _refuse(context, token)
        if (this == "(" and (word(before), after) == ("IN", ")")) or (
            this == "IN" and after != "(" and len(open_betweens) == 1
        ):
            _refuse(context, token)
        if this == "FROM" and (token is tokens[0] or word(before) in ("(", "UNION")) and after.isidentifier():
            context.refuse("unreadable", is_sure=False)
        open_betweens[-1] += (this == "BETWEEN") - (this == "AND" and open_betweens[-1] > 0)
        if this == "(":
            open_betweens.append(0)
        elif (this == ")" and open_betweens.pop()) or (following is None and open_betweens[-1]):
            _refuse(context, token)


def _check_words(context: ScriptContext, tokens: list[Token], tree: exp.Expr) -> None:
    bare = [one for one in tree.find_all(exp.Identifier) if not one.quoted]
    names = {one.name.upper() for one in bare}
    for token, following in pairwise(tokens):
        is_call = word(following) == "(" and word(token) in ("ISNULL", "DIV")
        if word(token) in _OF_OTHERS[context.dialect] and word(token) not in names and not is_call:
            context.may_be_refused(token.text)
    for one in bare:
        is_qualified = isinstance(one.parent, exp.Column) and one.parent.table and one.arg_key == "this"
        is_heading = isinstance(one.parent, exp.Alias) and not context.is_mysql
        if one.name.upper() in _RESERVED[context.dialect] - {"DEFAULT", "DUAL"} and not (
            is_qualified or is_heading
        ):
            context.may_be_refused(one.name, one)
    words = [word(token) for token in tokens]
    if len([*tree.find_all(exp.If)]) > words.count("THEN"):
        context.refuse("syntax", "WHEN")
    if context.is_mysql:
        _check_for_mysql(context, words)
        _check_calls(context, tokens)
    else:
        _check_for_postgres(context, tokens, words, tree)


def _check_for_mysql(context: ScriptContext, words: list[str]) -> None:
    if re.search(r"/\*!", context.statement.text if context.statement else "") and not context.is_setup:
        context.may_differ("/*! */")
    for at in range(len(words) - 2):
        if words[at : at + 2] == ["DISTINCT", "FROM"]:
            context.may_be_refused("IS DISTINCT FROM")
        if (
            words[at] == "AS"
            and words[at + 1] in ("INT", "INTEGER", "VARCHAR", "TEXT")
            and words[at + 2] in "()"
        ):
            context.may_be_refused(f"AS {words[at + 1]}")


def _check_calls(context: ScriptContext, tokens: list[Token]) -> None:
    for before, name, after in zip([tokens[0], *tokens], tokens, tokens[1:], strict=False):
        is_call = (
            word(name) in _TIGHT_CALLS and word(after) == "(" and word(before) not in ("INTO", "WITH", ".")
        )
        if is_call and after.start > name.end + 1:
            context.may_be_refused(word(name), (name.start, after.end + 1), "spaced_call")


def _check_for_postgres(
    context: ScriptContext, tokens: list[Token], words: list[str], tree: exp.Expr
) -> None:
    crosses = sum(join.kind == "CROSS" for join in tree.find_all(exp.Join))
    if crosses > words.count("CROSS"):
        context.refuse("join_condition")
    for at, this in enumerate(words):
        is_pair = this == "LIMIT" and words[at + 2 : at + 3] == [","]
        is_text = this == "AS" and at + 1 < len(tokens) and tokens[at + 1].token_type == TokenType.STRING
        if [one.token_type for one in tokens[at : at + 2]] == [TokenType.STRING] * 2:
            context.may_be_refused(f"'{tokens[at].text}' '{tokens[at + 1].text}'")
        if is_pair or is_text or (this == "INSERT" and words[at + 1 : at + 2] != ["INTO"]):
            _refuse(context, tokens[min(at + 1, len(tokens) - 1)])


def is_reserved(name: str, dialect: str) -> bool:
    return name.upper() in _RESERVED[dialect]
