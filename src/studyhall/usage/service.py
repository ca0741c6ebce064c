"""Quotas, and reports on what was spent."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, func, null, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from studyhall.access.account_roles import SchoolRight
from studyhall.access.course_roles import Right
from studyhall.accounts.directory import has_right, name_of
from studyhall.core.messages import Message
from studyhall.courses.enrolments import courses_allowing, title_of
from studyhall.db import Database
from studyhall.db.tenancy import prebuilt
from studyhall.db.upsert import upsert
from studyhall.llm import ModelError
from studyhall.usage.ledger import TokenLedger, today
from studyhall.usage.schemas import Grouping, Quotas, Spending
from studyhall.usage.tables import TokenQuota, TokenUse

_TOKENS = func.sum(TokenUse.prompt_tokens + TokenUse.completion_tokens)
_COUNTS = (TokenUse.calls, TokenUse.estimated_calls, TokenUse.prompt_tokens, TokenUse.completion_tokens)
_GROUPINGS: dict[Grouping, tuple[SQLColumnExpression[Any], SQLColumnExpression[Any]]] = {
    "day": (TokenUse.day, null()),
    "agent": (TokenUse.agent, null()),
    "model": (TokenUse.model, null()),
    "user": (TokenUse.user_id, name_of(TokenUse.user_id)),
    "course": (TokenUse.course_id, title_of(TokenUse.course_id)),
}
_QUOTAS = prebuilt(select(TokenQuota))


class UsageService:
    def __init__(self, db: Database, agent_titles: Mapping[str, Message]) -> None:
        self._db = db
        self.agent_titles = {"routing": Message("usage.agent_routing"), **agent_titles}
        self.ledger = TokenLedger(db)

    def quotas(self, tenant_id: str) -> Quotas:
        with self._db.glance(tenant_id) as session:
            row = session.scalar(_QUOTAS)
        return Quotas.model_validate(row) if row else Quotas()

    def set_quotas(self, tenant_id: str, quotas: Quotas) -> None:
        with self._db.write(tenant_id) as session:
            row = upsert(session, TokenQuota).values(tenant_id=tenant_id, **quotas.model_dump())
            session.execute(row.on_conflict_do_update(index_elements=["tenant_id"], set_=quotas.model_dump()))

    def admit(self, tenant_id: str, user_id: str | None, course_id: str | None) -> None:
        """Raises `ModelError` if today's quota is spent, or if that cannot be known."""
        try:
            self._check_quotas(tenant_id, user_id, course_id)
        except SQLAlchemyError as error:
            raise ModelError("quota_unknown", type(error).__name__) from error

    def spending(self, tenant_id: str, by: Grouping, days: int) -> list[Spending]:
        """Of the last `days` days, today included: the latest day first, or else the largest spender."""
        self.ledger.flush()
        key, name = _GROUPINGS[by]
        query: Select[*tuple[Any, ...]] = (
            select(key.label("key"), name.label("name"), *(func.sum(of).label(of.key) for of in _COUNTS))
            .where(TokenUse.day > today() - timedelta(days))
            .group_by(key)
            .order_by(key.desc() if by == "day" else _TOKENS.desc(), key)
        )
        with self._db.read(tenant_id) as session:
            rows = session.execute(query).mappings()
            return [Spending.model_validate({**row, "key": str(row["key"])}) for row in rows]

    def _check_quotas(self, tenant_id: str, user_id: str | None, course_id: str | None) -> None:
        quotas = self.quotas(tenant_id)
        if quotas == Quotas():
            return
        self.ledger.flush()
        with self._db.read(tenant_id) as session:
            if quotas.per_school is not None and _spent_today(session) >= quotas.per_school:
                raise ModelError("school_quota")
            if (
                quotas.per_student is not None
                and _spent_today(session, TokenUse.user_id == user_id) >= quotas.per_student
                and user_id
                and _is_student(session, user_id, course_id)
            ):
                raise ModelError("quota")


def _is_student(session: Session, user_id: str, course_id: str | None) -> bool:
    """A teacher's account is one where it studies. A call for no course may be for any of them."""
    if not session.scalar(select(has_right(user_id, SchoolRight.TEACH))):
        return True
    studied = session.scalars(courses_allowing(user_id, Right.STUDY)).all()
    return course_id in studied if course_id else bool(studied)


def _spent_today(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.scalar(select(_TOKENS).where(TokenUse.day == today(), *conditions)) or 0
