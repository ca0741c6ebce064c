"""The numbers or letters that a browser puts before a list's items."""

import re
from collections.abc import Iterator

from studyhall.documents.office import Element
from studyhall.documents.readers.looks import settings_of
from studyhall.documents.word.numbering import spell

_KINDS = {
    "1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman",
    "decimal": "decimal", "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter",
    "upper-alpha": "upperLetter", "upper-latin": "upperLetter", "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman", "cjk-ideographic": "chineseCounting",
    "simp-chinese-informal": "chineseCounting", "lower-greek": "greek",
}  # fmt: skip
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"


def item_labels(parent: Element, items: list[Element]) -> Iterator[str]:
    step = -1 if "reversed" in parent.attrib else 1
    number = _number(parent.get("start"), len(items) if step < 0 else 1)
    usual = _kind(parent) or ("decimal" if parent.tag == "ol" else "")
    for item in items:
        number, kind = _number(item.get("value"), number), _kind(item) or usual
        shown = f"{_spelt(number, kind)}." if kind else "•"
        yield item.get("data-label") or shown
        number += step


def _spelt(number: int, kind: str) -> str:
    """Word has every kind but the Greek one."""
    return _GREEK[number - 1] if kind == "greek" and 0 < number <= len(_GREEK) else spell(number, kind)


def _kind(element: Element) -> str:
    css = settings_of(element)
    names = [
        *css.get("list-style-type", "").split(),
        *css.get("list-style", "").split(),
        element.get("type", ""),
    ]
    return next((_KINDS[name] for name in names if name in _KINDS), "")


def _number(given: str | None, otherwise: int) -> int:
    return int(given) if given and re.fullmatch("-?[0-9]{1,9}", given) else otherwise
