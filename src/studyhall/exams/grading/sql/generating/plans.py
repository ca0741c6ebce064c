"""What new rows must respect. Beside the declared constraints, that is whatever the teacher's rows all keep
to: where they have no NULL or no two equal names, right answers may rely on that."""

import re
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from studyhall.exams.grading.sql.generating.gaps import allow_nulls, meant_to_repeat, name_columns
from studyhall.exams.grading.sql.generating.reading import Place, SolutionReading
from studyhall.exams.grading.sql.generating.tables import TablePlan
from studyhall.exams.grading.sql.generating.values import ColumnValues
from studyhall.exams.grading.sql.states import State
from studyhall.sql.catalog import ReferenceShape
from studyhall.sql.outcomes import StoredTable


def table_plans(state: State, reading: SolutionReading, reads: Collection[str]) -> dict[str, TablePlan]:
    """Parents come before their children."""
    plans = {name: _plan(table) for name, table in state.items() if not table.shape.is_view}
    for plan in plans.values():
        for one in plan.shape.references:
            targets = one.parent_columns or (plans[one.parent].shape.key if one.parent in plans else ())
            if (
                one.parent in plans
                and len(targets) == len(one.columns)
                and {*targets} <= {*plans[one.parent].shape.names}
            ):
                plan.links.append(ReferenceShape(one.columns, one.parent, targets))
    _add_evident_links(plans, reading)
    _add_aims(plans, reading)
    allow_nulls(plans, reading)
    repeating = meant_to_repeat(plans, reading)
    for name, plan in plans.items():
        plan.read = {column for column in plan.values if f"{name}.{column}" in reads}
        _keep_distinct(name, plan, plans, repeating)
    inserted, used = reading.inserted, {read.rpartition(".")[0] for read in reads} | reading.tables
    waiting = [name for name in plans if name in used - inserted]
    while waiting:  # an answer may number its new row in any way, so a table that is inserted into gets none
        plan = plans[waiting.pop()]
        plan.is_filled = True
        waiting += [
            one.parent for one in plan.links if not plans[one.parent].is_filled and one.parent not in inserted
        ]
    graph = {name: {one.parent for one in plan.links} - {name} for name, plan in plans.items()}
    try:
        return {
            name: plans[name]
            for name in TopologicalSorter({k: sorted(v) for k, v in graph.items()}).static_order()
        }
    except CycleError:  # new rows then refer to old ones
        return plans


def _plan(table: StoredTable) -> TablePlan:
    values = {}
    for at, column in enumerate(table.shape.columns):
        cells = [row[at] for row in table.rows.rows]
        own = values[column.name.lower()] = ColumnValues(
            column, [one for one in cells if one is not None], None in cells
        )
        own.is_key = (column.name.lower(),) in table.shape.unique_sets
        own.allowed += column.type.choices
        for check in (one.condition for one in table.shape.checks):
            named = [
                one
                for one in table.shape.names
                if re.search(rf"(?<![\w']){re.escape(one)}(?![\w'])", check, re.I)
            ]
            if named == [column.name.lower()] and own.is_number:
                own.allowed += [
                    float(one) if "." in one else int(one)
                    for one in re.findall(r"\b\d{1,9}(?:\.\d+)?", check)
                ]
            elif (
                named == [column.name.lower()]
                and not own.is_date
                and not re.search("like|glob|matches", check, re.I)
            ):
                own.allowed += re.findall(r"'([^']+)'", check)
    return TablePlan(table.shape, table.rows.rows, values, unique_sets=[*table.shape.unique_sets])


def _add_evident_links(plans: dict[str, TablePlan], reading: SolutionReading) -> None:
    def rank(place: Place) -> tuple[bool, int, bool, int]:
        """How much it looks like what others refer to."""
        plan, values = plans[place[0]], plans[place[0]].values[place[1]]
        is_first = plan.shape.names[0] == place[1]
        return (place[1],) in plan.unique_sets, len(values.different), is_first, -list(plans).index(place[0])

    namesakes = [
        ((name, column), (other, column))
        for name, plan in plans.items()
        for column in plan.shape.names
        for other, parent in plans.items()
        if other != name and (column,) in parent.unique_sets and (column,) not in plan.unique_sets
    ]
    for pair in [*reading.equated, *namesakes]:
        child, parent = sorted(pair, key=rank)
        own, theirs = (plans[table].values[column] for table, column in (child, parent))
        if any(child[1] in one.columns for one in plans[child[0]].links):
            continue
        is_key = rank(parent)[0] or (
            len(theirs.different) == len(theirs.seen) and (rank(parent)[2] or theirs.seen)
        )
        if is_key and {*own.different} <= {*theirs.different}:
            plans[child[0]].links.append(ReferenceShape((child[1],), parent[0], (parent[1],)))
        elif pair in reading.equated and own.is_number == theirs.is_number:
            own.aims += theirs.different[:8]


def _add_aims(plans: dict[str, TablePlan], reading: SolutionReading) -> None:
    for (table, column), constants in reading.constants.items():
        for through, constant in constants:
            plans[table].values[column].aim_at(through, constant)
    for (table, column), constant in reading.named:
        plans[table].values[column].note_named(constant.name)
    for pair in reading.compared:  # so that the two are sometimes equal
        own, theirs = (plans[table].values[column] for table, column in pair)
        if (own.is_number and theirs.is_number) or (own.is_date and theirs.is_date):
            shared = [*own.different[:2], *theirs.different[:2]]
            own.aims += shared
            theirs.aims += shared
    for plan, link in [(one, link) for one in plans.values() for link in one.links]:
        plans[link.parent].values[link.parent_columns[0]].aims += [*plan.values[link.columns[0]].aims]
    for table, column in (place for node in reading.nodes(exp.Group) for place in reading.places_in(node)):
        plans[table].grouped_by.add(column)
    for plan, link in [(one, link) for one in plans.values() for link in one.links]:
        if plans[link.parent].grouped_by and plan.shape.name != plans[link.parent].shape.name:
            plan.gathered_by.append(link)
    for table, column in (place for node in reading.calls("AVG") for place in reading.places_in(node)):
        plans[table].averaged.append(column)


def _keep_distinct(name: str, plan: TablePlan, plans: dict[str, TablePlan], repeating: set[Place]) -> None:
    linked = plan.linked
    referred = [one.parent_columns for other in plans.values() for one in other.links if one.parent == name]
    sets = [*referred, plan.shape.names]
    words, in_keys = [], {column for names in plan.shape.unique_sets for column in names}
    for at, (column, values) in enumerate(plan.values.items()):
        is_text = values.is_free_text
        looks_like_a_key = at == 0 and not plan.shape.key and values.column.type.family == "integer"
        if (
            (is_text or looks_like_a_key)
            and column not in (*linked, *in_keys)
            and (name, column) not in repeating
        ):
            is_unknown = not values.seen and (values.aims or column in plan.grouped_by) and is_text
            is_unknown &= column not in name_columns(
                plan
            )  # `= (SELECT … WHERE name = 'x')` counts on one row
            sets += [] if is_unknown else [(column,)]
            words += [column] * is_text * (not is_unknown)
    sets += [tuple(words), tuple(sorted(linked)) * (len(linked) > 1)]
    plan.unique_sets += [one for one in sets if one and plan.is_distinct_in(one)]
    for column, values in plan.values.items():
        values.is_distinct = (column,) in plan.unique_sets
