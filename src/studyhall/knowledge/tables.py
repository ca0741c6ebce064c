from collections.abc import Callable
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import BigInteger, Dialect, ForeignKey, Index, LargeBinary, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Base, Row, TenantOwned, references


class VectorBytes(LargeBinary):
    """Little-endian floats in Python and in SQLite. In PostgreSQL a migration makes the column a `vector`."""

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any] | None:
        if dialect.name == "sqlite":
            return None
        return lambda data: data and str(np.frombuffer(data, "<f4").tolist())

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any] | None:
        if dialect.name == "sqlite":
            return None
        return lambda text: text and np.array(text[1:-1].split(","), "<f4").tobytes()


class Material(Row):
    """A file that was read, or a text that another part of the product added."""

    __tablename__ = "materials"
    __table_args__ = (UniqueConstraint("course_id", "key"),)

    course_id: Mapped[str] = references("courses")
    key: Mapped[str]
    name: Mapped[str]
    title: Mapped[str]
    format: Mapped[str]
    digest: Mapped[str]
    is_file: Mapped[bool]
    file_id: Mapped[str | None]
    handout_id: Mapped[str | None]
    """What students download, if the file has hidden parts."""
    needs_rereading: Mapped[bool] = mapped_column(default=False, server_default=false())
    size: Mapped[int]
    hidden: Mapped[bool] = mapped_column(default=False)
    passages: Mapped[int]
    unread_pages: Mapped[list[Any]]
    received_at: Mapped[datetime]
    confirmed_at: Mapped[datetime]
    """When this version was last sent. An upload from before then cannot replace it."""


class FormerVersion(Row):
    """One that a teacher deleted or replaced, which an upload from before then must not bring back."""

    __tablename__ = "former_versions"
    __table_args__ = (Index(None, "course_id", "key"),)

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"))
    material_id: Mapped[str]
    key: Mapped[str]
    digest: Mapped[str]
    hidden: Mapped[bool]


class Lease(Row):
    """A change that is being written. What it has written so far is not erased while this row lasts."""

    __tablename__ = "material_leases"

    course_id: Mapped[str | None] = references("courses")
    until: Mapped[datetime]


class StoredFile(Row):
    """It is erased once it is neither held nor leased."""

    __tablename__ = "stored_files"
    __table_args__ = (Index(None, "course_id", "is_held"),)

    course_id: Mapped[str | None] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"))
    lease_id: Mapped[str | None] = references("material_leases", ondelete="SET NULL")
    is_held: Mapped[bool] = mapped_column(default=False)
    pieces: Mapped[list[Any]]
    """The digests of its blobs, in order."""


class Edition(Row):
    """The passages of one version of a document. It is erased once it has neither a document nor a lease."""

    __tablename__ = "editions"

    course_id: Mapped[str] = references("courses")
    material_id: Mapped[str | None] = references("materials", ondelete="SET NULL", unique=True)
    lease_id: Mapped[str | None] = references("material_leases", ondelete="SET NULL")
    size: Mapped[int]
    counted_below: Mapped[int] = mapped_column(BigInteger, default=0)
    """Its terms with lower codes than this are in the course's counts."""


class Placing(TenantOwned, Base):
    """Where a passage stands in an edition. Words that a new version keeps stand in two for a while."""

    __tablename__ = "placings"

    edition_id: Mapped[str] = mapped_column(ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    passage_id: Mapped[int] = references("passages")
    page: Mapped[int | None]
    locator: Mapped[str]
    withheld: Mapped[bool] = mapped_column(server_default=false())
    """It may hold hidden text, and is shown to nobody until its file has been read again."""


class Passage(TenantOwned, Base):
    __tablename__ = "passages"
    # An id is never used again, so an old citation cannot open other words.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    context: Mapped[str]
    is_chinese: Mapped[bool]
    terms: Mapped[str]
    """What the full-text index reads. It never changes."""
    parts: Mapped[list[Any]]


class PassageVector(TenantOwned, Base):
    """Every passage has one. Until the encoder has read the passage, `vector` and `revision` are null."""

    __tablename__ = "passage_vectors"
    __table_args__ = (Index(None, "course_id", "revision", "passage_id"),)

    passage_id: Mapped[int] = mapped_column(ForeignKey("passages.id", ondelete="CASCADE"), primary_key=True)
    course_id: Mapped[str]
    revision: Mapped[int | None]
    vector: Mapped[bytes | None] = mapped_column(VectorBytes)


class CourseIndex(TenantOwned, Base):
    __tablename__ = "course_indexes"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    revision: Mapped[int]
    """Grows with every change, which is how another process's cache notices it."""
    passages: Mapped[int]
    """Those that students can see."""
    encoder: Mapped[str]


class TermCount(TenantOwned, Base):
    """In how many of a course's visible passages a term occurs."""

    __tablename__ = "term_counts"
    __table_args__ = ({"sqlite_with_rowid": False},)

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    code: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    passages: Mapped[int]


class Upload(Row):
    """Files that wait to be read. Afterwards the row stays only to show what was refused."""

    __tablename__ = "material_uploads"

    course_id: Mapped[str] = references("courses")
    files: Mapped[list[Any]]
    """Of each: its `name`, its `file_id`, and the number (`entries`) and `paths` of the files in it."""
    hidden: Mapped[bool]
    replaces: Mapped[str | None]
    replaces_by_name: Mapped[bool] = mapped_column(default=False, server_default=false())
    refusals: Mapped[list[Any]]
    remarks: Mapped[list[Any]]
