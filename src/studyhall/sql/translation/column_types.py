"""The types that a column may be declared with."""

from dataclasses import replace

from studyhall.sql.catalog import SqlType
from studyhall.sql.translation.words import WordReader


def _named(kind: SqlType, *names: str) -> dict[str, SqlType]:
    return dict.fromkeys(names, replace(kind, name=names[0].lower()))


_BOTH = {
    **_named(SqlType("text"), "VARCHAR", "CHARACTER VARYING", "CHAR VARYING"),
    **_named(SqlType("text", size=1), "CHAR", "CHARACTER", "NCHAR"),
    **_named(SqlType("text"), "TEXT"),
    **_named(SqlType("integer", size=32), "INT", "INTEGER", "INT4"),
    **_named(SqlType("integer", size=16), "SMALLINT", "INT2"),
    **_named(SqlType("integer", size=64), "BIGINT", "INT8"),
    **_named(SqlType("decimal"), "DECIMAL", "NUMERIC", "DEC"),
    **_named(SqlType("float"), "DOUBLE PRECISION", "FLOAT", "REAL", "FLOAT4", "FLOAT8"),
    **_named(SqlType("date"), "DATE"),
    **_named(SqlType("time"), "TIME"),
    **_named(SqlType("datetime"), "TIMESTAMP"),
}
_TYPES = {
    "mysql": _BOTH
    | _named(SqlType("text"), "TEXT", "TINYTEXT", "MEDIUMTEXT", "LONGTEXT")
    | {"NVARCHAR": _BOTH["VARCHAR"], "DOUBLE": _BOTH["FLOAT"], "DATETIME": _BOTH["TIMESTAMP"]}
    | _named(SqlType("text"), "ENUM")
    | _named(SqlType("integer", size=8), "TINYINT", "BOOL", "BOOLEAN")
    | _named(SqlType("integer", size=24), "MEDIUMINT")
    | _named(SqlType("integer", size=16), "YEAR")
    | _named(SqlType("integer", size=64, is_unsigned=True), "SERIAL", "BIT")
    | _named(
        SqlType("any"), "BLOB", "LONGBLOB", "MEDIUMBLOB", "TINYBLOB", "BINARY", "VARBINARY", "JSON", "SET"
    ),
    "postgres": _BOTH
    | _named(SqlType("boolean"), "BOOLEAN", "BOOL")
    | _named(SqlType("integer", size=32), "SERIAL", "BIGSERIAL", "SMALLSERIAL")
    | _named(SqlType("datetime"), "TIMESTAMPTZ")
    | _named(SqlType("any"), "BYTEA", "UUID", "JSON", "JSONB", "MONEY", "INTERVAL"),
}
_OF_OTHERS = {
    "mysql": {"STRING", "MONEY", "BIGSERIAL"},
    "postgres": {"STRING", "NUMBER", "VARCHAR2", *_TYPES["mysql"]} - {"BIT"},
}
_SYNONYMS = {
    **dict.fromkeys(("CHARACTER VARYING", "CHAR VARYING", "NVARCHAR"), "VARCHAR"),
    **dict.fromkeys(("CHARACTER", "NCHAR"), "CHAR"),
    **dict.fromkeys(("INTEGER", "INT4"), "INT"),
    **dict.fromkeys(("INT2", "SMALLSERIAL"), "SMALLINT"),
    **dict.fromkeys(("INT8", "BIGSERIAL"), "BIGINT"),
    **dict.fromkeys(("NUMERIC", "DEC"), "DECIMAL"),
    **dict.fromkeys(("DOUBLE PRECISION", "FLOAT8"), "DOUBLE"),
}
_OWN_SYNONYMS = {
    "mysql": {
        "REAL": "DOUBLE",
        "FLOAT4": "FLOAT",
        "BOOL": "TINYINT",
        "BOOLEAN": "TINYINT",
        "SERIAL": "BIGINT",
    },
    "postgres": {"FLOAT": "DOUBLE", "FLOAT4": "REAL", "BOOL": "BOOLEAN", "SERIAL": "INT"},
}
_LONGEST_FIRST = {dialect: sorted(types, key=len, reverse=True) for dialect, types in _TYPES.items()}


def read_type(words: WordReader) -> SqlType:
    context = words.context
    name = words.take(*_LONGEST_FIRST[context.dialect]) or words.stumble(
        words.next in _OF_OTHERS[context.dialect]
    )
    kind = _TYPES[context.dialect][name]
    if kind.family == "any" or name in ("TIMESTAMPTZ", "BIT"):
        context.may_differ(name)
    given: list[str] = []
    while words.take("," if given else "("):
        given.append(words.text() if name in ("ENUM", "SET") else str(words.number()))
    if given:
        words.expect(")")
    exact = (_SYNONYMS | _OWN_SYNONYMS[context.dialect]).get(name, name)
    is_size_held = kind.family in ("text", "decimal", "integer") and name != "BIT"
    kind = replace(
        kind, exact=exact if is_size_held or given in ([], ["0"]) else f"{exact}({','.join(given)})"
    )
    if name in ("ENUM", "SET"):
        return replace(kind, choices=tuple(given) * (name == "ENUM"))
    sizes = [int(one) for one in given]
    needs_size = context.is_mysql and kind.name == "varchar"
    if (needs_size and not sizes) or (sizes and not context.is_mysql and kind.family == "integer"):
        context.refuse("syntax", name, words.last_span)
    if kind.family == "decimal" and (sizes or context.is_mysql):
        kind = replace(kind, size=sizes[0] if sizes else 10, scale=sizes[1] if len(sizes) > 1 else 0)
    elif kind.family == "float" and len(sizes) == 2:
        kind = replace(kind, size=sizes[0], scale=sizes[1])
    elif kind.family == "text" and sizes:
        kind = replace(kind, size=sizes[0])
    words.take("WITHOUT TIME ZONE")
    if words.take("WITH TIME ZONE"):
        context.may_differ("WITH TIME ZONE")
        kind = replace(kind, exact=kind.exact.replace(name, f"{name}TZ"))
    while context.is_mysql and (mark := words.take("UNSIGNED", "SIGNED", "ZEROFILL", "BINARY")):
        kind = replace(kind, exact=f"{kind.exact} {mark} {given}") if mark == "ZEROFILL" else kind
        kind = (
            replace(kind, minds_case=True)
            if mark == "BINARY"
            else replace(kind, is_unsigned=mark != "SIGNED")
        )
    return kind
