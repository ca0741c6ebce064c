"""Tables from SQL scripts and changelogs, and the tables that a statement touches."""

from studyhall.codedocs.analysis.schema.seeds import seed_rows

__all__ = ["seed_rows"]
