"""A cell's value as its number format shows it. The codes are those of ECMA-376, part 1, 18.8.31."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|g/通用格式|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
    "<>": operator.ne,
}  # fmt: skip
_PLACES = frozenset("0#?")
_WHOLE_VALUE = ("general", "g/通用格式", "@")
_LONGEST = 255  # as in Excel
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)

Section = tuple[str, ...]


def general(value: float) -> str:
    """Excel keeps 15 digits of a number."""
    return f"{value:.5E}" if abs(value) >= 10**15 else f"{value:.15g}"


def formatted(value: float | str, code: str) -> str:
    if isinstance(value, str):
        section = _section(value, code)[0]
        return "".join(value if token.lower() in _WHOLE_VALUE else _literal(token) for token in section)
    section, is_signed = _section(value, code)
    if not _PLACES.intersection(section):
        text = "".join(
            general(abs(value)) if one.lower() in _WHOLE_VALUE else _literal(one) for one in section
        )
    else:
        size = Decimal(f"{abs(value):.15g}").scaleb(2 * section.count("%"))
        text = _fraction(size, section) or _scientific(size, section) or _decimal(size, section)
    return ("-" if value < 0 and is_signed and re.search("[1-9]", text) else "") + text.strip()


def colour_name(value: float | str, code: str) -> str:
    """`white` or `black`, if the format overrides the font's colour with one. `other` for the rest."""
    names = (
        token[1:-1].lower() for token in _section(value, code)[0] if re.fullmatch(r"\[[^\W\d]+ ?\d*\]", token)
    )
    name = next((name for name in names if not re.match(r"dbnum|h+$|m+$|s+$", name)), "")
    return name and {"white": "white", "color2": "white", "black": "black", "color1": "black"}.get(
        name, "other"
    )


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[Section, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _section(value: float | str, code: str) -> tuple[Section, bool]:
    """And whether it leaves the minus sign to be added."""
    sections = _sections(code)
    has_text = len(sections) > 3 or "@" in sections[-1]
    if isinstance(value, str):
        return sections[-1] if has_text else ("@",), False
    sections = sections[:-1] if has_text and len(sections) > 1 else sections
    for index, section in enumerate(sections):
        if condition := next(filter(None, map(_CONDITION.fullmatch, section)), None):
            if _COMPARISONS[condition[1]](value, float(condition[2])):
                return section, not (condition[1] in ("<", "<=") and float(condition[2]) <= 0)
        elif index + 1 == len(sections):
            return section, index != 1 or any(map(_CONDITION.fullmatch, sections[0]))
        elif (value > 0 or (value == 0 and len(sections) == 2)) if index == 0 else value < 0:
            return section, False
    return ("General",), True


def _literal(token: str) -> str:
    """Padding is left out."""
    if currency := re.match(r"\[\$([^\]-]*)", token):
        return currency[1]
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)


def _rounded(size: Decimal, places: int) -> Decimal:
    return size.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def _count(tokens: Section) -> int:
    return sum(token in _PLACES for token in tokens)


def _decimal(size: Decimal, section: Section) -> str:
    point = section.index(".") if "." in section else len(section)
    commas = [at for at, token in enumerate(section) if token == "," and _count(section[:at])]
    thousands = sum(not _count(section[at:point] if at < point else section[at:]) for at in commas)
    before, after = (
        tuple(token for at, token in enumerate(section) if at not in commas and (at < point) == side)
        for side in (True, False)
    )
    whole, _, decimals = f"{_rounded(size.scaleb(-3 * thousands), _count(after)):f}".partition(".")
    whole = whole.lstrip("0").zfill(_count(before[before.index("0") :]) if "0" in before else 0)
    kept = max((_count(after[: at + 1]) for at, token in enumerate(after) if token == "0"), default=0)
    digits = iter(decimals.rstrip("0").ljust(kept, "0"))
    right = "".join(next(digits, "") if token in _PLACES else _literal(token) for token in after)
    return _whole(whole, before, is_grouped=len(commas) > thousands) + right


def _whole(digits: str, tokens: Section, *, is_grouped: bool = False) -> str:
    """Places are filled from the right, and the first takes all that is left."""
    left = [
        digit + "," * (is_grouped and at > 0 and at % 3 == 0) for at, digit in enumerate(reversed(digits))
    ][::-1]
    places, parts = _count(tokens), []
    for token in reversed(tokens if places else (*tokens, "#")):
        if token in _PLACES:
            places -= 1
            taken = len(left) if places <= 0 else min(1, len(left))
            parts += [left.pop() for _ in range(taken)]
        else:
            parts.append(_literal(token))
    return "".join(reversed(parts))


def _scientific(size: Decimal, section: Section) -> str:
    at = next((at for at, token in enumerate(section) if token.lower() in ("e+", "e-")), None)
    if at is None:
        return ""
    mantissa = section[:at]
    point = mantissa.index(".") if "." in mantissa else at
    step = max(_count(mantissa[:point]), 1)
    power = size.adjusted() // step * step if size else 0
    if _rounded(size.scaleb(-power), _count(mantissa[point:])) >= 10**step:
        power += step
    sign = "-" if power < 0 else section[at][1].strip("-")
    exponent = _decimal(Decimal(abs(power)), section[at + 1 :])
    return _decimal(size.scaleb(-power), mantissa) + section[at][0] + sign + exponent


def _fraction(size: Decimal, section: Section) -> str:
    shape = "".join(token if len(token) == 1 else " " for token in section)
    if (found := re.search(r"(?:([0#?][0#?,]*) +)?[0#?]+/([1-9]\d*|[0#?]+)", shape)) is None:
        return ""
    if found[2][0] in _PLACES:
        near = Fraction(size).limit_denominator(10 ** len(found[2]) - 1)
        above, below = near.numerator, near.denominator
    else:
        above, below = int(_rounded(size * int(found[2]), 0)), int(found[2])
    whole, above = divmod(above, below) if found[1] else (0, above)
    text = " ".join(filter(None, (str(whole) if whole else "", f"{above}/{below}" if above else ""))) or "0"
    before, after = (
        "".join(map(_literal, side)) for side in (section[: found.start()], section[found.end() :])
    )
    return before + text + after
