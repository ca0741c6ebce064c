"""Compares how a table was declared by an answer and by the solution."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.differences import Difference
from studyhall.sql.catalog import NUMBERS, ColumnShape, IndexShape, Options, SqlType, TableShape
from studyhall.sql.outcomes import StoredTable

CheckJudge = Callable[[TableShape, TableShape], bool | None]
"""Whether two tables' checks allow the same rows. None if that cannot be told."""
_HARMLESS = ("COMMENT", "AUTOINCREMENT", "GENERATED")
"""An answer may add them unasked."""


def same_options(wanted: Options, own: Options) -> bool:
    return {*wanted} == {one for one in own if one in wanted or one[0] not in _HARMLESS}


def column_differences(
    column: ColumnShape, own: ColumnShape, existed: bool, rule: CellRule
) -> Iterator[Difference]:
    kind, own_kind = column.type, own.type
    families = {kind.family, own_kind.family}
    if len(families) > 1:
        are_kin = families <= {*NUMBERS, "boolean"} and families != {"integer", "float"}
        is_open = are_kin or "any" in families or families == {"date", "datetime"}
        yield Difference("column_type", is_sure=not is_open)
    elif bool(kind.choices) != bool(own_kind.choices):
        yield Difference("column_type", is_sure=False)
    elif {*kind.choices} != {*own_kind.choices}:
        yield Difference("column_choices", is_sure=False)
    elif _size(kind) != _size(own_kind):
        yield Difference("column_size", is_sure=False, passes=not existed)  # else the task is to change it
    elif (
        (kind.exact != own_kind.exact and kind.exact and own_kind.exact)
        or (kind.is_unsigned, kind.minds_case) != (own_kind.is_unsigned, own_kind.minds_case)
        or (existed and kind.choices != own_kind.choices)
        or not same_options(column.options, own.options)
    ):
        yield Difference("column_declared", is_sure=False, passes=not existed)
    if column.is_required != own.is_required:  # a task seldom says that a column may be empty
        yield Difference("column_null", is_sure=column.is_required)
    defaults = [[((one.default or "").strip("'") if one.default else None,)] for one in (column, own)]
    if not replace(rule, is_loose=True).same(*defaults):
        yield Difference("column_default", is_sure=column.default is not None or existed)
    if bool(column.counter) != bool(own.counter):
        # SQLite numbers any key that is declared INTEGER, whether or not the teacher meant that.
        yield Difference("column_counter", is_sure=bool(column.counter) and kind.name != "integer")


def _size(kind: SqlType) -> tuple[int | None, int]:
    """An integer's is in its name."""
    return None if kind.family == "integer" else kind.size, kind.scale or 0


def constraint_differences(
    table: TableShape,
    own: TableShape,
    old: TableShape | None,
    state: Mapping[str, StoredTable],
    rule: CellRule,
    checks_agree: CheckJudge,
) -> Iterator[Difference]:
    if not same_options(table.options, own.options):
        yield Difference("table_options", is_sure=False, passes=old is None)
    if {*table.key} != {*own.key}:
        yield Difference("table_key", is_sure=bool(table.key))
    uniques, own_uniques = ({frozenset(names) for names in one.unique_sets} for one in (table, own))
    if uniques != own_uniques:
        yield Difference("table_unique", is_sure=not uniques < own_uniques)
    references, own_references = (_references(one, state) for one in (table, own))
    if references != own_references:
        yield Difference("table_references", is_sure=not references < own_references)
    yield from _indexes(table, own, old or TableShape(""), rule.is_mysql)
    if {one.condition for one in table.checks} != {one.condition for one in own.checks}:
        agree = checks_agree(table, own)
        has_choices = any(column.type.choices for one in (table, own) for column in one.columns)
        if not agree:
            yield Difference(
                "table_checks", is_sure=agree is not None and bool(table.checks) and not has_choices
            )


def _indexes(table: TableShape, own: TableShape, old: TableShape, is_mysql: bool) -> Iterator[Difference]:
    had = {one.columns for one in old.references}
    # MySQL indexes a new foreign key's columns itself, so it is all one whether that is asked for.
    implied = [
        IndexShape(one.name or one.columns[0], one.columns)
        for one in own.references
        if is_mysql and one.columns not in had
    ]
    wanted, made, before, free = (
        {(index.columns, index.descending) for index in indexes if not index.is_unique}
        for indexes in (table.indexes, own.indexes, old.indexes, implied)
    )
    if odd := (wanted ^ made) - free:
        yield Difference("table_indexes", is_sure=bool(odd & (wanted | before)))
        return
    names = {one.name.lower() for one in (*own.indexes, *implied)}
    if any(one.name and one.name.lower() not in names for one in table.indexes):
        yield Difference("index_names", is_sure=False, passes=True)
    options, own_options = (
        {(frozenset(index.columns), index.is_unique): index.options for index in one.indexes}
        for one in (table, own)
    )
    if not all(same_options(options.get(key, ()), own_options.get(key, ())) for key in options | own_options):
        yield Difference("index_options", is_sure=False, passes=True)


def _references(table: TableShape, state: Mapping[str, StoredTable]) -> set[tuple[object, ...]]:
    found: set[tuple[object, ...]] = set()
    for one in table.references:
        targets = one.parent_columns or (state[one.parent].shape.key if one.parent in state else ())
        actions = (action.replace("RESTRICT", "NO ACTION") for action in (one.on_delete, one.on_update))
        found.add((one.parent, frozenset(zip(one.columns, targets, strict=False)), *actions))
    return found
