"""The keys of printed tables. One that their rows would break is left out, since the setup would fail."""

from studyhall.exams.papers.importing.sql_statements import plain_name
from studyhall.exams.papers.importing.sql_tables import GivenTable


def with_foreign_keys(tables: dict[str, GivenTable]) -> list[GivenTable]:
    """Each comes after the tables that it refers to."""
    ordered: dict[str, GivenTable] = {}
    waiting: set[str] = set()

    def place(name: str) -> None:
        table = tables[name]
        waiting.add(name)
        for column in table.printed.values():
            if not column.parent:
                continue
            other, key = map(plain_name, column.parent)
            target = f"{column.parent[0]} ({column.parent[1]})"
            if other in tables and other not in waiting and _holds(table, column.name, tables[other], key):
                if other not in ordered:
                    place(other)
                parent = tables[other]
                target = f"{parent.name} ({parent.printed[key].name})"
                table.constraints.append(f"FOREIGN KEY ({column.name}) REFERENCES {target}")
            else:
                column.unread.append(f"REFERENCES {target}")
        waiting.remove(name)
        ordered[name] = table

    for name in tables:
        if name not in ordered:
            place(name)
    return list(ordered.values())


def _holds(table: GivenTable, column: str, parent: GivenTable, key: str) -> bool:
    if key not in parent.printed or (table.later and not table.values):
        return False
    is_key = parent.primary == [key] or parent.columns[key].endswith(" UNIQUE")
    return is_key and set(table.values.get(plain_name(column), ())) <= {"NULL", *parent.values.get(key, ())}
