"""Writes and erases a project's documents, a few to a transaction."""

from collections.abc import Iterator

from sqlalchemy import delete, select

from studyhall.core.errors import NotFound
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.db.upsert import upsert
from studyhall.projects.tables import ProjectDocument, ProjectRow


def require_project(session: SchoolSession, project_id: str) -> ProjectRow:
    """Locks it, so that it cannot be deleted before the transaction ends."""
    row = session.get(ProjectRow, project_id, with_for_update=True, populate_existing=True)
    if row is None or row.is_deleted:
        raise NotFound("projects.missing")
    return row


def write_documents(db: Database, tenant_id: str, project_id: str, documents: dict[str, str]) -> None:
    """Each takes the place of the one with its path, and then the others go."""

    def write(session: SchoolSession, paths: Iterator[str]) -> None:
        require_project(session, project_id)
        for path in paths:
            content = {"content": documents[path]}
            row = upsert(session, ProjectDocument).values(
                tenant_id=tenant_id, project_id=project_id, path=path, **content
            )
            session.execute(row.on_conflict_do_update(index_elements=["project_id", "path"], set_=content))

    db.write_in_turns(tenant_id, documents, write)
    _erase_documents(db, tenant_id, project_id, but=documents)


def erase_project(db: Database, tenant_id: str, project_id: str) -> None:
    _erase_documents(db, tenant_id, project_id, but={})
    with db.write(tenant_id) as session:
        session.execute(delete(ProjectRow).where(ProjectRow.id == project_id))


def _erase_documents(db: Database, tenant_id: str, project_id: str, but: dict[str, str]) -> None:
    own = ProjectDocument.project_id == project_id

    def erase(session: SchoolSession, paths: Iterator[str]) -> None:
        session.get(ProjectRow, project_id, with_for_update=True)  # a request and a job may both be at it
        for path in paths:
            session.execute(delete(ProjectDocument).where(own, ProjectDocument.path == path))

    with db.read(tenant_id) as session:
        stored = session.scalars(select(ProjectDocument.path).where(own)).all()
    db.write_in_turns(tenant_id, (path for path in stored if path not in but), erase)
