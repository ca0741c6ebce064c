"""The full-text and vector indexes, which each database spells in its own way.

The database keeps them in step with the tables by itself, so a restore only has to insert rows.
"""

from alembic import op

revision = "0002"
down_revision = "0001"

_SQLITE = (
    "CREATE VIRTUAL TABLE passage_words "
    "USING fts5(terms, content=passages, content_rowid=id, tokenize=ascii)",
    """CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
        INSERT INTO passage_words (rowid, terms) VALUES (new.id, new.terms);
    END""",
    """CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
        INSERT INTO passage_words (passage_words, rowid, terms) VALUES ('delete', old.id, old.terms);
    END""",
)
_POSTGRESQL = (
    "CREATE EXTENSION IF NOT EXISTS vector",
    "ALTER TABLE passages ADD COLUMN words tsvector "
    "GENERATED ALWAYS AS (to_tsvector('simple', terms)) STORED",
    # With fastupdate, every search would read through all the entries that wait to be merged.
    "CREATE INDEX passage_words ON passages USING gin (words) WITH (fastupdate = off)",
    "ALTER TABLE passage_vectors ALTER COLUMN vector TYPE vector USING NULL",
    # An HNSW index holds vectors of one size. Those of any other size are searched without one.
    *(
        f"CREATE INDEX passage_nearest_{size} ON passage_vectors"
        f" USING hnsw ((vector::vector({size})) vector_ip_ops) WHERE vector_dims(vector) = {size}"
        for size in (384, 512, 768, 1024, 1536)
    ),
)


def upgrade() -> None:
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
