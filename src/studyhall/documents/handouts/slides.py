"""A deck without its unseen shapes. Hidden slides are emptied and not removed, so numbers and links hold."""

import io
from collections.abc import Iterable
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.package import Package as Deck

from studyhall.documents.archives import corrupt
from studyhall.documents.office import Element
from studyhall.documents.readers.slide_visibility import P, is_hidden, remove_unseen_shapes
from studyhall.documents.word.xml import R

# One lists every slide's title, and the other shows the first slide.
_SUMMARIES = (RELATIONSHIP_TYPE.EXTENDED_PROPERTIES, RELATIONSHIP_TYPE.THUMBNAIL)


def slides_handout(name: str, data: bytes) -> bytes | None:
    try:
        deck: Any = Deck.open(io.BytesIO(data))
        presentation = deck.main_document_part.presentation
        if not [slide for slide in presentation.slides if _strip(slide, presentation.element)]:
            return None
        for link in [link for link in deck._rels.values() if link.reltype in _SUMMARIES]:
            deck.drop_rel(link.rId)
        deck.save(copy := io.BytesIO())
    except (MemoryError, RecursionError):
        raise
    except Exception:  # python-pptx has no error class of its own for a damaged file
        raise corrupt(name) from None
    return copy.getvalue()


def _strip(slide: Any, presentation: Element) -> bool:
    """Whether there was anything to take out."""
    root, links = slide.element, slide.part.rels
    if is_hidden(root):
        tree = slide.shapes.element
        tree[:] = [part for part in tree if part.tag in (P + "nvGrpSpPr", P + "grpSpPr")]
        content = tree.getparent()
        content.attrib.clear()
        content[:], root[:] = [tree], [content]
        unused = {key for key, link in links.items() if link.reltype != RELATIONSHIP_TYPE.SLIDE_LAYOUT}
    elif shapes := [shape for shape, _ in remove_unseen_shapes(root, presentation)]:
        _drop_animations(root, shapes)
        unused = (_linked(shapes) - _linked([root])) & set(links)
        # SmartArt keeps its text twice, and the second copy is named only by the first.
        gone = b"".join(links[key].target_part.blob for key in unused if links[key].reltype.endswith("Data"))
        unused |= {
            key
            for key, link in links.items()
            if link.reltype.endswith("diagramDrawing") and f'"{key}"'.encode() in gone
        }
    else:
        return False
    for key in unused:
        links.pop(key)
    return True


def _drop_animations(slide: Element, removed: list[Element]) -> None:
    """PowerPoint takes a file for damaged if it animates a shape that is not there."""
    ids = {naming.get("id") for shape in removed for naming in shape.iter(P + "cNvPr")}
    for part in list(slide):
        if any(
            inner.get("spid", "") in ids
            for timing in part.iter(P + "timing")
            for inner in timing.iter("{*}*")
        ):
            slide.remove(part)


def _linked(elements: Iterable[Element]) -> set[str]:
    attributes = (item for element in elements for inner in element.iter("{*}*") for item in inner.items())
    return {str(value) for name, value in attributes if str(name).startswith(R)}
