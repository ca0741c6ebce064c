"""Keeps GCC from putting its own `strlen` in the place of a program's."""

import re
from collections.abc import Iterable

_NO_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|#(?:\\\r?\n|[^\n])*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){0,4}'""", re.S
)
_DEFINITION = re.compile(
    r"\b(?!(?:if|for|while|switch|catch|main)\b)([a-z][a-z0-9_]{1,15})\s{0,9}"
    r"\((?:[^(){};]|\([^(){};]{0,200}\)){0,400}\)(?:\s|noexcept|throw ?\(\)){0,200}"
    r"(?:\{|(?:const|int|char|long|double)\b)"  # the oldest style declares its parameters here
)
_MOST_FUNCTIONS = 1000


def no_builtins(sources: Iterable[str]) -> list[str]:
    """Flags for the functions that these define. A program that forgets `math.h` relies on the others."""
    names = dict.fromkeys(name for text in sources for name in _DEFINITION.findall(_NO_CODE.sub(" ", text)))
    return [f"-fno-builtin-{name}" for name in list(names)[:_MOST_FUNCTIONS]]
