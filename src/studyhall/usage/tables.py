from datetime import date

from sqlalchemy import BigInteger, PrimaryKeyConstraint
from sqlalchemy.orm import Mapped, mapped_column

from studyhall.db import Base, TenantOwned

KEY = ("tenant_id", "day", "user_id", "agent", "course_id", "model")


class TokenUse(TenantOwned, Base):
    """A day's calls, added up. The ids are not foreign keys, since a bill outlives a user or a course."""

    __tablename__ = "token_use"
    __table_args__ = (PrimaryKeyConstraint(*KEY),)

    day: Mapped[date]
    user_id: Mapped[str]
    agent: Mapped[str]
    course_id: Mapped[str]
    model: Mapped[str]
    calls: Mapped[int]
    estimated_calls: Mapped[int]
    prompt_tokens: Mapped[int] = mapped_column(BigInteger)
    completion_tokens: Mapped[int] = mapped_column(BigInteger)


class TokenQuota(TenantOwned, Base):
    __tablename__ = "token_quotas"
    __table_args__ = (PrimaryKeyConstraint("tenant_id"),)

    per_student: Mapped[int | None] = mapped_column(BigInteger)
    per_school: Mapped[int | None] = mapped_column(BigInteger)
