"""From a query with ORDER BY or LIMIT, the query that tells which of its rows tie."""

from collections.abc import Callable

from sqlglot import exp

from studyhall.sql.steps import Ranking


def outermost(query: exp.Expr) -> exp.Expr:
    """Within any parentheses that add nothing."""
    while isinstance(query, exp.Subquery) and not (query.args.get("order") or query.args.get("limit")):
        query = query.this
    return query


def ranking_of(query: exp.Expr, as_sqlite: Callable[[exp.Expr], str | None]) -> Ranking | None:
    query = outermost(query)
    order, limit, offset = (query.args.get(part) for part in ("order", "limit", "offset"))
    skipped = offset.expression if offset else limit and limit.args.get("offset")
    if not (order or limit) or (skipped and not skipped.is_int):
        return None
    whole = query.copy()
    whole.set("limit", None)
    whole.set("offset", None)
    keys: list[int | str] = []
    extra: list[exp.Expr] = []
    for key in (one.this.unnest() for one in (order.expressions if order else ())):
        is_bare = isinstance(key, exp.Column) and not key.table
        if key.is_int:
            keys.append(int(key.name) - 1)
        elif not isinstance(whole, exp.Select) or (
            is_bare and any(key.name.lower() == one.alias.lower() for one in whole.expressions)
        ):
            keys.append(key.name.lower())
        else:
            extra.insert(0, exp.alias_(key.copy(), f"sort key {len(extra)}", quoted=True))
            keys.append(-len(extra))
    if extra:
        whole.set("expressions", [*whole.expressions, *extra])
    sql = as_sqlite(whole)
    return (
        Ranking(sql, len(extra), tuple(keys), int(skipped.name) if skipped else 0, bool(limit))
        if sql
        else None
    )
