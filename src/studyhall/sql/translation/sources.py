"""FROM and its joins."""

from collections.abc import Callable

from sqlglot import exp

from studyhall.sql.catalog import TableShape, quoted
from studyhall.sql.translation.context import MOST_COLUMNS
from studyhall.sql.translation.expressions import ExpressionWriter
from studyhall.sql.translation.names import fields_named
from studyhall.sql.translation.scopes import QueryScope, QueryShape, ScopeField, ScopeSource
from studyhall.sql.translation.typed import Typed

_MOST_TABLES = 32
_SYSTEM = {"information_schema", "pg_catalog", "mysql", "sys", "performance_schema"}


class SourceWriter:
    """It adds each table to the writer's scope."""

    def __init__(
        self, write: ExpressionWriter, query: Callable[[exp.Expr, QueryScope | None], QueryShape]
    ) -> None:
        self._write, self._query = write, query
        self._context, self._scope = write.context, write.scope

    def tables(self, first: exp.Expr, joins: list[exp.Join] | None = None) -> str:
        start = len(self._scope.fields)
        sql = self._source(first)
        after_comma, has_comma = start, False
        for join in [*(first.args.get("joins") or []), *(joins or [])]:
            is_comma = not any(join.args.get(part) for part in ("kind", "side", "method", "on", "using"))
            if is_comma:
                after_comma, has_comma = len(self._scope.fields), True
            elif has_comma and join.side in ("RIGHT", "FULL"):  # SQLite binds a comma as tightly as a JOIN
                self._context.may_differ(f", … {join.side} JOIN")
            sql += self._join(join, after_comma)
        return sql

    def table(self, shape: TableShape, name: str, alias: str | None = None) -> ScopeSource:
        source = self._add(name, shape, alias)
        for column in shape.columns:
            value = self._write.typed(f"{source.alias}.{quoted(column.name)}", column.type)
            source.fields.append(ScopeField(column.name, value, source))
        self._scope.fields += source.fields
        return source

    def _add(self, name: str, shape: TableShape | None, alias: str | None = None) -> ScopeSource:
        if name and any(self._context.same(one.name, name) for one in self._scope.sources):
            self._context.refuse("name_twice", name)
        if len(self._scope.sources) >= _MOST_TABLES or len(self._scope.fields) > MOST_COLUMNS:
            self._context.give_up("JOIN …")
        source = ScopeSource(name, alias or f"t{self._scope.depth}_{len(self._scope.sources)}", shape)
        self._scope.sources.append(source)
        return source

    def _source(self, node: exp.Expr) -> str:
        context, alias = self._context, node.args.get("alias")
        name = context.name_of(alias.this) if alias and alias.this else ""
        if isinstance(node, exp.Subquery) and isinstance(node.unnest(), exp.Table) and not name:
            return f"({self.tables(node.this)})"
        if isinstance(node, exp.Table):
            context.only(node, "this", "db", "alias", "joins", "only")
            if not isinstance(node.this, exp.Identifier) or node.db.lower() in _SYSTEM:
                context.give_up(node)
            name = name or context.name_of(node.this)
            relation = self._scope.named_query(node.name)
            if relation is None:
                if alias and alias.columns:
                    context.give_up(alias)
                shape = context.shape_of(context.name_of(node.this), node.this)
                return f"{quoted(shape.name)} AS {self.table(shape, name).alias}"
            sql = relation.sql
        elif isinstance(node, exp.Subquery | exp.Values):
            context.only(node, "this", "alias", "joins", "expressions")
            if not name and context.is_mysql:
                context.refuse("derived_alias", place=node)
            beside = QueryScope(self._scope.outer, named_queries=self._scope.named_queries)
            relation = self._query(node if isinstance(node, exp.Values) else node.this, beside)
            sql = f"({relation.sql})"
        else:
            context.give_up(node)
        names = [context.name_of(one) for one in alias.columns] if alias else []
        names += relation.names[len(names) :]
        if len(names) != len(relation.names):
            context.refuse("column_count", place=alias)
        if context.is_mysql and (twice := repeated(names)):
            context.refuse("name_twice", twice, node)
        source = self._add(name, None)
        values = self._write.columns_of(relation, f"{source.alias}.")
        source.fields = [ScopeField(*pair, source) for pair in zip(names, values, strict=True)]
        self._scope.fields += source.fields
        return f"{sql} AS {source.alias}"

    def _join(self, join: exp.Join, start: int) -> str:
        context, scope = self._context, self._scope
        context.only(join, "this", "kind", "side", "method", "on", "using")
        if join.kind not in ("", "INNER", "OUTER", "CROSS", "STRAIGHT_JOIN") or join.method not in (
            "",
            "NATURAL",
        ):
            context.give_up(join)
        middle = len(scope.fields)
        right = self._source(join.this)
        if join.this.args.get("joins"):
            context.give_up(join)
        on, using = join.args.get("on"), join.args.get("using")
        is_bare = not (on or using or join.method)
        if (is_bare and join.side) or (is_bare and join.kind == "INNER" and not context.is_mysql):
            context.refuse("join_condition", place=join)
        if (join.kind == "OUTER" and not join.side) or (join.kind in ("INNER", "CROSS") and join.side):
            context.refuse("syntax", join.kind, join)
        if join.side == "FULL" and context.is_mysql:
            context.may_be_refused("FULL JOIN")
        if on:
            # It sees only what is joined here, and nothing before a comma.
            fields, sources, scope.clause = scope.fields, scope.sources, "ON"
            scope.fields = fields[start:]
            scope.sources = [one for one in sources if not any(f.source is one for f in fields[:start])]
            condition = self._write.condition(on, "ON")
            self.note_equalities(on)
            scope.fields, scope.sources = fields, sources
        else:
            condition = self._shared_columns(join, start, middle) if not is_bare else "1"
        return f" {join.side} JOIN {right} ON {condition}"

    def _shared_columns(self, join: exp.Join, start: int, middle: int) -> str:
        context, fields = self._context, self._scope.fields
        left, right = fields[start:middle], fields[middle:]
        names = [context.name_of(one) for one in join.args.get("using") or ()]
        if context.is_mysql and join.side == "RIGHT":
            left, right = right, left
        if join.method:
            names = [one.name for one in left if any(context.same(one.name, other.name) for other in right)]
        tests, shared = [], []
        for name in sorted(names, key=lambda name: context.is_mysql and _place(left, name)):
            found = [[one for one in side if context.same(one.name, name)] for side in (left, right)]
            if any(len(side) != 1 for side in found):
                context.refuse("ambiguous" if all(found) else "unknown_column", name, join)
            [first], [second] = found
            tests.append(" = ".join(self._write.compared([first.value, second.value], "=")))
            self._scope.equal.append((first.value.sql, second.value.sql))
            if join.side == "FULL":
                either = self._write.typed(
                    f"coalesce({first.value.sql}, {second.value.sql})", first.value.type
                )
                shared.append(ScopeField(first.name, either))
            else:
                shared.append(second if join.side == "RIGHT" and not context.is_mysql else first)
            left, right = (
                [one for one in left if one is not first],
                [one for one in right if one is not second],
            )
        fields[start:] = [*shared, *left, *right]
        return " AND ".join(tests) or "1"

    def note_equalities(self, condition: exp.Expr) -> None:
        condition = condition.unnest()
        for test in condition.flatten() if isinstance(condition, exp.And) else [condition]:
            sides = [test.this, test.expression] if isinstance(test, exp.EQ) else []
            own: list[Typed] = [
                one.value
                for side in sides
                if isinstance(side, exp.Column)
                for one in fields_named(self._context, side, self._scope)
            ]
            if own:
                self._scope.equal.append((own[0].sql, own[1].sql if len(own) > 1 else None))


def _place(fields: list[ScopeField], name: str) -> int:
    return next((at for at, one in enumerate(fields) if one.name.lower() == name.lower()), 0)


def repeated(names: list[str] | tuple[str, ...]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if name.lower() in seen:
            return name
        seen.add(name.lower())
    return None
