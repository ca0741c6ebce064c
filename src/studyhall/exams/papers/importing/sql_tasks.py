"""Tells a question that is answered in SQL from one about SQL, and gives it its database and solution."""

import re
from dataclasses import dataclass, field
from typing import Any

from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.programs import ASKS_FOR_CODE, fenced_text, language_in
from studyhall.exams.papers.importing.sample_blocks import block_at
from studyhall.exams.papers.importing.sql_keys import with_foreign_keys
from studyhall.exams.papers.importing.sql_statements import NAME, given_statements, tidied, without_comments
from studyhall.exams.papers.importing.sql_tables import GivenTable, given_tables
from studyhall.exams.papers.lines import Line, text_lines, text_of, unfold
from studyhall.exams.papers.program_tests import DIALECT_ALIASES, SqlDialect

_LONGEST_SHARED = 200_000
_STATEMENT = re.compile(
    rf"\(?\s*(?:select\b.{{0,2000}}?\bfrom\b|with\s.{{1,200}}?\bas\s*\("
    rf"|insert\s+(?:into\s+)?{NAME}\s*(?:\(|values|select)"
    rf"|update\s.{{1,500}}?\bset\b|delete\s+(?:{NAME}\s+)?from\b|(?:grant|revoke)\s.{{1,200}}?\bon\b"
    r"|(?:create|alter|drop)\s+(?:\w+\s+){0,3}?(?:table|view|index|trigger|procedure|function|database)\b)",
    re.I | re.S,
)
_LABEL = re.compile(
    r"(?:^|(?<=[;；]))[ \t]{0,9}(?P<label>[(（]?(?:[a-h]|\d{1,2}|[ivx]{2,4})[)）.、]|[①-⑩]"
    r"|[^\W\d][\w ]{0,24}[:：]|或者?|or(?=\s))\s{0,9}",
    re.I | re.M,
)
_OTHER_WAY = re.compile(r"--\s?(?:或|[方解写]法|(?:or|alternative\w*|method)\b)", re.I)
_ANSWERS = re.compile(r"\s*(?:select|update|delete)\s+[!-~]", re.I)
_LOOKS_UP = re.compile(r"\W*(?:查[询找]|检索|统计|[列找]出|(?:find|list|select|retrieve|show|count)\b)", re.I)
_SHOWS_STATEMENT = re.compile(
    r"(?:以下|下[面列]|如下)的?\s?(?:SQL|语句|查询)|改写|\b(?:this|following) (?:SQL|query|statement)", re.I
)
_VERB = r"(?:SQL|SELECT|INSERT|UPDATE|DELETE)"
_ASKS_FOR_SQL = re.compile(
    rf"(?:写|给出|用)[^，。,]{{0,24}}?{_VERB}\W{{0,3}}(?:语[句言]|命令|查询|完成|实现|表达)|SQL\s?(?:编程|查询)?题"
    rf"|\b(?:write|give|formulate|express)\b[^.?]{{0,60}}?"
    rf"\b(?:{_VERB}\W{{1,2}}(?:quer|statement|command)|in SQL\b)"
    r"|\bwrite (?:an? |the )?(?:query|queries|SQL)\b|\busing SQL\b|\bSQL quer(?:y|ies)\W*$",
    re.I,
)
_IS_ABOUT = re.compile(
    r"[简阐叙论]述|解释|[请并试]说明|为什么|什么是|是什么意思|区别|含义|的(?:功能|作用|[执运]行结果)|关系代数"
    r"|\b(?:explain|why|difference|compare|discuss|relational algebra|what (?:does|happens|is an?))\b",
    re.I,
)
_DIALECT_SIGNS: dict[SqlDialect, str] = {
    "postgresql": r"postgres|\bserial\b|\bilike\b|\w::\w",
    "sqlite": r"sqlite|autoincrement",
    "mysql": r"mysql|mariadb|auto_increment|engine\s*=|(?:table|into|from) `\w|表样例",
}


@dataclass
class SqlSurroundings:
    """What a paper says outside the question."""

    dialect: SqlDialect | None = None
    shared: list[Line] = field(default_factory=list)
    """The lines so far that may give tables for later questions."""
    taken: dict[str, str] = field(default_factory=dict)
    """Gains the lines that go into a setup, each with what it says besides."""


def may_share_tables(lines: list[Line]) -> bool:
    """Whether they may give tables, and are few enough to be copied into every question."""
    text = text_of(lines)
    return len(text) <= _LONGEST_SHARED and bool(
        any(line.table_row for line in lines) or given_statements(text)
    )


def dialect_in(text: str) -> SqlDialect | None:
    return next((name for name, sign in _DIALECT_SIGNS.items() if re.search(sign, text, re.I | re.A)), None)


def is_sql_task(stem: list[Line], answer: list[Line], heading: str = "", has_tables: bool = False) -> bool:
    """Its key is a statement, or it has none and asks for one. With `has_tables`, the paper gives some."""
    task = text_of(line for line in stem if line.fence is None and not line.table_row)[:2000]
    solution = without_comments(_solution(answer))
    is_about = _IS_ABOUT.search(task.split("\n#")[0])
    is_asked = bool(_ASKS_FOR_SQL.search(task)) or (not is_about and bool(_ASKS_FOR_SQL.search(heading)))
    if not solution:
        is_asked = is_asked or (has_tables and bool(_LOOKS_UP.match(task) or _unlabelled_start(stem)))
        return is_asked and not is_about and not (ASKS_FOR_CODE.search(task) and language_in(task))
    if not _STATEMENT.match(solution):
        return False
    if any(line.fence is not None for line in answer):
        return not (is_about and text_of(line for line in answer if line.fence is None))
    from studyhall.exams.papers.importing.sql_solutions import parses  # sqlglot is slow to import

    is_plain = is_asked or solution.endswith(";")
    return not is_about if is_plain and not re.search("[.。]$", solution) else parses(solution)


def _unlabelled_start(stem: list[Line]) -> int:
    """The row of a block below the task that answers it, or 0."""
    for row, line in enumerate(stem):
        if line.fence is None and _SHOWS_STATEMENT.search(line.text[:500]):
            break
        if row and line.opens_block and _ANSWERS.match(without_comments(text_of(block_at(stem, row)))):
            return row
    return 0


def _solution(answer: list[Line]) -> str:
    """The labels of statements become comments."""
    ways = _labelled_statements(answer)
    if len(ways) == 1 and not ways[0][0]:
        return ways[0][1]
    return "\n".join(f"-- {label}\n" * bool(label) + _closed(sql) for label, sql in ways)


def _closed(sql: str) -> str:
    bare = without_comments(sql)
    return sql if bare.endswith(";") else f"{sql};" if bare == sql else f"{sql}\n;"


def _labelled_statements(answer: list[Line]) -> list[tuple[str, str]]:
    """As in `方法一：UPDATE …` or `b) SELECT …`: other ways to answer, or the answers to several parts."""
    text = text_of([line for line in answer if line.fence is not None] or answer)
    labels = [
        one
        for one in _LABEL.finditer(text)
        if _STATEMENT.match(text[one.end() : one.end() + 2100].lstrip("`"))
    ]
    starts = [("", 0), *((one["label"], one.end()) for one in labels)]
    ends = [*(one.start() for one in labels), len(text)]
    ways = [
        (label, _unspanned(text[start:end].strip())) for (label, start), end in zip(starts, ends, strict=True)
    ]
    ways = [way for way in ways if way[1]]
    return ways or [("", "")]


def _unspanned(text: str) -> str:
    return tidied(span[2] if (span := re.fullmatch(r"(`+)([^`]+)\1[.。]?", text)) else text)


def sql_fields(
    stem: list[Line], answer: list[Line], around: SqlSurroundings, notes: list[Note]
) -> dict[str, Any]:
    """Without tables or a solution to run, it has no key, and the model answer is its `explanation`."""
    from studyhall.exams.papers.importing.sql_solutions import calls_for_mysql, fault_in, needs_of

    if not text_of(answer) and (cut := _unlabelled_start(stem)):
        stem, answer = stem[:cut], block_at(stem, cut)
        notes.append(Note("solution_moved", text_of(answer)))
    solution = _solution(answer)
    fenced = (DIALECT_ALIASES.get(line.fence or "") for line in (*answer, *stem))
    named = next(filter(None, fenced), None) or dialect_in(f"{text_of(stem)}\n{solution}") or around.dialect
    named = named or ("mysql" if calls_for_mysql(solution) else None)
    dialect: Any = named or "sqlite"
    needs = needs_of(solution, dialect)
    tables = given_tables(stem, needs.tables, dialect)
    if needs.tables - tables.keys() or not tables:
        tables = given_tables(around.shared, needs.tables, dialect) | tables
    tables = {name: table for name, table in tables.items() if name not in needs.made}
    setup = "".join(table.script for table in with_foreign_keys(tables))
    for table in tables.values():
        around.taken |= table.sources
    fields = {
        "type": "code",
        "text": fenced_text(stem),
        "language": "sql",
        "dialect": dialect,
        "setup": setup,
    }
    if not solution:
        shown = (line.text for line in stem[1:] if _ANSWERS.match(line.text))
        notes += [Note("answer_in_text", text) for text in shown][:1]
        notes += [Note("sql_no_solution"), *([] if tables else [Note("sql_no_tables")])]
        return fields
    if missing := sorted(needs.tables - tables.keys()):
        notes.append(Note("sql_no_tables", ", ".join(missing)))
    elif fault := fault_in(setup, solution, dialect):
        notes.append(Note("sql_unread", fault))
    else:
        notes += [Note("sql_data"), *([] if named else [Note("sql_dialect")])]
        pieces = max(len(_labelled_statements(answer)), sum(line.opens_block for line in answer))
        is_several = needs.has_alternatives or pieces > 1 or _OTHER_WAY.search(solution, 1)
        notes += [Note("sql_several", solution)] if is_several else []
        unread = [] if needs.only_reads else _unread_rules(tables, needs.tables)
        notes += [Note("sql_rules", "\n".join(unread))] if unread else []
        notes += _doubts([tables[name] for name in sorted(needs.read)], needs.columns)
        notes += [Note("sql_guessed", doubt) for name in needs.tables for doubt in tables[name].doubts[:3]]
        return fields | {"solution": solution}
    return fields | {"explanation": f"```sql\n{solution}\n```"}


def set_sql_essay(found: FoundQuestion, described: str = "") -> None:
    """Makes an essay an SQL question, if it is one. `described` is the text that stands above it."""
    described = described if len(described) <= _LONGEST_SHARED else ""
    stem, answer = _lines(found.fields["text"]), _lines(found.fields.get("reference", ""))
    if is_sql_task(stem, answer):
        own = sql_fields(stem, answer, SqlSurroundings(dialect_in(described), _lines(described)), found.notes)
        own["explanation"] = f"{own.get('explanation', '')}\n{found.fields.get('explanation', '')}".strip()
        is_fenced = any(line.fence is not None for line in answer)
        if rest := text_of(line for line in answer if line.fence is None and is_fenced):
            found.notes.append(Note("marking", rest))
        found.fields.pop("reference", None)
        if not any(note.cause == "solution_moved" for note in found.notes):
            del own["text"]
        found.fields |= own


def _lines(text: str) -> list[Line]:
    return [part for line in text_lines(text) for part in (unfold(line) if line.rows else [line])]


def _unread_rules(tables: dict[str, GivenTable], changed: frozenset[str]) -> list[str]:
    """Those of the tables that a solution names, and of the tables that may refer to these."""
    return [
        rule
        for name, table in tables.items()
        if name in changed or any(own.parent or "foreign" in own.rules for own in table.printed.values())
        for rule in table.unread
    ]


def _doubts(read: list[GivenTable], columns: frozenset[str]) -> list[Note]:
    """On empty tables or columns, a wrong answer gives what the solution gives."""
    empty = [table.name for table in read if not table.filled and not table.statement]
    empty += [
        f"{table.name}.{column}"
        for table in read
        for column in table.columns
        if table.filled and column in columns and not any(column in other.filled for other in read)
    ]
    return [Note("sql_no_rows", ", ".join(empty))] if empty else []
