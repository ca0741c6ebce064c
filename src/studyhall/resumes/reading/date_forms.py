"""One date as people write it, and what it may mean: `Jun '24`, `2024年3月`, `24.03`, `Summer 2024`."""

import re
from dataclasses import dataclass

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SEASONS = {
    "winter": 1, "spring": 4, "summer": 7, "fall": 10, "autumn": 10, "q1": 2, "q2": 5, "q3": 8, "q4": 11,
    "寒": 1, "春": 4, "夏": 7, "暑": 7, "秋": 10, "冬": 12, "上半": 3, "下半": 9,
}  # fmt: skip
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_HAN_MONTHS = {"十": "10", "十1": "11", "十2": "12"}

_NAME = (
    rf"(?<![a-z])(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])\.?"
)
_SEASON = r"(?<![a-z])(?P<season>winter|spring|summer|fall|autumn|q[1-4])(?![a-z\d])"
_SEASON_ZH = r"(?P<season>寒|暑|[上下]半|[春夏秋冬])(?:假|期|季(?:学期)?|年|(?![一-鿿]))"
_OPEN = r"(?<![\d.])"
_YEAR = r"(?P<year>19[6-9]\d|20\d\d)(?!\d)"
_SHORT = r"(?P<year>[0-3]\d)(?!\d)"
_MARKED = r"['’‘`′](?P<year>\d\d)(?!\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])(?!\d)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)(?:st|nd|rd|th)?"
_MONTH_ZH = rf"{_MONTH} ?月份?(?: ?{_DAY} ?[日号])?"

_FULL = (
    rf"(?:{_OPEN}{_DAY}[ -])?{_NAME}(?: {_DAY})?(?:,? ?| of |[/-]){_YEAR}",
    rf"{_NAME},? ?{_MARKED}",
    rf"{_SEASON},? ?(?:of )?{_YEAR}",
    rf"{_SEASON} ?{_MARKED}",
    rf"{_OPEN}{_MONTH}/{_MARKED}",
    rf"{_MARKED}[./]{_MONTH}",
    rf"{_OPEN}{_MONTH}/{_DAY}/{_YEAR}",
    rf"{_OPEN}{_DAY}[./-]{_MONTH}[./-]{_YEAR}",
    rf"{_OPEN}{_MONTH}/{_YEAR}",
    rf"{_OPEN}(?=\d\d){_MONTH}[.-]{_YEAR}",
    rf"{_OPEN}{_YEAR} ?年 ?{_MONTH_ZH}",
    rf"{_OPEN}{_SHORT} ?年 ?{_MONTH_ZH}",
    r"(?P<year>二[〇○零][〇○零一二三四五六七八九]{2})年(?:(?P<month>十[一二]?|[一二三四五六七八九])月)?",
    rf"{_OPEN}{_YEAR} ?年? ?{_SEASON_ZH}",
    rf"{_OPEN}{_SHORT}年{_SEASON_ZH}",
    rf"{_OPEN}{_YEAR}(?:[./-]|\. (?=\d\d\b)){_MONTH}(?: ?月|\.{_DAY}|/{_DAY})?",
    rf"{_OPEN}{_YEAR}-{_MONTH}-{_DAY}(?![./]\d)",
    rf"{_OPEN}{_YEAR} ?年",
    rf"{_OPEN}{_YEAR}",
)
# These lean on the other end of a range for their year, or for being a date at all.
_PARTIAL = (
    rf"(?:{_OPEN}{_DAY} )?{_NAME}(?: {_DAY})?",
    _SEASON,
    rf"{_OPEN}{_MONTH_ZH}",
    rf"{_OPEN}{_YEAR} ?年 ?{_MONTH}",
    rf"{_OPEN}{_SHORT} ?年 ?{_MONTH}",
    rf"{_OPEN}{_YEAR} {_NAME}",
    rf"{_OPEN}{_YEAR} {_SEASON}",
    _MARKED,
)
# These may as well be versions, amounts or days.
_BARE = (
    rf"{_NAME}[ /-]?{_SHORT}",
    rf"{_OPEN}{_MONTH}/{_SHORT}",
    rf"{_OPEN}{_SHORT}[./-]{_MONTH}",
    rf"{_OPEN}(?=\d\d){_MONTH}[.-]{_SHORT}",
    rf"{_OPEN}{_MONTH}/{_DAY}/{_SHORT}",
    rf"{_OPEN}{_SHORT}\.{_MONTH}\.{_DAY}",
    rf"{_OPEN}{_DAY}[./]{_MONTH}[./]{_SHORT}",
    rf"{_OPEN}(?P<year>20\d\d)(?P<month>0[1-9]|1[0-2])(?:[0-3]\d)?(?!\d)",
    rf"{_OPEN}{_SHORT} ?年",
)
_PATTERNS = [
    (re.compile(pattern, re.IGNORECASE), kind)
    for kind, patterns in (("full", _FULL), ("partial", _PARTIAL), ("bare", _BARE))
    for pattern in patterns
]
_OPENING = re.compile(rf"{_OPEN}\d|['’‘`′]\d|二[〇○零]|{_NAME}|{_SEASON}", re.IGNORECASE)
_LAST_CENTURY_FROM = 60


@dataclass(frozen=True)
class Date:
    """One reading of the text from `start` to `end`. A year or a month that it does not give is 0."""

    start: int
    end: int
    year: int
    month: int
    exact: bool
    """The month was written, and is not that of a season."""
    kind: str
    """`full`, `partial` or `bare`."""


def openings(text: str) -> list[int]:
    """Where a date may begin."""
    return [found.start() for found in _OPENING.finditer(text)]


def dates_at(text: str, start: int) -> list[Date]:
    """Every reading of a date that begins here: the longest first, then the likeliest."""
    found = [_date(match, kind) for pattern, kind in _PATTERNS if (match := pattern.match(text, start))]
    return sorted(found, key=lambda date: -date.end)


def _date(found: re.Match[str], kind: str) -> Date:
    parts = {name: value.casefold().translate(_HAN_DIGITS) for name, value in found.groupdict("").items()}
    year = int(written) if (written := parts.get("year")) else 0
    if written and year < 100:
        year += 1900 if year >= _LAST_CENTURY_FROM else 2000
    number = parts.get("month") or "0"
    month = _MONTHS.index(parts["name"]) + 1 if "name" in parts else int(_HAN_MONTHS.get(number, number))
    season = _SEASONS.get(parts.get("season", ""), 0)
    return Date(found.start(), found.end(), year, month or season, bool(month), kind)
