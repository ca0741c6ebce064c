"""Explains an error of MySQL, PostgreSQL or SQLite that came with no statement."""

import re
import tomllib
from pathlib import Path

from studyhall.diagnosis.schemas import Finding
from studyhall.diagnosis.sql.kinds import sql_finding
from studyhall.diagnosis.sql.syntax import FULL_WIDTH

LONGEST = 20_000

_NAME = r"(?P<name>[^\s'\"]{1,130})"
_WORDINGS = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
_NUMBERED = re.compile(
    r"(?:ERROR (?=\d{4} \()|Error Code: ?|\[Err\] ?|错误代码[:：] ?|(?i:mysql)\D{0,12})([1-4]\d{3})\b.*"
)
_OF_POSTGRESQL = re.compile(r"^(?:psql:\S* )?ERROR:  .+", re.MULTILINE)


def explain(error: str) -> Finding | None:
    error = error[:LONGEST]
    at = re.search(r"' at line (\d{1,6})\b|^LINE (\d{1,6}):", error, re.MULTILINE)
    line = int(at[1] or at[2]) if at else None
    if known := _match("mysql", error) or _match("postgresql", error) or _match("sqlite", error):
        kind, params = known
        if mark := FULL_WIDTH.search(params.get("near", "")[:12].partition("'")[0] or params.get("name", "")):
            kind, params = "full_width", {"character": mark[0]}
        return sql_finding(kind, "reported", line, **params)
    if numbered := _NUMBERED.search(error):
        kind = _WORDINGS["mysql_numbers"].get(numbered[1], "database_error")
        return sql_finding(kind, "reported", line, numbered[0])
    other = _OF_POSTGRESQL.search(error)
    return sql_finding("database_error", "reported", line, other[0]) if other else None


def _match(database: str, error: str) -> tuple[str, dict[str, str]] | None:
    for kind, patterns in _WORDINGS[database].items():
        for pattern in patterns:
            if found := re.search(re.sub(r"(?<!\?P)<name>", lambda _: _NAME, pattern), error):
                return kind, found.groupdict()
    return None
