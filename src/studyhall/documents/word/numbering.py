"""Word's automatic numbers, which are counted when a page is drawn and are not in the text."""

import re

from studyhall.documents.office import Element
from studyhall.documents.word.styles import Properties
from studyhall.documents.word.xml import W, child, integer, value

_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "chineseLegal": "壹贰叁肆伍陆柒捌玖拾",
}


class Numbering:
    """Counts paragraphs as they are met, so each must be passed once and in order."""

    def __init__(self, root: Element | None) -> None:
        lists = [] if root is None else root.findall(W + "num")
        schemes = [] if root is None else root.findall(W + "abstractNum")
        self._lists = {entry.get(W + "numId"): entry for entry in lists}
        self._schemes = {entry.get(W + "abstractNumId"): entry for entry in schemes}
        self._by_style = {value(entry, "styleLink"): entry for entry in schemes}
        # Lists that share a scheme share its count, unless one says that it starts again.
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[Element, int]] = set()

    def next_label(self, paragraph: Properties) -> tuple[str, int]:
        """The paragraph's label and its depth from 1, or an empty label and 0."""
        entry = self._lists.get(value(paragraph.get("numPr"), "numId"))
        scheme = self._schemes.get(value(entry, "abstractNumId"))
        if linked := value(scheme, "numStyleLink"):
            scheme = self._by_style.get(linked)
        if entry is None or scheme is None:
            return "", 0
        depth = max(0, min(integer(value(paragraph.get("numPr"), "ilvl")), 8))
        counts = self._advance(entry, scheme, depth)
        level = _level(entry, scheme, depth)
        if value(level, "numFmt") == "bullet":
            return "•", depth + 1

        def number(place: re.Match[str]) -> str:
            index = int(place[1]) - 1
            named = _level(entry, scheme, index)
            style = "decimal" if child(level, "isLgl") is not None else value(named, "numFmt")
            return spell(counts.get(index, integer(value(named, "start"), 1)), style or "decimal")

        return re.sub(r"%([1-9])", number, value(level, "lvlText") or "").strip(), depth + 1

    def _advance(self, entry: Element, scheme: Element, depth: int) -> dict[int, int]:
        counts = self._counts.setdefault(scheme, {})
        restart = value(_at_depth(entry, "lvlOverride", depth), "startOverride")
        if restart is not None and (entry, depth) not in self._restarted:
            self._restarted.add((entry, depth))
            counts[depth] = integer(restart)
        elif depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = integer(value(_level(entry, scheme, depth), "start"))
        for deeper in [index for index in counts if index > depth]:
            if value(_level(entry, scheme, deeper), "lvlRestart") != "0":
                del counts[deeper]
        return counts


def spell(number: int, style: str) -> str:
    """`number` in one of Word's number formats."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style.endswith(("Letter", "Roman")):
        text = _roman(number) if style.endswith("Roman") else _letters(number)
        return text.lower() if style.startswith("lower") else text
    for prefix, series in _SERIES.items():
        if style.startswith(prefix) and number <= len(series):
            return series[number - 1]
    if style.startswith(("chinese", "japanese", "taiwanese", "ideographDigital")) and number < 100:
        return _chinese(number)
    if style == "decimalEnclosedFullstop":
        return f"{number}."
    return f"{number:02}" if style == "decimalZero" else str(number)


def _letters(number: int) -> str:
    repeats, letter = divmod(number - 1, 26)
    return chr(ord("A") + letter) * (repeats + 1)


def _roman(number: int) -> str:
    text = ""
    for worth, letters in _ROMAN:
        repeats, number = divmod(number, worth)
        text += letters * repeats
    return text


def _chinese(number: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    tens, units = divmod(number, 10)
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[units]


def _level(entry: Element, scheme: Element, depth: int) -> Element | None:
    own = child(_at_depth(entry, "lvlOverride", depth), "lvl")
    return _at_depth(scheme, "lvl", depth) if own is None else own


def _at_depth(parent: Element, name: str, depth: int) -> Element | None:
    return next((found for found in parent.iterfind(W + name) if found.get(W + "ilvl") == str(depth)), None)
