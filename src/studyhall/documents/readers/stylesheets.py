"""The rules of a page's own style sheets that change what its text says."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2

from studyhall.documents.office import Element

_TELLING = {"text-decoration", "text-decoration-line", "vertical-align", "font-family"}
_HIDING = {"display", "visibility"}


def apply_stylesheets(root: Element) -> None:
    """Writes them into each element's `style`. What a script or a click may show again is not hidden."""
    sheets = [style.text or "" for style in root.iter("style") if "print" not in style.get("media", "")]
    is_still = root.find(".//script") is None and root.find(".//input") is None
    is_still = is_still and not any(":hover" in sheet or ":target" in sheet for sheet in sheets)
    matcher, has_rules = cssselect2.Matcher(), False
    for selectors, settings in _rules(sheets, _TELLING | _HIDING if is_still else _TELLING):
        with suppress(cssselect2.SelectorError):
            for selector in cssselect2.compile_selector_list(selectors):
                matcher.add_selector(selector, settings)
                has_rules = True
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if has_rules else ():
        if found := [settings for _, _, pseudo, settings in matcher.match(wrapper) if not pseudo]:
            wrapper.etree_element.set("style", ";".join([*found, wrapper.etree_element.get("style", "")]))


def _rules(sheets: list[str], names: set[str]) -> Iterator[tuple[Any, str]]:
    for rule in (rule for sheet in sheets for rule in tinycss2.parse_stylesheet(sheet)):
        if rule.type == "qualified-rule":
            declared = (
                one for one in tinycss2.parse_blocks_contents(rule.content) if one.type == "declaration"
            )
            if settings := ";".join(one.serialize() for one in declared if one.lower_name in names):
                yield rule.prelude, settings
