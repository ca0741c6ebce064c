"""The two languages, and telling which one a text or a locale is in."""

import re
from typing import Literal

Language = Literal["zh", "en"]
LANGUAGES: tuple[Language, ...] = ("zh", "en")

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
"""The Chinese characters, as the inside of a regular expression's character class."""

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile("[A-Za-z]+")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_QUOTED = re.compile(r'"[^"\n]*"|“[^”\n]*”')
_WORDS_PER_CHARACTER = 8


def language_of(text: str, default: Language = "en") -> Language:
    """The language a person wrote in. Chinese about code is full of English words, so a little is enough."""
    for prose in (_QUOTED.sub(" ", _CODE.sub(" ", text)), text):
        characters, words = len(_HAN.findall(prose)), len(_WORD.findall(prose))
        if characters or words:
            return "zh" if characters * _WORDS_PER_CHARACTER >= words else "en"
    return default


def language_of_locale(locale: str) -> Language:
    """The language for a locale name (`zh_CN.UTF-8`) or an `Accept-Language` header."""
    known = re.search(r"(?:^|,)\s*(zh|en)(?![a-z])", locale.lower())
    return "zh" if known and known[1] == "zh" else "en"
