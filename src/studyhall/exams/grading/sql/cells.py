"""When two values, or two collections of rows, count as the same."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sql.catalog import Cell, Row
from studyhall.sql.guest.values import rounded

_PRINTED_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{0,14}[1-9])?", re.ASCII)
_ANY_NUMBER = re.compile(r" *-?\d{1,18}(?:\.\d{1,30})? *", re.ASCII)
_MYSQL_QUOTIENT = 5.1e-5
"""MySQL keeps four more decimals in a quotient, so two right ways to an average differ beyond them."""
_MOST_TRIES = 40


@dataclass(frozen=True)
class CellRule:
    tolerance: float = 0
    ignores_case: bool = False
    is_mysql: bool = False
    is_loose: bool = False
    """Also what differs only in its rounding or its form, on which a person decides."""

    @classmethod
    def of(cls, question: CodeQuestion) -> "CellRule":
        return cls(question.tolerance or 0, question.ignore_case, question.dialect == "mysql")

    def lacking(self, rows: Sequence[Row], others: Sequence[Row]) -> list[int]:
        """The indexes of the rows that have no partner among the others. Each partners only one."""
        spare, left = Counter(map(self.plain, others)), []
        for at, row in enumerate(map(self.plain, rows)):
            if spare[row]:
                spare[row] -= 1
            else:
                left.append((row, at))
        near: dict[Row, list[Row]] = defaultdict(list)
        for row in sorted(spare.elements(), key=_numbers, reverse=True):
            near[_texts(row)].append(row)
        lacking = []
        for row, at in sorted(left, key=lambda pair: _numbers(pair[0])):
            partners = near[_texts(row)]
            tried = range(len(partners) - 1, max(len(partners) - _MOST_TRIES, 0) - 1, -1)
            found = next((one for one in tried if all(map(self._is_near, row, partners[one]))), None)
            if found is None:
                lacking.append(at)
            else:
                del partners[found]
        return sorted(lacking)

    def same(self, rows: Sequence[Row], others: Sequence[Row]) -> bool:
        return len(rows) == len(others) and not self.lacking(rows, others)

    def plain(self, row: Row) -> Row:
        return tuple(self._plain(cell) if isinstance(cell, str) else cell for cell in row)

    def _plain(self, text: str) -> Cell:
        """A text that prints as a number does is that number."""
        if (_ANY_NUMBER if self.is_loose else _PRINTED_NUMBER).fullmatch(text):
            return float(text) if "." in text else int(text)
        text = text.removesuffix(" 00:00:00").rstrip(" ") if self.is_loose else text
        return text.casefold() if self.ignores_case else text

    def _is_near(self, one: Cell, other: Cell) -> bool:
        if not (isinstance(one, int | float) and isinstance(other, int | float)):
            return one == other
        if not (math.isfinite(one) and math.isfinite(other)) or max(abs(one), abs(other)) > 1e18:
            return math.isclose(one, other)
        are_whole = one == int(one) and other == int(other)
        share = max(self.tolerance, 0 if are_whole else 1e-9)
        gap = max(self.tolerance, _MYSQL_QUOTIENT if self.is_mysql else 1e-12)
        if abs(one - other) <= max(gap, share * abs(other)):
            return True
        pairs = ((one, other), (other, one))
        return self.is_loose and any(a == rounded(b, digits) for a, b in pairs for digits in range(7))


def _numbers(row: Row) -> list[float]:
    return [cell for cell in row if isinstance(cell, int | float)]


def _texts(row: Row) -> Row:
    return tuple(0 if isinstance(cell, int | float) else cell for cell in row)
