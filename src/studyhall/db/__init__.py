"""The database: SQLite or PostgreSQL, reached through sessions that are bound to one school."""

from studyhall.db.base import Base, Row, Tenant, TenantOwned, new_id, now, references
from studyhall.db.database import Database

__all__ = ["Base", "Database", "Row", "Tenant", "TenantOwned", "new_id", "now", "references"]
