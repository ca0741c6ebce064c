"""A Word document without its hidden or blacked-out text, hidden formulas and hidden drawings."""

from collections.abc import Iterator

from studyhall.documents.office import Element, Package
from studyhall.documents.word.runs import why_hidden
from studyhall.documents.word.styles import Styles, is_on, setting
from studyhall.documents.word.xml import M, W, local_name

_TEXT_PARTS = ("header", "footer", "footnotes", "endnotes")
_CONTENT = {"t", "delText", "sym", "drawing", "pict", "object", "AlternateContent", "ruby"}
"""Of a run. The marks of a field stay, since its other end may not be hidden."""


def word_handout(package: Package) -> bytes | None:
    main = package.main_part()
    styles = Styles(next(map(package.xml, package.parts_of_type(main, "styles")), None))
    changed = {}
    for part in (main, *(part for kind in _TEXT_PARTS for part in package.parts_of_type(main, kind))):
        if (root := package.xml(part)) is not None and (hidden := list(_hidden(root, styles))):
            for run, content in hidden:
                run.remove(content)
            changed[part] = root
    return package.copy_with(changed) if changed else None


def _hidden(root: Element, styles: Styles) -> Iterator[tuple[Element, Element]]:
    for run in root.iter(W + "r", M + "r"):
        paragraph = next(run.iterancestors(W + "p"), run)
        look = styles.run(run, styles.of_paragraph(paragraph))
        is_blacked_out = setting(look, "highlight") == "black" and why_hidden(look, None) == "colour"
        for content in run.iterchildren("{*}*"):
            is_hidden = is_on(look, "vanish") or (is_blacked_out and local_name(content) == "t")
            if local_name(content) in _CONTENT and (is_hidden or _is_switched_off(content)):
                yield run, content


def _is_switched_off(drawing: Element) -> bool:
    naming = drawing.find(".//{*}docPr")
    return naming is not None and naming.get("hidden") in ("1", "true")
