"""The formatting that applies to a paragraph or run, through its styles."""

from collections.abc import Mapping

from studyhall.documents.office import Element
from studyhall.documents.word.xml import W, child, local_name, value

Properties = Mapping[str, Element]


def properties(element: Element | None) -> dict[str, Element]:
    return {} if element is None else {local_name(setting): setting for setting in element}


def setting(found: Properties, name: str, attribute: str = "val") -> str | None:
    return found[name].get(W + attribute) if name in found else None


def is_on(found: Properties, name: str) -> bool:
    return name in found and setting(found, name) not in ("0", "false", "off", "none")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._styles = {style.get(W + "styleId", ""): style for style in styles}
        self._defaults = {
            "pPr": properties(child(root, "docDefaults/pPrDefault/pPr")),
            "rPr": properties(child(root, "docDefaults/rPrDefault/rPr")),
        }
        normal = (s for s in styles if s.get(W + "type") == "paragraph" and s.get(W + "default") == "1")
        self._normal = next((style.get(W + "styleId", "") for style in normal), "")
        self._inherited: dict[tuple[str, str], Properties] = {}

    def of_paragraph(self, paragraph: Element) -> str:
        return value(paragraph, "pPr/pStyle") or self._normal

    def name(self, style: str) -> str:
        return (value(self._styles.get(style), "name") or style).lower()

    def paragraph(self, paragraph: Element) -> Properties:
        inherited = self._chain(self.of_paragraph(paragraph), "pPr")
        return {**self._defaults["pPr"], **inherited, **properties(child(paragraph, "pPr"))}

    def run(self, run: Element, paragraph_style: str) -> Properties:
        own = properties(child(run, "rPr"))
        inherited = self._chain(setting(own, "rStyle") or "", "rPr")
        return {**self._defaults["rPr"], **self._chain(paragraph_style, "rPr"), **inherited, **own}

    def shades_cells(self, table_style: str | None) -> bool:
        style = self._styles.get(table_style or "")
        return style is not None and style.find(f".//{W}shd") is not None

    def _chain(self, style: str, group: str) -> Properties:
        if (style, group) not in self._inherited:
            found: dict[str, Element] = {}
            element = self._styles.get(style)
            for _ in range(20):  # styles can be based on each other in a circle
                found = properties(child(element, group)) | found
                element = self._styles.get(value(element, "basedOn") or "")
            self._inherited[style, group] = found
        return self._inherited[style, group]
