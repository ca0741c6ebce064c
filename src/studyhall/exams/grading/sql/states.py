"""Compares the database that an answer leaves with the one that the solution leaves."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.differences import Difference
from studyhall.exams.grading.sql.results import compare_rows
from studyhall.sql.catalog import NUMBERS, ColumnShape, TableShape
from studyhall.sql.outcomes import StoredTable

State = Mapping[str, StoredTable]
CheckJudge = Callable[[TableShape, TableShape], bool | None]
"""Whether two tables' checks allow the same rows. None if that cannot be told."""


def state_differences(
    expected: State, got: State, before: State, rule: CellRule, checks_agree: CheckJudge
) -> Iterator[Difference]:
    for name, table in got.items():
        if name not in expected and name in before:
            yield Difference("not_dropped", {"name": table.shape.name})
        elif name not in expected and not table.shape.is_view:
            yield Difference("extra_table", {"name": table.shape.name}, is_sure=False, passes=True)
    for name, table in expected.items():
        own = got.get(name)
        if own is None or own.shape.is_view != table.shape.is_view:
            yield Difference("no_view" if table.shape.is_view else "no_table", {"name": table.shape.name})
            continue
        found = (
            [*_view(table, own, rule)] if table.shape.is_view else [*_table(table, own, name in before, rule)]
        )
        if not table.shape.is_view and table.shape != own.shape:
            found += _constraints(table.shape, own.shape, expected, checks_agree)
        if [" ".join(one.lower().split()) for one in table.triggers] != [
            " ".join(one.lower().split()) for one in own.triggers
        ]:
            found.append(Difference("other_triggers", is_sure=False))
        yield from (replace(one, params={"name": table.shape.name} | one.params) for one in found)


def _view(view: StoredTable, own: StoredTable, rule: CellRule) -> Iterator[Difference]:
    if found := compare_rows(view.rows, own.rows, rule):
        yield replace(found, kind="view_rows") if found.is_sure else found
    elif any(a != b and a.isidentifier() for a, b in zip(view.shape.names, own.shape.names, strict=True)):
        yield Difference("view_names", is_sure=False, passes=True)
    if view.shape.checks != own.shape.checks:  # WITH CHECK OPTION
        yield Difference("table_checks", is_sure=bool(view.shape.checks))


def _table(table: StoredTable, own: StoredTable, existed: bool, rule: CellRule) -> Iterator[Difference]:
    names, own_names = table.shape.names, own.shape.names
    if sorted(names) != sorted(own_names):
        yield Difference("table_columns", columns=tuple(sorted({*names} ^ {*own_names})))
        return
    places = [own_names.index(name) for name in names]
    if names != own_names:
        yield Difference("column_order", is_sure=False, passes=True)
    for column, at in zip(table.shape.columns, places, strict=True):
        for one in _column(column, own.shape.columns[at], existed, rule):
            yield replace(one, columns=(column.name,))
    rows = [tuple(row[at] for at in places) for row in own.rows.rows]
    if own.rows.is_cut or not rule.same(table.rows.rows, rows):
        is_near = replace(rule, is_loose=True).same(table.rows.rows, rows)
        # Rows that a counter numbers get other numbers when they are inserted in another order.
        kept = [at for at, one in enumerate(table.shape.columns) if not one.counter]
        wanted, made = ([tuple(row[at] for at in kept) for row in one] for one in (table.rows.rows, rows))
        is_renumbered = len(kept) < len(names) and rule.same(wanted, made)
        kind = "last_digits" if is_near else "table_rows"
        yield Difference(kind, is_sure=not (is_near or is_renumbered), rows=(table.rows, own.rows))


def _column(column: ColumnShape, own: ColumnShape, existed: bool, rule: CellRule) -> Iterator[Difference]:
    kind, own_kind = column.type, own.type
    families = {kind.family, own_kind.family}
    if len(families) > 1:
        are_kin = families <= {*NUMBERS, "boolean"} and families != {"integer", "float"}
        is_open = are_kin or "any" in families or families == {"date", "datetime"}
        yield Difference("column_type", is_sure=not is_open)
    elif existed and replace(kind, name="") != replace(own_kind, name=""):  # the task is to change it
        yield Difference("column_size", is_sure=False)
    elif kind.family != "integer" and (kind.size, kind.scale or 0, {*kind.choices}) != (
        own_kind.size,
        own_kind.scale or 0,
        {*own_kind.choices},
    ):
        yield Difference("column_size", is_sure=False, passes=True)
    if column.is_required != own.is_required:  # a task seldom says that a column may be empty
        yield Difference("column_null", is_sure=column.is_required)
    defaults = [[((one.default or "").strip("'") if one.default else None,)] for one in (column, own)]
    if not replace(rule, is_loose=True).same(*defaults):
        yield Difference("column_default", is_sure=column.default is not None or existed)
    if bool(column.counter) != bool(own.counter):
        # SQLite numbers any key that is declared INTEGER, whether or not the teacher meant that.
        yield Difference("column_counter", is_sure=bool(column.counter) and kind.name != "integer")


def _constraints(
    table: TableShape, own: TableShape, state: State, checks_agree: CheckJudge
) -> Iterator[Difference]:
    if {*table.key} != {*own.key}:
        yield Difference("table_key", is_sure=bool(table.key))
    uniques, own_uniques = ({frozenset(names) for names in one.unique_sets} for one in (table, own))
    if uniques != own_uniques:
        yield Difference("table_unique", is_sure=not uniques < own_uniques)
    references, own_references = (_references(one, state) for one in (table, own))
    if references != own_references:
        yield Difference("table_references", is_sure=not references < own_references)
    indexes, own_indexes = (
        {(index.columns, index.descending) for index in one.indexes if not index.is_unique}
        for one in (table, own)
    )
    if indexes != own_indexes:
        yield Difference("table_indexes")
    elif not {one.name.lower() for one in table.indexes if one.name} <= {i.name.lower() for i in own.indexes}:
        yield Difference("index_names", is_sure=False, passes=True)
    if {one.condition for one in table.checks} != {one.condition for one in own.checks}:
        agree = checks_agree(table, own)
        has_choices = any(column.type.choices for one in (table, own) for column in one.columns)
        if not agree:
            yield Difference(
                "table_checks", is_sure=agree is not None and bool(table.checks) and not has_choices
            )


def _references(table: TableShape, state: State) -> set[tuple[object, ...]]:
    found: set[tuple[object, ...]] = set()
    for one in table.references:
        targets = one.parent_columns or (state[one.parent].shape.key if one.parent in state else ())
        actions = (action.replace("RESTRICT", "NO ACTION") for action in (one.on_delete, one.on_update))
        found.add((one.parent, frozenset(zip(one.columns, targets, strict=False)), *actions))
    return found
