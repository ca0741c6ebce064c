"""How a formula is spelt on one line, whichever format it came from: `(a+b)/2`, `2^(k-1)`, `overline(A)`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

_LETTER = "A-Za-zΑ-ω"
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[{_LETTER}]+|[^\w\s]")
_FACTOR = re.compile(rf"(?:{_NUMBER}|\w)(?:[_^](?:{_NUMBER}|\w))*!?")
_OPERAND = re.compile(rf"[0-9{_LETTER}√∑∏∫]")
_ACCENTS = {
    "overline": "\u0304\u0305\u033f¯‾ˉ―", "underline": "\u0332_", "hat": "\u0302^ˆ", "tilde": "\u0303~˜",
    "vec": "\u20d7\u20d1→", "dot": "\u0307˙", "ddot": "\u0308¨", "dddot": "\u20db", "check": "\u030cˇ",
    "breve": "\u0306˘", "acute": "\u0301´", "grave": "\u0300`", "overbrace": "⏞︷", "underbrace": "⏟︸",
}  # fmt: skip
_ACCENT_NAMES = {sign: name for name, signs in _ACCENTS.items() for sign in signs}
# Slides store a formula's letters as slanted characters of their own, and MathML has unseen operators.
_PLAIN = {
    point: unicodedata.normalize("NFKC", chr(point))
    for first, last in ((0x1D400, 0x1D49B), (0x1D6A8, 0x1D755), (0x1D7CE, 0x1D7D7), (0x210E, 0x210E))
    for point in range(first, last + 1)
} | {0x2061: " ", 0x2062: "", 0x2063: ",", 0x2064: " ", 0x2212: "-"}


class Term(NamedTuple):
    text: str
    shape: Literal["closed", "open", "named", "fraction", "stack"] = "closed"
    """What its neighbours must mind. An open one would swallow a letter after it, a named one before it."""


def letters(text: str) -> Term:
    return Term(text.translate(_PLAIN))


def row(terms: Iterable[Term]) -> Term:
    """Terms side by side, parted wherever they would otherwise read as one."""
    found = [term for term in terms if term.text]
    if len(found) == 1:
        return found[0]
    texts: list[str] = []
    for index, (text, shape) in enumerate(found):
        before = texts[-1][-1] if texts else ""
        after = found[index + 1].text[0] if index + 1 < len(found) else ""
        is_crowded = (
            _OPERAND.match(before) or _OPERAND.match(after) or before in (*")/÷",) or after in (*"(/!",)
        )
        if shape in ("fraction", "stack") and is_crowded:
            text = f" ({text})" if before.isdigit() else f"({text})"
        elif shape == "named" and _OPERAND.match(before):
            text = " " + text
        elif shape == "open" and _OPERAND.match(after):
            text += " "
        texts.append(text)
    return Term("".join(texts), "open" if found and found[-1].shape == "open" else "closed")


def script(sign: str, text: str) -> str:
    """`^2` or `_(i+1)`."""
    text = text.strip()
    if sign == "^" and not text.strip("′″‴'°"):
        return text
    return text and sign + (text if _TOKEN.fullmatch(text) or _is_bracketed(text) else f"({text})")


def scripted(base: Term, below: str = "", above: str = "") -> Term:
    is_compound = base.shape in ("fraction", "stack") or (base.shape == "open" and above and "^" in base.text)
    text = f"({base.text})" if is_compound or base.text.startswith("√") else base.text
    return Term(text + script("_", below) + script("^", above), "open")


def prescripted(base: Term, below: str, above: str) -> Term:
    return Term(f"({script('_', below)}{script('^', above)}){base.text}")


def fraction(above: str, below: str) -> Term:
    return Term(f"{_factor(above)}/{_factor(below)}", "fraction")


def stack(above: str, below: str) -> Term:
    """One above the other with no line between."""
    return Term(f"{above.strip()}, {below.strip()}", "stack")


def fenced(opening: str, inside: Term, closing: str) -> Term:
    if inside.shape == "stack" and (opening, closing) == ("(", ")"):
        return named("C", inside.text)
    return Term(opening + inside.text + closing)


def root(radicand: str, degree: str = "") -> Term:
    if degree.strip() not in ("", "2"):
        bare = radicand.strip()
        return named("root", f"{degree.strip()}, {bare[1:-1] if _is_bracketed(bare) else bare}")
    return Term("√" + (f"({radicand})" if "^" in radicand else _factor(radicand)), "open")


def is_accent(sign: str) -> bool:
    return sign in _ACCENT_NAMES


def accented(sign: str, text: str) -> Term:
    """By name, since a bar over `AB` is not a bar over each letter."""
    return named(_ACCENT_NAMES[sign], text) if is_accent(sign) else Term(_factor(text) + sign)


def named(name: str, argument: str) -> Term:
    return Term(f"{name}({argument.strip()})", "named")


def grid(rows: Iterable[Iterable[str]]) -> Term:
    return Term("; ".join(", ".join(filter(None, (cell.strip(" ,") for cell in cells))) for cells in rows))


def _factor(text: str) -> str:
    text = text.strip()
    return text if _FACTOR.fullmatch(text) or _is_bracketed(text) else f"({text})"


def _is_bracketed(text: str) -> bool:
    """`(a+b)` is, and `(a)+(b)` is not."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth <= 0:
            return character == ")" and index == len(text) - 1 > 0
    return False
