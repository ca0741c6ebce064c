"""What SQLite keeps only as the text of a definition."""

import re
from collections.abc import Iterable

from studyhall.sql.catalog import CheckShape, Family, Options, SqlType
from studyhall.sql.statements import split_script, word

_FAMILIES: dict[Family, str] = {
    "boolean": "bool",
    "datetime": "datetime|timestamp",
    "date": "date",
    "time": "time",
    "integer": "int|serial",
    "text": "char|text|clob|string",
    "float": "real|floa|doub",
    "decimal": "dec|num|money",
}
_SYNONYMS = {
    "integer": "int",
    "numeric": "decimal",
    "bool": "boolean",
    **dict.fromkeys(("character", "nchar"), "char"),
    **dict.fromkeys(("character varying", "nvarchar"), "varchar"),
    **dict.fromkeys(("float", "double", "double precision"), "real"),
}
_OF_TABLES = re.compile(
    r"\b(?:collate \S+|autoincrement|without rowid|strict$|on conflict \w+|initially deferred|as \( [^,]*)"
)
_OF_INDEXES = re.compile(r"\bcollate\b|\bwhere\b|\( (?!(?:\S+ (?:asc |desc )?[,)] ?)+$)")


def declared_type(declared: str) -> SqlType:
    """SQLite takes any words for a type."""
    name = declared.partition("(")[0].strip().lower()
    sizes = [int(one) for one in re.findall(r"\d{1,9}", declared.partition("(")[2])]
    exact = _SYNONYMS.get(name, name)
    for family, marks in _FAMILIES.items():
        if re.search(marks, name):
            size = sizes[0] if sizes and family != "integer" else None
            return SqlType(family, name, size, sizes[1] if len(sizes) > 1 else None, exact=exact)
    return SqlType("any", name, exact=exact)


def checks_in(definition: str) -> tuple[CheckShape, ...]:
    statements = split_script(definition, ["sqlite"]) if "check" in definition.lower() else None
    found, depth, opened = [], 0, None
    tokens = statements[0].tokens if statements else []
    for at, token in enumerate(tokens):
        if word(token) == "(" and opened is None and word(tokens[at - 1]) == "CHECK":
            opened = depth, token.end + 1
        depth += (word(token) == "(") - (word(token) == ")")
        if opened and depth == opened[0]:
            found.append(CheckShape(definition[opened[1] : token.start]))
            opened = None
    return tuple(found)


def options_in(table: str, indexes: Iterable[str]) -> Options:
    """An index with a condition, an expression or a collation is known by its words."""
    found = [*_OF_TABLES.findall(_plain(table).partition("(")[2])]
    found += [text[text.find("(") :] for text in map(_plain, indexes) if _OF_INDEXES.search(text)]
    return tuple(sorted((one.upper(), str(found.count(one))) for one in {*found}))


def _plain(definition: str) -> str:
    tokens = [token for one in split_script(definition, ["sqlite"]) or [] for token in one.tokens]
    return " ".join((word(token) or token.text.replace(" ", "_")).lower() for token in tokens)
