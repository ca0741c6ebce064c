"""Blocks of code between fences, however the fences were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_OPENING = re.compile(
    r"(?P<before>(?:[^`~]{0,30}?[.:：、)）题\d])?)(?P<margin>[ \t]{0,40})"
    r"(?P<fence>`{3,}|~{3,4}(?=\s*$)|~{3,}(?=\s?[a-z][\w+#/-]*\s*$)|[·｀]{3}(?=[a-z+]+\s*$))(?P<info>[^`]*)"
)
_LABEL = re.compile(r"\{?([A-Za-z][\w+#./-]{0,30})\}?(?:\s+(?:\{[\d, -]*\}|\w+=\"[^\"]*\"))?", re.ASCII)
_BY_A_CHINESE_KEYBOARD = str.maketrans("·｀", "``")


@dataclass(frozen=True)
class FencedBlock:
    label: str
    lines: list[str]
    before: str
    after: str
    """Words on the lines of the fences, outside them."""
    end: int
    """The index of the line that follows."""


def block_at(lines: Sequence[str], start: int) -> FencedBlock | None:
    """One that is left open takes all that follows, unless its fence may be a row of a figure."""
    if not (opening := _OPENING.fullmatch(lines[start])):
        return None
    fence, info = opening["fence"].translate(_BY_A_CHINESE_KEYBOARD), opening["info"].strip()
    label = _LABEL.fullmatch(info)
    margin = 0 if opening["before"] else len(opening["margin"])
    code = [info] if info and not label else []
    after, end = "", len(lines)
    for at in range(start + 1, len(lines)):
        line = lines[at][:margin].lstrip() + lines[at][margin:]
        bare = line.strip()
        if bare.startswith(fence) or (fence == "```" and bare.translate(_BY_A_CHINESE_KEYBOARD) == fence):
            after, end = bare[len(fence) :].lstrip(fence[0]).strip(), at + 1
            break
        code.append(line)
    else:
        if fence[0] == "~" and not info:
            return None
    return FencedBlock(label[1].lower() if label else "", code, opening["before"], after, end)


def outside_fences(lines: Sequence[str]) -> Iterator[str]:
    """With an empty line for each block."""
    at = 0
    while at < len(lines):
        block = block_at(lines, at)
        yield "" if block else lines[at]
        at = block.end if block else at + 1
