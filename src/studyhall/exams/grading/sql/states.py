"""Compares the database that an answer leaves with the one that the solution leaves."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.differences import Difference
from studyhall.exams.grading.sql.results import compare_rows
from studyhall.exams.grading.sql.shapes import CheckJudge, column_differences, constraint_differences
from studyhall.sql.outcomes import StoredTable

State = Mapping[str, StoredTable]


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
            old = before[name].shape if name in before else None
            found += constraint_differences(table.shape, own.shape, old, expected, rule, checks_agree)
        if [" ".join(one.lower().split()) for one in table.triggers] != [
            " ".join(one.lower().split()) for one in own.triggers
        ]:
            kind = "other_triggers" if table.triggers and own.triggers else "has_triggers"
            found.append(Difference(kind, is_sure=False))
        yield from (replace(one, params={"name": table.shape.name} | one.params) for one in found)


def _view(view: StoredTable, own: StoredTable, rule: CellRule) -> Iterator[Difference]:
    if found := compare_rows(view.rows, own.rows, rule):
        yield replace(found, kind="view_rows") if found.is_sure else found
    elif any(a != b and a.isidentifier() for a, b in zip(view.shape.names, own.shape.names, strict=True)):
        yield Difference("view_names", is_sure=False, passes=True)
    checks, own_checks = ("CHECK OPTION" in dict(one.shape.options) for one in (view, own))
    if checks != own_checks:
        yield Difference("view_check_option", is_sure=checks)
    elif view.shape.options != own.shape.options:
        yield Difference("table_options", is_sure=False, passes=True)


def _table(table: StoredTable, own: StoredTable, existed: bool, rule: CellRule) -> Iterator[Difference]:
    names, own_names = table.shape.names, own.shape.names
    if sorted(names) != sorted(own_names):
        yield Difference("table_columns", columns=tuple(sorted({*names} ^ {*own_names})))
        return
    places = [own_names.index(name) for name in names]
    if names != own_names:
        yield Difference("column_order", is_sure=False, passes=True)
    for column, at in zip(table.shape.columns, places, strict=True):
        for one in column_differences(column, own.shape.columns[at], existed, rule):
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
