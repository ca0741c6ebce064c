"""What the thin lines of a page do to its text: strike it out, negate it, or divide it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from studyhall.documents import formulas
from studyhall.documents.layout import Box, around
from studyhall.documents.pdf.glyphs import Glyph
from studyhall.documents.pdf.scripts import spelt, with_scripts

# Heights above the baseline, and distances, are in font sizes.
_THROUGH = (0.14, 0.52)
_OVER = (0.52, 1.2)
_STRIKE_OVERHANG = 1.5
_BAR_OVERHANG = 0.3
_WORDS = re.compile(r"[A-Za-z][a-z]{3}|[A-Z]{5}|[\u3400-\u9fff]{2}|^[\d\s.,]+$")
_LONGEST_FORMULA = 40  # glyphs


def with_rules(glyphs: list[Glyph], rules: Sequence[Box], strike_outs: Sequence[Box]) -> list[Glyph]:
    """`strike_outs` are the areas that a reviewer's annotations cross out."""
    if not (rules or strike_outs):
        return glyphs
    page = _Ruled(glyphs)
    struck = {index for area in strike_outs for index in page.within(area)}
    corners = {
        _spot(rule.left, y) for rule in rules if rule.height > rule.width for y in (rule.top, rule.bottom)
    }
    level = _joined([rule for rule in rules if rule.width > rule.height])
    for rule in sorted(level, key=lambda rule: rule.width):  # an inner bar before the one over it
        x, y = _spot(rule.left, rule.middle)
        if any((x + across, y + down) in corners for across, down in product((-1, 0, 1), repeat=2)):
            continue  # the border of a table or a box
        if crossed := page.crossed_by(rule):
            struck.update(crossed)
        elif not page.read_underscore(rule):
            page.read_formula(rule)
    return _closed_up(glyphs, struck)


class _Ruled:
    """A formula goes into its first glyph, and leaves the others empty."""

    def __init__(self, glyphs: list[Glyph]) -> None:
        self._glyphs = glyphs
        level = (index for index, glyph in enumerate(glyphs) if glyph.style.upright and glyph.style.inked)
        self._by_height = sorted((glyphs[index].baseline, index) for index in level)
        self._largest = min(max((glyph.style.size for glyph in glyphs), default=0), 60)

    def within(self, area: Box) -> list[int]:
        near = self._near(area, area.top, area.bottom + self._largest)
        return [index for index in near if area.top < self._glyphs[index].box.middle < area.bottom]

    def crossed_by(self, rule: Box) -> list[int]:
        """A line of a chart or a table runs on beyond the text that it meets."""
        crossed = self._at(rule, *_THROUGH)
        return crossed if self._spans(rule, crossed, _STRIKE_OVERHANG) else []

    def read_underscore(self, rule: Box) -> bool:
        """TeX draws the one in `max_size` as a line."""
        beside = self._at(rule._replace(left=rule.left - 2 * rule.width), -0.1, 0.1)
        if not beside or (before := self._glyphs[beside[-1]]).centre > rule.left:
            return False
        size, after = before.style.size, self._neighbour(beside[-1], 1)
        if rule.width > 0.6 * size or rule.left - before.box.right > 0.2 * size:
            return False
        before.text, before.box = before.text + "_", before.box._replace(right=rule.right)
        if after and abs(after.box.left - rule.right) < 0.2 * size:
            after.text = after.text.lstrip()
        return True

    def read_formula(self, rule: Box) -> None:
        below = self._at(rule, *_OVER)
        if not below or len(below) > _LONGEST_FORMULA:
            return
        below, above = self._stretch(below, rule), self._at(rule, -0.75, -0.01)
        upper = self._stretch(above, rule) if above else []
        if upper and self._read_fraction(rule, upper, below):
            return
        reach = rule._replace(left=rule.left - 6, right=rule.right + 6)
        is_underline = self._at(reach, -0.1, 0.1) or self._spans(
            rule, self._at(rule, -0.35, 0), _BAR_OVERHANG
        )
        if self._spans(rule, below, _BAR_OVERHANG) and not is_underline and self._is_one_line(below):
            before = self._neighbour(below[0], -1)
            line = self._glyphs[below[0]].baseline
            beside = (glyph for glyph in (before, self._neighbour(below[-1], 1)) if glyph)
            if _WORDS.search(self._text(below)) and all(abs(one.baseline - line) > 3 for one in beside):
                return  # a heading or a total, under a line of its own width
            sign = self._neighbour(below[0] - 1, -1) if before else None
            if before and sign and sign.text.endswith("√") and before.centre < sign.box.right:
                # The degree was drawn after the sign, in whose crook it sits.
                sign.text = sign.space + formulas.root(self._text(below), before.text).text
                sign.box, before.text = sign.box._replace(right=rule.right), ""
                for index in below:
                    self._glyphs[index].text = ""
                return
            if before and before.text.endswith("√"):
                self._glyphs[below[0]].text = self._glyphs[below[0]].text.lstrip()
                text = formulas.root(self._text(below)).text.removeprefix("√")
            else:
                text = formulas.named("overline", self._text(below)).text
            is_glued = before and before.text[-1].isalnum()
            self._merge(below, " " + text if is_glued else text, self._glyphs[below[0]])

    def _read_fraction(self, rule: Box, upper: list[int], lower: list[int]) -> bool:
        """Its line is level with the middle of the text beside it, as an underline is not."""
        both = sorted({*upper, *lower})
        if not (lower and self._spans(rule, both, 0.5)):
            return False
        if any(self._glyphs[index].text for index in range(both[0], both[-1]) if index not in both):
            return False
        before, after = (
            glyph
            if glyph
            and _THROUGH[0] < (glyph.baseline - rule.middle) / glyph.style.size < _THROUGH[1]
            and max(rule.left - glyph.box.right, glyph.box.left - rule.right) < glyph.style.size
            else None
            for glyph in (self._neighbour(both[0], -1), self._neighbour(both[-1], 1))
        )
        if not (beside := before or after):
            return False
        text = formulas.fraction(self._text(upper), self._text(lower)).text
        runs_in = before and not self._glyphs[both[0]].space and before.text[-1].isalnum()
        following = "".join(glyph.text for glyph in self._glyphs[both[-1] + 1 : both[-1] + 3])
        if runs_in or (after and re.match(r"[0-9A-Za-z]| [A-Za-z](?![A-Za-z])", following)):
            text = f"({text})"
        self._merge(both, text, beside)
        return True

    def _merge(self, indexes: list[int], text: str, like: Glyph) -> None:
        first, outline = self._glyphs[indexes[0]], around(self._glyphs[index].box for index in indexes)
        merged = Glyph(
            first.space + text.lstrip() if first.space else text,
            like.box._replace(left=outline.left, right=outline.right),
            replace(first.style, size=like.style.size),
            like.baseline,
        )
        for index in indexes:
            self._glyphs[index].text = ""
        self._glyphs[indexes[0]] = merged

    def _text(self, indexes: list[int]) -> str:
        return spelt(with_scripts([self._glyphs[index] for index in indexes]))

    def _neighbour(self, index: int, step: int) -> Glyph | None:
        places = range(index + step, len(self._glyphs) if step > 0 else -1, step)[:_LONGEST_FORMULA]
        return next(
            (self._glyphs[at] for at in places if self._glyphs[at].text and self._glyphs[at].style.size), None
        )

    def _stretch(self, indexes: list[int], rule: Box) -> list[int]:
        """With their powers and indexes, which stand at other heights."""
        last, first = indexes[-1], self._glyphs[indexes[0]]
        for index, glyph in enumerate(self._glyphs[last + 1 : last + _LONGEST_FORMULA], last + 1):
            is_near = abs(glyph.baseline - first.baseline) < 0.6 * first.style.size
            if not (is_near and rule.left < glyph.centre < rule.right):
                break
            last = index
        found = range(indexes[0], last + 1)
        return [index for index in found if self._glyphs[index].text] if len(found) < 99 else indexes

    def _is_one_line(self, indexes: list[int]) -> bool:
        first = self._glyphs[indexes[0]]
        return all(abs(self._glyphs[at].baseline - first.baseline) < 0.7 * first.style.size for at in indexes)

    def _near(self, span: Box, top: float, bottom: float) -> list[int]:
        start, end = (bisect_left(self._by_height, (height, 0)) for height in (top, bottom))
        found = (index for _, index in self._by_height[start:end] if self._glyphs[index].text)
        return sorted(index for index in found if span.left < self._glyphs[index].centre < span.right)

    def _at(self, rule: Box, lowest: float, highest: float) -> list[int]:
        """The glyphs that the rule passes at such a height."""
        top, bottom = (rule.middle + reach * self._largest for reach in (min(lowest, 0), max(highest, 0)))
        near = ((index, self._glyphs[index]) for index in self._near(rule, top, bottom))
        return [
            index
            for index, glyph in near
            if lowest * glyph.style.size < glyph.baseline - rule.middle < highest * glyph.style.size
            and rule.height < 0.22 * glyph.style.size
        ]

    def _spans(self, rule: Box, indexes: list[int], overhang: float) -> bool:
        if not indexes:
            return False
        text = around(self._glyphs[index].box for index in indexes)
        size = max(self._glyphs[index].style.size for index in indexes)
        return max(text.left - rule.left, rule.right - text.right) < overhang * size


def _spot(x: float, y: float) -> tuple[int, int]:
    return round(x / 1.5), round(y / 1.5)


def _joined(rules: Sequence[Box]) -> list[Box]:
    """One line may be drawn in many parts."""
    joined: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.middle, 1), rule.left)):
        if (
            joined
            and abs(joined[-1].middle - rule.middle) < 0.1
            and 0 <= rule.left - joined[-1].left <= joined[-1].width + 0.1
        ):
            joined[-1] = around((joined[-1], rule))
        else:
            joined.append(rule)
    return joined


def _closed_up(glyphs: list[Glyph], struck: set[int]) -> list[Glyph]:
    """A neighbour takes the room of struck words, or the gap would pass for one between columns."""
    kept: list[Glyph] = []
    gap: Glyph | None = None
    for index, glyph in enumerate(glyphs):
        if not glyph.text:
            continue
        if index in struck or (gap and _is_script_of(glyph, gap)):
            gap = (
                replace(gap, box=gap.box._replace(right=glyph.box.right))
                if gap and _adjoins(gap, glyph)
                else glyph
            )
            continue
        if gap and kept and _adjoins(kept[-1], gap):
            kept[-1].box = kept[-1].box._replace(right=gap.box.right)
            glyph.text = gap.space + glyph.text if glyph.text[0].isalnum() else glyph.text
        elif gap and _adjoins(gap, glyph):
            glyph.box = glyph.box._replace(left=gap.box.left)
        kept.append(glyph)
        gap = None
    return kept


def _adjoins(before: Glyph, after: Glyph) -> bool:
    size = max(before.style.size, after.style.size)
    return abs(after.box.left - before.box.right) < size and abs(after.baseline - before.baseline) < size / 2


def _is_script_of(glyph: Glyph, base: Glyph) -> bool:
    is_shifted = abs(glyph.baseline - base.baseline) > 0.08 * base.style.size
    return is_shifted and glyph.style.size < 0.9 * base.style.size and _adjoins(base, glyph)
