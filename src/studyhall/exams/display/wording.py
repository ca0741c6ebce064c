"""A question's wording as HTML. It may be Markdown or plain text, and nothing says which.

CommonMark would spoil plain text: it drops indents, rows of stars and backslashes, and renumbers lines.
So a line is shown as it was typed unless `signs` finds good reason to read it otherwise.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from studyhall.exams.display.fences import block_at
from studyhall.exams.display.inline import inline
from studyhall.exams.display.maths import mathml
from studyhall.exams.display.signs import (
    DEFINITION,
    HEADING,
    LETTER,
    MarkupSigns,
    cells,
    is_code,
    opens_table,
    signs_of,
)
from studyhall.web import highlight_code

Block = tuple[Markup, int]
"""With the index of the line that follows it."""

_ITEM = re.compile(r"(?P<indent> {0,3})(?:(?P<bullet>[-*+])|(?P<number>\d{1,3})\.)(?P<gap> {1,3})(?=\S)")
_SENTENCE_ENDS = tuple(".:?!。：？！")
_SAMPLE = re.compile(r"(?:in|out)(?:put)?\d*")
_ASIDE = re.compile(r"\w+/(?:note|caution|advanced)")
_BREAK = re.compile(r"</(?:p|h\d|t[dh]|pre|small)>|<br>")
_DOLLAR = "\ue024"  # a private character. Without its tags, MathML's 10^9 would read 109.
_DEEPEST = 6
_LONGEST_FORMULA = 30


@lru_cache(maxsize=256)  # a page of review cards repeats its question
def wording(text: str, language: str | None = None) -> Markup:
    """`language` is that of the code blocks which name none."""
    lines = _lines(text)
    return _Blocks(lines, signs_of(lines), language or "").drawn()


def gist(text: str) -> str:
    """Its words on one line, without the marks that `wording` reads. A formula stays as it was typed."""
    lines = _lines(text)
    drawn = _Blocks([line.replace("$", _DOLLAR) for line in lines], signs_of(lines), "").drawn()
    return Markup(_BREAK.sub(" ", drawn)).striptags().replace(_DOLLAR, "$")


def option_wording(text: str) -> Markup:
    """An option is too short to show that it is Markdown, and may well be a figure or a program's output."""
    lines = _lines(text)
    return _Blocks(lines, MarkupSigns(), "", fences_only=True).drawn()


def _lines(text: str) -> list[str]:
    return [line.removesuffix("\r").lstrip("\u200b\ufeff") for line in text.split("\n")]


def _tag(name: str, *parts: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(parts))


class _Blocks:
    def __init__(
        self,
        lines: Sequence[str],
        signs: MarkupSigns,
        language: str,
        depth: int = 0,
        *,
        fences_only: bool = False,
    ) -> None:
        self._lines, self._signs, self._language, self._depth = lines, signs, language, depth
        others = (self._heading, self._table, self._list, self._quotation, self._formula, self._definition)
        self._readers = (self._code, *(() if fences_only or depth > _DEEPEST else others))

    def drawn(self) -> Markup:
        parts: list[Markup] = []
        start = at = 0
        while at < len(self._lines):
            if block := next(filter(None, (read(at) for read in self._readers)), None):
                parts += [self._as_typed(self._lines[start:at]), block[0]]
                start = at = block[1]
            else:
                at += 1
        return Markup().join([*parts, self._as_typed(self._lines[start:])])

    def _line(self, at: int) -> str:
        return self._lines[at].rstrip() if 0 <= at < len(self._lines) else ""

    def _within(self, lines: Sequence[str]) -> Markup:
        return _Blocks(lines, self._signs, self._language, self._depth + 1).drawn()

    def _as_typed(self, lines: Sequence[str]) -> Markup:
        if not (filled := [at for at, line in enumerate(lines) if line.strip()]):
            return Markup()
        kept = lines[filled[0] : filled[-1] + 1]
        shown = Markup("\n").join(line if is_code(line) else inline(line, self._signs) for line in kept)
        return Markup('<p class="as-typed">{}</p>').format(shown)

    def _code(self, at: int) -> Block | None:
        if not (block := block_at(self._lines, at)):
            return None
        if _ASIDE.fullmatch(block.label) and self._depth <= _DEEPEST:
            shown = _tag("blockquote", self._within(block.lines))
        else:
            code = highlight_code("\n".join(block.lines).strip("\n"), block.label or self._language or "text")
            caption = _tag("small", block.label) if _SAMPLE.fullmatch(block.label) else ""
            shown = Markup('{}<pre tabindex="0"><code>{}</code></pre>').format(caption, code)
        return self._as_typed([block.before]) + shown + self._as_typed([block.after]), block.end

    def _heading(self, at: int) -> Block | None:
        """Not a comment: one of those has its code right below it, or somewhere near."""
        if not (heading := HEADING.fullmatch(self._line(at))):
            return None
        signs, below, level = self._signs, self._line(at + 1), len(heading["level"])
        if level > 1:
            is_heading = signs.is_markdown and (level > 2 or not is_code(below))
        elif below:
            is_heading = signs.is_markdown and not (
                signs.has_loose_code or self._line(at - 1) or below[0] == "#"
            )
        else:
            introduces = self._line(at + 2).endswith(_SENTENCE_ENDS) and not signs.has_loose_code
            is_heading = not self._line(at - 1) and (signs.is_markdown or introduces)
        return (
            (_tag("h3" if level < 3 else "h4", inline(heading["title"], signs)), at + 1)
            if is_heading
            else None
        )

    def _table(self, at: int) -> Block | None:
        if not opens_table(self._line(at), self._line(at + 1)):
            return None
        end = at + 2
        while "|" in self._line(end):
            end += 1

        def row(tag: str, line: str) -> Markup:
            return _tag("tr", *(_tag(tag, inline(cell, self._signs)) for cell in cells(line)))

        head = _tag("thead", row("th", self._lines[at]))
        body = _tag("tbody", *(row("td", line) for line in self._lines[at + 2 : end]))
        return Markup('<table tabindex="0">{}{}</table>').format(head, body), end

    def _item(self, at: int) -> re.Match[str] | None:
        line, signs = self._line(at), self._signs
        if not (item := _ITEM.match(line)) or signs.is_markdown:
            return item
        words = line[item.end() :]
        is_plain = item["gap"] == " " and LETTER.search(words) and not signs.has_loose_code
        if item["number"]:
            return item if is_plain and signs.has_marks else None
        return item if is_plain and item["bullet"] not in (words[0], words[-1]) else None

    def _list(self, at: int) -> Block | None:
        """Numbers must count up by one, so that the list shows those that were typed."""
        if not (first := self._item(at)):
            return None
        items: list[list[str]] = []
        while (item := self._item(at)) and item["bullet"] == first["bullet"]:
            if item["number"] and item["number"] != str(int(first["number"]) + len(items)):
                break
            if not any(character.isalnum() or character == "`" for character in self._line(at)[item.end() :]):
                break
            end, margin = at + 1, " " * (len(item["indent"]) + 2)
            while end < len(self._lines) and (not self._line(end) or self._lines[end].startswith(margin)):
                end += 1
            rest = [line[: item.end()].lstrip() + line[item.end() :] for line in self._lines[at + 1 : end]]
            items.append([self._lines[at][item.end() :], *rest])
            at = end
        if len(items) < (1 if self._signs.is_markdown else 2):
            return None
        drawn = Markup().join(_tag("li", self._within(lines)) for lines in items)
        if first["bullet"]:
            return _tag("ul", drawn), at
        return Markup('<ol start="{}">{}</ol>').format(first["number"], drawn), at

    def _quotation(self, at: int) -> Block | None:
        if not (self._signs.is_markdown and self._line(at).startswith("> ")):
            return None
        end = at
        while self._line(end)[:2] in ("> ", ">"):
            end += 1
        return _tag("blockquote", self._within([line[2:] for line in self._lines[at:end]])), end

    def _formula(self, at: int) -> Block | None:
        """One that takes several lines."""
        if not self._line(at).startswith("$$") or self._line(at).count("$") != 2:
            return None
        last = next((end for end in range(at + 1, at + _LONGEST_FORMULA) if "$" in self._line(end)), at)
        whole = re.fullmatch(r"\$\$([^$]{1,3000})\$\$", "\n".join(self._lines[at : last + 1]).rstrip())
        drawn = mathml(whole[1], is_block=True) if whole and re.search(r"[\\^_=]", whole[1]) else None
        return (drawn, last + 1) if drawn else None

    def _definition(self, at: int) -> Block | None:
        found = DEFINITION.fullmatch(self._line(at))
        is_used = found and (self._signs.addresses or {}).get(found["name"].lower()) == found["address"]
        return (Markup(), at + 1) if is_used else None
