"""A set of data as statements."""

from collections.abc import Mapping

from sqlglot import exp

from studyhall.exams.grading.sql.generating.samples import DataSample
from studyhall.exams.grading.sql.generating.tables import TablePlan
from studyhall.sql.catalog import Cell, literal, quoted
from studyhall.sql.steps import SqlScript, SqlStep
from studyhall.sql.translation.parsing import is_reserved


def as_steps(sample: DataSample) -> SqlScript:
    """One for each emptied table, then one for each row, since a CHECK may refuse some."""
    statements = [f"DELETE FROM {quoted(name)}" for name in sample.emptied]
    statements += [
        f"INSERT INTO {quoted(name)} VALUES ({', '.join(map(literal, row))})" for name, row in sample.rows
    ]
    return SqlScript(tuple(SqlStep(None, (one,)) for one in statements))


def as_setup(sample: DataSample, plans: Mapping[str, TablePlan], dialect: str) -> str:
    def name_of(name: str) -> str:
        is_plain = name.isidentifier() and not is_reserved(
            name, "postgres" if dialect == "postgres" else "mysql"
        )
        is_plain &= dialect != "postgres" or name == name.lower()
        return exp.to_identifier(name, quoted=not is_plain).sql(dialect)

    def written(cell: Cell, family: str) -> str:
        if isinstance(cell, str):
            return exp.Literal.string(cell).sql(dialect)
        is_truth = family == "boolean" and dialect == "postgres" and cell is not None
        return str(bool(cell)).upper() if is_truth else literal(cell).removesuffix(".0")

    rows = sample.rows
    statements = [f"DELETE FROM {name_of(plans[name].shape.name)};\n" for name in sample.emptied]
    for table in dict.fromkeys(name for name, _ in rows):
        shape = plans[table].shape
        families = [one.type.family for one in shape.columns]
        lines = [f"  ({', '.join(map(written, row, families))})" for name, row in rows if name == table]
        columns = ", ".join(name_of(one.name) for one in shape.columns)
        statements.append(
            f"INSERT INTO {name_of(shape.name)} ({columns}) VALUES\n" + ",\n".join(lines) + ";\n"
        )
    return "".join(statements)
