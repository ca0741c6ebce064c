"""Runs scripts, each on its own copy of a database, and prints a line of JSON for each."""

import json
import sqlite3
import sys
import time
from typing import Any

from studyhall.sql.guest.connections import GuestDatabase

_FAILURES = (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError, MemoryError)
_OBJECTS = "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite!_%' ESCAPE '!'"


def _cell(value: Any) -> Any:
    return f"x'{value.hex()}'" if isinstance(value, bytes) else value


class GuestRun:
    def __init__(self, request: "dict[str, Any]", original: "GuestRun | None" = None) -> None:
        self.request = request
        self.database: GuestDatabase = GuestDatabase(
            request["dialect"], request["now"], original.database if original else None
        )
        self.execute = self.database.connection.execute

    def rows(self, cursor: sqlite3.Cursor) -> "dict[str, Any]":
        most = self.request["most_rows"]
        rows = [[_cell(value) for value in row] for row in cursor.fetchmany(most + 1)]
        names = [column[0] for column in cursor.description]
        cursor.close()
        return {"columns": names, "rows": rows[:most], "is_cut": len(rows) > most}

    def steps(self, steps: "list[dict[str, Any]]", skips_failures: bool = False) -> "dict[str, Any]":
        report: dict[str, Any] = {"results": [], "skipped": []}
        for number, step in enumerate(steps):
            try:
                for statement in step["sql"]:
                    cursor = self.execute(statement)
                    result = self.rows(cursor) if cursor.description else None
                    if result and len(step["sql"]) == 1 and not statement.upper().startswith("PRAGMA"):
                        report["results"].append(result | {"step": number, "ranked": self.ranked(step)})
            except _FAILURES as error:
                if not skips_failures:
                    return report | {"failed": number, "error": str(error), "refusal": self.database.refusal}
                report["skipped"].append(number)
        return report

    def ranked(self, step: "dict[str, Any]") -> "dict[str, Any] | None":
        try:
            return self.rows(self.execute(step["ranking"])) if step["ranking"] else None
        except _FAILURES:
            self.database.refusal = ()
            return None

    def script(self, script: "dict[str, Any]") -> "dict[str, Any]":
        deadline = _clock() + self.request["seconds"]
        self.database.connection.set_progress_handler(lambda: _clock() > deadline, 2000)
        if self.request["dialect"] != "sqlite":
            self.execute("PRAGMA foreign_keys = 1")
        self.execute(f"PRAGMA reverse_unordered_selects = {int(script['backwards'])}")
        before = self.version()
        report = self.steps(script["steps"])
        report["reads"] = sorted(self.database.reads)
        if "failed" in report:
            return report
        try:
            report["changes"] = self.version() != before
            if report["changes"] or script["dumps"]:
                report["state"] = self.state()
        except _FAILURES as error:
            return report | {"failed": -1, "error": str(error), "refusal": ()}
        after = self.steps(script["after"])
        return report | {"after": after}

    def version(self) -> "tuple[int, int]":
        return self.database.connection.total_changes, self.execute("PRAGMA schema_version").fetchone()[0]

    def state(self) -> "list[dict[str, Any]]":
        found = []
        for kind, name, table, sql in self.execute(_OBJECTS).fetchall():
            entry = {"kind": kind, "name": name, "table": table, "sql": sql}
            if kind in ("table", "view"):
                entry |= self.rows(self.execute(f"SELECT * FROM {_name(name)}"))
                entry["described"] = [
                    [column, declared, required, self.value(default), key]
                    for _, column, declared, required, default, key, _ in self.pragma("table_xinfo", name)
                ]
                entry["indexes"] = [
                    [
                        index,
                        is_unique,
                        [[one[2], one[3]] for one in self.pragma("index_xinfo", index) if one[5]],
                    ]
                    for _, index, is_unique, origin, _ in self.pragma("index_list", name)
                    if origin != "pk"
                ]
                entry["references"] = self.pragma("foreign_key_list", name)
            found.append(entry)
        return found

    def pragma(self, which: str, name: str) -> "list[Any]":
        return self.execute(f"PRAGMA {which}({_name(name)})").fetchall()

    def value(self, expression: "str | None") -> Any:
        try:
            return expression and _cell(self.execute(f"SELECT {expression}").fetchone()[0])
        except sqlite3.Error:  # a bare word is a text
            return expression


def _name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _clock() -> float:
    return time.monotonic() if sys.platform == "wasi" else time.process_time()


def _set_up(run: GuestRun, steps: "list[dict[str, Any]]", skips_failures: bool) -> "dict[str, Any]":
    report: dict[str, Any] = run.steps(steps, skips_failures) | {"results": []}
    run.database.connection.commit()
    return report


def main(request: "dict[str, Any]") -> None:
    """For the setup a line; then for each trial a line, and one for each of its scripts."""
    base = GuestRun(request)
    slow: set[int] = set()
    print(json.dumps(report := _set_up(base, request["setup"], False)), flush=True)
    for trial in () if "failed" in report else request["trials"]:
        filled = GuestRun(request, base)
        print(json.dumps(report := _set_up(filled, trial["setup"], trial["skips_failures"])), flush=True)
        first = None
        for number in () if "failed" in report else trial["scripts"]:
            line = "null"
            if number not in slow:
                report = GuestRun(request, filled).script(request["scripts"][number])
                if report.get("error") == "interrupted":
                    slow.add(number)
                line = json.dumps(report)
            print('"same"' if line == first else line, flush=True)
            first = first or line


if __name__ == "__main__":
    main(json.load(sys.stdin))
