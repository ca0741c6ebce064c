"""How much each transaction writes, which says how long it holds SQLite's lock without timing it."""

from contextlib import contextmanager

from sqlalchemy import event


@contextmanager
def rows_per_transaction(db):
    """Gives a list that grows by the rows changed in each commit, those of cascades and triggers included."""
    sizes = []

    def begin(connection):
        connection.info["changes"] = connection.connection.driver_connection.total_changes

    def commit(connection):
        sizes.append(connection.connection.driver_connection.total_changes - connection.info["changes"])

    event.listen(db.engine, "begin", begin)
    event.listen(db.engine, "commit", commit)
    try:
        yield sizes
    finally:
        event.remove(db.engine, "begin", begin)
        event.remove(db.engine, "commit", commit)
