"""The rules of a page's own style sheets that change what its text says, or whether it is seen."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cssselect2
import tinycss2

from studyhall.documents.office import Element
from studyhall.documents.readers.looks import PROPERTIES, REMOVING, why_removed

_SCREEN = re.compile(r"(?:only )?(?:screen|all|)(?: and )?(?:\(min-width: ?\d{1,3}px\))?")
_NAME = re.compile(r"[.#]([\w-]+)")
_PROGRAM = re.compile(r"|module|.*javascript", re.IGNORECASE)
_QUOTED = re.compile(r"""["'`]([^"'`\n]{1,200})(?=["'`])""")
_STATE = re.compile(r"[\w-][.\[]")  # as in `.tab.active`
_CLICKED = re.compile(r":(?:checked|target)|\[open\]")
_HOVERED = re.compile(r":(?:hover|focus|active)")


@dataclass(frozen=True)
class _Rule:
    selector: str
    settings: dict[str, str]

    @property
    def names(self) -> set[str]:
        return set(_NAME.findall(self.selector))

    @property
    def removes(self) -> bool:
        return self.settings.get("visibility") == "hidden" or why_removed(self.settings) is not None


def apply_stylesheets(root: Element) -> None:
    """Writes them into each element's `style`. Tabs and slides, which a click brings up, are not hidden."""
    sheets = (style.text or "" for style in root.iter("style") if _is_for_screens(style.get("media", "")))
    rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))]
    switched, matcher = _switched_names(root, rules), cssselect2.Matcher()
    for rule in rules:
        with suppress(cssselect2.SelectorError):
            for selector in cssselect2.compile_selector_list(rule.selector):
                matcher.add_selector(selector, rule)
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if rules else ():
        found = []
        for _, _, pseudo, rule in matcher.match(wrapper):
            may_show = rule.removes and not switched.isdisjoint({wrapper.id, *wrapper.classes, *rule.names})
            settings = () if pseudo else rule.settings.items()
            found += [f"{name}:{value}" for name, value in settings if not (may_show and name in REMOVING)]
        if found:
            wrapper.etree_element.set("style", ";".join([*found, wrapper.etree_element.get("style", "")]))


def _switched_names(root: Element, rules: list[_Rule]) -> set[str]:
    """The classes and ids that a script names, or that have a rule for when they are brought up."""
    programs = [script for script in root.iter("script") if _PROGRAM.fullmatch(script.get("type", ""))]
    sources = [script.text or "" for script in programs]
    sources += [str(code) for element in root.iter("*") for name, code in element.items() if name[:2] == "on"]
    named = {
        name for code in sources for text in _QUOTED.findall(code) for name in re.findall(r"[\w-]+", text)
    }
    is_linked = any(script.get("src") for script in programs)
    switched = set(named)
    for rule in rules:
        shows = not rule.removes and rule.settings.keys() & {"display", "visibility", "opacity", "max-height"}
        is_state = _STATE.search(rule.selector) and (is_linked or rule.names & named)
        if shows and not _HOVERED.search(rule.selector) and (is_state or _CLICKED.search(rule.selector)):
            switched |= set(_NAME.findall(re.split(r"[\s>+~]", rule.selector)[-1])) or rule.names
    return switched


def _is_for_screens(media: str) -> bool:
    return any(_SCREEN.fullmatch(" ".join(query.lower().split())) for query in media.split(","))


def _rules(nodes: Iterable[Any]) -> Iterator[_Rule]:
    for node in nodes:
        if node.type == "at-rule" and node.content:
            is_screen = node.lower_at_keyword == "media" and _is_for_screens(tinycss2.serialize(node.prelude))
            if is_screen or node.lower_at_keyword == "layer":
                yield from _rules(tinycss2.parse_rule_list(node.content))
        elif node.type == "qualified-rule":
            settings = {
                one.lower_name: tinycss2.serialize(one.value).strip().lower() + "!important" * one.important
                for one in tinycss2.parse_blocks_contents(node.content, skip_comments=True)
                if one.type == "declaration" and (one.lower_name in PROPERTIES or one.name.startswith("--"))
            }
            selectors = "".join("\0" if token == "," else token.serialize() for token in node.prelude)
            yield from (_Rule(selector.strip(), settings) for selector in selectors.split("\0") if settings)
