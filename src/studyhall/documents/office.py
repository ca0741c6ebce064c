"""What Word, PowerPoint and Excel files share: each is a zip of XML parts."""

import io
import mimetypes
import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import limits
from studyhall.documents.archives import corrupt, open_zip, read_member
from studyhall.documents.model import Picture

Element = etree._Element

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_STRICT_NAMESPACES = {
    b"wordprocessingml/main": b"wordprocessingml/2006/main",
    b"officeDocument/": b"officeDocument/2006/",
    b"drawingml/": b"drawingml/2006/",
}


def refuse_old_format(name: str, data: bytes, modern_suffix: str) -> None:
    """Old binary files and password-protected modern ones use the same container."""
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise Refused("documents.locked", name=name)
    if data.startswith((_COMPOUND_FILE, b"{\\rtf")):
        raise Refused("documents.old_format", name=name, suffix=modern_suffix)


class Package:
    """An Office file that is within the limits."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._archive = open_zip(name, data)
        members = self._archive.infolist()
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self._pictures: dict[str, Picture] = {}
        if len(members) > limits.ZIP_ENTRIES:
            raise TooLarge("documents.too_many_entries", name=name, limit=limits.ZIP_ENTRIES)
        for suffixes, limit in (("", limits.OFFICE_EXPANDED_BYTES), (".xml", limits.OFFICE_XML_BYTES)):
            if sum(member.file_size for member in members if member.filename.endswith(suffixes)) > limit:
                raise TooLarge("documents.expands_too_much", name=name, limit=limit // limits.MB)

    def main_part(self) -> str:
        return next(iter(self.parts_of_type("", "officeDocument")), "")

    def xml(self, part: str) -> Element | None:
        data = self._read(part)
        if data is None:
            return None
        if _STRICT in data:
            for strict, usual in _STRICT_NAMESPACES.items():
                data = data.replace(_STRICT + strict, _USUAL + usual)
        try:
            return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError:
            raise corrupt(self.name) from None

    def copy_with(self, changed: dict[str, Element]) -> bytes:
        """The file with these parts, which came from `xml`, in place of its own."""
        trees = {part.lower(): root for part, root in changed.items()}
        with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for part, member in self._members.items():
                data = read_member(self._archive, member, self.name)
                if part in trees:
                    is_strict, data = (
                        _STRICT in data,
                        etree.tostring(trees[part], encoding="UTF-8", standalone=True),
                    )
                    for strict, usual in _STRICT_NAMESPACES.items() if is_strict else ():
                        data = data.replace(_USUAL + usual, _STRICT + strict)
                archive.writestr(member.filename, data)
        return copy.getvalue()

    def picture(self, part: str) -> Picture | None:
        if part not in self._pictures and (data := self._read(part)):
            self._pictures[part] = Picture(mimetypes.guess_type(part)[0] or "application/octet-stream", data)
        return self._pictures.get(part)

    def targets(self, part: str) -> dict[str, str]:
        """The parts that `part` refers to, by relationship id."""
        return {identifier: target for identifier, _, target in self._relationships(part)}

    def parts_of_type(self, part: str, kind: str) -> list[str]:
        return [target for _, found, target in self._relationships(part) if found == kind]

    def _relationships(self, part: str) -> list[tuple[str, str, str]]:
        folder, file = posixpath.split(part)
        root = self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        return [
            (
                link.get("Id", ""),
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
            )
            for link in ([] if root is None else root)
            if link.get("TargetMode") != "External"
        ]

    def _read(self, part: str) -> bytes | None:
        member = self._members.get(part.lower())
        return read_member(self._archive, member, self.name) if member else None
