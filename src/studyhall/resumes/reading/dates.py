"""Periods as people write them: `2021.08 – 至今`, `Mar 2023 to May 2025`, `2019-2021`."""

import re
from datetime import date

from studyhall.resumes.schemas import Period

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?<![a-z])(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])\.?"
_YEAR = r"(?<![\d.])(?:19[6-9]\d|20\d\d)(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_DATE = (
    rf"(?:{_NAME},? ?{_YEAR}|(?<![\d.]){_MONTH}/{_YEAR}"
    rf"|{_YEAR}(?: ?年(?: ?{_MONTH} ?月)?|[./-]{_MONTH}(?:[./]\d\d?(?!\d))?)?)"
)
_ONGOING = r"present|now|current|today|ongoing|date|至今|今|现在|目前"
_RANGE = re.compile(
    rf"(?P<start>{_DATE}|{_NAME})\s*(?:[-–—~～－]{{1,2}}|to|until|至|到"
    rf"|(?=至今))\s*(?:(?P<end>{_DATE})|{_ONGOING})",
    re.IGNORECASE,
)
_SINGLE = re.compile(rf"{_DATE}(?!\s?(?:[%+a-z]|[万个条人名次行家]))", re.IGNORECASE)
_MID_YEAR = 6


def find_range(text: str) -> Period | None:
    for found in _RANGE.finditer(text):
        end_year, end_month = _parts(found["end"] or "")
        year, month = _parts(found["start"])
        if year := year or end_year:
            end = _count(end_year, end_month) if end_year else None
            exact = bool(month and (end_month or not end_year))
            return Period(start=_count(year, month), end=end, exact=exact, text=found[0])
    return None


def find_period(text: str) -> Period | None:
    """A range, or else a single date."""
    if (period := find_range(text)) or not (found := _SINGLE.search(text)):
        return period
    year, month = _parts(found[0])
    return Period(start=_count(year, month), end=_count(year, month), exact=bool(month), text=found[0])


def without_dates(text: str) -> str:
    return _SINGLE.sub(" ", _RANGE.sub(" ", text))


def month_of(day: date) -> int:
    return _count(day.year, day.month)


def _count(year: int, month: int) -> int:
    return year * 12 + (month or _MID_YEAR) - 1


def _parts(text: str) -> tuple[int, int]:
    """The year and the month, each 0 if it is not given."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    named = (index for index, name in enumerate(_MONTHS, 1) if text.casefold().startswith(name))
    return max(numbers, default=0), next(named, 0) or next((n for n in numbers if n <= 12), 0)
