"""The labels that a browser gives the items of a numbered list, by which options may refer to them."""

import re

from lxml import etree

_STYLES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
    "lower-roman": "i", "upper-roman": "I", "lower-greek": "α", "decimal": "1",
}  # fmt: skip
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "α": "αβγδεζηθικλμνξοπρστυφχψω"}
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def label_items(listing: etree._Element) -> None:
    items = list(listing.iterchildren("li"))
    step = -1 if "reversed" in listing.attrib else 1
    number = _integer(listing.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _integer(item.get("value"), number)
        item.set("data-label", f"{_label(number, _style(item) or _style(listing))}.")
        number += step


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch("-?[0-9]{1,9}", text) else default


def _style(element: etree._Element) -> str:
    css = re.search(r"list-style(?:-type)?\s*:\s*([\w-]+)", element.get("style", "").lower())
    return _STYLES.get(css[1] if css else "") or element.get("type", "")


def _label(number: int, style: str) -> str:
    alphabet = _ALPHABETS.get(style.lower(), "")
    if 0 < number <= len(alphabet):
        label = alphabet[number - 1]
    elif style.lower() == "i" and 0 < number < 40:
        label = "x" * (number // 10) + _UNITS[number % 10]
    else:
        return str(number)
    return label.upper() if style.isupper() else label
