"""What would work here and go wrong on another supported Python."""

import re

from studyhall.core.messages import PACKAGE_ROOT


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, and so on Debian 12, `(?:a|b)*+` can match wrongly. Write `(?>(?:a|b)*)`."""
    possessive = re.compile(r"(?<![\\(])\)(?:[*+?]|\{[\d,]+\})\+")
    sources = [*PACKAGE_ROOT.rglob("*.py"), *PACKAGE_ROOT.rglob("*.toml")]
    assert [path.name for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []
