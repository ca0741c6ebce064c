"""The values that one column may be given: like those that it holds, and round the solution's constants."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property

from sqlglot import exp

from studyhall.sql.catalog import MOMENTS, NUMBERS, Cell, ColumnShape
from studyhall.sql.guest.dates import moment
from studyhall.sql.guest.values import ServerRefusalError, folded, leading_number

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?")
_WORDS = (
    *("Amber", "Birch", "Cedar", "Delta", "Ember", "Flint", "Grove", "Heath", "Ivory", "Jasper", "Kestrel"),
    *("Linden", "Maple", "North", "Olive", "Pearl", "Quartz", "Rowan", "Slate", "Thorn", "Vale", "Willow"),
)


@dataclass
class ColumnValues:
    column: ColumnShape
    seen: list[Cell]
    """Without NULLs."""
    may_be_null: bool = False
    is_key: bool = False
    is_distinct: bool = False
    aims: list[Cell] = field(default_factory=list)
    allowed: list[Cell] = field(default_factory=list)
    """What its type or a CHECK names."""
    named: list[Cell] = field(default_factory=list)
    """Those of the teacher's values that the solution spells out."""

    def __post_init__(self) -> None:
        family = self.column.type.family
        are_dates = bool(self.seen) and all(_DATE.fullmatch(str(one)) for one in self.seen)
        are_numbers = bool(self.seen) and all(isinstance(one, int | float) for one in self.seen)
        self.is_date = are_dates or (not self.seen and family in MOMENTS)
        self.is_number = are_numbers or (not self.seen and family in (*NUMBERS, "boolean"))
        self._favoured: list[Cell] = []
        self.different = list(dict.fromkeys(self.seen))
        self.has_clock = len(str(self.seen[0])) > 10 if self.seen else family == "datetime"

    @property
    def is_closed(self) -> bool:
        """Its values are a fixed list, such as two sexes, to which none may be added."""
        kind, count = self.column.type, len(self.different)
        if kind.family in ("boolean", "time") or kind.name == "tinyint" or self.is_number:
            return kind.family in ("boolean", "time") or (
                bool(self.seen) and {*self.different} <= {0, 1} and count < len(self.seen)
            )
        repeats = count < len(self.seen) and (count <= 3 or 2 * count <= len(self.seen))
        repeats |= not self.is_key and all(len(str(one)) == 1 for one in self.different)
        return not self.is_date and (
            bool(self.allowed) or (repeats and count > 1) or bool(self.seen and kind.family in MOMENTS)
        )

    @property
    def is_free_text(self) -> bool:
        return not (self.is_number or self.is_date or self.is_closed)

    @cached_property
    def step(self) -> Decimal:
        """No finer than the teacher's own numbers, so that `> 17` and `>= 18` stay the same on whole ones."""
        digits = [
            -int(Decimal(f"{one:.12g}").as_tuple().exponent)
            for one in self.different
            if isinstance(one, float)
        ]
        return Decimal(1).scaleb(-min(max([0, *digits]), 4))

    def note_named(self, text: str) -> None:
        self.named += [one for one in self.different if folded(str(one)) in (folded(text), f"{text}.0")]

    def aim_at(self, through: str, constant: exp.Expr) -> None:
        text = constant.name
        if through == "LIKE" and not self.is_date:
            self.aims += [] if self.is_closed or self.is_number else self._near_pattern(text)
        elif self.is_date and through == "MONTH" and text.isdecimal():
            year = str(self.seen[0])[:4] if self.seen else "2020"
            self.aims += self._near_date(f"{year}-{text:0>2}")
        elif self.is_date:
            self.aims += self._near_date(text)
        elif self.is_number and re.fullmatch(r"-?\d{1,15}(\.\d{1,9})?", text):
            self.aims += self._near_number(Decimal(text))
        elif through.endswith("LENGTH") and text.isdecimal() and not self.is_closed and int(text) < 100:
            letters = "".join(map(str, self.different[:20] or _WORDS)).replace(" ", "") * 100
            self.aims += [letters[: int(text) + step] for step in (-1, 0, 1) if int(text) + step > 0]
        elif not self.is_number and not (through and self.is_closed):
            own = next((one for one in self.different if folded(str(one)) == folded(text)), text)
            self.aims += [own] if not through else self._near_pattern(text)

    def favour(self, chance: random.Random) -> None:
        """For a while most rows may get one value, so that a condition can hold for a whole group."""
        is_wanted = self.aims and not self.is_distinct and chance.random() < 0.3
        self._favoured = [chance.choice(self.aims)] if is_wanted else []

    def pick(self, chance: random.Random) -> Cell:
        if self._favoured and chance.random() < 0.8:
            return self._favoured[0]
        if self.may_be_null and chance.random() < 0.2:
            return None
        if self.aims and chance.random() < 0.65:
            return chance.choice(self.aims)
        listed = [*self.different, *self.allowed]
        if listed and (self.is_closed or (not self.is_distinct and chance.random() < 0.6)):
            return chance.choice(listed)
        return self.fresh(chance)

    def fresh(self, chance: random.Random) -> Cell:
        known = [*self.different, *self.allowed] or self.aims
        if self.column.type.family in ("boolean", "time"):
            return chance.choice((0, 1) if self.column.type.family == "boolean" else ("08:00:00", "14:30:00"))
        if self.is_date:
            days = sorted(moment(one) for one in known) or [moment("2020-01-01")]
            return self._day(days[0] + timedelta(chance.randint(0, max((days[-1] - days[0]).days, 60))))
        if self.is_number:
            numbers = sorted(Decimal(str(leading_number(one))) for one in known) or [Decimal(1)]
            low, high = numbers[0], numbers[-1]
            if self.aims and not self.seen and not self.allowed and not self.is_distinct:
                low, high = low - abs(low) // 4, high + abs(high) // 4  # room on each side of the constants
            if self.is_distinct or low == high:  # a key goes on from the last one
                low, high = (high + 1, high + 40) if self.is_distinct else (low, low + 9)
            return self._number(low + self.step * chance.randint(0, int((high - low) / self.step)))
        return self._text(chance)

    def fits(self, value: Cell) -> bool:
        kind = self.column.type
        if isinstance(value, str):
            return len(value) <= (kind.size or len(value)) and (not kind.choices or value in kind.choices)
        if value is None or not kind.size:
            return True
        return bool(
            abs(value)
            < (2 ** (kind.size - 1) if kind.family == "integer" else 10 ** (kind.size - (kind.scale or 0)))
        )

    def _number(self, value: Decimal) -> Cell:
        is_whole = self.column.type.family == "integer" or (
            value == int(value) and not any(isinstance(one, float) for one in self.different)
        )
        return (
            int(value)
            if is_whole
            else round(float(value), 9 if self.column.type.scale is None else self.column.type.scale)
        )

    def _near_number(self, value: Decimal) -> list[Cell]:
        step = min(self.step, Decimal(1).scaleb(min(int(value.normalize().as_tuple().exponent), 0)))
        step = Decimal(1) if self.column.type.family == "integer" else step
        may_be_negative = value < 0 or any(isinstance(one, int | float) and one < 0 for one in self.different)
        near = [
            self._number(one)
            for one in (value - step, value, value, value + step)
            if one >= 0 or may_be_negative
        ]
        return [one for one in near if not self.is_closed or one in (0, 1)]

    def _near_date(self, text: str) -> list[Cell]:
        """Of a day, a month or a year, the first and last days and those beside them."""
        part = re.fullmatch(r"([12]\d{3})(?:-(0[1-9]|1[0-2]))?-?%?", text)
        with suppress(ServerRefusalError, OverflowError, ValueError):
            start = moment(f"{part[1]}-{part[2] or 1}-1" if part else text.rstrip("%"))
            end = (start + timedelta(31 if part[2] else 366)).replace(day=1) if part else start + timedelta(1)
            return [self._day(one - timedelta(back)) for one in (start, end) for back in (0, 1)]
        return []

    def _day(self, at: datetime) -> str:
        return str(at if self.has_clock else at.date())

    def _near_pattern(self, pattern: str) -> list[Cell]:
        sample = (
            str(self.different[0]) if self.different and self.different[0] else pattern.strip("%_") or "a"
        )
        letter = next(
            (one for one in reversed(sample) if one.isalnum() and one.lower() not in pattern.lower()), None
        )
        letter = letter or ("x" if pattern.isascii() else "文")
        core = re.sub(r"\\(.)|[%_]", lambda found: found[1] or letter, pattern.strip("%"))
        return [core, letter + core, core + letter, letter + core + letter, core + letter * 2]

    def _text(self, chance: random.Random) -> str:
        """It holds none of the solution's constants, which a right answer may look for with LIKE."""
        known = [str(one) for one in (*self.different, *self.allowed) if one not in ("", *self.aims)]
        if not known:
            room = min(self.column.type.size or 12, 12)
            return (
                self.column.name[: max(room - 2, 0)]
                + f"{chance.randint(1, 99 if self.is_distinct else 5):02}"
            )[-room:]
        first, second = chance.choice(known), chance.choice(known)
        if numbered := re.fullmatch(r"(.*?)(\d{1,18})(\D*)", first[:200], re.DOTALL):
            number = (int(numbered[2]) + chance.randint(1, 40)) % 10 ** max(len(numbered[2]), 2)
            return f"{numbered[1]}{number:0{len(numbered[2])}}{numbered[3]}"
        if not first.isascii():
            return first[:1] + second[1:-1] + chance.choice("安平文华新东宁远清和")
        name = chance.choice(_WORDS)
        longer = f"{name} {second.split()[-1]}" if " " in second.strip() else name
        return longer if self.fits(longer) else name[: self.column.type.size]
