"""Which lines of Markdown are code, by the parser that renders them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick
from markdown_it.token import Token

_FENCE = "```"
_TAG = re.compile(r"<(pre|code)(?![\w-])", re.IGNORECASE)


class _Mark(NamedTuple):
    """Backticks or a tag in a block of prose. Lines count from the block's first."""

    first: int
    last: int
    closer: str | None
    """What must follow, if it is still open."""
    rest: str = ""
    """What follows it on its line."""


@dataclass(frozen=True)
class CodeLines:
    numbers: set[int]
    settled: int
    """How many lines, from the first, no further line can turn into code."""


def _marking(state: StateInline, silent: bool) -> bool:
    """The parser's rule for backticks, noting where they are, which its tokens do not say."""
    start, tokens = state.pos, len(state.tokens)
    matched, tag = backtick(state, silent), _TAG.match(state.src, start)
    if (matched or tag) and not silent:
        first, last = (state.src.count("\n", 0, position) for position in (start, state.pos))
        if tag:
            mark = _Mark(first, first, f"</{tag[1].lower()}", state.src[start:].partition("\n")[0].lower())
        else:
            mark = _Mark(first, last, None if len(state.tokens) > tokens else state.src[start : state.pos])
        state.env["marks"].append(mark)
    return matched


# As `web.markup` parses, but the prose is parsed apart, and only where it may hold code.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "inline"])
_PARSER.inline.ruler.at("backticks", _marking)


def ends_in_block(markdown: str) -> bool:
    """Whether the last line is in a fenced or an indented block."""
    if not any(sign in markdown for sign in (_FENCE, "~~~", "    ", "\t")):
        return False
    blocks = (token for token in _PARSER.parse(markdown) if token.type in ("fence", "code_block"))
    return any(markdown.count("\n") in range(*token.map or [0]) for token in blocks)


def code_lines(markdown: str) -> CodeLines:
    """Blocks, and spans of several lines. Also what is marked as a block though the parser takes it for
    prose: HTML's `pre` and `code`, and a fence that does not begin its line. Lines must end in `\\n`.
    """
    lines = markdown.removesuffix("\n").lower().split("\n")
    numbers: set[int] = set()
    settled, marked_until = len(lines), -1
    for token in _PARSER.parse(markdown):
        start, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            numbers.update(range(start, end))
        for mark in _marks(token):
            first = start + mark.first
            if mark.closer is None:
                numbers.update(range(first, start + mark.last + 1) if mark.last > mark.first else ())
            elif mark.closer in ("`", "``"):
                settled = min(settled, first) if end >= len(lines) else settled
            elif mark.closer in mark.rest:
                numbers.update([first] if mark.closer == "</pre" else ())
            elif first > marked_until:
                closers = (number for number in range(first + 1, len(lines)) if mark.closer in lines[number])
                marked_until = next(closers, len(lines) - 1)
                numbers.update(range(first, marked_until + 1))
    return CodeLines(numbers, settled)


def _marks(token: Token) -> Iterator[_Mark]:
    if token.type == "inline" and ("`" in token.content or "<" in token.content):
        marks: list[_Mark] = []
        _PARSER.inline.parse(token.content, _PARSER, {"marks": marks}, [])
        yield from marks
