"""Names and values in Word's XML."""

from collections.abc import Iterable, Iterator

from studyhall.documents.office import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
WP = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
V = "{urn:schemas-microsoft-com:vml}"

EMU_PER_POINT = 12_700
_WRAPPERS = {"ins", "moveTo", "hyperlink", "smartTag", "customXml", "fldSimple", "sdtContent", "dir", "bdo"}


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def value(parent: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute of the element at `path` (such as `pPr/pStyle`) below `parent`."""
    found = child(parent, path)
    return None if found is None else found.get(W + attribute)


def child(parent: Element | None, path: str) -> Element | None:
    return None if parent is None else parent.find(W + path.replace("/", "/" + W))


def integer(text: str | None, default: int = 0) -> int:
    try:
        return max(-(10**12), min(int(float(text or "")), 10**12))
    except (ValueError, OverflowError):
        return default


def alternative(element: Element) -> list[Element]:
    """The content of an `AlternateContent`, which holds one thing in a new and an old form."""
    return list(element[0]) if len(element) else []


def content(parent: Iterable[Element]) -> Iterator[Element]:
    """The children that count, taken out of their wrappers. Deletions and placeholders are left out."""
    for element in parent:
        name = local_name(element)
        if name == "AlternateContent":
            yield from content(alternative(element))
        elif name == "fldSimple" and not len(element):  # it has no result, and may draw its instruction
            yield element
        elif name in _WRAPPERS or (name == "sdt" and child(element, "sdtPr/showingPlcHdr") is None):
            yield from content(element)
        elif name not in ("del", "moveFrom"):
            yield element
