"""What tables there are, and what each allows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Family = Literal["integer", "decimal", "float", "text", "date", "datetime", "time", "boolean", "any"]
NUMBERS = ("integer", "decimal", "float")
MOMENTS = ("date", "datetime")
Cell = int | float | str | None
Row = tuple[Cell, ...]
Options = tuple[tuple[str, str], ...]
"""What was declared, and is neither the default nor modelled here: each one's name and value, sorted."""
_USUAL = {
    "ENGINE": "innodb",
    "CHARSET": "utf8.*",
    "COLLATE": "utf8.*_ci",
    "ROW_FORMAT": "dynamic|default",
    "AUTO_INCREMENT": "[01]",
    "COMMENT": "",
    "USING": "btree",
    "ALGORITHM": "undefined",
    "SQL SECURITY": "definer",
}


@dataclass(frozen=True)
class SqlType:
    family: Family
    name: str = ""
    """As it was declared, without its size."""
    size: int | None = None
    """Characters, digits, or an integer's bits."""
    scale: int | None = None
    """Digits after the point."""
    choices: tuple[str, ...] = ()
    is_unsigned: bool = False
    minds_case: bool = False
    """MySQL's text with a binary collation."""
    exact: str = ""
    """One spelling for all its synonyms, with what no other field holds. Empty if it was not declared."""


@dataclass(frozen=True)
class ColumnShape:
    name: str
    type: SqlType
    is_required: bool = False
    default: str | None = None
    """In SQLite's words."""
    counter: str | None = None
    """The name of the sequence that numbers it."""
    options: Options = ()


@dataclass(frozen=True)
class IndexShape:
    name: str
    columns: tuple[str, ...]
    is_unique: bool = False
    descending: tuple[str, ...] = ()
    options: Options = ()


@dataclass(frozen=True)
class ReferenceShape:
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...] = ()
    """None, for its primary key."""
    on_delete: str = "NO ACTION"
    on_update: str = "NO ACTION"
    name: str = ""


@dataclass(frozen=True)
class CheckShape:
    condition: str
    """In SQLite's words."""
    name: str = ""


@dataclass(frozen=True)
class TableShape:
    """Its constraints name columns in lower case."""

    name: str
    columns: tuple[ColumnShape, ...] = ()
    key: tuple[str, ...] = ()
    indexes: tuple[IndexShape, ...] = ()
    references: tuple[ReferenceShape, ...] = ()
    checks: tuple[CheckShape, ...] = ()
    is_view: bool = False
    options: Options = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name.lower() for column in self.columns)

    @property
    def unique_sets(self) -> list[tuple[str, ...]]:
        return [one for one in (self.key, *(i.columns for i in self.indexes if i.is_unique)) if one]

    def column(self, name: str) -> ColumnShape | None:
        return next((one for one in self.columns if one.name.lower() == name.lower()), None)


Catalog = Mapping[str, TableShape]
"""By name in lower case."""


def with_options(options: Options, given: Mapping[str, str]) -> Options:
    merged = dict(options)
    merged |= {
        name.replace("CHARACTER SET", "CHARSET"): one.strip("`'\"").lower() for name, one in given.items()
    }
    return tuple(
        sorted(pair for pair in merged.items() if not re.fullmatch(_USUAL.get(pair[0], "(?!)"), pair[1]))
    )


def quoted(name: str) -> str:
    """For SQLite, which would take an unknown name in double quotes for a string."""
    return "`" + name.replace("`", "``") + "`"


def literal(value: Cell) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else repr(value)
