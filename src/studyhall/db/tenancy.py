"""A session that cannot forget the school: it narrows every statement and stamps every new row."""

from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import Engine, Executable, event
from sqlalchemy.orm import LoaderCriteriaOption, ORMExecuteState, Session, with_loader_criteria

from studyhall.db.base import TenantOwned

Statement = TypeVar("Statement", bound=Executable)


class SchoolSession(Session):
    def __init__(self, engine: Engine, tenant_id: str) -> None:
        super().__init__(engine, expire_on_commit=False)
        self.tenant_id = tenant_id


@lru_cache(maxsize=1024)
def _only(tenant_id: str) -> LoaderCriteriaOption:
    return with_loader_criteria(TenantOwned, lambda row: row.tenant_id == tenant_id, include_aliases=True)


def prebuilt(statement: Statement) -> Statement:
    """For a module's constant with `bindparam`s. Building a small statement costs more than running it."""
    return statement.execution_options(prebuilt=True)


def _narrowed(statement: Executable, tenant_id: str) -> Executable:
    return statement.options(_only(tenant_id))


_narrowed_once = lru_cache(maxsize=1024)(_narrowed)


@event.listens_for(SchoolSession, "do_orm_execute")
def _narrow(state: ORMExecuteState) -> None:
    assert isinstance(state.session, SchoolSession)
    if state.is_select or state.is_update or state.is_delete:
        narrow = _narrowed_once if state.execution_options.get("prebuilt") else _narrowed
        state.statement = narrow(state.statement, state.session.tenant_id)


@event.listens_for(SchoolSession, "before_flush")
def _stamp(session: SchoolSession, *_: Any) -> None:
    for row in (*session.new, *session.dirty):
        if isinstance(row, TenantOwned):
            row.tenant_id = row.tenant_id or session.tenant_id
            if row.tenant_id != session.tenant_id:
                raise PermissionError(f"a {type(row).__name__} of another school")
