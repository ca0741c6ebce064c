"""TeX's bitmap fonts only number their glyphs. Their shapes show whether they are letters or other signs."""

import re
from collections.abc import Mapping
from string import ascii_letters, digits

_BOUNDS = re.compile(rb"(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)\s+d1")
_ALPHANUMERIC = {ord(character): character for character in ascii_letters + digits}
_PUNCTUATION = {ord(sign): sign for sign in "!#$%&'()*+,-./:;=?@[]"}
# Where TeX's two text encodings differ.
_OT1 = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl"], 11)) | {34: "”", 92: "“", 123: "–", 124: "—"}
_T1 = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl"], 27)) | {16: "“", 17: "”", 21: "–", 22: "—"}
_ASCII = {code: chr(code) for code in range(33, 127)}
_LATIN = {code: chr(code) for code in range(0xC0, 0xFF) if code not in (0xD7, 0xDF, 0xF7)} | {0xFF: "ß"}


def bitmap_signs(drawings: Mapping[int, bytes], widths: set[float]) -> dict[int, str]:
    """What can be told of the codes, from the commands that draw each."""
    shapes = {
        _ALPHANUMERIC[code]: [float(edge) for edge in bounds.groups()]
        for code, drawing in drawings.items()
        if code in _ALPHANUMERIC and (bounds := _BOUNDS.search(drawing[:200]))
    }
    if not all(_stands_as(character, *edges) for character, edges in shapes.items()):
        return {}
    if len(widths) == 1 and len(drawings) > 3:  # a typewriter's
        return _ASCII
    if not shapes:
        return {}
    if not drawings.keys() & set(b"(),-.!'"):  # it may be the italic of formulas, with its own punctuation
        return _ALPHANUMERIC
    if drawings.keys() & {11, 12, 13, 14, 15}:
        return _ALPHANUMERIC | _PUNCTUATION | _OT1
    is_t1 = any(code > 127 or code in _T1.keys() - {16} for code in drawings)
    return _ASCII | _T1 | _LATIN if is_t1 else _ALPHANUMERIC | _PUNCTUATION


def _stands_as(character: str, left: float, bottom: float, right: float, top: float) -> bool:
    """Brackets and roots hang below the line, a prime floats, and relations are wider than digits."""
    height = top - bottom
    if character in digits and height < 1.1 * (right - left):
        return False
    return -0.06 * height <= -bottom <= (0.5 if character in "fgjpqyJQ" else 0.15) * height
