"""CodeRunner's ways of comparing output, other than plain equality, as checkers."""

import re

_NEARLY_EQUAL = r"""import re


def reduced(text):
    lines = (re.sub(r"[ \t]{2,}", " ", line.rstrip()) for line in text.lower().split("\n"))
    return [line for line in lines if line]


def check(output, expected):
    return reduced(output) == reduced(expected)
"""
_MATCHES = """import re


def check(output, expected):
    return bool(re.search(expected.rstrip(), output, re.MULTILINE | re.DOTALL | re.ASCII))
"""
CHECKERS = {"": None, "EqualityGrader": None, "NearEqualityGrader": _NEARLY_EQUAL, "RegexGrader": _MATCHES}


def is_shared_pattern(pattern: str) -> bool:
    """Whether Python reads it as PHP does."""
    if len(pattern) > 20_000 or re.search(r"\[:\^?[a-z]+:\]|\\Z", pattern):
        return False
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError):
        return False
    return True
