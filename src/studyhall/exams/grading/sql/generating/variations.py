"""Small changes to a set of rows. One that nearly tells two queries apart often has a neighbour that does."""

import random

from studyhall.exams.grading.sql.generating.rows import RowDrawer
from studyhall.exams.grading.sql.generating.tables import NewRows, TablePlan
from studyhall.sql.catalog import Cell, Row

_TRIES = 5
_CROWDED = 80
"""The nearer a set comes to this many rows, the oftener it is thinned."""


def varied(drawer: RowDrawer, rows: NewRows, chance: random.Random) -> NewRows:
    """A few rows are dropped, altered or nearly copied, and some may be added."""
    if chance.random() < len(rows) / _CROWDED:
        table = chance.choice(rows)[0]
        spare = [one for one in rows if one[0] == table and not drawer.referred[table]][1:]
        dropped = [*chance.sample(spare, len(spare) // 2), *chance.sample(rows, len(rows) // 10)]
        rows = drawer.parents.without_orphans([one for one in rows if one not in dropped])
    picked = chance.sample(range(len(rows)), min(len(rows), chance.randint(1, 2 + len(rows) // 6)))
    drawer.start([one for at, one in enumerate(rows) if at not in picked])
    for name, row in (rows[at] for at in sorted(picked)):
        plan, luck = drawer.plans[name], chance.random()
        cells = dict(zip(plan.shape.names, row, strict=True))
        is_named = any(own.is_distinct and cells[one] in own.named for one, own in plan.values.items())
        if luck < 0.2 and not is_named:
            continue
        fixed = {one for one, own in plan.values.items() if own.is_distinct and (is_named or not own.aims)}
        fixed |= drawer.referred[name]
        if luck >= 0.6 or not _add_like(drawer, name, cells, fixed, chance):
            drawer.put(name, row)
        if luck >= 0.6:
            shared = {one: cell for one, cell in cells.items() if not plan.values[one].is_distinct}
            _add_like(drawer, name, shared, set(), chance)
    drawer.start(drawer.parents.without_orphans(drawer.rows))
    if chance.random() < (0.5 if len(rows) < 20 else 0.2):
        drawer.add_some()
    return drawer.rows


def _add_like(
    drawer: RowDrawer, name: str, cells: dict[str, Cell], fixed: set[str], chance: random.Random
) -> Row | None:
    for attempt in range(_TRIES):
        changed = _to_change(drawer.plans[name], [one for one in cells if one not in fixed], chance)
        kept = {one: cell for one, cell in cells.items() if one not in changed}
        if row := drawer.add(name, kept, is_fresh=attempt > 1):
            return row
    return None


def _to_change(plan: TablePlan, columns: list[str], chance: random.Random) -> list[str]:
    weights = [6 if plan.values[one].aims else 4 if one in plan.read else 1 for one in columns]
    return chance.choices(columns, weights, k=chance.choice((1, 1, 2))) if columns else []
