"""Functions of a group of rows, or of a window."""

from sqlglot import exp

from studyhall.sql.catalog import SqlType
from studyhall.sql.translation.arithmetic import exact, quotient_type
from studyhall.sql.translation.expressions import ExpressionWriter, Rule
from studyhall.sql.translation.names import AFTER_GROUPING
from studyhall.sql.translation.typed import BOOLEAN, FLOAT, INTEGER, TEXT, Typed, widest

_SPREADS = ("STDDEV", "STDDEV_POP", "STDDEV_SAMP", "VARIANCE", "VAR_POP", "VAR_SAMP")
AGGREGATES = {"COUNT", "SUM", "AVG", "MIN", "MAX", "BOOL_AND", "BOOL_OR", "ANY_VALUE", *_SPREADS}
_RANKS = {
    **dict.fromkeys(("ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE"), INTEGER),
    **dict.fromkeys(("PERCENT_RANK", "CUME_DIST"), FLOAT),
}
WINDOW_FUNCTIONS = {*_RANKS, "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE"}


def aggregate(write: ExpressionWriter, node: exp.Expr) -> Typed:
    scope, call = write.scope, node.this if isinstance(node, exp.Filter) else node
    name = call.name.upper() if isinstance(call, exp.Anonymous) else "GROUP_CONCAT"
    if scope.in_aggregate or scope.clause not in (*AFTER_GROUPING, "OVER"):
        # In a subquery of a HAVING or of a select list, it may be the outer query's.
        may_be_outers = scope.outer and scope.outer.clause in AFTER_GROUPING and not scope.in_aggregate
        write.context.refuse("misplaced_aggregate", f"{name}()", node, is_sure=not may_be_outers)
    scope.is_aggregated = scope.in_aggregate = True
    value = _over_rows(write, node, "")
    scope.in_aggregate = False
    return value


def _over_rows(write: ExpressionWriter, node: exp.Expr, over: str) -> Typed:
    if isinstance(node, exp.Filter):
        return _over_rows(
            write, node.this, f" FILTER (WHERE {write.condition(node.expression.this, 'FILTER')}){over}"
        )
    if isinstance(node, exp.GroupConcat):
        return _joined(write, node, over)
    name, arguments = node.name.upper(), node.expressions
    if not isinstance(node, exp.Anonymous) or name not in AGGREGATES:
        write.context.give_up(node)
    distinct = "DISTINCT " * (len(arguments) == 1 and isinstance(arguments[0], exp.Distinct))
    arguments = arguments[0].expressions if distinct else arguments
    if name == "COUNT" and len(arguments) == 1 and isinstance(arguments[0], exp.Star) and not distinct:
        return Typed(f"count(*){over}", INTEGER)
    values = [write(one) for one in arguments]
    if name == "COUNT" and distinct and len(values) > 1 and write.is_mysql:
        return Typed(f"count(DISTINCT row_key({', '.join(map(write.settled, values))})){over}", INTEGER)
    if len(values) != 1:
        write.context.refuse("syntax", name, node)
    [value] = values
    if name == "COUNT":
        return Typed(f"count({distinct}{write.settled(value)}){over}", INTEGER)
    if name in ("MIN", "MAX", "ANY_VALUE"):
        if name == "ANY_VALUE":
            write.context.may_differ(name)
        elif value.family == "boolean":
            write.context.refuse("operand_types", name, node)
        return write.typed(f"{'max' if name == 'MAX' else 'min'}({write.settled(value)}){over}", value.type)
    if name.startswith("BOOL"):
        return write.typed(
            f"{'max' if name == 'BOOL_OR' else 'min'}({write.truth(value, name)}){over}", BOOLEAN
        )
    value = write.number(value, name)
    if name == "SUM":
        return exact(f"sum({distinct}{value.sql}){over}", widest([value.type]), value.is_quotient)
    if name == "AVG":
        return exact(f"avg({distinct}{value.sql}){over}", quotient_type(write, value.type), True)
    is_of_sample = name.endswith("SAMP") or not (write.is_mysql or name.endswith("POP"))
    variance = f"variance_of({distinct}{value.sql}, {int(is_of_sample)}){over}"
    kind = FLOAT if write.is_mysql or value.family == "float" else SqlType("decimal")
    return Typed(f"root_of({variance})" if name.startswith("STD") else variance, kind)


def _joined(write: ExpressionWriter, node: exp.GroupConcat, over: str) -> Typed:
    write.context.only(node, "this", "separator", "null_separator_is_empty")
    if write.is_mysql == bool(node.args.get("null_separator_is_empty")):
        write.context.refuse("no_function", "STRING_AGG" if write.is_mysql else "GROUP_CONCAT", node)
    inner, keys = (
        (node.this.this, node.this.expressions) if isinstance(node.this, exp.Order) else (node.this, [])
    )
    is_distinct = isinstance(inner, exp.Distinct)
    value = write(inner.expressions[0] if is_distinct else inner)
    separator = write(node.args["separator"]).sql if node.args.get("separator") else "','"
    parts = [write.text(value, "STRING_AGG"), separator, str(int(is_distinct)), str(int(write.is_mysql))]
    for key in keys:
        sorted_by = value if key.this.is_int and write.is_mysql else write(key.this)
        parts += [
            write.sort_value(sorted_by),
            *(str(int(bool(key.args.get(one)))) for one in ("desc", "nulls_first")),
        ]
    if is_distinct and not keys:  # both servers sort to find the distinct ones
        parts += [write.sort_value(value), "0", "0"]
    return write.typed(f"joined({', '.join(parts)}){over}", TEXT)


def window_of(write: ExpressionWriter, node: exp.Window) -> str:
    write.context.only(node, "this", "alias", "partition_by", "order", "spec", "over")
    clause, write.scope.clause = write.scope.clause, "OVER"
    parts = [f"`{node.alias}`"] if node.alias.isidentifier() else []
    if keys := node.args.get("partition_by"):
        parts.append(f"PARTITION BY {', '.join(write.settled(write(one)) for one in keys)}")
    if order := node.args.get("order"):
        parts.append(f"ORDER BY {', '.join(map(write.sorted_by, order.expressions))}")
    if spec := node.args.get("spec"):
        write.context.only(spec, "kind", "start", "start_side", "end", "end_side")
        start, end = (_edge(write, spec, one) for one in ("start", "end"))
        parts.append(f"{spec.args['kind']} BETWEEN {start} AND {end}")
    write.scope.clause = clause
    return f"`{node.alias}`" if len(parts) == 1 and node.alias else f"({' '.join(parts)})"


def _edge(write: ExpressionWriter, spec: exp.Expr, which: str) -> str:
    edge = spec.args.get(which) or "CURRENT ROW"
    if not isinstance(edge, str) and not edge.is_int:
        write.context.give_up(edge)
    return f"{edge if isinstance(edge, str) else edge.name} {spec.args.get(f'{which}_side') or ''}"


def _window(write: ExpressionWriter, node: exp.Window) -> Typed:
    call = node.this
    name = call.name.upper() if isinstance(call, exp.Anonymous) else ""
    if write.scope.clause not in ("SELECT", "ORDER BY") or write.scope.in_aggregate:
        write.context.refuse("misplaced_aggregate", f"{name}() OVER", node)
    over = f" OVER {window_of(write, node)}"
    if name not in WINDOW_FUNCTIONS:
        return _over_rows(write, call, over)
    values = [write(one) for one in call.expressions]
    kind = _RANKS.get(name) or (values[0].type if values else INTEGER)
    return write.typed(f"{name}({', '.join(map(write.settled, values))}){over}", kind)


AGGREGATE_RULES: dict[type, Rule] = {exp.GroupConcat: aggregate, exp.Filter: aggregate, exp.Window: _window}
