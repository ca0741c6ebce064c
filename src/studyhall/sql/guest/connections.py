"""A database with the functions that translated statements call, and no way out of it."""

import json
import sqlite3
from typing import Any

from studyhall.sql.guest.dates import DATE_FUNCTIONS
from studyhall.sql.guest.values import (
    VALUE_FUNCTIONS,
    ServerRefusalError,
    compare_folded,
    folded,
    quantified,
)

_PRAGMAS = {
    *("foreign_keys", "legacy_alter_table", "reverse_unordered_selects", "schema_version", "table_info"),
    *("table_xinfo", "index_list", "index_xinfo", "foreign_key_list", "case_sensitive_like"),
}


def _only_row(rows: "list[Any]") -> Any:
    """SQLite takes a subquery's first row where other databases refuse to choose."""
    if len(rows) > 1:
        raise ServerRefusalError("several_rows", "")
    return rows[0][0]


def _joined(rows: "list[Any]") -> "str | None":
    """A row is the text, the separator, DISTINCT, whether case is ignored, and each key with its way."""
    separator, is_distinct, folds = rows[0][1:4]

    def comparable(value: Any) -> Any:
        return folded(value) if folds and isinstance(value, str) else value

    for at in reversed(range(4, len(rows[0]), 3)):
        is_descending, nulls_first = rows[0][at + 1 : at + 3]
        nulls = [row for row in rows if row[at] is None]
        rest = [(comparable(row[at]), row) for row in rows if row[at] is not None]
        rows = [row for _, row in sorted(rest, key=lambda pair: pair[0], reverse=bool(is_descending))]
        rows = nulls + rows if nulls_first else rows + nulls
    texts = [row[0] for row in rows if row[0] is not None]
    if is_distinct:
        firsts = {comparable(text): text for text in reversed(texts)}
        texts = [firsts[key] for key in dict.fromkeys(map(comparable, texts))]
    return (separator or "").join(texts) if texts else None


def _with_separator(separator: "str | None", *texts: "str | None") -> "str | None":
    return None if separator is None else separator.join(one for one in texts if one is not None)


def _variance(rows: "list[Any]") -> "float | None":
    values, less = [row[0] for row in rows if row[0] is not None], rows[0][1]
    if len(values) <= less:
        return None
    mean = sum(values) / len(values)
    return float(sum((value - mean) ** 2 for value in values) / (len(values) - less))


_AGGREGATES = {
    "only_row": _only_row,
    "joined": _joined,
    "variance_of": _variance,
    "packed": lambda rows: json.dumps([row[0] for row in rows]),
}


class GuestDatabase:
    def __init__(self, dialect: str, now: str, original: "GuestDatabase | None" = None) -> None:
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.text_factory = lambda data: data.decode(errors="replace")
        self.counters: dict[str, int] = dict(original.counters) if original else {}
        self.refusal: tuple[str, ...] = ()
        self.reads: set[str] = set()
        if original:
            original.connection.backup(self.connection)
            [(checks_keys,)] = original.connection.execute("PRAGMA foreign_keys")
            self.connection.execute(f"PRAGMA foreign_keys = {checks_keys}")
        # A class's answers are compared with one run of the solution, so the clock stands still.
        for name, value in (("timestamp", now), ("date", now[:10]), ("time", now[11:])):
            self.connection.create_function(f"current_{name}", 0, lambda value=value: value)
        if dialect == "sqlite":
            self._stop_the_clock(now)
        else:
            self._add_functions()
        self.connection.set_authorizer(self._allows)

    def _allows(self, action: int, first: "str | None", second: "str | None", *_: Any) -> int:
        if action == sqlite3.SQLITE_READ:
            self.reads.add(f"{first}.{second}".lower())
        if action == sqlite3.SQLITE_PRAGMA and str(first).lower() not in _PRAGMAS:
            return sqlite3.SQLITE_IGNORE
        return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK

    def _stop_the_clock(self, now: str) -> None:
        plain = sqlite3.connect(":memory:")
        for name in ("date", "time", "datetime", "julianday", "strftime", "unixepoch"):

            def at_that_time(*values: Any, name: str = name) -> Any:
                given = [now if str(one).lower() == "now" else one for one in values]
                given += [now] * (len(given) == (name == "strftime"))
                return plain.execute(f"SELECT {name}({','.join('?' * len(given))})", given).fetchone()[0]

            self.connection.create_function(name, -1, at_that_time, deterministic=True)

    def _add_functions(self) -> None:
        add = self.connection.create_function
        self.connection.create_collation("folded", compare_folded)
        for name, function in (VALUE_FUNCTIONS | DATE_FUNCTIONS).items():
            add(name, -1, self._watched(function, is_strict=True), deterministic=True)
        add("quantified", 5, quantified, deterministic=True)
        add("with_separator", -1, _with_separator)
        add("counted", 2, self._counted)
        add("count_from", 2, self.counters.__setitem__)
        for name, function in _AGGREGATES.items():
            self.connection.create_aggregate(name, -1, _gatherer(self._watched(function, is_strict=False)))

    def _counted(self, counter: str, given: "int | None") -> int:
        number = given or self.counters.get(counter, 0) + 1
        self.counters[counter] = max(number, self.counters.get(counter, 0))
        return number

    def _watched(self, function: Any, is_strict: bool) -> Any:
        def call(*values: Any) -> Any:
            try:
                return None if is_strict and None in values else function(*values)
            except ServerRefusalError as refusal:
                self.refusal = refusal.args  # SQLite passes on only that a function failed
                raise

        return call


def _gatherer(function: Any) -> Any:
    class Gatherer:
        def __init__(self) -> None:
            self.rows: list[Any] = []

        def step(self, *row: Any) -> None:
            self.rows.append(row)

        def finalize(self) -> Any:
            return function(self.rows) if self.rows else None

    return Gatherer
