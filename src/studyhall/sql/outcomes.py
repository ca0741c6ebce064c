"""What came of running a script, read from the guest's report."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from studyhall.sql.catalog import (
    Catalog,
    ColumnShape,
    IndexShape,
    ReferenceShape,
    Row,
    TableShape,
    literal,
)
from studyhall.sql.declarations import checks_in, declared_type, options_in
from studyhall.sql.statements import WrittenStatement
from studyhall.sql.steps import SqlScript, SqlStep


@dataclass(frozen=True)
class RowSet:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    is_cut: bool = False
    step: SqlStep | None = None
    ranked: "RowSet | None" = None
    """What the step's ranking gave."""


@dataclass(frozen=True)
class StoredTable:
    shape: TableShape
    rows: RowSet
    triggers: tuple[str, ...] = ()


@dataclass(frozen=True)
class SqlFailure:
    step: SqlStep | None
    error: str
    """SQLite's words."""
    refusal: tuple[str, ...] = ()
    """The kind of mistake and what it concerns, if one of our functions refused."""

    @property
    def statement(self) -> WrittenStatement | None:
        return self.step.statement if self.step else None


STOPPED = SqlFailure(None, "interrupted")


@dataclass(frozen=True)
class SqlOutcome:
    results: tuple[RowSet, ...] = ()
    failure: SqlFailure | None = None
    changes: bool = False
    state: dict[str, StoredTable] = field(default_factory=dict)
    """Afterwards, if it changed anything or that was asked for."""
    reads: frozenset[str] = frozenset()
    """As `table.column`."""
    after: "SqlOutcome | None" = None


def read_outcome(report: dict[str, Any], script: SqlScript, after: SqlScript | None = None) -> SqlOutcome:
    failure = None
    if "failed" in report:
        step = script.steps[report["failed"]] if report["failed"] >= 0 else None
        failure = SqlFailure(step, report["error"], tuple(report["refusal"]))
    return SqlOutcome(
        tuple(_rows(one, script.steps[one["step"]]) for one in report["results"]),
        failure,
        report.get("changes", False),
        _state(report.get("state", []), script.catalog),
        frozenset(report.get("reads", ())),
        read_outcome(report["after"], after) if after and "after" in report else None,
    )


def _rows(report: dict[str, Any], step: SqlStep | None = None) -> RowSet:
    columns = (step and step.headings) or tuple(report["columns"])
    ranked = _rows(report["ranked"]) if report.get("ranked") else None
    return RowSet(columns, tuple(map(tuple, report["rows"])), report["is_cut"], step, ranked)


def _state(entries: list[dict[str, Any]], catalog: Catalog) -> dict[str, StoredTable]:
    triggers = [(one["table"].lower(), one["sql"]) for one in entries if one["kind"] == "trigger"]
    indexes = [(one["table"].lower(), one["sql"]) for one in entries if one["kind"] == "index"]
    return {
        name: StoredTable(
            _shape(entry, catalog.get(name), [sql for on, sql in indexes if on == name]),
            _rows(entry),
            tuple(sql for on, sql in triggers if on == name),
        )
        for entry in entries
        if "rows" in entry and (name := entry["name"].lower())
    }


def _shape(entry: dict[str, Any], known: TableShape | None, indexes: list[str]) -> TableShape:
    """Each default is the value that it gives."""
    defaults = [None if one[3] is None else literal(one[3]) for one in entry["described"]]
    if known and len(known.columns) == len(defaults):
        columns = (replace(one, default=value) for one, value in zip(known.columns, defaults, strict=True))
        return replace(known, columns=tuple(columns))
    name, described = entry["name"], entry["described"]
    key = tuple(one[0].lower() for one in sorted(described, key=lambda one: one[4]) if one[4])
    references = [list(parts) for _, parts in groupby(entry["references"], key=lambda one: one[0])]
    return TableShape(
        name,
        tuple(
            ColumnShape(
                column,
                declared_type(declared),
                bool(required or in_key),
                default,
                name if in_key and len(key) == 1 and declared.upper() == "INTEGER" else None,
            )
            for (column, declared, required, _, in_key), default in zip(described, defaults, strict=True)
        ),
        key,
        tuple(
            IndexShape(
                "" if index.startswith("sqlite_") else index,
                tuple(str(column).lower() for column, _ in parts),
                bool(is_unique),
                tuple(str(column).lower() for column, is_descending in parts if is_descending),
            )
            for index, is_unique, parts in entry["indexes"]
        ),
        tuple(
            ReferenceShape(
                tuple(one[3].lower() for one in parts),
                parts[0][2].lower(),
                tuple(one[4].lower() for one in parts if one[4]),
                on_delete=parts[0][6],
                on_update=parts[0][5],
            )
            for parts in references
        ),
        checks_in(entry["sql"]),
        entry["kind"] == "view",
        options_in(entry["sql"], indexes) if entry["kind"] == "table" else (),
    )
