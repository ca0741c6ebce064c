"""Keeps SQLite's write-ahead log short without meeting "the WAL-reset bug" (sqlite.org/wal.html).

Before 3.51.3, a checkpoint that starts while another connection commits may corrupt the database. So no
connection checkpoints by itself, and `checkpoint` holds the write lock, which shuts out the commits of every
process. The checkpoint that SQLite makes as the last connection closes has the whole file to itself.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

LOG_BYTES = 4 * 1024 * 1024
PRAGMAS = ("wal_autocheckpoint=0", f"journal_size_limit={LOG_BYTES}")
"""For every connection that writes. The first commit after a checkpoint cuts the log back to the limit."""


def is_long(database: str) -> bool:
    log = Path(f"{database}-wal")
    return log.exists() and log.stat().st_size > LOG_BYTES


def checkpoint(database: str, wait_seconds: float) -> None:
    """Takes two connections, as one that is in a transaction cannot checkpoint.

    The mode FULL also takes the write lock, but goes on without it if it has waited in vain.
    """
    with (
        closing(sqlite3.connect(database, timeout=wait_seconds, isolation_level=None)) as holder,
        closing(sqlite3.connect(database, timeout=wait_seconds, isolation_level=None)) as copier,
    ):
        holder.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)")
