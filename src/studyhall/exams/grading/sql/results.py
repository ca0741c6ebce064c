"""Compares a query's rows with the solution's. Rows that tie in its order may fall either way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, product

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.differences import Difference
from studyhall.sql.catalog import Cell, Row
from studyhall.sql.guest.values import folded
from studyhall.sql.outcomes import RowSet

_DECIMAL = re.compile(r"-?(?:0|[1-9]\d{0,17})\.(\d+)", re.ASCII)
_MOST_ARRANGEMENTS = 200
_WIDEST_REARRANGED = 40


@dataclass(frozen=True)
class Tie:
    rows: Sequence[Row]
    taken: int
    """How many of them are in the result. At the edge of a limit, fewer than all."""


def compare_rows(expected: RowSet, got: RowSet, rule: CellRule) -> Difference | None:
    found = _compare(_as_numbers(expected, got), _as_numbers(got, expected), rule)
    return found and replace(found, rows=(expected, got))


def _as_numbers(result: RowSet, other: RowSet) -> RowSet:
    """The text `2.50`, as FORMAT gives it, is the number 2.5 in a column that prints two decimals."""
    scales = {at: scale for at, scale in enumerate(other.step.scales if other.step else ()) if scale}
    if not scales or len(result.columns) != len(other.columns):
        return result

    def read(at: int, cell: Cell) -> Cell:
        found = _DECIMAL.fullmatch(cell) if isinstance(cell, str) else None
        return float(found[0]) if found and len(found[1]) == scales.get(at) else cell

    rows = tuple(tuple(read(*pair) for pair in enumerate(row)) for row in result.rows)
    ranked = result.ranked and replace(
        result.ranked, rows=tuple(tuple(read(*pair) for pair in enumerate(row)) for row in result.ranked.rows)
    )
    return replace(result, rows=rows, ranked=ranked)


def _compare(expected: RowSet, got: RowSet, rule: CellRule) -> Difference | None:
    if len(got.columns) != len(expected.columns):
        return Difference("column_count", {"expected": len(expected.columns), "got": len(got.columns)})
    if got.is_cut:
        return Difference("wrong_rows")
    known, own = ties_of(expected, rule), ties_of(got, rule)
    ties = [Tie([row], 1) for row in expected.rows] if known is None else known
    if _fits(got.rows, ties, rule):
        if _is_limited(expected) and not _is_ordered(expected) and not rule.same(got.rows, expected.rows):
            return Difference("arbitrary", is_sure=False)
        return _by_luck(got, own, ties, rule) if _is_ordered(expected) and known else None
    whole = [Tie(tie.rows, len(tie.rows)) for tie in ties]
    widened = [row for tie in own or () for row in tie.rows]
    if _is_ordered(expected) and _fits(got.rows, whole, rule):
        return Difference("tie_at_limit", is_sure=False, passes=True)
    if _is_ordered(got) and len(widened) > len(got.rows) and _fits(widened, whole, rule):
        return Difference("tie_at_limit", is_sure=False)
    if any(_fits(rows, ties, rule) for rows in _rearranged(got, expected, rule)):
        return Difference("column_order", is_sure=False, passes=True)
    if _fits(got.rows, ties, replace(rule, is_loose=True)):
        return Difference("last_digits", is_sure=False)
    if rule.same(got.rows, expected.rows):
        return Difference("wrong_order", is_sure=known is not None)
    may_tie = known is None and _is_limited(expected) and len(got.rows) == len(expected.rows)
    return Difference("wrong_rows", is_sure=not may_tie)


def ties_of(result: RowSet, rule: CellRule) -> list[Tie] | None:
    """In their order. None if they cannot be told."""
    if not (_is_ordered(result) or _is_limited(result)):
        return [Tie(result.rows, len(result.rows))]
    ranking, ranked = result.step and result.step.ranking, result.ranked
    if not ranking or not ranked or len(ranked.columns) != len(result.columns) + ranking.extra:
        return None
    names = [name.lower() for name in result.columns]
    if any(key not in names for key in ranking.keys if isinstance(key, str)):
        return None
    keys = [names.index(key) if isinstance(key, str) else key for key in ranking.keys]
    ties, start, end = [], 0, ranking.offset + len(result.rows)
    for _, group in groupby(ranked.rows, key=lambda row: [_sort_value(row[key], rule) for key in keys]):
        rows = [row[: len(names)] for row in group]
        if (taken := min(end, start + len(rows)) - max(start, ranking.offset)) > 0:
            ties.append(Tie(rows, taken))
        start += len(rows)
    return ties if _fits(result.rows, ties, rule) else None


def _sort_value(cell: Cell, rule: CellRule) -> Cell:
    if isinstance(cell, float):
        return float(f"{cell:.12g}")
    return folded(cell) if rule.is_mysql and isinstance(cell, str) else cell


def _is_ordered(result: RowSet) -> bool:
    return result.step is not None and result.step.is_ordered


def _is_limited(result: RowSet) -> bool:
    return bool(result.step and result.step.ranking and result.step.ranking.is_limited)


def _fits(rows: Sequence[Row], ties: Sequence[Tie], rule: CellRule) -> bool:
    if len(rows) != sum(tie.taken for tie in ties):
        return False
    rest = iter(rows)
    return not any(rule.lacking(list(islice(rest, tie.taken)), tie.rows) for tie in ties)


def _by_luck(got: RowSet, own: list[Tie] | None, ties: list[Tie], rule: CellRule) -> Difference | None:
    """The rows are in the right order, though the answer would allow them in a wrong one."""
    if own is None:
        return None
    rest = iter(got.rows)
    turned = [row for tie in own for row in reversed(list(islice(rest, tie.taken)))]
    return None if _fits(turned, ties, rule) else Difference("order_by_luck", is_sure=False, passes=True)


def _rearranged(got: RowSet, expected: RowSet, rule: CellRule) -> Iterator[list[Row]]:
    if len(got.rows) != len(expected.rows) or not 1 < len(got.columns) <= _WIDEST_REARRANGED:
        return
    own, wanted = (
        [[(row[at],) for row in one.rows] for at in range(len(one.columns))] for one in (got, expected)
    )
    places = []
    for column in wanted:
        places.append([at for at, other in enumerate(own) if rule.same(column, other)])
        if not places[-1]:
            return
    for order in islice(product(*places), _MOST_ARRANGEMENTS):
        if len(set(order)) == len(order):
            yield [tuple(row[at] for at in order) for row in got.rows]
