"""The blanks in a question's line, and the answers that a teacher typed into them."""

import re
import unicodedata
from dataclasses import replace

from studyhall.exams.papers.lines import COLOURED, UNDERLINED, Line

GAP = "____"
_FILLER = "_＿ \t\u3000\xa0"
_TYPED_INTO = re.compile(
    r"(?<![_`])(_{2,}+)(?=[^_]{0,30}[^\W_])([^\s_,，、;；](?:[^_,，、;；。]{0,28}[^\s_,，、;；])?)_{2,}+(?!`)"
)
_BRACKETS = re.compile(r"（([^（）]{0,80})）|\((\s+)\)")
_NUMBERED = re.compile(
    r"(?<![_＿])[_＿]{2,}+ ?(?:[(（\[【](\d{1,2})[)）\]】]|([①-⑳]|\d{1,2})) ?[_＿]{2,}+|【(\d{1,2})】"
)


def numbered_gaps(lines: list[Line]) -> list[Line]:
    """With `(1)____` for `___(1)___`, if the numbers count the gaps and so are not their answers."""

    def number(gap: re.Match[str]) -> str:
        return unicodedata.normalize("NFKC", gap[gap.lastindex or 0])

    plain = [line.text.replace(r"\_\_", "__") for line in lines]  # Markdown's escapes
    gaps = [gap for text in plain for gap in _NUMBERED.finditer(text)]
    if [number(gap) for gap in gaps] != [str(count + 1) for count in range(len(gaps))]:
        return lines
    if len(gaps) == 1 and gaps[0][2] == "1":
        return lines
    texts = [_NUMBERED.sub(lambda gap: f"({number(gap)}){GAP}", text) for text in plain]
    return [
        line if text == line.text else replace(line, text=text, looks="")
        for line, text in zip(lines, texts, strict=True)
    ]


def take_gaps(line: Line, *, brackets: bool) -> tuple[str, list[str]]:
    """The line with `____` for each blank, and what stood in each. `brackets` lets `（ ）` be a blank."""
    spans = sorted([*_styled(line), *_typed_into(line), *(_bracketed(line) if brackets else ())])
    spans = _joined(line.text, spans) or [found.span() for found in _typed(line.text)]
    text, answers, cursor = "", [], 0
    for start, end in spans:
        inside = line.text[start:end].strip(_FILLER)
        stop = "。" if inside.endswith("。") else ""
        inside = inside.removesuffix("。").strip(_FILLER)
        answers.append(inside[1:-1].strip() if inside[:1] + inside[-1:] == "（）" else inside.strip("， "))
        text, cursor = text + line.text[cursor:start] + GAP + stop, end
    return text + line.text[cursor:], answers


def _typed(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[_＿]{3,}(?:\s+[_＿]+)*", text))


def _typed_into(line: Line) -> list[tuple[int, int]]:
    """`___def___`, but neither `__init__` nor the word between two blanks."""
    return [
        found.span()
        for found in _TYPED_INTO.finditer(line.text if line.fence is None else "")
        if (
            len(found[1]) > 2
            if found[2].isascii() and found[2].isidentifier()
            else len(found[1]) < 3 or found[2].isascii()
        )
    ]


def _styled(line: Line) -> list[tuple[int, int]]:
    spans = [found.span() for found in re.finditer(f"{UNDERLINED}+", line.looks)]
    for found in re.finditer(f"{COLOURED}+", line.looks):
        before, after = line.text[: found.start()].rstrip(), line.text[found.end() :].lstrip()
        if before.endswith(("_", "＿")) and after.startswith(("_", "＿")):
            spans.append((len(before), len(line.text) - len(after)))
    return spans


def _bracketed(line: Line) -> list[tuple[int, int]]:
    return [
        found.span()
        for found in _BRACKETS.finditer(line.text)
        if not (found[1] or "").strip() or COLOURED in line.looks[found.start() + 1 : found.end() - 1]
    ]


def _joined(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Spans that touch, and the underscores around them, are one blank."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted([*spans, *(found.span() for found in _typed(text))]) if spans else ():
        start, end = len(text[:start].rstrip("_＿")), len(text) - len(text[end:].lstrip("_＿"))
        if joined and not text[joined[-1][1] : start].strip():
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined
