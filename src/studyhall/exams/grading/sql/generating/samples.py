"""Proposes sets of data: the teacher's rows with more, or a small database in their place."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from studyhall.exams.grading.sql.generating.reading import SolutionReading
from studyhall.exams.grading.sql.generating.rows import RowDrawer
from studyhall.exams.grading.sql.generating.tables import NewRows, TablePlan
from studyhall.exams.grading.sql.generating.variations import varied
from studyhall.sql.catalog import Cell, ReferenceShape, Row

_MOST_ROWS = 60
_LOOKED_AT = 200
_TRIES = 3


@dataclass(frozen=True)
class DataSample:
    rows: NewRows
    emptied: tuple[str, ...] = ()
    """The tables whose rows are deleted first, children before their parents."""


class Sampler:
    def __init__(
        self,
        plans: Mapping[str, TablePlan],
        reading: SolutionReading,
        shown: Collection[Cell],
        may_empty: bool,
        chance: random.Random,
    ) -> None:
        self._plans, self._chance = plans, chance
        emptied = {name for name, plan in plans.items() if plan.is_filled and may_empty}
        for _ in plans:
            emptied |= {
                name for name, plan in plans.items() if any(one.parent in emptied for one in plan.links)
            }
        self._emptied = tuple(name for name in reversed(list(plans)) if name in emptied and plans[name].rows)
        bare = {name: replace(plan, rows=()) if name in emptied else plan for name, plan in plans.items()}
        self._adding, self._replacing = (RowDrawer(one, reading, shown, chance) for one in (plans, bare))
        self._own = [(name, row) for name, plan in plans.items() if plan.is_filled for row in plan.rows]
        self._named = self._mentions(self._own)
        self._shown = [
            (name, row)
            for name, row in self._own
            if any(
                own.is_distinct and cell in shown
                for own, cell in zip(plans[name].values.values(), row, strict=True)
            )
        ]

    def drawn(self) -> DataSample | None:
        if not (self._emptied and self._own) or self._chance.random() < 0.5:
            return self._checked(DataSample(self._adding.draw()))
        return self.near(DataSample(self._excerpt(), self._emptied))

    def near(self, sample: DataSample) -> DataSample | None:
        drawer = self._replacing if sample.emptied else self._adding
        tries = (replace(sample, rows=varied(drawer, sample.rows, self._chance)) for _ in range(_TRIES))
        return next(filter(None, map(self._checked, tries)), None)

    def is_sound(self, sample: DataSample) -> bool:
        """Every row has its parents, and what the task mentions is still there."""
        drawer = self._replacing if sample.emptied else self._adding
        if len(drawer.parents.without_orphans(sample.rows)) < len(sample.rows):
            return False
        return not sample.emptied or (
            {name for name, _ in self._own} <= {name for name, _ in sample.rows}
            and self._named.keys() <= self._mentions(sample.rows).keys()
        )

    def _checked(self, sample: DataSample) -> DataSample | None:
        return sample if 0 < len(sample.rows) <= _MOST_ROWS and self.is_sound(sample) else None

    def _mentions(self, rows: NewRows) -> dict[tuple[str, str, Cell, str], NewRows]:
        """The rows with each value that the solution names, and by table those that refer to them."""
        found: dict[tuple[str, str, Cell, str], NewRows] = {}
        for table, plan in self._plans.items():
            for at, (column, own) in enumerate(plan.values.items()):
                for value in own.named:
                    holders = [row for name, row in rows if name == table and row[at] == value]
                    found[table, column, value, ""] = [(table, row) for row in holders]
                    for child, link in self._links_to(table):
                        keys = {plan.project(row, link.parent_columns) for row in holders}
                        found.setdefault((table, column, value, child), []).extend(
                            (name, row)
                            for name, row in rows
                            if name == child and self._plans[child].project(row, link.columns) in keys
                        )
        return {key: rows for key, rows in found.items() if rows}

    def _links_to(self, table: str) -> list[tuple[str, ReferenceShape]]:
        return [
            (name, one) for name, plan in self._plans.items() for one in plan.links if one.parent == table
        ]

    def _excerpt(self) -> NewRows:
        """Some of the teacher's rows, with all that they refer to. Often it is built round a row that the
        solution finds, and those that refer to that."""
        chance, most = self._chance, self._chance.choice((1, 2, 3, 5, 8))
        waiting = [chance.choice(rows) for rows in self._named.values()]
        if self._shown and chance.random() < 0.6:
            table, head = chance.choice(self._shown)
            waiting.append((table, head))
            for name, link in self._links_to(table):
                plan, key = self._plans[name], self._plans[table].project(head, link.parent_columns)
                children = [
                    row for row in plan.rows * plan.is_filled if plan.project(row, link.columns) == key
                ]
                waiting += [(name, row) for row in chance.sample(children, min(most + 2, len(children)))]
        most = min(most, max(_MOST_ROWS // 5 // len({name for name, _ in self._own}), 1))
        for name, plan in self._plans.items():
            rows = plan.rows[:_LOOKED_AT] * plan.is_filled
            waiting += [(name, row) for row in chance.sample(rows, min(most, len(rows)))]
        taken: set[tuple[str, Row]] = set()
        while waiting and len(taken) <= _MOST_ROWS:
            name, row = waiting.pop()
            for link in () if (name, row) in taken else self._plans[name].links:
                parent, key = self._plans[link.parent], self._plans[name].project(row, link.columns)
                found = [one for one in parent.rows if parent.project(one, link.parent_columns) == key]
                waiting += [(link.parent, one) for one in found[:1] if None not in key]
            taken.add((name, row))
        return list(dict.fromkeys(one for one in self._own if one in taken))
