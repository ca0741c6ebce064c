"""Translates a script's statements in turn, keeping track of the tables that they make."""

import re
from dataclasses import replace

from sqlglot import exp

from studyhall.sql.catalog import literal, quoted
from studyhall.sql.ranking import outermost, ranking_of
from studyhall.sql.slips import misspelt
from studyhall.sql.statements import WrittenStatement, split_script, word
from studyhall.sql.steps import Halt, SqlStep
from studyhall.sql.translation.alterations import TableAlteration
from studyhall.sql.translation.changes import ChangeWriter
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.definitions import create_table, create_view, drop, unchecked
from studyhall.sql.translation.parsing import parse_part
from studyhall.sql.translation.queries import QueryWriter
from studyhall.sql.translation.table_parts import index_options
from studyhall.sql.translation.words import WordReader

_IDLE = (
    "USE",
    "SET NAMES",
    "SET SQL_SAFE_UPDATES",
    "SET SEARCH_PATH",
    "LOCK TABLES",
    "UNLOCK TABLES",
    "DESC",
    "DESCRIBE",
)
_IDLE_IN_SETUP = (
    *(
        "SET",
        "CREATE DATABASE",
        "CREATE SCHEMA",
        "DROP DATABASE",
        "DROP SCHEMA",
        "ALTER DATABASE",
        "COMMENT ON",
    ),
    *(
        "GRANT",
        "REVOKE",
        "SHOW",
        "CREATE SEQUENCE",
        "ALTER SEQUENCE",
        "SELECT PG_CATALOG . SET_CONFIG",
        "FLUSH",
    ),
)
_OPENINGS = set(
    str.split(
        "SELECT INSERT UPDATE DELETE REPLACE MERGE WITH TABLE VALUES CREATE ALTER DROP RENAME TRUNCATE "
        "SET RESET SHOW EXPLAIN CALL DO DECLARE DELIMITER PREPARE EXECUTE DEALLOCATE GRANT REVOKE COMMENT "
        "COPY LOAD IMPORT SOURCE START END ABORT SAVEPOINT RELEASE LOCK UNLOCK ANALYZE CHECK CHECKSUM "
        "OPTIMIZE REPAIR FLUSH VACUUM REFRESH REINDEX CLUSTER HANDLER FETCH CLOSE DISCARD XA \\ "
    )
)
"""A text that has none of them is no statement at all."""
_TRANSACTIONS = {"BEGIN": "BEGIN", "START TRANSACTION": "BEGIN", "ROLLBACK": "ROLLBACK", "COMMIT": "COMMIT"}
_KEY_CHECKS = re.compile(r"set\s+(?:session\s+|@@)?foreign_key_checks\s*=\s*(?:(1|on)|0|off)", re.IGNORECASE)
_AUTOCOMMIT = re.compile(
    r"set\s+(?:session\s+|@@)?autocommit\s*=\s*(?:(1|on|true)|0|off|false)", re.IGNORECASE
)


class StatementTranslator:
    def __init__(self, context: ScriptContext) -> None:
        self.context = context
        self._queries = QueryWriter(self.context)
        self._in_transaction = False
        self._autocommits = True

    def step(self, statement: WrittenStatement) -> SqlStep:
        """Raises `Halt`."""
        context = self.context
        context.statement, context.work_left = statement, 2000 + 30 * len(statement.text)
        try:
            is_pg_dumps = statement.text.upper().startswith("SELECT PG_CATALOG.")
            if (
                word(statement.tokens[0]) in ("SELECT", "WITH", "(", "INSERT", "UPDATE", "DELETE")
                and not is_pg_dumps
            ):
                return self._data(statement, parse_part(context, statement))
            return SqlStep(statement, tuple(self._other(statement)))
        except (RecursionError, AttributeError, IndexError, KeyError, TypeError, ValueError):
            # sqlglot gives trees of every shape for what is malformed.
            context.refuse("unreadable", is_sure=False)

    def _data(self, statement: WrittenStatement, tree: exp.Expr, replaces: bool = False) -> SqlStep:
        if isinstance(tree, exp.Insert | exp.Update | exp.Delete):
            writer = ChangeWriter(self._queries, tree)
            opening = [] if self._autocommits else self._transaction("BEGIN")
            if isinstance(tree, exp.Insert):
                return SqlStep(statement, (*opening, *writer.insert(replaces)))
            sql = writer.update() if isinstance(tree, exp.Update) else writer.delete()
            return SqlStep(statement, (*opening, *sql))
        relation = self._queries.query(tree, None)
        is_ordered = bool(outermost(tree).args.get("order"))
        ranking, scales = ranking_of(tree, self._aside), tuple(one.scale for one in relation.types)
        return SqlStep(statement, (relation.sql,), relation.names, is_ordered, ranking, scales)

    def _aside(self, query: exp.Expr) -> str | None:
        """A query of our own making, which must leave no mark on the script."""
        try:
            return QueryWriter(replace(self.context, inexact=[], lax=[])).query(query, None).sql
        except Halt:
            return None

    def _other(self, statement: WrittenStatement) -> list[str]:
        context, words = self.context, WordReader(self.context, statement)
        if not context.is_setup and context.is_mysql and (switch := _KEY_CHECKS.fullmatch(statement.text)):
            context.checks_keys = bool(switch[1])
            return unchecked(context, [])
        if not context.is_setup and context.is_mysql and (switch := _AUTOCOMMIT.fullmatch(statement.text)):
            was_on, self._autocommits = self._autocommits, bool(switch[1])
            return self._transaction("COMMIT") if self._autocommits and not was_on else []
        if words.take(*_IDLE, *_IDLE_IN_SETUP * context.is_setup):
            return []
        if context.is_setup and (
            found := re.fullmatch(
                r"SELECT pg_catalog.setval\('(?:\w+\.)?(\w+)', (\d+), (\w+)\)", statement.text
            )
        ):
            return [
                "SELECT 1",
                f"SELECT count_from('{found[1].lower()}', {int(found[2]) - (found[3] == 'false')})",
            ]
        if kind := words.take(*_TRANSACTIONS):
            words.take("WORK", "TRANSACTION")
            words.end()
            return self._transaction(_TRANSACTIONS[kind])
        if context.is_mysql and words.take("REPLACE"):
            [as_insert] = (
                split_script(" " * statement.span[0] + " INSERT" + statement.text[7:], ["mysql"]) or []
            )
            return [*self._data(statement, parse_part(context, as_insert), replaces=True).sql]
        if words.next in ("CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE"):
            sql = self._definition(words)
            was_open, self._in_transaction = self._in_transaction, False
            if was_open and not context.is_mysql and not context.is_setup:
                context.give_up(f"BEGIN; {statement.text[:40]}")
            return ["COMMIT"] * was_open + sql
        if len(statement.tokens) > 1 and (slip := misspelt(statement, [0])):
            context.refuse("syntax", slip.token.text, (slip.token.start, slip.token.end + 1))
        if not {word(token).partition(" ")[0] for token in statement.tokens} & _OPENINGS:
            context.refuse("syntax", statement.tokens[0].text)
        return context.give_up(statement.text[:40])

    def _transaction(self, command: str) -> list[str]:
        was_open, self._in_transaction = self._in_transaction, command == "BEGIN"
        return [command] * (was_open != self._in_transaction)

    def _definition(self, words: WordReader) -> list[str]:
        context, queries = self.context, self._queries
        if opening := words.take("CREATE TABLE", "CREATE TEMPORARY TABLE", "CREATE TEMP TABLE"):
            return create_table(words, queries, is_temporary="TEMP" in opening)
        for opening in ("CREATE", "CREATE OR REPLACE", *["ALTER"] * context.is_mysql):
            if any(words.sees(f"{opening} {one}") for one in ("VIEW", "ALGORITHM", "DEFINER", "SQL")):
                words.take(opening)
                return create_view(words, queries, may_replace=opening != "CREATE")
        if opening := words.take("DROP TABLE", "DROP TEMPORARY TABLE", "DROP VIEW"):
            return drop(words, opening.split()[-1])
        if words.take("TRUNCATE TABLE", "TRUNCATE"):
            return self._truncate(words)
        if words.take("ALTER TABLE"):
            words.take("IF EXISTS")
            words.take("ONLY")
            table = TableAlteration(words, queries, words.name())
            table.actions()
        elif context.is_mysql and words.take("RENAME TABLE"):
            table = TableAlteration(words, queries, words.name())
            table.renamed()
        elif opening := words.take("CREATE INDEX", "CREATE UNIQUE INDEX"):
            words.take("IF NOT EXISTS")
            name = "" if words.next == "ON" and not context.is_mysql else words.name()
            options = index_options(words) if context.is_mysql else {}
            words.expect("ON")
            table = TableAlteration(words, queries, words.name())
            index = table.index(name, "UNIQUE" in opening, options)
            table.shape = replace(table.shape, indexes=(*table.shape.indexes, index))
        elif words.take("DROP INDEX"):
            words.take("IF EXISTS")
            name = words.name()
            owners = [
                one.name for one in context.catalog.values() if any(i.name == name for i in one.indexes)
            ]
            if not owners and not context.is_mysql:
                context.refuse("unknown_constraint", name, is_sure=False)
            table = TableAlteration(
                words, queries, words.expect("ON") and words.name() if context.is_mysql else owners[0]
            )
            table.drop_named(name, "INDEX")
        else:
            words.skip()
            words.stumble()
        return table.statements()

    def _truncate(self, words: WordReader) -> list[str]:
        context = self.context
        shape = context.shape_of(words.name(), words.last_span)
        restarts = words.take("RESTART IDENTITY") or context.is_mysql
        words.end()
        others = [one for one in context.catalog.values() if one is not shape and context.checks_keys]
        if any(one.parent == shape.name.lower() for other in others for one in other.references):
            context.refuse("still_referenced", shape.name)
        counters = [one.counter for one in shape.columns if one.counter and restarts]
        return [
            f"DELETE FROM {quoted(shape.name)}",
            *(f"SELECT count_from({literal(one)}, 0)" for one in counters),
        ]
