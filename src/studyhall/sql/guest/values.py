"""Numbers and text as MySQL and PostgreSQL treat them."""

import json
import math
import re
import unicodedata
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

LONGEST_TEXT = 1 << 20
_WIDE = Context(prec=400)
_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_MARKS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_UNICODES_ORDER = {ord(mark): rank for rank, mark in enumerate(_MARKS)}


class ServerRefusalError(Exception):
    """Its argument is the kind of mistake, and then what it concerns."""


@lru_cache(maxsize=1 << 16)
def folded(text: str) -> str:
    """What MySQL's default collation compares: neither case nor accents, and marks before digits."""
    if not text.isascii():
        text = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return text.casefold().translate(_UNICODES_ORDER)


def compare_folded(first: str, second: str) -> int:
    first, second = folded(first), folded(second)
    return (first > second) - (first < second)


def leading_number(value: Any) -> Any:
    """MySQL reads `12kg` as 12, and `kg` as 0."""
    if not isinstance(value, str):
        return value
    found = _NUMBER.match(value)
    text = found[0].strip() if found else "0"
    return int(text) if text.lstrip("+-").isdigit() and len(text) < 19 else float(text)


def whole_number(value: Any, name: str = "") -> Any:
    """The number that all of a text is."""
    if isinstance(value, str) and not _NUMBER.fullmatch(value.rstrip()):
        raise ServerRefusalError("wrong_value", name)
    return leading_number(value)


def rounded(value: Any, digits: Any = 0, way: str = "up") -> Any:
    """As a decimal number, of which a float holds 15 digits."""
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    mode = {"up": ROUND_HALF_UP, "even": ROUND_HALF_EVEN, "down": ROUND_DOWN}[way]
    result = exact.quantize(Decimal(1).scaleb(-max(-30, min(30, int(digits)))), mode, _WIDE)
    return int(result) if isinstance(value, int) else float(result) + 0.0


def as_text(value: Any, scale: int = -1) -> str:
    if isinstance(value, str):
        return value
    return f"{rounded(value, scale):.{scale}f}" if scale >= 0 else repr(value).removesuffix(".0")


def stored_integer(value: Any, name: str, least: int, most: int) -> int:
    number = int(rounded(whole_number(value, name)))
    if not least <= number <= most:
        raise ServerRefusalError("wrong_value", name)
    return number


def stored_decimal(value: Any, name: str, digits: int, scale: int) -> float:
    number = float(rounded(whole_number(value, name), scale))
    if abs(number) >= 10 ** (digits - scale):
        raise ServerRefusalError("wrong_value", name)
    return number


def stored_text(value: str, name: str, most: int, is_padded: int) -> str:
    if len(value.rstrip(" ")) > most:
        raise ServerRefusalError("too_long", name)
    return value.rstrip(" ") if is_padded else value[:most]


def stored_choice(value: Any, name: str, *choices: str) -> str:
    for number, choice in enumerate(choices, 1):
        if value == number or folded(as_text(value)) == folded(choice):
            return choice
    raise ServerRefusalError("wrong_value", name)


def as_boolean(value: str) -> int:
    for truth, words in enumerate(
        (("f", "false", "n", "no", "off", "0"), ("t", "true", "y", "yes", "on", "1"))
    ):
        if value.strip().lower() in words:
            return truth
    raise ServerRefusalError("wrong_value", "")


def divisor(value: Any) -> Any:
    if value == 0:
        raise ServerRefusalError("divide_by_zero", "")
    return value


def remainder(first: Any, second: Any) -> Any:
    if second == 0:
        return None
    rest = _WIDE.remainder(Decimal(repr(first)), Decimal(repr(second)))
    return int(rest) if isinstance(first, int) and isinstance(second, int) else float(rest)


@lru_cache(maxsize=256)
def _like_pattern(pattern: str, escape: str, folds: int) -> "list[re.Pattern[str]]":
    """The pieces between the percent signs. Each is found once, so no pattern takes exponential time."""
    pieces, letters = [""], iter(pattern)
    for letter in letters:
        if letter == escape:
            letter = next(letters, escape)
        elif letter == "%":
            pieces.append("")
            continue
        elif letter == "_":
            pieces[-1] += "."
            continue
        pieces[-1] += re.escape(folded(letter) if folds else letter)
    pieces[0] = r"\A" + pieces[0]
    pieces[-1] += r"\Z"
    return [re.compile(piece, re.DOTALL) for piece in pieces]


def is_like(text: str, pattern: str, escape: str, folds: int) -> bool:
    text, at = folded(text) if folds else text, 0
    for piece in _like_pattern(pattern, escape, folds):
        if (found := piece.search(text, at)) is None:
            return False
        at = found.end()
    return True


def mysql_substring(text: str, start: int, length: int = LONGEST_TEXT) -> str:
    at = start - 1 if start > 0 else len(text) + start
    return text[at : at + max(length, 0)] if at >= 0 else ""


def substring_index(text: str, mark: str, count: int) -> str:
    if not mark:
        return ""
    return mark.join(text.split(mark)[:count] if count >= 0 else text.rsplit(mark)[count:])


def spliced(text: str, start: int, length: int, piece: str) -> str:
    if not 1 <= start <= len(text):
        return text
    return text[: start - 1] + piece + (text[start - 1 + length :] if length >= 0 else "")


def padded(text: str, length: int, fill: str, on_left: int) -> "str | None":
    if not 0 <= length <= LONGEST_TEXT:
        return None
    filling = (fill * (length // max(len(fill), 1) + 1))[: max(length - len(text), 0)]
    return (filling + text if on_left else text + filling)[:length]


def trimmed(text: str, piece: str, sides: str) -> str:
    """MySQL takes off a whole piece, not each of its letters."""
    run = f"(?:{re.escape(piece)})+"
    if piece and sides != "TRAILING":
        text = re.sub(rf"\A{run}", "", text)
    if piece and sides != "LEADING":
        text = re.sub(rf"\A(?:{re.escape(piece[::-1])})+", "", text[::-1])[::-1]
    return text


def quantified(value: Any, operator: str, is_all: int, folds: int, packed: "str | None") -> "bool | None":
    """`value > ALL (…)`, and the like."""
    wanted = {"=": (0,), "<>": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}[operator]
    is_unknown = False
    for other in json.loads(packed or "[]"):
        if value is None or other is None:
            is_unknown = True
        elif (
            (compare_folded(value, other) if folds else (value > other) - (value < other)) in wanted
        ) != is_all:
            return not is_all
    return None if is_unknown else bool(is_all)


def _in_domain(function: Any) -> Any:
    return lambda value: function(value) if value > 0 else None


VALUE_FUNCTIONS: "dict[str, Any]" = {
    **{one.__name__: one for one in (leading_number, whole_number, rounded, as_text, as_boolean, divisor)},
    **{one.__name__: one for one in (stored_integer, stored_decimal, stored_text, stored_choice, remainder)},
    **{one.__name__: one for one in (is_like, mysql_substring, substring_index, padded, trimmed, spliced)},
    "matches": lambda text, pattern, folds: re.search(pattern, text, re.IGNORECASE * folds) is not None,
    "postgres_substring": lambda text, start, length=LONGEST_TEXT: text[
        max(start - 1, 0) : max(start - 1 + length, 0)
    ],
    "in_upper": str.upper,
    "in_lower": str.lower,
    "in_title": lambda text: re.sub(r"[^\W_]+", lambda found: found[0].capitalize(), text),
    "byte_length": lambda text: len(text.encode()),
    "backwards": lambda text: text[::-1],
    "repeated": lambda text, times: text * min(times, LONGEST_TEXT // max(len(text), 1)),
    "left_part": lambda text, count, signed: text[: count if signed else max(count, 0)],
    "right_part": lambda text, count, signed: text[-count:] if count > 0 or (signed and count) else "",
    "split_part": lambda text, mark, number: "".join(text.split(mark)[number - 1 : number]),
    "place_of": lambda part, text, start, folds: (
        (text.lower().find(part.lower(), start - 1) if folds else text.find(part, start - 1)) + 1
    ),
    "place_in_set": lambda part, text: next(
        (at for at, one in enumerate(text.split(","), 1) if text and folded(one) == folded(part)), 0
    ),
    "with_commas": lambda value, digits: f"{rounded(value, max(digits, 0)):,.{min(max(digits, 0), 30)}f}",
    "round_down": lambda value: math.floor(float(f"{value:.15g}")) if isinstance(value, float) else value,
    "round_up": lambda value: math.ceil(float(f"{value:.15g}")) if isinstance(value, float) else value,
    "float_rounded": lambda value, digits: round(value * 10.0**digits) / 10.0**digits,
    "row_key": lambda *row: repr([folded(one) if isinstance(one, str) else float(one) for one in row]),
    "tidied": lambda value: float(f"{value:.14g}") if isinstance(value, float) else value,
    "sign_of": lambda value: (value > 0) - (value < 0),
    "power_of": math.pow,
    "root_of": lambda value: math.sqrt(value) if value >= 0 else None,
    "e_to": math.exp,
    "natural_log": _in_domain(math.log),
}
"""Each gives NULL if an argument is NULL."""
