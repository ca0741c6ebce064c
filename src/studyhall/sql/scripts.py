"""Makes a script of any dialect ready to run."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from sqlglot import exp

from studyhall.sql.catalog import Catalog
from studyhall.sql.ranking import outermost, ranking_of
from studyhall.sql.statements import UNREADABLE, WrittenStatement, split_script, word
from studyhall.sql.steps import Halt, SqlFault, SqlScript, SqlStep
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.statements import StatementTranslator


def prepare(text: str, dialect: str, catalog: Catalog, *, is_setup: bool = False) -> SqlScript:
    """Up to the first statement that cannot be run. A setup's foreign keys are taken on trust."""
    statements = split_script(text, [dialect])
    if statements is None:
        return SqlScript(catalog=catalog, fault=SqlFault("unclosed_text"))
    if dialect == "sqlite":
        return SqlScript(tuple(_as_written(one, is_setup) for one in _with_whole_triggers(text, statements)))
    return translate_all(statements, dialect, catalog, is_setup=is_setup)


def statements_of(text: str, dialect: str) -> list[WrittenStatement]:
    statements = split_script(text, [dialect]) or []
    return [*_with_whole_triggers(text, statements)] if dialect == "sqlite" else statements


def translate_all(
    statements: Sequence[WrittenStatement],
    dialect: str,
    catalog: Catalog,
    *,
    is_setup: bool = False,
    parents: Collection[str] | None = None,
) -> SqlScript:
    """With `parents`, the script is only a part: foreign keys to other tables than these are dropped."""
    checks_keys = not is_setup or parents is not None
    translator = StatementTranslator(ScriptContext(dialect, dict(catalog), is_setup, checks_keys, parents))
    steps, fault, failed = [], None, None
    for statement in statements:
        try:
            steps.append(translator.step(statement))
        except Halt as halt:
            fault, failed = halt.fault, statement
            break
    made = translator.context
    after = catalog if made.catalog == catalog else made.catalog
    return SqlScript(tuple(steps), after, fault, failed, tuple(made.inexact), tuple(made.lax))


def _with_whole_triggers(text: str, statements: list[WrittenStatement]) -> Iterator[WrittenStatement]:
    """A trigger's body has semicolons of its own."""
    body: list[WrittenStatement] = []
    for statement in statements:
        first = [word(token) for token in statement.tokens[:3]]
        if not body and not (first[0] == "CREATE" and "TRIGGER" in first):
            yield statement
            continue
        body.append(statement)
        if first == ["END"] or statement is statements[-1]:
            tokens = [token for one in body for token in one.tokens]
            yield WrittenStatement(text[body[0].span[0] : statement.span[1]], body[0].line, tokens)
            body = []


def _as_written(statement: WrittenStatement, is_setup: bool) -> SqlStep:
    depth, clauses = 0, set()
    for this in () if is_setup else map(word, statement.tokens):
        depth += (this == "(") - (this == ")")
        if depth == 0 and this in ("ORDER BY", "LIMIT"):
            clauses.add(this)
    tree = statement.tree_in("sqlite") if clauses else None
    ranking = None
    with suppress(*UNREADABLE):
        if tree and isinstance(outermost(tree), exp.Query):
            ranking = ranking_of(tree, lambda query: query.sql("sqlite"))
    return SqlStep(statement, (statement.text,), is_ordered="ORDER BY" in clauses, ranking=ranking)
