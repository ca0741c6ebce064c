"""What is known of the tables, for drawing their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from studyhall.exams.grading.sql.generating.values import ColumnValues
from studyhall.sql.catalog import ReferenceShape, Row, TableShape

NewRows = list[tuple[str, Row]]
"""Each with its table, parents first."""


@dataclass
class TablePlan:
    shape: TableShape
    rows: tuple[Row, ...]
    values: dict[str, ColumnValues]
    links: list[ReferenceShape] = field(default_factory=list)
    """Foreign keys, declared or evident."""
    unique_sets: list[tuple[str, ...]] = field(default_factory=list)
    grouped_by: set[str] = field(default_factory=set)
    gathered_by: list[ReferenceShape] = field(default_factory=list)
    """Its links to the tables that the solution groups by."""
    averaged: list[str] = field(default_factory=list)
    read: set[str] = field(default_factory=set)
    """The columns that the solution reads."""
    is_filled: bool = False
    """It gets new rows."""

    def __post_init__(self) -> None:
        self._places = {name: at for at, name in enumerate(self.shape.names)}

    @property
    def linked(self) -> set[str]:
        return {column for one in self.links for column in one.columns}

    def project(self, row: Row, names: tuple[str, ...]) -> Row:
        return tuple(row[self._places[name]] for name in names)

    def is_distinct_in(self, names: tuple[str, ...]) -> bool:
        keys = [key for row in self.rows if None not in (key := self.project(row, names))]
        return len({*keys}) == len(keys)


class ParentKeys:
    def __init__(self, plans: Mapping[str, TablePlan]) -> None:
        self._plans = plans
        self._old = {
            link: {plans[link.parent].project(row, link.parent_columns) for row in plans[link.parent].rows}
            for plan in plans.values()
            for link in plan.links
        }

    def without_orphans(self, rows: NewRows) -> NewRows:
        plans = self._plans
        new = {
            link: {plans[name].project(row, link.parent_columns) for name, row in rows if name == link.parent}
            for link in self._old
        }
        kept = [
            (name, row)
            for name, row in rows
            if all(
                None in (key := plans[name].project(row, link.columns))
                or key in new[link]
                or key in self._old[link]
                for link in plans[name].links
            )
        ]
        return kept if len(kept) == len(rows) else self.without_orphans(kept)
