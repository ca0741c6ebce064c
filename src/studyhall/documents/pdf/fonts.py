"""Gives each font a true map to Unicode, from the names of its glyphs, before pdfium reads the text.

Files made with TeX often have no such map, or one that puts `b` for `⌊`.
"""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from fontTools.agl import UV2AGL
from fontTools.cffLib import CFFFontSet
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NullObject

from studyhall.documents.model import UNREAD
from studyhall.documents.pdf.bitmap_fonts import bitmap_signs
from studyhall.documents.pdf.glyph_names import is_sign, named_sign

for library in ("pypdf", "fontTools"):  # they remark on every flaw that they get over
    logging.getLogger(library).setLevel(logging.CRITICAL)

_ENCODED = re.compile(rb"dup\s+(\d{1,3})\s*/(\S+)\s+put")
_SECTION = re.compile(rb"beginbf(char|range)([^n]*)")
_CHAR = re.compile(rb"<(\w{1,4})>\s*<([\w\s]*)>")
_RANGE = re.compile(rb"<(\w{1,4})>\s*<(\w{1,4})>\s*(<[\w\s]*>|\[[^\[\]]*\])")
_DRAWING_FONT = re.compile(r"(?:\w{6}\+)?(?:linew?10|lcirclew?10|xy[a-z]{4}(?:-Medium|1\d))", re.IGNORECASE)
_MATH_FONT = re.compile(r"math|sy|cmex|cmmi|ms[ab]m|stmary", re.IGNORECASE)
_STARTS_SIGNS = "\u0370"


def with_true_signs(data: bytes) -> bytes | None:
    """None if there is nothing to mend, or it cannot be done. What pdfium cannot read is then marked."""
    try:
        reader = PdfReader(io.BytesIO(data))
        if not any(map(_mended, _fonts(reader))):
            return None
        writer = PdfWriter(clone_from=reader)
        for font in _fonts(writer):
            if signs := _mended(font):
                font[NameObject("/ToUnicode")] = writer._add_object(_written_map(signs))
        writer.write(copy := io.BytesIO())
    except MemoryError:
        raise
    except Exception:  # pypdf meets a damaged file with errors of every class
        return None
    return copy.getvalue()


def _fonts(pdf: PdfReader | PdfWriter) -> Iterator[Any]:
    """Those with one byte to a glyph, on pages and in the figures that pages include."""
    waiting: list[Any] = list(pdf.pages)
    seen: set[int] = set()
    while waiting:
        resources = _entry(waiting.pop(), "/Resources")
        for kind in ("/Font", "/XObject"):
            for found in (link.get_object() for link in (_entry(resources, kind) or {}).values()):
                if id(found) not in seen:
                    seen.add(id(found))
                    if kind == "/XObject":
                        waiting.append(found)
                    elif _entry(found, "/Subtype") in ("/Type1", "/MMType1", "/Type3"):
                        yield found


def _entry(parent: Any, key: str) -> Any:
    found = parent[key] if isinstance(parent, DictionaryObject) and key in parent else None
    return None if isinstance(found, NullObject) else found


def _mended(font: Any) -> dict[int, str] | None:
    """The whole map, if the font needs another."""
    family, names, stated = str(_entry(font, "/BaseFont") or "/")[1:], _glyph_names(font), _stated_map(font)
    if _DRAWING_FONT.fullmatch(family):
        return dict.fromkeys(names, " ")
    named = {code: named_sign(name, family) for code, name in names.items()}
    is_false = any(_contradicts(names[code], sign, stated.get(code, "")) for code, sign in named.items())
    numbered = _numbered_signs(font, family, names)
    signs = dict(stated)
    for code, sign in named.items():
        given = stated.get(code, "")
        if not is_sign(given) or (is_false and not _agrees(sign, given) and (sign or given.isascii())):
            signs[code] = sign or numbered.get(code) or (UNREAD if given and given.isascii() else given)
    signs = {code: sign for code, sign in signs.items() if sign}
    is_changed = any(
        sign != stated.get(code) and (code in stated or not _is_plain(names[code], sign))
        for code, sign in signs.items()
    )
    return signs if is_changed else None


def _is_plain(name: str, sign: str) -> bool:
    """pdfium reads it by itself."""
    return name == sign or UV2AGL.get(ord(sign[0])) == name


def _contradicts(name: str, sign: str, given: str) -> bool:
    """Some fonts call any glyph by the Latin letter at its code, so those names prove nothing."""
    is_telling = "." in name or (sign >= _STARTS_SIGNS and not "\u2000" <= sign < "\u2030")
    return is_telling and bool(sign.strip()) and is_sign(given) and not _agrees(sign, given)


def _agrees(sign: str, given: str) -> bool:
    return unicodedata.normalize("NFKC", sign).casefold() == unicodedata.normalize("NFKC", given).casefold()


def _numbered_signs(font: Any, family: str, names: dict[int, str]) -> dict[int, str]:
    """Of glyphs whose names, such as `a65` or `G41`, are only numbers."""
    codes = [code for code, name in names.items() if not named_sign(name, family)]
    if not codes or len(codes) < len(names) / 2:
        return {}
    if procedures := _entry(font, "/CharProcs"):
        drawings = {
            code: procedures[key].get_data() for code in codes if (key := f"/{names[code]}") in procedures
        }
        widths = {float(width.get_object()) for width in _entry(font, "/Widths") or ()} - {0.0}
        return bitmap_signs(drawings, widths)
    codes = [code for code in codes if names[code].upper().endswith((str(code), f"{code:02X}"))]
    return {} if _MATH_FONT.search(family) else {code: chr(code) for code in codes if 32 <= code < 127}


def _glyph_names(font: Any) -> dict[int, str]:
    encoding = _entry(font, "/Encoding")
    has_base = isinstance(encoding, str) or _entry(encoding, "/BaseEncoding")
    names = {} if has_base else _built_in_names(_entry(font, "/FontDescriptor"))
    code = 0
    for entry in (link.get_object() for link in _entry(encoding, "/Differences") or ()):
        if isinstance(entry, str):
            names[code], code = entry[1:], code + 1
        else:
            code = int(entry)
    return {code: name for code, name in names.items() if 0 <= code < 256 and name != ".notdef"}


def _built_in_names(descriptor: Any) -> dict[int, str]:
    if (program := _entry(descriptor, "/FontFile")) is not None:
        clear = program.get_data().partition(b"eexec")[0]
        return {int(code): name.decode("latin-1") for code, name in _ENCODED.findall(clear)}
    if _entry(program := _entry(descriptor, "/FontFile3"), "/Subtype") == "/Type1C":
        fonts = CFFFontSet()
        try:
            fonts.decompile(io.BytesIO(program.get_data()), None)
            encoding = fonts[0].Encoding
        except Exception:  # one damaged font must not keep the others from being mended
            return {}
        return dict(enumerate(encoding)) if isinstance(encoding, list) else {}
    return {}


def _stated_map(font: Any) -> dict[int, str]:
    stream = _entry(font, "/ToUnicode")
    signs: dict[int, str] = {}
    for kind, body in _SECTION.findall(stream.get_data() if hasattr(stream, "get_data") else b""):
        body = body.removesuffix(b"e")  # of "endbf"
        if kind == b"char":
            signs |= {int(code, 16): _utf16(sign) for code, sign in _CHAR.findall(body)}
            continue
        for first, last, target in _RANGE.findall(body):
            codes = range(int(first, 16), min(int(last, 16), 255) + 1)
            texts = [_utf16(sign) for sign in re.findall(rb"<([\w\s]*)>", target)]
            if target.startswith(b"<") and (start := texts[0]):
                texts = [start[:-1] + chr(ord(start[-1]) + step) for step in range(len(codes))]
            signs |= dict(zip(codes, texts, strict=False))
    return {code: sign for code, sign in signs.items() if code < 256}


def _utf16(digits: bytes) -> str:
    return bytes.fromhex(digits.decode().zfill(4)).decode("utf-16-be", "replace")


def _written_map(signs: dict[int, str]) -> DecodedStreamObject:
    entries = "".join(
        f"1 beginbfchar <{code:02X}> <{sign.encode('utf-16-be', 'replace').hex()}> endbfchar\n"
        for code, sign in signs.items()
    )
    stream = DecodedStreamObject()
    stream.set_data(f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange\n{entries}endcmap".encode())
    return stream
