"""CREATE and DROP. SQLite gets a table that enforces the constraints, and the catalog keeps the rest."""

from collections.abc import Sequence
from dataclasses import replace

from studyhall.sql.catalog import ColumnShape, TableShape, literal, quoted, with_options
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.queries import QueryWriter
from studyhall.sql.translation.sources import repeated
from studyhall.sql.translation.table_parts import TablePartReader
from studyhall.sql.translation.words import WordReader

_AFFINITIES = {"integer": "INT", "boolean": "INT", "decimal": "REAL", "float": "REAL", "any": "BLOB"}
_OPTIONS = ("ENGINE", "CHARSET", "CHARACTER SET", "COLLATE", "COMMENT", "AUTO_INCREMENT", "ROW_FORMAT")
_CHECK_OPTIONS = ("WITH CHECK OPTION", "WITH CASCADED CHECK OPTION", "WITH LOCAL CHECK OPTION")


def table_sql(context: ScriptContext, shape: TableShape, name: str) -> str:
    def listed(names: Sequence[str]) -> str:
        return f"({', '.join(map(quoted, names))})" if names else ""

    parts = []
    for one in shape.columns:
        folds = context.is_mysql and one.type.family == "text" and not one.type.minds_case
        kind = _AFFINITIES.get(one.type.family, "TEXT") + " COLLATE folded" * folds
        default = f" DEFAULT ({one.default})" if one.default else ""
        parts.append(f"{quoted(one.name)} {kind}{' NOT NULL' * one.is_required}{default}")
    parts += [f"UNIQUE {listed(one.columns)}" for one in shape.indexes if one.is_unique]
    parts += [f"PRIMARY KEY {listed(shape.key)}"] * bool(shape.key)
    parts += [f"CHECK ({one.condition})" for one in shape.checks]
    parts += [
        f"FOREIGN KEY {listed(one.columns)} REFERENCES {quoted(one.parent)} {listed(one.parent_columns)}"
        f" ON DELETE {one.on_delete} ON UPDATE {one.on_update}"
        for one in shape.references
    ]
    return f"CREATE TABLE {quoted(name)} ({', '.join(parts)})"


def unchecked(context: ScriptContext, statements: list[str]) -> list[str]:
    """SQLite would take the dropping of a table for the deleting of its rows."""
    return ["PRAGMA foreign_keys = 0", *statements, f"PRAGMA foreign_keys = {int(context.checks_keys)}"]


def table_options(words: WordReader) -> dict[str, str]:
    options = {}
    while words.context.is_mysql and (words.take("DEFAULT") or any(map(words.sees, _OPTIONS))):
        name = words.expect(*_OPTIONS)
        words.take("=")
        options[name] = words.skip()
    return options


def view_options(words: WordReader) -> dict[str, str]:
    """What MySQL takes between CREATE and VIEW. Who defines it is no part of an answer."""
    options = {}
    while words.context.is_mysql and (name := words.take("ALGORITHM =", "SQL SECURITY", "DEFINER =")):
        value = words.skip()
        if name != "DEFINER =":
            options[name.removesuffix(" =")] = value
        elif not words.take("( )") and words.take("@"):
            words.skip()
    return options


def create_table(words: WordReader, queries: QueryWriter, is_temporary: bool) -> list[str]:
    context, may_exist = words.context, words.take("IF NOT EXISTS")
    name = words.name()
    if name.lower() in context.catalog:
        return [] if may_exist else context.refuse("already_exists", name, words.last_span)
    parts, then = TablePartReader(words, queries, TableShape(name)), []
    if context.is_mysql and words.take("LIKE"):
        parts.shape = replace(context.shape_of(words.name(), words.last_span), name=name, references=())
    elif not words.sees("( SELECT") and words.take("("):
        while True:
            if parts.sees_constraint:
                parts.constraint()
            else:
                column = parts.column()
                parts.shape = replace(parts.shape, columns=(*parts.shape.columns, column))
            if not words.take(","):
                break
        words.expect(")")
    options = table_options(words)
    if not parts.shape.columns:
        if not words.take("AS") and words.next not in ("SELECT", "("):
            words.stumble(is_sure=words.is_before_a_type)
        relation = queries.query(words.query(), None)
        parts.shape = replace(parts.shape, columns=tuple(map(ColumnShape, relation.names, relation.types)))
        then = [f"INSERT INTO {quoted(name)} {relation.sql}"]
        if context.is_mysql:  # which copies NOT NULL and defaults too
            context.may_differ("CREATE TABLE … SELECT")
    words.end()
    if options.get("COLLATE", "").lower().strip("`'").endswith(("_bin", "_cs")):
        columns = (replace(one, type=replace(one.type, minds_case=True)) for one in parts.shape.columns)
        parts.shape = replace(parts.shape, columns=tuple(columns))
    declared = with_options(parts.shape.options, options | ({"TEMPORARY": "yes"} if is_temporary else {}))
    shape = register(context, replace(parts.finished(), options=declared))
    start = int(options["AUTO_INCREMENT"]) - 1 if options.get("AUTO_INCREMENT", "").isdecimal() else 0
    then += [f"SELECT count_from({literal(one.counter)}, {start})" for one in shape.columns if one.counter]
    return [table_sql(context, shape, name), *then]


def create_view(words: WordReader, queries: QueryWriter, may_replace: bool) -> list[str]:
    context, options = words.context, view_options(words)
    words.expect("VIEW")
    name = words.name()
    if (old := context.catalog.get(name.lower())) and not (may_replace and old.is_view):
        context.refuse("already_exists", name, words.last_span)
    names: list[str] = []
    while words.take("," if names else "("):
        names.append(words.name())
    if names:
        words.expect(")")
    words.take("AS") or words.stumble(is_sure=words.next == "SELECT")
    relation = queries.query(words.query(*_CHECK_OPTIONS), None)
    if check := words.take(*_CHECK_OPTIONS):
        options |= {"CHECK OPTION": "yes"} | ({"LOCAL": "yes"} if "LOCAL" in check else {})
    words.end()
    if len(names) > len(relation.names) or (context.is_mysql and 0 < len(names) < len(relation.names)):
        context.refuse("column_count")
    names += relation.names[len(names) :]
    columns = tuple(map(ColumnShape, names, relation.types))
    register(context, TableShape(name, columns, is_view=True, options=with_options((), options)))
    return [
        f"DROP VIEW IF EXISTS {quoted(name)}",
        f"CREATE VIEW {quoted(name)} ({', '.join(map(quoted, names))}) AS {relation.sql}",
    ]


def register(context: ScriptContext, shape: TableShape) -> TableShape:
    if twice := repeated(shape.names) or repeated([one.name for one in shape.indexes if one.name]):
        context.refuse("name_twice", twice)
    context.catalog[shape.name.lower()] = shape
    return shape


def drop(words: WordReader, kind: str) -> list[str]:
    context, may_lack = words.context, words.take("IF EXISTS")
    names: list[str] = []
    while not names or words.take(","):
        names.append(words.name())
    cascades = words.take("CASCADE", "RESTRICT") == "CASCADE" and not context.is_mysql
    words.end()
    dropped = [
        context.shape_of(name)
        for name in names
        if not (may_lack or context.is_setup) or name.lower() in context.catalog
    ]
    for shape in dropped:
        if shape.is_view != (kind == "VIEW"):
            context.refuse("unknown_table", shape.name)
        context.catalog.pop(shape.name.lower(), None)
    for shape in dropped if context.checks_keys else ():
        if any(
            one.parent == shape.name.lower() for other in context.catalog.values() for one in other.references
        ):
            context.give_up("DROP … CASCADE") if cascades else context.refuse("still_referenced", shape.name)
    return unchecked(context, [f"DROP {kind} IF EXISTS {quoted(one.name)}" for one in dropped])
