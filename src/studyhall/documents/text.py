"""Bytes to text, and look-alike characters to ordinary ones."""

import re
import unicodedata

import chardet

from studyhall.core.errors import Refused
from studyhall.documents.symbols import without_font

# Without this list, short GBK texts are read as Korean or Big5, and with cp1252 in it, as that.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]

# Unicode gives most of the CJK Radicals Supplement no decomposition, yet fonts map these characters to it.
_RADICALS = dict(
    zip(
        "⺁⺇⺌⺎⺏⺐⺒⺓⺔⺕⺖⺘⺙⺛⺜⺝⺞⺠⺡⺢⺣⺤⺦⺨⺩⺫⺬⺭⺯⺰⺱⺹⺺⺼⺽⺾⺿⻀⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻌⻍⻎⻏⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
        "厂几小兀尣尢巳幺彑彐忄扌攵旡日月歺民氵氺灬爫丬犭王罒示礻糹纟罓耂肀月臼艹艹艹虎衤覀西见角角讠贝足车辶辶辶阝钅長镸长门阝雨青韦页风飞食食飠饣首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
        strict=True,
    )
)
_COMPATIBLE = [(0x2E80, 0x2FD5), (0xF900, 0xFAD9), (0xFB00, 0xFB06)]  # radicals, duplicates, ligatures
_LOOK_ALIKES = {
    point: _RADICALS.get(chr(point)) or unicodedata.normalize("NFKC", chr(point))
    for first, last in _COMPATIBLE
    for point in range(first, last + 1)
}
_MONOSPACE = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)(?<!en)code(?!c)|cmtt|sftt|nimbusmon|cascadia",
    re.IGNORECASE,
)
_CONTROLS = [point for point in range(0x20) if chr(point) not in "\t\n"]
_PROSE = _LOOK_ALIKES | dict.fromkeys([*_CONTROLS, 0xAD, 0x200B, 0x2060, 0xFEFF], "") | {0xA0: " "}
_PASTED_MINUS = re.compile("(?<![0-9])\xad(?=[0-9])")  # copied from a PDF: no word is broken there
_HYPHENATION = re.compile(r"(?<=[^\W\d]{2})\xad(?=[^\W\d]{2})")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""What no Word or Excel file can hold."""


def decode_text(name: str, data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, GBK or Windows-1252, with `\\n` for every line end."""
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    try:
        text = data.decode(found["encoding"] or "cp1252")
    except UnicodeError:
        raise Refused("documents.not_text", name=name) from None
    if "\0" in text:
        raise Refused("documents.not_text", name=name)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """Prose with ordinary characters. Quotes, full-width forms and spacing stay as they were typed."""
    return _PASTED_MINUS.sub("-", without_font(text)).translate(_PROSE)


def with_drawn_hyphens(text: str) -> str:
    """Office draws U+00AD. Only within a word did it come from a page that would not have."""
    return _HYPHENATION.sub("", text).replace("\xad", "-")


def is_monospace(font: str) -> bool:
    return _MONOSPACE.search(font) is not None


def line_joint(before: str, after: str) -> str:
    """What stands between the ends of a wrapped line: Chinese has no space there."""
    return "" if any(unicodedata.east_asian_width(end) in "WF" for end in before[-1:] + after[:1]) else " "
