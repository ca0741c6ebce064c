"""Parts a document's passages and file from the document, so that they can be written and erased bit by bit.

Each stored document gets an edition and a file with its own id. Passages keep their ids and vectors.
"""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_TRIGGERS = (
    """CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
        INSERT INTO passage_words (rowid, terms) VALUES (new.id, new.terms);
    END""",
    """CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
        INSERT INTO passage_words (passage_words, rowid, terms) VALUES ('delete', old.id, old.terms);
    END""",
)


def upgrade() -> None:
    stored_files = _create_tables()
    op.execute(
        "INSERT INTO editions (id, tenant_id, course_id, material_id, size, counted_below, created_at)"
        " SELECT id, tenant_id, course_id, id, passages, CASE WHEN hidden THEN 0 ELSE 4294967296 END,"
        " received_at FROM materials"
    )
    op.execute(
        "INSERT INTO placings (tenant_id, edition_id, position, passage_id, page, locator)"
        " SELECT tenant_id, material_id, position, id, page, locator FROM passages"
    )
    _narrow_passages()
    op.add_column("materials", sa.Column("file_id", sa.Text()))
    op.add_column("materials", sa.Column("handout_id", sa.Text()))
    op.add_column("materials", _flag("needs_rereading"))
    op.add_column("materials", sa.Column("confirmed_at", sa.DateTime()))
    op.execute("UPDATE materials SET confirmed_at = received_at, file_id = CASE WHEN is_file THEN id END")
    with op.batch_alter_table("materials") as materials:
        materials.alter_column("confirmed_at", nullable=False)
    op.add_column("material_uploads", _flag("replaces_by_name"))
    _wrap_blobs(stored_files)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _required(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _link(
    name: str, table: str, *, on_delete: str = "CASCADE", kind: Any = sa.Text, **options: Any
) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(f"{table}.id", ondelete=on_delete), **options)


def _table(name: str, *columns: Any, key: tuple[str, ...] = ("id",)) -> sa.Table:
    usual = [_required("id"), _required("created_at", sa.DateTime)] if key == ("id",) else []
    links = [_link("tenant_id", "tenants", nullable=False), *columns]
    for column in links:
        for link in column.foreign_keys:
            link.name = f"fk_{name}_{column.name}"
    return op.create_table(name, *usual, *links, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _create_tables() -> sa.Table:
    _table("material_leases", _link("course_id", "courses"), _required("until", sa.DateTime))
    _table(
        "former_versions",
        _link("course_id", "courses", nullable=False),
        *map(_required, ("material_id", "key", "digest")),
        _required("hidden", sa.Boolean),
    )
    _table(
        "editions",
        _link("course_id", "courses", nullable=False),
        _link("material_id", "materials", on_delete="SET NULL"),
        _link("lease_id", "material_leases", on_delete="SET NULL"),
        _required("size", sa.Integer),
        _required("counted_below", sa.BigInteger),
    )
    _table(
        "placings",
        _link("edition_id", "editions", nullable=False),
        _required("position", sa.Integer),
        _link("passage_id", "passages", kind=sa.Integer, nullable=False),
        sa.Column("page", sa.Integer),
        _required("locator"),
        _flag("withheld"),
        key=("edition_id", "position"),
    )
    stored_files = _table(
        "stored_files",
        _link("course_id", "courses"),
        _link("lease_id", "material_leases", on_delete="SET NULL"),
        _required("is_held", sa.Boolean),
        _required("pieces", sa.JSON),
    )
    for table, *columns in (
        ("material_leases", "course_id"),
        ("former_versions", "course_id", "key"),
        ("editions", "course_id"),
        ("editions", "lease_id"),
        ("placings", "passage_id"),
        ("stored_files", "course_id", "is_held"),
        ("stored_files", "lease_id"),
    ):
        op.create_index("_".join(("ix", table, *columns)), table, columns)
    op.create_index("ix_editions_material_id", "editions", ["material_id"], unique=True)
    return stored_files


def _narrow_passages() -> None:
    """SQLite copies the table, which loses its triggers and the last id that it gave out."""
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    last_id = is_sqlite and connection.scalar(
        sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'passages'")
    )
    op.drop_index("ix_passages_material_id", "passages")
    with op.batch_alter_table("passages", table_kwargs={"sqlite_autoincrement": True}) as passages:
        for column in ("material_id", "position", "page", "locator"):
            passages.drop_column(column)
    with op.batch_alter_table("passage_vectors") as vectors:
        vectors.drop_column("material_id")
    for trigger in _TRIGGERS if is_sqlite else ():
        op.execute(trigger)
    if last_id:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'passages'")
        connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES ('passages', :id)"), {"id": last_id})


def _wrap_blobs(stored_files: sa.Table) -> None:
    """Whatever held a blob now holds a file of that one piece."""
    connection, at = op.get_bind(), datetime.now(UTC).replace(tzinfo=None)

    def wrap(owner: sa.Row[Any], digest: str, file_id: str) -> str:
        place = {"id": file_id, "tenant_id": owner.tenant_id, "course_id": owner.course_id}
        connection.execute(
            stored_files.insert().values(**place, is_held=True, pieces=[digest], created_at=at)
        )
        return file_id

    for row in connection.execute(sa.text("SELECT * FROM materials WHERE is_file")).all():
        wrap(row, row.digest, row.id)
    waiting = sa.text("SELECT id, tenant_id, course_id, upload FROM projects WHERE upload IS NOT NULL")
    for row in connection.execute(waiting).all():
        wrap(row, row.upload, row.id)
    op.execute("UPDATE projects SET upload = id WHERE upload IS NOT NULL")
    uploads = sa.table(
        "material_uploads", *map(sa.column, ("id", "tenant_id", "course_id")), sa.column("files", sa.JSON)
    )
    for row in connection.execute(sa.select(uploads)).all():
        for file in row.files:
            file.update(file_id=wrap(row, file.pop("digest"), uuid4().hex), paths=[file["name"]])
        connection.execute(uploads.update().where(uploads.c.id == row.id).values(files=row.files))
