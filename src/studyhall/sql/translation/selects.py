"""One SELECT, from its select list to its ORDER BY."""

from dataclasses import dataclass
from itertools import islice

from sqlglot import exp

from studyhall.sql.translation.aggregates import window_of
from studyhall.sql.translation.context import MOST_COLUMNS
from studyhall.sql.translation.expressions import ExpressionWriter
from studyhall.sql.translation.names import fields_named
from studyhall.sql.translation.scopes import QueryShape, ScopeField
from studyhall.sql.translation.sources import SourceWriter
from studyhall.sql.translation.typed import Typed

_PARTS = (
    "expressions",
    "distinct",
    "from_",
    "joins",
    "where",
    "group",
    "having",
    "windows",
    "order",
    "limit",
)


@dataclass(frozen=True)
class _Item:
    name: str
    what: exp.Expr | ScopeField
    node: exp.Expr


class SelectWriter:
    def __init__(self, write: ExpressionWriter, sources: SourceWriter, node: exp.Select) -> None:
        self._write, self._sources, self._node = write, sources, node
        self._context, self._scope = write.context, write.scope
        self._items: list[_Item] = []

    def relation(self) -> QueryShape:
        """Without its limit."""
        node, write, scope = self._node, self._write, self._scope
        self._context.only(node, *_PARTS, "offset", "with_", "locks")
        tables, conditions = self._rows()
        self._items = [
            *islice((item for one in node.expressions for item in self._expanded(one)), MOST_COLUMNS)
        ]
        if not 0 < len(self._items) < MOST_COLUMNS:
            self._context.give_up("SELECT …")
        scope.aliases = {
            one.name.lower(): one.what for one in self._items[::-1] if isinstance(one.what, exp.Expr)
        }
        group = self._group()
        scope.clause = "SELECT"
        values = [self._value(one) for one in self._items]
        is_listed_aggregated, scope.listed = scope.is_aggregated, {one.sql for one in values}
        scope.clause = "HAVING"
        having = write.condition(node.args["having"].this, "HAVING") if node.args.get("having") else ""
        if having and not (group or is_listed_aggregated):
            if scope.is_aggregated or not self._context.is_mysql:
                scope.is_aggregated, group = True, " GROUP BY ''"
            else:  # MySQL lets it stand for a WHERE that sees the select list
                conditions, having = [*conditions, having], ""
        scope.clause = "ORDER BY"
        windows = [f"`{one.name}` AS {window_of(write, one)}" for one in node.args.get("windows") or ()]
        keys = node.args["order"].expressions if node.args.get("order") else []
        order = [(one, self._sort_key(one.this, values)) for one in keys]
        distinct = node.args.get("distinct")
        firsts = (
            [self._sort_key(one, values) for one in distinct.args["on"].expressions]
            if distinct and distinct.args.get("on")
            else []
        )
        self._check_grouping(bool(group))

        listed = [write.settled(one) for one in values]
        rest = (
            tables
            + _clause(" WHERE ", conditions, " AND ")
            + group
            + _clause(" HAVING ", [having] * bool(having))
        )
        rest += _clause(" WINDOW ", windows)
        if firsts:
            sql = self._first_of_each(listed, rest, firsts, order)
        else:
            if distinct and any(sql not in scope.listed | {*listed} for _, sql in order):
                self._unselected_order()
            opening = f"SELECT {'DISTINCT ' * bool(distinct)}"
            if (count := count_with_ties(node)) is not None:
                sql = self._with_ties(opening, listed, rest, order, count)
            else:
                sql = opening + numbered(listed) + rest
                sql += _clause(" ORDER BY ", [write.sorted_by(*one) for one in order])
        return QueryShape(sql, tuple(one.name for one in self._items), tuple(one.type for one in values))

    def _rows(self) -> tuple[str, list[str]]:
        first, joins, where = (self._node.args.get(part) for part in ("from_", "joins", "where"))
        is_dual = first and self._context.is_mysql and first.name.lower() == "dual" and not joins
        if joins and not first:
            self._context.refuse("syntax", "JOIN", joins[0])
        tables = f" FROM {self._sources.tables(first.this, joins)}" if first and not is_dual else ""
        self._scope.clause = "WHERE"
        if where is None:
            return tables, []
        self._sources.note_equalities(where.this)
        return tables, [self._write.condition(where.this, "WHERE")]

    def _expanded(self, node: exp.Expr) -> list[_Item]:
        context = self._context
        if isinstance(node, exp.Star):
            context.only(node)
            if not self._scope.sources or (context.is_mysql and node.index):
                context.refuse("syntax", "*", node)
            return [_Item(one.name, one, node) for one in self._scope.fields]
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Star):
            name = context.name_of(node.args["table"])
            source = next((one for one in self._scope.sources if context.same(one.name, name)), None)
            if source is None:
                context.refuse("unknown_table", name, node, is_sure=self._scope.outer is None)
            return [_Item(one.name, one, node) for one in source.fields]
        if isinstance(node, exp.Alias):
            return [_Item(context.name_of(node.args["alias"]), node.this, node)]
        inner = node.this if isinstance(node, exp.Cast) and not context.is_mysql else node
        inner = inner.unnest() if isinstance(inner, exp.Paren) else inner
        if isinstance(inner, exp.Column):
            return [_Item(context.name_of(inner.this), node, node)]
        if context.is_mysql:
            return [_Item(node.name if node.is_string else node.sql("mysql", comments=False), node, node)]
        inner = inner.this if isinstance(inner, exp.Window | exp.Filter) else inner
        return [_Item(inner.name.lower() if isinstance(inner, exp.Anonymous) else inner.key, node, node)]

    def _value(self, item: _Item) -> Typed:
        if isinstance(item.what, exp.Expr):
            return self._write(item.what)
        self._scope.loose.append((item.what, item.node))
        return item.what.value

    def _listed(self, key: exp.Expr) -> list[_Item]:
        """The items that a number or a bare name stands for."""
        if isinstance(key, exp.Literal) and key.is_int:
            if not 1 <= int(key.name) <= len(self._items):
                self._context.refuse("unknown_column", key.name, key)
            return [self._items[int(key.name) - 1]]
        if key.is_string and not self._context.is_mysql:
            self._context.refuse("syntax", key.sql(), key)
        name = self._context.name_of(key.this) if isinstance(key, exp.Column) and not key.table else None
        return [one for one in self._items if name and self._context.same(one.name, name)]

    def _group(self) -> str:
        group, scope = self._node.args.get("group"), self._scope
        if group is None:
            return ""
        self._context.only(group, "expressions")
        scope.clause, keys = "GROUP BY", []
        for key in (
            one
            for part in group.expressions
            for one in (part.expressions if isinstance(part, exp.Tuple) else [part])
        ):
            key = key.unnest() if isinstance(key, exp.Paren) else key
            fields = fields_named(self._context, key, scope) if isinstance(key, exp.Column) else []
            is_input = len(fields) == 1 or (fields and not self._context.is_mysql)
            items = [] if is_input else self._listed(key)
            keys.append(self._value(items[0]) if items else self._write(key))
        scope.grouped = {one.sql for one in keys}
        return _clause(" GROUP BY ", [self._write.sort_value(one) for one in keys])

    def _sort_key(self, key: exp.Expr, values: list[Typed]) -> str:
        key = key.unnest() if isinstance(key, exp.Paren) else key
        self._context.work_left -= 4 * len(values)
        items = self._listed(key)[:10]
        named = [
            value for one, value in zip(self._items, values, strict=True) if any(one is i for i in items)
        ]
        if len({one.sql for one in named}) > 1:
            self._context.refuse("ambiguous", key.name, key, is_sure=not self._context.is_mysql)
        return self._write.sort_value(named[0] if named else self._write(key))

    def _check_grouping(self, has_group: bool) -> None:
        if not (has_group or self._scope.is_aggregated):
            return
        fixed = self._scope.fixed_by_grouping(self._context.is_mysql)
        for field, node in self._scope.loose:
            if field.value.sql not in fixed:
                if not self._context.is_mysql:
                    self._context.refuse("ungrouped", field.name, node)
                self._context.may_be_refused(field.name, node, "ungrouped")  # by ONLY_FULL_GROUP_BY
                return

    def _unselected_order(self) -> None:
        if not self._context.is_mysql:
            self._context.refuse("order_not_selected", place=self._node.args["order"])
        if any(field.value.sql not in self._scope.listed for field, _ in self._scope.loose):
            self._context.may_be_refused("DISTINCT", self._node.args["order"], "order_not_selected")

    def _with_ties(
        self, opening: str, listed: list[str], rest: str, order: list[tuple[exp.Expr, str]], count: int
    ) -> str:
        keys = [self._write.sorted_by(key, f"c{len(listed) + at}") for at, (key, _) in enumerate(order)]
        inner = opening + numbered(listed + [sql for _, sql in order]) + rest
        ranked = f"SELECT *, rank() OVER (ORDER BY {', '.join(keys)}) AS place FROM ({inner})"
        shown = ", ".join(f"c{at}" for at in range(len(listed)))
        return f"SELECT {shown} FROM ({ranked}) WHERE place <= {count} ORDER BY place"

    def _first_of_each(
        self, listed: list[str], rest: str, firsts: list[str], order: list[tuple[exp.Expr, str]]
    ) -> str:
        """DISTINCT ON."""
        if self._context.is_mysql:
            self._context.refuse("not_in_dialect", "DISTINCT ON")
        if not {sql for _, sql in order[: len(firsts)]} <= {*firsts}:
            self._context.may_be_refused("DISTINCT ON … ORDER BY")
        within = _clause(" ORDER BY ", [self._write.sorted_by(*one) for one in order])
        place = f"row_number() OVER (PARTITION BY {', '.join(firsts)}{within}) AS place"
        inner = f"SELECT {numbered(listed + [sql for _, sql in order])}, {place}{rest}"
        keys = [self._write.sorted_by(key, f"c{len(listed) + at}") for at, (key, _) in enumerate(order)]
        shown = ", ".join(f"c{at}" for at in range(len(listed)))
        return f"SELECT {shown} FROM ({inner}) WHERE place = 1{_clause(' ORDER BY ', keys)}"


def count_with_ties(node: exp.Expr) -> int | None:
    """Of FETCH FIRST … WITH TIES, in the form that is translated."""
    limit, distinct = node.args.get("limit"), node.args.get("distinct")
    if not (isinstance(node, exp.Select) and isinstance(limit, exp.Fetch) and node.args.get("order")):
        return None
    options, count = limit.args.get("limit_options"), limit.args.get("count") or exp.Literal.number(1)
    is_more = node.args.get("offset") or (distinct and distinct.args.get("on"))
    if is_more or not options or not options.args.get("with_ties") or options.args.get("percent"):
        return None
    return int(count.name) if isinstance(count, exp.Literal) and count.is_int else None


def numbered(values: list[str]) -> str:
    return ", ".join(f"{one} AS c{at}" for at, one in enumerate(values))


def _clause(opening: str, parts: list[str], between: str = ", ") -> str:
    return opening + between.join(parts) if parts else ""
