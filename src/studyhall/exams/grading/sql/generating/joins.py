"""Where a solution keeps or looks for rows that have no partner."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from studyhall.exams.grading.sql.generating.reading import SolutionReading


def outer_sides(reading: SolutionReading) -> Iterator[tuple[exp.Join, list[exp.Table]]]:
    """Each outer join, with the tables that it may fill with NULLs."""
    for join in reading.nodes(exp.Join):
        if isinstance(join, exp.Join) and join.side and join.parent:
            joined = list(join.this.find_all(exp.Table))
            later = [
                one for other in join.parent.args["joins"][join.index :] for one in other.find_all(exp.Table)
            ]
            earlier = [
                one
                for one in join.parent.find_all(exp.Table)
                if one.parent_select is join.parent_select and all(one is not other for other in later)
            ]
            yield join, joined * (join.side != "RIGHT") + earlier * (join.side != "LEFT")


def anti_joins(reading: SolutionReading) -> Iterator[tuple[exp.Expr, exp.Column]]:
    """Equalities that could be written with NOT IN, each with the column that its subquery would select."""
    found = [
        (query.args["where"], [one for one in query.find_all(exp.Table) if one.parent_select is query])
        for node in reading.nodes(exp.Exists)
        if isinstance(node.parent, exp.Not) and (query := node.find(exp.Select)) and query.args.get("where")
    ]
    found += [
        (join.args["on"], tables)
        for join, tables in outer_sides(reading)
        if join.args.get("on")
        and any(
            isinstance(one.this, exp.Column)
            and one.find_ancestor(exp.Where)
            and is_of(one.this, tables, reading)
            for one in reading.nodes(exp.Is)
        )
    ]
    for condition, tables in found:
        for test in condition.find_all(exp.EQ):
            sides = [one for one in (test.this, test.expression) if isinstance(one, exp.Column)]
            inner = [one for one in sides if is_of(one, tables, reading)]
            if len(sides) == 2 and len(inner) == 1 and test.parent_select is condition.parent_select:
                yield test, inner[0]


def is_of(column: exp.Column, tables: Sequence[exp.Table], reading: SolutionReading) -> bool:
    if column.table:
        return any(column.table.lower() == one.alias_or_name.lower() for one in tables)
    return any(table == one.name.lower() for table, _ in reading.places_in(column) for one in tables)
