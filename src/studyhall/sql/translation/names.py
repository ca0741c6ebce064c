"""Finds what a column's name stands for, by each dialect's rules."""

from sqlglot import exp

from studyhall.sql.translation.context import ScriptContext
from studyhall.sql.translation.scopes import QueryScope, ScopeField

_NOT_COLUMNS = {
    "user",
    "current_user",
    "localtime",
    "localtimestamp",
    "utc_date",
    "utc_timestamp",
    "ctid",
    "default",
}
_NOT_COLUMNS |= {"session_user", "current_schema", "tableoid", "xmin", "_rowid"}
_SEE_ALIASES = ("GROUP BY", "HAVING", "ORDER BY")
AFTER_GROUPING = ("SELECT", "HAVING", "ORDER BY")


def fields_named(context: ScriptContext, column: exp.Column, scope: QueryScope) -> list[ScopeField]:
    fields = scope.fields
    context.work_left -= len(fields) // 8
    if table := column.args.get("table"):
        named = [one for one in scope.sources if context.same(one.name, context.name_of(table))]
        fields = [one for source in named for one in source.fields]
    return [one for one in fields if context.same(one.name, context.name_of(column.this))]


def resolve(context: ScriptContext, column: exp.Column, scope: QueryScope) -> ScopeField | exp.Expr:
    """A table's column, or the expression to which the select list gives that name."""
    written = ".".join(part.name for part in column.parts)
    is_alias_elsewhere = False
    level: QueryScope | None = scope
    while level:
        fields = fields_named(context, column, level)
        alias = None if column.table else level.aliases.get(column.name.lower())
        if alias is not None and context.is_mysql and level is scope and level.clause in _SEE_ALIASES:
            is_grouped = any(one.value.sql in level.grouped for one in fields)
            is_preferred = level.clause == "HAVING" and not level.in_aggregate and not is_grouped
            if len(fields) != 1 or is_preferred:
                return alias
        if len(fields) > 1:
            may_be_listed = (
                context.is_mysql and alias is not None and level.clause not in ("WHERE", "SELECT", "ON")
            )
            grouped = [one for one in fields if one.value.sql in level.grouped | level.listed]
            if not (context.is_mysql and level.clause == "HAVING" and len(grouped) == 1):
                context.refuse("ambiguous", written, column, is_sure=not may_be_listed)
            fields = grouped
        if fields:
            _note_use(context, fields[0], column, level, is_own=level is scope)
            return fields[0]
        is_alias_elsewhere |= (
            context.is_mysql and alias is not None and (level is not scope or level.clause == "OVER")
        )
        is_alias_elsewhere |= not context.is_mysql and any(
            one.name == written.lower() for one in level.sources
        )
        level = level.outer
    is_special = not column.table and not column.this.args.get("quoted") and written.lower() in _NOT_COLUMNS
    is_special |= "(" in written  # MySQL names a column after its expression, as that was typed
    return context.refuse("unknown_column", written, column, is_sure=not (is_alias_elsewhere or is_special))


def _note_use(
    context: ScriptContext, field: ScopeField, column: exp.Column, scope: QueryScope, is_own: bool
) -> None:
    if scope.in_aggregate or scope.clause not in (*AFTER_GROUPING, "OVER"):
        return
    scope.loose.append((field, column))
    if context.is_mysql and scope.clause == "HAVING" and field.value.sql not in scope.grouped | scope.listed:
        context.may_be_refused(f"HAVING {column.name}", column)
