"""A passage's parts as Markdown in which the material's words can only be text."""

import re
from collections.abc import Iterable
from itertools import groupby

from studyhall.knowledge.parts import Part

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~$]|^[#+=-]|(?<=\d)[.)](?=\s|$)", re.MULTILINE)
_BULLET = re.compile(r"^[•·▪◦–-]\s+")
_NUMBERED = re.compile(r"\d{1,9}[.)] ")


def to_markdown(parts: Iterable[Part]) -> str:
    runs = groupby(parts, key=lambda part: part.kind == "item")
    return "\n\n".join(("\n" if are_items else "\n\n").join(map(_block, run)) for are_items, run in runs)


def _block(part: Part) -> str:
    match part.kind:
        case "code":
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", part.text)))
            return f"{fence}{re.sub(r'[^A-Za-z0-9+#]', '', part.language)}\n{part.text}\n{fence}"
        case "table":
            width = max(map(len, part.rows))
            head, *body = ([*map(_escaped, row), *[""] * (width - len(row))] for row in part.rows)
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *body))
        case "heading":
            return f"{'#' * min(max(part.level, 1) + 1, 6)} {_escaped(part.text)}"
        case "item":
            marker = number[0] if (number := _NUMBERED.match(part.text)) else "- "
            return marker + _escaped(part.text[number.end() :] if number else _BULLET.sub("", part.text))
        case "paragraph":
            return _escaped(part.text)


def _escaped(text: str) -> str:
    """Line breaks and indentation are kept, since a slide or a text file shows its code that way."""
    lines = (line.expandtabs(4).rstrip() for line in text.split("\n") if line.strip())
    indented = ("\u00a0" * (len(line) - len(line.lstrip())) + line.lstrip() for line in lines)
    return "  \n".join(_SPECIAL.sub(r"\\\g<0>", line) for line in indented)
