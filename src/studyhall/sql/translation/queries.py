"""Whole queries: WITH, set operations, VALUES and limits."""

from dataclasses import replace

from sqlglot import exp

from studyhall.sql.translation.aggregates import AGGREGATE_RULES
from studyhall.sql.translation.arithmetic import ARITHMETIC_RULES
from studyhall.sql.translation.conditions import CONDITION_RULES
from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.expressions import BASIC_RULES, ExpressionWriter
from studyhall.sql.translation.functions import FUNCTION_RULES
from studyhall.sql.translation.scopes import QueryScope, QueryShape, ScopeField
from studyhall.sql.translation.selects import SelectWriter, count_with_ties, numbered
from studyhall.sql.translation.sources import SourceWriter
from studyhall.sql.translation.typed import Typed

_RULES = BASIC_RULES | CONDITION_RULES | ARITHMETIC_RULES | FUNCTION_RULES | AGGREGATE_RULES
_ENDINGS = ("order", "limit", "offset", "with_")


class QueryWriter:
    def __init__(self, context: ScriptContext) -> None:
        self.context = context

    def writers(self, scope: QueryScope) -> tuple[ExpressionWriter, SourceWriter]:
        write = ExpressionWriter(self.context, scope, self, _RULES)
        return write, SourceWriter(write, self.query)

    def query(self, node: exp.Expr, outer: QueryScope | None) -> QueryShape:
        scope = QueryScope(outer)
        opening = self.named_queries(node, scope)
        if isinstance(node, exp.Select):
            relation = SelectWriter(*self.writers(scope), node).relation()
        elif isinstance(node, exp.Values):
            relation = self._values(node, scope)
        elif isinstance(node, exp.SetOperation):
            relation = self._sorted(self._combined(node, scope), node, scope)
        elif isinstance(node, exp.Subquery):
            self.context.only(node, "this", *_ENDINGS)
            order = node.args.get("order")
            if order and isinstance(node.this, exp.Select) and not node.this.args.get("limit"):
                node = node.copy()  # it may name columns that are not selected
                node.this.set("order", node.args.pop("order"))
            relation = self.query(node.this, scope)
            if any(map(node.args.get, _ENDINGS)):
                relation = self._sorted(replace(relation, sql=f"SELECT * FROM ({relation.sql})"), node, scope)
        else:
            self.context.refuse("unreadable", is_sure=False)
        self.context.spend(relation.sql)
        return replace(relation, sql=opening + relation.sql + self.limit(node))

    def named_queries(self, node: exp.Expr, scope: QueryScope) -> str:
        """Its WITH."""
        clause = node.args.get("with_")
        parts: list[str] = []
        if clause is None:
            return ""
        self.context.only(clause, "expressions", "recursive")
        for named in clause.expressions:
            self.context.only(named, "this", "alias", "materialized")
            label, body = f"w{scope.depth}_{len(parts)}", named.this
            given = tuple(self.context.name_of(one) for one in named.args["alias"].columns)
            if not isinstance(body, exp.Query | exp.Values):
                self.context.give_up(body)
            first = [body.this] if clause.recursive and isinstance(body, exp.Union) else []
            for part in (*first, body):  # the first part gives the columns that the second reads
                relation = self.query(part, QueryScope(scope.outer, named_queries=scope.named_queries))
                if len(given) > len(relation.names):
                    self.context.refuse("column_count", place=named.args["alias"])
                names = given + relation.names[len(given) :]
                scope.named_queries[named.alias.lower()] = QueryShape(label, names, relation.types)
            parts.append(f"{label} AS ({relation.sql})")
        return f"WITH RECURSIVE {', '.join(parts)} "

    def limit(self, node: exp.Expr) -> str:
        limit, offset = node.args.get("limit"), node.args.get("offset")
        if count_with_ties(node) is not None:
            return ""
        if isinstance(limit, exp.Fetch):
            if options := limit.args.get("limit_options"):
                self.context.only(options, "rows")
            count = limit.args.get("count") or exp.Literal.number(1)
        elif limit:
            self.context.only(limit, "expression")
            count = None if limit.expression.name.upper() == "ALL" else limit.expression
        elif offset and self.context.is_mysql:
            self.context.refuse("syntax", "OFFSET", offset)
        else:
            count = None
        numbers = []
        for one, otherwise in ((count, "-1"), (offset and offset.expression, "0")):
            if one and not (isinstance(one, exp.Literal) and one.is_int):
                self.context.refuse(
                    "syntax", "LIMIT", one, is_sure=self.context.is_mysql and not one.find(exp.Column)
                )
            numbers.append(str(min(int(one.name), 2**62)) if one else otherwise)
        return f" LIMIT {numbers[0]} OFFSET {numbers[1]}" if limit or offset else ""

    def _combined(self, node: exp.SetOperation, scope: QueryScope) -> QueryShape:
        self.context.only(node, "this", "expression", "distinct", *_ENDINGS)
        word = node.key.upper() + " ALL" * (not node.args.get("distinct"))
        if word.endswith("ALL") and not isinstance(node, exp.Union):
            self.context.give_up(word)
        sides, texts = [self.query(one, scope) for one in (node.this, node.expression)], []
        if len(sides[0].types) != len(sides[1].types):
            self.context.refuse("column_count", place=node.expression)
        write, _ = self.writers(scope)
        columns = [
            [replace(one, is_open=_is_text(part, at)) for at, one in enumerate(write.columns_of(side))]
            for side, part in zip(sides, (node.this, node.expression), strict=True)
        ]
        merged = [write.merged(pair, word) for pair in zip(*columns, strict=True)]
        for at, (side, part) in enumerate(zip(sides, (node.this, node.expression), strict=True)):
            is_plain = isinstance(part, exp.Select) or (at == 0 and isinstance(part, exp.SetOperation))
            if is_plain and any(map(part.args.get, ("order", "limit"))):
                self.context.refuse("syntax", word, part)
            converted = [both[at] for both, _ in merged]
            if is_plain and not part.args.get("with_") and converted == [one.sql for one in columns[at]]:
                texts.append(side.sql)
            else:
                texts.append(f"SELECT {numbered(converted)} FROM ({side.sql})")
        return QueryShape(f" {word} ".join(texts), sides[0].names, tuple(kind for _, kind in merged))

    def _sorted(self, relation: QueryShape, node: exp.Expr, outer: QueryScope) -> QueryShape:
        if not (order := node.args.get("order")):
            return relation
        write, _ = self.writers(QueryScope(outer))
        values = write.columns_of(relation)
        write.scope.fields = [ScopeField(*pair) for pair in zip(relation.names, values, strict=True)]
        keys = []
        for key in order.expressions:
            if key.this.is_int and not 1 <= int(key.this.name) <= len(values):
                self.context.refuse("unknown_column", key.this.name, key)
            keys.append(write.sorted_by(key, values[int(key.this.name) - 1].sql if key.this.is_int else None))
        return replace(relation, sql=f"SELECT * FROM ({relation.sql}) ORDER BY {', '.join(keys)}")

    def _values(self, node: exp.Values, scope: QueryScope) -> QueryShape:
        write, _ = self.writers(scope)
        rows: list[list[Typed]] = [[write(one) for one in row.expressions] for row in node.expressions]
        if self.context.is_mysql or len({len(row) for row in rows}) != 1 or not rows[0]:
            self.context.give_up("VALUES")
        merged = [write.merged(column, "VALUES") for column in zip(*rows, strict=True)]
        listed = ", ".join(f"({', '.join(row)})" for row in zip(*(parts for parts, _ in merged), strict=True))
        names = tuple(f"column{at}" for at in range(1, len(merged) + 1))
        shown = ", ".join(f"{name} AS c{at}" for at, name in enumerate(names))
        return QueryShape(f"SELECT {shown} FROM (VALUES {listed})", names, tuple(kind for _, kind in merged))


def _is_text(query: exp.Expr, at: int) -> bool:
    items = query.expressions if isinstance(query, exp.Select) else []
    return at < len(items) and items[at].unalias().is_string
