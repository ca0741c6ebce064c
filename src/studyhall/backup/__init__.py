"""Backups: every school in one file, which either kind of database can load."""

from studyhall.backup.archive import back_up, restore
from studyhall.backup.copying import Contents

__all__ = ["Contents", "back_up", "restore"]
