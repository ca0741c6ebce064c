"""Draws a few new rows for each table, in groups that share a parent or a value."""

import random
from collections.abc import Collection, Mapping

from studyhall.exams.grading.sql.generating.reading import SolutionReading
from studyhall.exams.grading.sql.generating.tables import NewRows, ParentKeys, TablePlan
from studyhall.sql.catalog import Cell, ReferenceShape, Row
from studyhall.sql.guest.values import folded

_MOST_IN_A_GROUP = 12
_TRIES = 8


class RowDrawer:
    def __init__(
        self,
        plans: Mapping[str, TablePlan],
        reading: SolutionReading,
        shown: Collection[Cell],
        chance: random.Random,
    ) -> None:
        """`shown` are the values in the solution's result."""
        self.plans, self._chance, self._shown = plans, chance, shown
        links = [link for plan in plans.values() for link in plan.links]
        self.referred = {
            name: {column for link in links if link.parent == name for column in link.parent_columns}
            for name in plans
        }
        self.parents = ParentKeys(plans)
        self._most_groups = 4 if sum(one.is_filled for one in plans.values()) <= 4 else 2
        self._limit = min(reading.limit, _MOST_IN_A_GROUP)
        near = [count + step for count in reading.counts for step in (-1, 0, 1)]
        self._sizes = [1, 1, 2, *(one for one in near * 2 if 0 < one <= _MOST_IN_A_GROUP)]
        self._old = {
            (name, names): {_key(plan.project(row, names)) for row in plan.rows}
            for name, plan in plans.items()
            for names in plan.unique_sets
        }
        self._new: dict[str, list[Row]] = {}

    @property
    def rows(self) -> NewRows:
        return [(name, row) for name, rows in self._new.items() for row in rows]

    def start(self, rows: NewRows) -> None:
        self._new = {name: [row for table, row in rows if table == name] for name in self.plans}

    def draw(self) -> NewRows:
        self.start([])
        for own in (one for plan in self.plans.values() for one in plan.values.values()):
            own.favour(self._chance)
        if self._chance.random() < 0.35:
            for _ in range(3):
                self._copy_a_family()
        for name, plan in () if self.rows else self.plans.items():
            lacking = self._chance.choice((0, max(self._limit - len(plan.rows), 0)))
            for _ in range(
                self._chance.randint(self._most_groups // 2, self._most_groups) + lacking
                if plan.is_filled
                else 0
            ):
                self._group(name, plan)
            if plan.averaged and len(self._new[name]) > 1 and self._chance.random() < 0.4:
                self._hit_the_average(name, plan, self._chance.choice(plan.averaged))
        return self.rows

    def add_some(self) -> None:
        if self._chance.random() < 0.4:
            self._copy_a_family()
        for name, plan in self.plans.items():
            if plan.is_filled and self._chance.random() < 0.5:
                self._group(name, plan)

    def _copy_a_family(self) -> None:
        heads = [
            (name, row)
            for name, plan in self.plans.items()
            if self.referred[name] and plan.is_filled
            for row in (*plan.rows[:200], *self._new[name])
            for _ in range(1 + 8 * any(cell in self._shown for cell in row if isinstance(cell, str)))
        ]
        if heads:
            self._copy_family(*self._chance.choice(heads))

    def _copy_family(self, table: str, head: Row) -> None:
        """A row with all that refers to it, under new keys and with small changes. Chance alone would seldom
        come as near to meeting many conditions at once."""
        chance = self._chance
        copies: dict[str, list[tuple[Row, Row]]] = {name: [] for name in self.plans}
        for name, plan in self.plans.items():
            for row in (*plan.rows[:200], *self._new[name]) if plan.is_filled else ():
                moved = {
                    column: cell
                    for link in plan.links
                    for old, new in copies[link.parent]
                    if self.plans[link.parent].project(old, link.parent_columns)
                    == plan.project(row, link.columns)
                    for column, cell in zip(
                        link.columns, self.plans[link.parent].project(new, link.parent_columns), strict=True
                    )
                }
                is_taken = (name, row) == (table, head) or (moved and chance.random() < 0.8)
                for _ in range(_TRIES) if is_taken and len(copies[name]) < _MOST_IN_A_GROUP else ():
                    kept = {
                        column: cell
                        for (column, own), cell in zip(plan.values.items(), row, strict=True)
                        if not own.is_distinct and chance.random() > (0.3 if own.aims else 0.1)
                    }
                    if new := self.add(name, kept | moved, is_fresh=chance.random() < 0.6):
                        copies[name].append((row, new))
                        break

    def add(self, name: str, given: dict[str, Cell], is_fresh: bool) -> Row | None:
        """The cells that are not given are drawn."""
        plan = self.plans[name]
        cells = self._row(plan, given, is_fresh)
        return self.put(name, tuple(cells[column] for column in plan.shape.names)) if cells else None

    def put(self, name: str, row: Row) -> Row | None:
        if not self._fits(name, self.plans[name], row):
            return None
        self._new[name].append(row)
        return row

    def _group(self, name: str, plan: TablePlan) -> None:
        chance = self._chance
        shared: dict[str, Cell] = {}
        kept = {
            *plan.grouped_by,
            *(chance.choice(plan.links + 3 * plan.gathered_by).columns if plan.links else ()),
        }
        kept |= {
            column for column, one in plan.values.items() if chance.random() < (0.6 if one.aims else 0.25)
        }
        for _ in range(
            chance.choice(self._sizes) if plan.links or plan.grouped_by else chance.choice((1, 1, 2))
        ):
            for attempt in range(_TRIES):
                if row := self.add(name, shared if attempt < _TRIES - 2 else {}, attempt > 2):
                    cells = dict(zip(plan.shape.names, row, strict=True))
                    shared = shared or {one: cells[one] for one in kept if not plan.values[one].is_distinct}
                    break

    def _row(self, plan: TablePlan, shared: dict[str, Cell], is_fresh: bool) -> dict[str, Cell] | None:
        cells: dict[str, Cell] = {}
        for link in plan.links:
            if all(column in shared for column in link.columns):
                cells |= {column: shared[column] for column in link.columns}
            elif (values := self._parent(plan, link, cells)) is not None:
                cells |= dict(zip(link.columns, values, strict=True))
            else:
                return None
        for column, own in plan.values.items():
            if column not in cells:
                is_new = is_fresh and own.is_distinct
                cells[column] = (
                    shared[column]
                    if column in shared
                    else own.fresh(self._chance)
                    if is_new
                    else own.pick(self._chance)
                )
        return cells

    def _parent(self, plan: TablePlan, link: ReferenceShape, cells: dict[str, Cell]) -> Row | None:
        parent, chance = self.plans[link.parent], self._chance
        own = [plan.values[column] for column in link.columns]
        new, old = self._new[link.parent], list(parent.rows[:200])
        aimed = [
            row
            for row in (*old, *new)
            if any(cell in one.aims for cell, one in zip(row, parent.values.values(), strict=True))
            or parent.project(row, link.parent_columns)[0] in own[0].aims
        ]
        rows = chance.choice([one for one in (new, new, old, aimed) if one] or [[]])
        keys = [parent.project(row, link.parent_columns) for row in rows]
        keys = [
            key
            for key in keys
            if all(cells.get(name, cell) == cell for name, cell in zip(link.columns, key, strict=True))
        ]
        may_be_null = all(
            one.may_be_null or (parent is plan and not (keys or one.seen or one.column.is_required))
            for one in own
        )
        if may_be_null and (not keys or chance.random() < 0.15):
            return (None,) * len(own)
        return chance.choice(keys) if keys else None

    def _fits(self, name: str, plan: TablePlan, row: Row) -> bool:
        for names in plan.unique_sets:
            key = _key(plan.project(row, names))
            taken = key in self._old[name, names] or any(
                key == _key(plan.project(one, names)) for one in self._new[name]
            )
            if taken and (None not in key or names == plan.shape.names):
                return False
        return all(one.fits(cell) for one, cell in zip(plan.values.values(), row, strict=True))

    def _hit_the_average(self, name: str, plan: TablePlan, column: str) -> None:
        """The last row gets exactly the table's average, which the one before it makes a whole number."""
        at, rows = plan.shape.names.index(column), self._new[name]
        rest = [cell for row in (*plan.rows, *rows[:-2]) if isinstance(cell := row[at], int | float)]
        if (
            not rest
            or any(column in names and len(names) < len(plan.values) for names in plan.unique_sets)
            or any(column in one.columns for one in plan.links)
        ):
            return
        mean = round(sum(rest) / len(rest))
        other = round(mean * (len(rest) + 1) - sum(rest), 6)
        if min(rest) <= other <= max(rest):
            rows[-2:] = [
                (*row[:at], value, *row[at + 1 :])
                for row, value in zip(rows[-2:], (other, mean), strict=True)
            ]


def _key(cells: Row) -> Row:
    return tuple(folded(one.rstrip()) if isinstance(one, str) else one for one in cells)
