"""INSERT, UPDATE and DELETE. What is to change is worked out first, so that no row sees another's change."""

from dataclasses import replace

from sqlglot import exp

from studyhall.sql.catalog import ColumnShape, TableShape, literal, quoted
from studyhall.sql.translation.expressions import ExpressionWriter
from studyhall.sql.translation.names import fields_named
from studyhall.sql.translation.queries import QueryWriter
from studyhall.sql.translation.scopes import QueryScope, ScopeField, ScopeSource
from studyhall.sql.translation.sources import repeated
from studyhall.sql.translation.typed import Typed

_PLAN = "temp.`planned changes`"


class ChangeWriter:
    """For one statement. What RETURNING would give is not shown."""

    def __init__(self, queries: QueryWriter, node: exp.Expr) -> None:
        self._queries, self._context, self._node = queries, queries.context, node
        self._scope = QueryScope()
        self._opening = queries.named_queries(node, self._scope)
        self._write, self._sources = queries.writers(self._scope)

    def insert(self, replaces: bool) -> list[str]:
        node, context, write = self._node, self._context, self._write
        context.only(node, "this", "expression", "conflict", "ignore", "default", "returning", "with_")
        table = node.this.this if isinstance(node.this, exp.Schema) else node.this
        shape = self._changeable(context.shape_of(context.name_of(table.this), table), table)
        named = [self._column(shape, one) for one in node.this.expressions] if table is not node.this else []
        if twice := repeated([one.name for one in named]):
            context.refuse("name_twice", twice)
        if node.expression is None and not node.args.get("default"):
            context.refuse("syntax")
        if node.expression is None or isinstance(node.expression, exp.Values):
            if node.expression:
                context.only(node.expression, "expressions")
            rows = [row.expressions for row in node.expression.expressions] if node.expression else [[]]
            values = [[None if _is_default(one) else self._value(one) for one in row] for row in rows]
            source = "VALUES " + ", ".join(f"({self._row(shape, named, row)})" for row in values)
        else:
            relation = self._queries.query(node.expression, self._scope)
            columns = [replace(one, is_open=one.family == "text") for one in write.columns_of(relation)]
            source = f"SELECT {self._row(shape, named, [*columns])} FROM ({relation.sql}) WHERE 1"
        if node.args.get("ignore"):  # which also makes bad values fit
            context.may_differ("INSERT IGNORE")
        way = "OR REPLACE " if replaces else "OR IGNORE " if node.args.get("ignore") else ""
        conflict = self._conflict(shape, table) if node.args.get("conflict") else ""
        return [f"{self._opening}INSERT {way}INTO {quoted(shape.name)} AS old {source}{conflict}"]

    def update(self) -> list[str]:
        node, context = self._node, self._context
        context.only(node, "this", "expressions", "from_", "where", "order", "limit", "returning", "with_")
        if not node.expressions:
            context.refuse("syntax", "UPDATE")
        others = [node.args["from_"].this] if node.args.get("from_") else []
        if others if context.is_mysql else node.this.args.get("joins"):
            context.refuse("not_in_dialect", "UPDATE … FROM" if others else "UPDATE … JOIN")
        rows = self._rows([node.this, *others])
        changed: dict[ScopeSource, dict[str, str]] = {}
        for field, sql in self._assignments(node.expressions):
            assert field.source is not None
            changed.setdefault(field.source, {})[field.name] = sql
        listed: list[str] = []
        steps = []
        for source, values in changed.items():
            table, key = quoted(self._target(source).name), f"v{len(listed)}"
            listed.append(f"{source.alias}._rowid_")
            sets = ", ".join(f"{quoted(name)} = new.v{len(listed) + at}" for at, name in enumerate(values))
            listed += values.values()
            steps.append(
                f"UPDATE {table} AS old SET {sets} FROM {_PLAN} AS new WHERE old._rowid_ = new.{key}"
            )
        return self._planned(listed, rows, steps)

    def delete(self) -> list[str]:
        node, context = self._node, self._context
        context.only(node, "this", "tables", "using", "where", "order", "limit", "returning", "with_")
        named, using = node.args.get("tables") or [], node.args.get("using") or []
        if not node.this or (named and not context.is_mysql):
            context.refuse("syntax", "DELETE")
        if using and context.is_mysql:
            named = [node.this, *(one.this for one in node.this.args.get("joins") or ())]
        rows = self._rows(using if using and context.is_mysql else [node.this, *using])
        if not named and node.this.args.get("joins"):
            context.refuse("syntax", "DELETE FROM", node.this)
        sources = [] if named else self._scope.sources[:1]
        for one in named:
            name = one.db if isinstance(one.this, exp.Star) or one.name == "*" else one.name
            found = [source for source in self._scope.sources if context.same(source.name, name)]
            sources += found or context.refuse("unknown_table", name, one, is_sure=not one.alias)
        steps = [
            f"DELETE FROM {quoted(self._target(one).name)} WHERE _rowid_ IN (SELECT v{at} FROM {_PLAN})"
            for at, one in enumerate(sources)
        ]
        return self._planned([f"{one.alias}._rowid_" for one in sources], rows, steps)

    def _rows(self, tables: list[exp.Expr]) -> str:
        node = self._node
        sql = f" FROM {', '.join(self._sources.tables(one) for one in tables)}"
        self._scope.clause = "WHERE"
        if where := node.args.get("where"):
            sql += f" WHERE {self._write.condition(where.this, 'WHERE')}"
        if not self._context.is_mysql and (node.args.get("order") or node.args.get("limit")):
            self._context.refuse("not_in_dialect", f"{node.key.upper()} … LIMIT")
        if order := node.args.get("order"):
            sql += f" ORDER BY {', '.join(map(self._write.sorted_by, order.expressions))}"
        return sql + self._queries.limit(node)

    def _planned(self, listed: list[str], rows: str, steps: list[str]) -> list[str]:
        values = ", ".join(f"{one} AS v{at}" for at, one in enumerate(listed))
        return [
            f"CREATE TABLE {_PLAN} AS {self._opening}SELECT {values}{rows}",
            *steps,
            f"DROP TABLE {_PLAN}",
        ]

    def _target(self, source: ScopeSource) -> TableShape:
        shape = self._changeable(source.shape, self._node)
        for table in self._node.find_all(exp.Table) if self._context.is_mysql else ():
            is_read_again = table.name.lower() == shape.name.lower() and table.parent_select
            if is_read_again and not _is_derived(table):  # MariaDB allows it
                self._context.may_be_refused(shape.name, table, "same_table")
        return shape

    def _changeable(self, shape: TableShape | None, node: exp.Expr) -> TableShape:
        if shape is None or shape.is_view:
            self._context.give_up(node)
        return shape

    def _assignments(self, nodes: list[exp.Expr]) -> list[tuple[ScopeField, str]]:
        context, scope, found = self._context, self._scope, []
        own = (
            scope
            if context.is_mysql
            else QueryScope(sources=scope.sources[:1], fields=scope.sources[0].fields)
        )
        for node in nodes:
            while isinstance(node, exp.Connector) and context.is_mysql:  # `a = 1 AND b = 2` sets only `a`
                node = _as_assignment(node)
            if not isinstance(node, exp.EQ) or not isinstance(node.this, exp.Column):
                context.refuse("syntax", "SET", node, is_sure=not node.find(exp.Tuple))
            fields = fields_named(context, node.this, own)
            if len(fields) != 1 or (node.this.table and not context.is_mysql):
                context.refuse(
                    "ambiguous" if len(fields) > 1 else "unknown_column", node.this.sql(), node.this
                )
            [field] = fields
            column = self._changeable(field.source.shape if field.source else None, node).column(field.name)
            assert column is not None
            is_default = _is_default(node.expression)
            sql = (
                column.default or "NULL"
                if is_default
                else self._write.stored(self._write(node.expression), column)
            )
            found.append((field, sql))
            if context.is_mysql and len(scope.sources) == 1:  # a later assignment sees an earlier one
                field.value = self._write.typed(f"({sql})", column.type)
        return found

    def _conflict(self, shape: TableShape, table: exp.Expr) -> str:
        clause, context = self._node.args["conflict"], self._context
        context.only(clause, "duplicate", "expressions", "action", "conflict_keys", "where")
        if bool(clause.args.get("duplicate")) != context.is_mysql:
            context.refuse("not_in_dialect", "ON CONFLICT" if context.is_mysql else "ON DUPLICATE KEY")
        keys = ", ".join(
            quoted(self._column(shape, one.this.this).name) for one in clause.args.get("conflict_keys") or ()
        )
        opening = f" ON CONFLICT {f'({keys})' * bool(keys)} DO"
        if not clause.expressions:
            return f"{opening} NOTHING"
        old = self._sources.table(shape, table.alias or shape.name, "old")
        self._sources.table(shape, "excluded", "excluded")
        self._scope.fields = [*old.fields]
        for call in [one for one in clause.find_all(exp.Anonymous) if one.name.upper() == "VALUES"]:
            call.replace(exp.column(call.expressions[0].name, "excluded"))
        sets = ", ".join(
            f"{quoted(field.name)} = {sql}" for field, sql in self._assignments(clause.expressions)
        )
        where = clause.args.get("where")
        return f"{opening} UPDATE SET {sets}" + (
            f" WHERE {self._write.condition(where.this, 'WHERE')}" if where else ""
        )

    def _column(self, shape: TableShape, name: exp.Expr) -> ColumnShape:
        column = shape.column(name.name)
        if not isinstance(name, exp.Identifier) or name.is_string:
            self._context.refuse("syntax", name.sql()[:40], name, is_sure=isinstance(name, exp.Literal))
        if column is None or not self._context.same(column.name, self._context.name_of(name)):
            self._context.refuse("unknown_column", name.name, name)
        return column

    def _value(self, node: exp.Expr) -> Typed:
        named = [one for one in node.find_all(exp.Column) if one.name.lower() in self._names()]
        if named and self._context.is_mysql and not node.find(exp.Select):
            self._context.give_up(node)  # it may name the row's earlier values
        return self._write(node)

    def _names(self) -> tuple[str, ...]:
        return self._context.catalog[self._node.this.find(exp.Table).name.lower()].names

    def _row(self, shape: TableShape, named: list[ColumnShape], values: list[Typed | None]) -> str:
        columns = named or shape.columns
        may_be_short = not named and (not self._context.is_mysql or not values)
        if len(values) > len(columns) or (len(values) < len(columns) and not may_be_short):
            self._context.refuse("value_count")
        given = {column.name: value for column, value in zip(columns, values, strict=False)}
        return ", ".join(filled(self._write, one, given.get(one.name)) for one in shape.columns)


def filled(write: ExpressionWriter, column: ColumnShape, value: Typed | None) -> str:
    """What goes into a new row's column. PostgreSQL's counters do not notice a number that is given."""
    sql = write.stored(value, column) if value else column.default or "NULL"
    if column.counter and (write.is_mysql or value is None):
        return f"counted({literal(column.counter)}, {sql})"
    return sql


def _is_default(node: exp.Expr) -> bool:
    return isinstance(node, exp.Var | exp.Column) and node.sql().upper() == "DEFAULT"


def _is_derived(table: exp.Expr) -> bool:
    select = table.parent_select
    while select and not (
        (select.parent and isinstance(select.parent.parent, exp.From | exp.Join))
        or isinstance(select.parent, exp.CTE)
    ):
        select = select.parent_select
    return select is not None


def _as_assignment(node: exp.Expr) -> exp.Expr:
    first = node
    while isinstance(first, exp.Connector):
        first = first.this
    if not isinstance(first, exp.EQ):
        return first
    first.replace(first.expression)
    return exp.EQ(this=first.this, expression=node)
