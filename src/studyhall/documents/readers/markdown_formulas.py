"""Rules for markdown-it that keep formulas and operators from being taken for markup."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis

_LITERAL = re.compile(
    r"_{3,}|__[a-z]+(?:_[a-z]+)*__|\$\$[^$]{1,2000}\$\$|\$(?=\S)[^$\n]{1,300}(?<=\S)\$(?!\d)"
    r"|\\begin\{([a-z]+\*?)\}[^`]{1,2000}?\\end\{\1\}"
)
_BRACKETED = re.compile(r"\\\(([^`]{1,300}?)\\\)|\\\[([^`]{1,2000}?)\\\]")
# Editors also put a backslash before ordinary brackets, and then before other punctuation too.
_OF_TEX = re.compile(r"[\w)}\]]\s*(?:\*\*?|[\^=+<>-])\s*[\w({\\]|\b[A-Za-z]_[\w{]|\\[A-Za-z]{2}")
_OF_PROSE = re.compile(r"\\[_*+.#-]|\]\(|[(\[]\*|\s\*+\w|(?<![\\\w])[A-Za-z]{4}(?![^{}]*\})")
_OPENING = re.compile(r"\\\[|\\begin\{[a-z]+\*?\}")
_MOST_LINES = 60
_BEFORE_OPERATOR = re.compile(r"[0-9A-Za-zΑ-ω)\]²³]")
_OPERATOR = re.compile(r"(?!(?<=[)\]])\*\*[A-Z][a-z]{2})\*")  # but not `(1)**Term**`
_AFTER_OPERATOR = re.compile(r"[0-9A-Za-zΑ-ω(√]|\[(?![^\]]{0,200}\]\()|-[0-9A-Za-z]")
_IN_BOLD = re.compile(r"(?<![0-9A-Za-z*)\]])\*{2,3}[^\s*][^*=]*$")


def keep_formulas(parser: MarkdownIt) -> None:
    ends = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("lheading", "formula", _displayed, {"alt": ends})
    parser.inline.ruler.before("escape", "literal", _literal)
    parser.inline.ruler.at("emphasis", _emphasis)


def _displayed(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The lines of a formula are one paragraph, even if they begin with `-` or `=`."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    first = line(start).strip()
    if opening := _OPENING.match(first):
        closing = opening[0].replace("[", "]").replace("begin", "end")
        is_open = closing not in first
    else:
        closing, is_open = "$$", first.count("$$") == 1 and "$$" in (first[:2], first[-2:])
    if not is_open or state.is_code_block(start):
        return False
    for last in range(start + 1, min(end, start + _MOST_LINES)):
        if state.isEmpty(last) or "`" in line(last):
            return False
        if closing in line(last):
            break
    else:
        return False
    if not silent:
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = "\n".join(map(line, range(start, last + 1))), []
        state.push("paragraph_close", "p", -1)
        state.line = last + 1
    return True


def _literal(state: StateInline, silent: bool) -> bool:
    """Blanks (`____`), names such as `__init__` and formulas are not emphasis."""
    found = _LITERAL.match(state.src, state.pos, state.posMax)
    if found is None:
        found = _BRACKETED.match(state.src, state.pos, state.posMax)
        if found is None or not _OF_TEX.search(found[0]) or _OF_PROSE.search(found[0]):
            return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Stars between two operands multiply. They may only end bold text, as in `**A**synchronous`."""
    start, known = state.pos, len(state.delimiters)
    follows_operand = _BEFORE_OPERATOR.match(state.pending[-1:]) and _OPERATOR.match(state.src, start)
    if not emphasis.tokenize(state, silent):
        return False
    if follows_operand and _AFTER_OPERATOR.match(state.src, state.pos):
        bold = _IN_BOLD.search(state.src, max(start - 80, 0), start) if state.pos - start > 1 else None
        is_power = state.src[state.pos] in "-0123456789" and " " in (bold[0] if bold else "")
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = False, delimiter.close and bold is not None and not is_power
    return True
