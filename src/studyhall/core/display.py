"""Fitting a user's text into the place where it is shown."""

import re
from unicodedata import east_asian_width

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-]|&(?=#?\w+;)")


def width(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def shortened(text: str, most: int) -> str:
    """At most `most` characters, the last of which shows if some were cut."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def one_line(text: str, most: int = 200) -> str:
    return shortened(" ".join(text.split()), most)


def plain(text: str) -> str:
    """One line that Markdown shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
