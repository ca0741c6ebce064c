from sqlalchemy import PrimaryKeyConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db.base import Base, TenantOwned


class Blob(TenantOwned, Base):
    __tablename__ = "blobs"
    __table_args__ = (PrimaryKeyConstraint("tenant_id", "digest"),)

    digest: Mapped[str]
    holders: Mapped[int]
    data: Mapped[bytes] = mapped_column(deferred=True)
