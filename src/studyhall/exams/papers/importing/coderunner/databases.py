"""An SQL question's database file and its tests' scripts, as statements."""

import re
import sqlite3
from contextlib import closing

from studyhall.core.child_processes import ChildPool

LONGEST_DUMP = 5_000_000
_READERS = ChildPool()
_SECONDS = 20
_COMMAND = re.compile(r"^\.(\w+).*\n?", re.M)
_LAYOUT = {"mode", "header", "headers", "width", "separator", "nullvalue", "print", "echo", "bail", "timer"}


def statements_of(database: bytes) -> str | None:
    """None if it is no SQLite database that can be read, or is too large. It is opened in a child process."""
    try:
        with _READERS.child() as child:
            return child.run(_dump, database, seconds=_SECONDS)
    except (ChildProcessError, TimeoutError):
        return None


def _dump(database: bytes) -> str | None:
    # Bytes 18 and 19 ask for a write-ahead log, which a database in memory cannot have.
    image = database[:18] + b"\1\1" + database[20:]
    statements, size = [], 0
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(image)
            connection.execute("PRAGMA trusted_schema = OFF")
            for statement in connection.iterdump():
                if (size := size + len(statement)) > LONGEST_DUMP or "writable_schema" in statement[:30]:
                    return None
                if not re.match(r'BEGIN|COMMIT|PRAGMA|ANALYZE|INSERT INTO "sqlite_stat', statement):
                    statements.append(f"{statement}\n")
    except (sqlite3.Error, UnicodeError):
        return None
    return "".join(statements)


def without_commands(script: str) -> tuple[str, list[str]]:
    """Without the shell's dot-commands; and those of them that do more than lay out a result."""
    others = [found[0].strip() for found in _COMMAND.finditer(script) if found[1] not in _LAYOUT]
    return _COMMAND.sub("", script).strip(), others
