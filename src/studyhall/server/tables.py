from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Base, TenantOwned


class RequestCount(TenantOwned, Base):
    """A user's costly requests in their current minute."""

    __tablename__ = "request_counts"

    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    since: Mapped[datetime]
    requests: Mapped[int]
