"""Uploaded files, stored once per school by their SHA-256, for as long as some row holds them."""

from hashlib import sha256

from sqlalchemy import delete, select, update

from studyhall.db.tables import Blob
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert


def put_blob(session: SchoolSession, data: bytes) -> str:
    """Stores `data` and returns its digest. Pair each call with a `release_blob`."""
    digest = sha256(data).hexdigest()
    session.execute(
        upsert(session, Blob)
        .values(tenant_id=session.tenant_id, digest=digest, holders=1, data=data)
        .on_conflict_do_update(index_elements=["tenant_id", "digest"], set_={"holders": Blob.holders + 1})
    )
    return digest


def get_blob(session: SchoolSession, digest: str) -> bytes:
    return session.scalars(select(Blob.data).where(Blob.digest == digest)).one()


def release_blob(session: SchoolSession, digest: str) -> None:
    session.execute(update(Blob).where(Blob.digest == digest).values(holders=Blob.holders - 1))
    session.execute(delete(Blob).where(Blob.digest == digest, Blob.holders <= 0))
