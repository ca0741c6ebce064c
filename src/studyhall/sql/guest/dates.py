"""Dates and times, which SQLite holds as text in the form 2024-01-31 08:00:00."""
# ruff: noqa: DTZ001, DTZ007, DTZ901

import re
from datetime import date, datetime, timedelta
from typing import Any

from studyhall.sql.guest.values import ServerRefusalError

_MOMENT = re.compile(
    r"\s*(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d))"
    r"(?:[ T]+(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.0*)?)?)?)?\s*",
    re.ASCII,
)
_TIME = re.compile(r"\s*(\d\d?):(\d\d?)(?::(\d\d?))?\s*", re.ASCII)
_SECONDS = {"SECOND": 1, "MINUTE": 60, "HOUR": 3600, "DAY": 86400, "WEEK": 604800}
_MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
UNITS = (*_SECONDS, *_MONTHS)
DATE_FORMATS = {
    "mysql": {
        **{f"%{letter}": f"%{letter}" for letter in "YymdHSpabjwI"},
        "%i": "%M",
        "%s": "%S",
        "%M": "%B",
        "%W": "%A",
        "%h": "%I",
        "%T": "%H:%M:%S",
        "%%": "%%",
        "%c": "-%m",
        "%e": "-%d",
        "%k": "-%H",
        "%l": "-%I",
    },
    "postgres": {
        "YYYY": "%Y",
        "YY": "%y",
        "MM": "%m",
        "DD": "%d",
        "HH24": "%H",
        "HH12": "%I",
        "MI": "%M",
        "SS": "%S",
        "yyyy": "%Y",
        "mm": "%m",
        "dd": "%d",
        "hh24": "%H",
        "mi": "%M",
        "ss": "%S",
        "Mon": "%b",
        "Dy": "%a",
        "FMMonth": "%B",
        "FMDay": "%A",
    },
}
"""Python's for each. A minus drops the leading zero."""


def moment(value: Any) -> datetime:
    """The servers read more forms than these, so any other is not called a mistake."""
    found = _MOMENT.fullmatch(str(value))
    try:
        if found:
            return datetime(*(int(part) for part in found.groups() if part))  # type: ignore[arg-type]
    except ValueError:
        pass
    raise ServerRefusalError("odd_date", "")


def as_time(value: Any) -> str:
    found = _TIME.fullmatch(str(value))
    return ":".join(part.zfill(2) for part in found.groups("0")) if found else str(moment(value).time())


def _last_day(year: int, month: int) -> int:
    return (date(year + month // 12, month % 12 + 1, 1) - timedelta(1)).day


def moved(value: Any, count: Any, unit: str) -> str:
    start = moment(value)
    if unit in _SECONDS:
        return str(start + timedelta(seconds=int(count * _SECONDS[unit])))
    year, month = divmod(start.year * 12 + start.month - 1 + int(count) * _MONTHS[unit], 12)
    return str(start.replace(year, month + 1, min(start.day, _last_day(year, month + 1))))


def units_between(first: Any, second: Any, unit: str) -> int:
    """Whole ones."""
    start, end = sorted((moment(first), moment(second)))
    if unit in _SECONDS:
        count = int((end - start).total_seconds()) // _SECONDS[unit]
    else:
        is_short = (end.day, end.time()) < (start.day, start.time())
        count = ((end.year - start.year) * 12 + end.month - start.month - is_short) // _MONTHS[unit]
    return count if start == moment(first) else -count


def date_part(value: Any, part: str) -> int:
    if part in ("HOUR", "MINUTE", "SECOND"):
        return int(as_time(value).split(":")[("HOUR", "MINUTE", "SECOND").index(part)])
    at = moment(value)
    return {
        "YEAR": at.year,
        "QUARTER": (at.month + 2) // 3,
        "MONTH": at.month,
        "DAY": at.day,
        "DOY": at.timetuple().tm_yday,
        "DOW": at.isoweekday() % 7,
        "ISODOW": at.isoweekday(),
        "WEEK": at.isocalendar()[1],
        "YEAR_MONTH": at.year * 100 + at.month,
        "DAYS": at.toordinal() + 365,
    }[part]


def date_start(value: Any, unit: str) -> str:
    at = moment(value)
    if unit in _MONTHS:
        return str(datetime(at.year, at.month - (at.month - 1) % _MONTHS[unit], 1))
    return str(at - timedelta(seconds=(at - datetime.min).total_seconds() % _SECONDS[unit]))


def format_pieces(form: str, dialect: str) -> "list[str]":
    marks = sorted(DATE_FORMATS[dialect], key=len, reverse=True)
    return re.findall("|".join([*map(re.escape, marks), "."]), form, re.DOTALL)


def date_text(value: Any, form: str, dialect: str) -> str:
    at, parts = moment(value), []
    for piece in format_pieces(form, dialect):
        mark = DATE_FORMATS[dialect].get(piece)
        text = at.strftime(mark.lstrip("-")) if mark else piece
        parts.append(str(int(text)) if mark and mark[0] == "-" else text)
    return "".join(parts)


def read_date(text: str, form: str, dialect: str) -> str:
    marks = (DATE_FORMATS[dialect].get(piece) or piece for piece in format_pieces(form, dialect))
    return str(datetime.strptime(text, "".join(mark.replace("-%", "%") for mark in marks)))


DATE_FUNCTIONS: "dict[str, Any]" = {
    **{
        one.__name__: one
        for one in (as_time, moved, units_between, date_part, date_start, date_text, read_date)
    },
    "as_date": lambda value: str(moment(value).date()),
    "as_datetime": lambda value: str(moment(value)),
    "last_day": lambda value: str((at := moment(value).date()).replace(day=_last_day(at.year, at.month))),
}
