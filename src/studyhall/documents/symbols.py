"""Symbol fonts put their own signs at the codes of ordinary characters, or at those codes plus U+F000."""

import re
from functools import lru_cache


def _table(stretches: dict[str, str]) -> dict[int, str]:
    """Each stretch of signs starts at its key's code."""
    return {ord(first) + at: sign for first, signs in stretches.items() for at, sign in enumerate(signs)}


_SYMBOL = _table(
    {
        " ": " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        "`": "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
        "\xa0": " ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        "\xe0": "◊⟨®©™∑⎛⎜⎝⌈⎢⌊⎧⎨⎩⎪",  # the corners of tall brackets are how floors and ceilings are typed
        "\xf1": "⟩∫⌠⎮⌡⎞⎟⎠⌉⎥⌋⎫⎬⎭",
    }
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _table(
        {
            "J": "☺😐☹",
            "o": "☐☐☐☐",
            "x": "☒",
            "\x80": "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
            "\xa1": "○",
            "\xa8": "☐",
            "\xab": "★",
            "\xdf": "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇐⇒⇑⇓⇔⇕",
            "\xfb": "✗✓☒☑",
        }
    ),
    "wingdings2": _table({"O": "✗✓☒☑☒☒", "i": "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", "\xa3": "☐"}),
    "wingdings3": _table({"!": "←→↑↓↖↗↙↘", "f": "←→↑↓↖↗↙↘↔↕"}),
    "webdings": _table({"a": "✓", "c": "☐", "r": "✗"}),
    "mtextra": _table({"I": "∩", "K": "…⋯⋮⋰⋱", "U": "∪", "a": "↦", "h": "ℏ", "l": "ℓ∓", "o": "∘"}),
}
_NAME = re.compile(r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|mtextra)(?:mt|regular|bold|italic)*")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_ANY_CODE = re.compile("[!-\x9f\xa1-\xff\uf020-\uf0ff]")
# Pasted text has lost its font. These are Office's bullets, and the signs that it takes from Wingdings.
_BULLET = re.compile("(?m)^([ \t]*)[\uf06c\uf06e\uf075\uf076\uf0a7\uf0b2\uf0b7\uf0d8\uf0fc](?=\\s+[^\\s=])")
_PASTED = _SYMBOL | {code: _FONTS["wingdings"][code] for code in b"JL\xdf\xe0\xe7\xe8\xf0\xf3\xfc\xfd\xfe"}


def is_symbol_font(font: str) -> bool:
    return _signs(font) is not None


def in_font(text: str, font: str) -> str:
    """What `text` shows in `font`. A picture that has no character becomes a bullet."""
    if (signs := _signs(font)) is None:
        return text
    return _ANY_CODE.sub(lambda found: signs.get(ord(found[0]) & 0xFF, "•"), text)


def in_fonts(text: str, *, plain: str, accented: str, private: str) -> str:
    """Office gives a run one font for ASCII, one for the rest of Latin-1, and one for private codes."""
    private = next(filter(is_symbol_font, (private, accented, plain)), "")

    def sign(found: re.Match[str]) -> str:
        return in_font(found[0], plain if found[0].isascii() else accented if found[0] <= "\xff" else private)

    return _ANY_CODE.sub(sign, text) if private else text


def without_font(text: str) -> str:
    """The likeliest signs for codes whose font is not known."""
    if not _PRIVATE.search(text):
        return text
    return _PRIVATE.sub(lambda found: _PASTED.get(ord(found[0]) & 0xFF, "•"), _BULLET.sub(r"\1•", text))


@lru_cache(maxsize=256)
def _signs(font: str) -> dict[int, str] | None:
    name = _NAME.fullmatch(re.sub(r"[\s,'\"-]", "", font.lower()))
    return _FONTS[name[1]] if name else None
