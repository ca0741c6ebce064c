"""A real MySQL or PostgreSQL, in which a database called studyhall_benchmark is made and dropped."""

from collections.abc import Sequence
from decimal import Decimal
from importlib import import_module
from typing import Any

from studyhall.sql.catalog import Row
from studyhall.sql.statements import split_script

NAME = "studyhall_benchmark"
_POSTGRES_CHAR = 1042


class RealServer:
    def __init__(self, dialect: str, address: str) -> None:
        """MySQL's socket, for which PyMySQL is needed; or PostgreSQL's connection string."""
        self.dialect = dialect
        driver = import_module("pymysql" if dialect == "mysql" else "psycopg")
        self.error = driver.Error
        where = {"unix_socket": address, "user": "root"} if dialect == "mysql" else {"conninfo": address}
        self._cursor = driver.connect(**where, autocommit=True).cursor()

    def start_afresh(self, setup: str) -> None:
        self.run("ROLLBACK")
        if self.dialect == "mysql":
            self.run(f"DROP DATABASE IF EXISTS {NAME}; CREATE DATABASE {NAME}; USE {NAME}")
        else:
            self.run(f"DROP SCHEMA IF EXISTS {NAME} CASCADE; CREATE SCHEMA {NAME}; SET search_path = {NAME}")
        self.run(setup)

    def run(self, script: str) -> list[list[Row]]:
        """Each query's rows."""
        results = []
        statements = split_script(script, [self.dialect])
        for text in [script] if statements is None else [one.text for one in statements]:
            self._cursor.execute(text)
            if self._cursor.description:
                are_padded = [one[1] == _POSTGRES_CHAR for one in self._cursor.description]
                results.append([tuple(map(_cell, row, are_padded)) for row in self._cursor.fetchall()])
        return results

    def tables(self, names: Sequence[str]) -> list[list[Row]]:
        return [self.run(f"SELECT * FROM {name}")[0] for name in names]


def _cell(value: Any, is_padded: bool) -> Any:
    if is_padded and value:
        return value.rstrip(" ")
    if isinstance(value, Decimal | bool):
        return float(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if value is None or isinstance(value, int | float) else str(value)
