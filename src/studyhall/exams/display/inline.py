"""The marks within a line. Whatever is not taken for one is escaped, and so shown as it was typed."""

import html
import re
from dataclasses import replace

from markupsafe import Markup, escape

from studyhall.exams.display.maths import mathml
from studyhall.exams.display.signs import (
    ADDRESS,
    BOLD,
    CODE_SPAN,
    LINK,
    MATHS,
    REFERENCE,
    MarkupSigns,
    is_formula,
)

_ITALIC = (
    r"(?<![^\s(“\"\u3000-\uffff])(?P<slant>[*_])(?P<italic>[^\W_](?:[^*_]{0,300}[^\s*_(])?)(?P=slant)"
    r"(?![^\s.,:;!?)”\"\u3000-\uffff])"
)
_ESCAPED = r"\\(?P<escaped>[_*.`$#~\[\]<>\\])|(?P<entity>&#?\w{2,8};)|(?P<line_break><br ?/?>)"
_ANYWHERE = f"{CODE_SPAN}|{MATHS}|{BOLD}|{LINK}|<(?P<bare>{ADDRESS})>"
_IN_PLAIN_TEXT = re.compile(_ANYWHERE)
_IN_MARKDOWN = re.compile(f"{_ANYWHERE}|{_ITALIC}|{_ESCAPED}|{REFERENCE}")
_DEEPEST = 3


def inline(line: str, signs: MarkupSigns, depth: int = 0) -> Markup:
    pattern = _IN_MARKDOWN if signs.is_markdown else _IN_PLAIN_TEXT
    parts: list[str] = []
    shown = at = 0
    while depth <= _DEEPEST and (found := pattern.search(line, at)):
        drawn = _drawn({name: text for name, text in found.groupdict().items() if text}, signs, depth + 1)
        if drawn is None:
            at = found.start() + 1
        else:
            parts += [line[shown : found.start()], drawn]
            shown = at = found.end()
    return Markup().join([*parts, line[shown:]])


def _drawn(found: dict[str, str], signs: MarkupSigns, depth: int) -> Markup | None:
    if code := found.get("code"):
        return Markup("<code>{}</code>").format(code.strip() if "`" in code else code)
    if tex := found.get("maths"):
        is_maths = is_formula(tex, in_markdown=signs.is_markdown)
        return mathml(tex, is_block=found["dollars"] == "$$") if is_maths else None
    for name, tag in (("bold", "strong"), ("italic", "em")):
        if any(character.isalnum() for character in found.get(name, "")):
            return Markup("<{0}>{1}</{0}>").format(tag, inline(found[name], signs, depth))
    if sign := found.get("escaped"):
        return escape(sign * 2 if sign == "\\" else sign)  # two are more often a program's than Markdown's
    if entity := found.get("entity"):
        return escape(html.unescape(entity))
    return Markup("<br>") if "line_break" in found else _link(found, signs, depth)


def _link(found: dict[str, str], signs: MarkupSigns, depth: int) -> Markup | None:
    """A picture is a link too, since showing it would make the reader's browser call its address."""
    defined = (signs.addresses or {}).get((found.get("name") or found.get("words", "")).lower())
    if not (address := found.get("address") or found.get("bare") or defined):
        return None
    label = found.get("label") or found.get("words")
    words = inline(label, replace(signs, addresses=None), depth) if label else address
    link = Markup('<a href="{}" title="{}" target="_blank" rel="noopener noreferrer">{}</a>')
    return link.format(address, found.get("title", address), words)
