"""Which columns get NULLs or repeats that the teacher's rows lack: those where the solution provides for
them, and where nothing else could explain that it does."""

import re
from collections.abc import Iterator, Mapping

from sqlglot import exp

from studyhall.exams.grading.sql.generating.joins import anti_joins, is_of, outer_sides
from studyhall.exams.grading.sql.generating.reading import Place, SolutionReading
from studyhall.exams.grading.sql.generating.tables import TablePlan

_NAME = re.compile("name|title|名|称")


def allow_nulls(plans: Mapping[str, TablePlan], reading: SolutionReading) -> None:
    optional = [table for _, tables in outer_sides(reading) for table in tables]

    def stored(node: exp.Expr) -> list[Place]:
        """Not the columns whose NULLs an outer join explains."""
        columns = [one for one in node.find_all(exp.Column) if not is_of(one, optional, reading)]
        return [place for one in columns for place in reading.places_in(one)]

    for node in reading.nodes(exp.In, exp.All):  # one NULL there, and the solution itself finds nothing
        if (query := node.find(exp.Select)) and (isinstance(node, exp.All) or node.find_ancestor(exp.Not)):
            for table, column in (place for one in query.expressions for place in reading.places_in(one)):
                plans[table].values[column].may_be_null = False
    tested = [
        *reading.nodes(exp.Is),
        *(one.expressions[0] for one in reading.calls("COALESCE", "IFNULL", "ISNULL") if one.expressions),
    ]
    for table, column in (place for node in tested for place in stored(node)):
        plans[table].values[column].may_be_null = not plans[table].values[column].column.is_required
    counted = [one for call in reading.calls("COUNT") for one in call.expressions]
    implied = [
        *(place for one in counted if isinstance(one, exp.Column) for place in stored(one)),
        *(place for _, column in anti_joins(reading) for place in reading.places_in(column)),
        *(
            (table, column)
            for join, tables in outer_sides(reading)
            for table, column in (*stored(join.args.get("on") or exp.null()), *_used(join, tables, reading))
            if column in plans[table].linked
        ),
    ]
    for table, column in implied:
        plans[table].values[column].may_be_null |= _may_be_unknown(plans, table, column)


def meant_to_repeat(plans: Mapping[str, TablePlan], reading: SolutionReading) -> set[Place]:
    nodes = [
        *reading.nodes(exp.Group),
        *(one if one.expressions else one.parent for one in reading.nodes(exp.Distinct)),
    ]
    lists = [
        {place for part in node.expressions for place in reading.places_in(part)} for node in nodes if node
    ]
    if len(list(reading.nodes(exp.Table))) <= 1:
        return {*reading.constants}.union(*lists)
    # A join explains DISTINCT or GROUP BY on what names a row, and on all that is listed beside that.
    return {
        (table, column)
        for listed in lists
        for table, column in listed
        if not any(other == table and one in identifying(plans, table) for other, one in listed)
    }


def lists_measures(plans: Mapping[str, TablePlan], reading: SolutionReading) -> bool:
    """The result has a number or a date for each group, or for each row at the many end of its joins. Two
    that are equal are then two facts. A list of names or kinds reads as well without its repeats."""
    for select in (one for one in reading.nodes(exp.Select) if not one.find_ancestor(exp.Select)):
        tables = [one.name.lower() for one in select.find_all(exp.Table) if one.parent_select is select]
        parents = {link.parent for one in tables if one in plans for link in plans[one].links}
        for item in select.expressions:
            if select.args.get("group") and any(
                one.name.upper() in ("COUNT", "SUM", "AVG", "MIN", "MAX")
                for one in item.find_all(exp.Anonymous)
            ):
                return True
            for table, column in reading.places_in(item):
                own = plans[table].values[column]
                is_measure = (own.is_number or own.is_date) and not own.is_closed
                is_single = len(tables) == 1 or (table not in parents and bool(plans[table].links))
                if is_measure and is_single and column not in identifying(plans, table):
                    return True
    return False


def identifying(plans: Mapping[str, TablePlan], table: str) -> set[str]:
    """Keys, references and names."""
    plan = plans[table]
    referred = [one.parent_columns for other in plans.values() for one in other.links if one.parent == table]
    keys = {column for names in (*plan.shape.unique_sets, *referred) for column in names} | plan.linked
    keys |= {*plan.shape.names[: not plan.shape.key]}
    texts = [name for name, own in plan.values.items() if own.is_free_text and name not in keys]
    return keys | {*(name_columns(plan) or texts[:1])}


def name_columns(plan: TablePlan) -> list[str]:
    return [name for name, own in plan.values.items() if _NAME.search(name) and not own.is_number]


def _may_be_unknown(plans: Mapping[str, TablePlan], table: str, column: str) -> bool:
    """`COUNT(name)` is a way to count rows, and an enrolment without its student is no enrolment."""
    plan = plans[table]
    if plan.values[column].column.is_required or column in plan.grouped_by:
        return False
    if column not in plan.linked:
        return column not in identifying(plans, table)
    has_own_key = not plan.linked & {*(plan.shape.key or plan.shape.names[:1])}
    return has_own_key and (bool(name_columns(plan)) or sum(one.parent != table for one in plan.links) <= 1)


def _used(join: exp.Join, optional: list[exp.Table], reading: SolutionReading) -> Iterator[Place]:
    """The columns of USING, on the side that an outer join keeps whole."""
    kept = reading.tables - {one.name.lower() for one in optional}
    for name in join.args.get("using") or ():
        yield from (one for one in reading.places_in(exp.column(name.name)) if one[0] in kept)
