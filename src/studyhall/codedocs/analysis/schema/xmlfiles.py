"""XML from an analysed repository, read without fetching or expanding anything that it refers to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from studyhall.codedocs.analysis.sources import SourceFile, SourceTree

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def documents(tree: SourceTree, root_tag: str) -> Iterator[tuple[SourceFile, "Element"]]:
    for file in tree.ending(".xml"):
        if (
            f"<{root_tag}".encode() in file.data
            and (root := _parse(file)) is not None
            and tag(root) == root_tag
        ):
            yield file, root


def _parse(file: SourceFile) -> "Element | None":
    from lxml import etree

    # The bytes are UTF-8 by now, whatever the declaration says.
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        return etree.fromstring(file.data, parser)
    except etree.XMLSyntaxError:
        return None


def tag(element: "Element") -> str:
    """Without its namespace. Empty for an entity or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: "Element") -> int:
    return element.sourceline or 1  # type: ignore[return-value]
