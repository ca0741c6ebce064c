"""Turns down data on which answers that are as good as the solution would differ from it."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.generating.reading import SolutionReading
from studyhall.exams.grading.sql.results import ties_of
from studyhall.sql.outcomes import RowSet, SqlOutcome


class Fairness:
    """The teacher's own data shows what the task foresaw."""

    def __init__(
        self, reading: SolutionReading, known: Sequence[SqlOutcome], rule: CellRule, repeats_count: bool
    ) -> None:
        self._rule = rule
        results = [one for outcome in known for one in _shown(outcome)]
        keeps_repeats = any(not one.args.get("distinct") for one in reading.nodes(exp.Union))
        self._may_repeat = repeats_count or keeps_repeats or any(map(_has_repeats, results))
        makes_nulls = any(one.args.get("side") for one in reading.nodes(exp.Join)) or any(
            reading.nodes(exp.Is)
        )
        self._may_have_nulls = makes_nulls or any(map(_has_nulls, results))
        extremes = [
            one
            for one in reading.calls("MIN", "MAX")
            if one.parent_select and one.parent_select.parent_select
        ]
        self._is_one_extreme = bool(extremes or any(reading.nodes(exp.All))) and all(
            len(one.rows) <= 1 for one in results
        )
        self._is_one_extreme &= any(one.rows for one in results) and not any(reading.nodes(exp.GT, exp.LT))

    def allows(self, outcome: SqlOutcome) -> bool:
        for result in _shown(outcome):
            is_cut_in_a_tie = any(tie.taken < len(tie.rows) for tie in ties_of(result, self._rule) or ())
            if (
                is_cut_in_a_tie
                or any(
                    {*row} == {None} for row in result.rows
                )  # of an outer join that was meant as an inner one
                or (_has_repeats(result) and not self._may_repeat)
                or (_has_nulls(result) and not self._may_have_nulls)
                or (self._is_one_extreme and len(result.rows) > 1)
            ):
                return False
        return True


def _shown(outcome: SqlOutcome) -> list[RowSet]:
    return [*outcome.results, *(one.rows for one in outcome.state.values() if one.shape.is_view)]


def _has_repeats(result: RowSet) -> bool:
    return len({*result.rows}) < len(result.rows)


def _has_nulls(result: RowSet) -> bool:
    return any(None in row for row in result.rows)


def premises(reading: SolutionReading) -> Iterator[str]:
    """Queries for what the task takes to exist. Over nothing, `> ALL` and `> MAX` part ways, and so do the
    ways to say "takes every course". Those that depend on an outer row will not run."""
    for select in reading.nodes(exp.Select):
        if select.find_ancestor(exp.Select, exp.Update, exp.Delete):
            copy = select.copy()
            for one in list(copy.find_all(exp.Not)) if isinstance(select.parent, exp.Exists) else ():
                if one.find(exp.Select):
                    one.replace(exp.true())
            yield copy.sql(reading.dialect, comments=False)


def finds_something(outcome: SqlOutcome) -> bool:
    return any(cell is not None for result in _shown(outcome) for row in result.rows for cell in row)
