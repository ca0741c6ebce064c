"""A paper's text is plain, so "the underlined line" would point at nothing."""

import re

from lxml import etree

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.lines import BOLD, COLOURED, UNDERLINED, Line

_ITALIC = "i"
_NAMES = {
    UNDERLINED: re.compile(r"\bunderlined\b|[画划]横?线|下[画划]线", re.I),
    BOLD: re.compile(r"\bbold(?:ed|face)?\b|加粗|粗体|黑体", re.I),
    COLOURED: re.compile(
        r"\b(?:highlighted|colou?red|shaded|(?:in|the) (?:red|blue|green|yellow))\b|[红蓝绿黄]色|标红|高亮",
        re.I,
    ),
    _ITALIC: re.compile(r"\bitalic|斜体", re.I),
}
_HTML = {
    UNDERLINED: ({"u", "ins"}, r"underline"),
    BOLD: ({"b", "strong"}, r"font-weight\s*:\s*(?:bold|[6-9]00)"),
    COLOURED: ({"mark", "font"}, r"color\s*:|background\s*:"),
    _ITALIC: ({"i", "em"}, r"italic"),
}


def styling_in(stem: list[Line], text: str) -> list[Note]:
    """Words that are no longer in `text` were keys."""
    styled = [
        words
        for look, name in _NAMES.items()
        if name.search(text)
        for line in stem
        for run in re.finditer(f"{look}+", line.looks)
        if (words := line.text[run.start() : run.end()].strip(" _＿\t\u3000\xa0")) and words in text
    ]
    return [Note("styling", "\n".join(styled))] if styled else []


def styling_of(root: etree._Element, text: str) -> list[Note]:
    named, others = [], []
    for element in root.iter("*"):
        for look, (tags, css) in _HTML.items():
            if element.tag in tags or re.search(css, element.get("style", "").lower()):
                words = "".join(map(str, element.itertext())).strip()
                if _NAMES[look].search(text):
                    named.append(words)
                elif look == UNDERLINED or element.tag == "mark":
                    others.append(words)
    found = {"styling": named, "emphasis": others}
    return [
        Note(cause, "\n".join(dict.fromkeys(filter(None, words))))
        for cause, words in found.items()
        if any(words)
    ]
