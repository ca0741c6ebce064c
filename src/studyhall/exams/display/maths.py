"""TeX as MathML, which browsers draw by themselves."""

import html
import re
from xml.etree.ElementTree import Element

from markupsafe import Markup

_TAGS = frozenset({
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup", "mfrac", "msqrt", "mroot",
    "mover", "munder", "munderover", "mtable", "mtr", "mtd", "mstyle",
})  # fmt: skip
_ATTRIBUTES = frozenset(
    {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"}
)
_SMALL_WIDTH = re.compile(r"[0-3](?:\.\d{1,4})?em")
_DEFINES = re.compile(r"\\(?:[gex]?def|(?:re)?new[a-z]+|Declare)")  # a few macros can expand without end


def mathml(tex: str, *, is_block: bool) -> Markup | None:
    """None if it cannot be read."""
    from latex2mathml.converter import convert_to_element  # it reads a long table of symbols

    if _DEFINES.search(tex):
        return None
    uncommented = re.sub(r"(?<!\\)%", r"\\%", " ".join(tex.split()))
    try:
        formula = convert_to_element(uncommented, display="block" if is_block else "inline")
        drawn = _written(formula, alttext=tex)
    except Exception:  # the library's errors have no common base, and some are Python's own
        return None
    is_space = not re.sub(r"\\(?:q?quad|\W)", "", tex).strip()
    return drawn if is_space or any(text.strip() for text in formula.itertext()) else None


def _written(element: Element, **attributes: str) -> Markup:
    """The library's own serialiser leaves `<` unescaped, and passes on `\\href` and `\\style`."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    for name, value in element.attrib.items():
        if name in _ATTRIBUTES or (name == "width" and _SMALL_WIDTH.fullmatch(value)):
            attributes[name] = value
    listed = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    inside = Markup().join([html.unescape(element.text or ""), *map(_written, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(tag, listed, inside)
