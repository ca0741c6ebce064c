"""Brings a sheet's own way of numbering its answers to a usual one."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from studyhall.exams.papers.labels import ANSWER_LABEL, leading_number, section_of
from studyhall.exams.papers.lines import Line
from studyhall.exams.sheets.numbers import QuestionIndex

_STRONG = re.compile(r"(#{0,6} ?)(\*\*|__)(?=\S)(.{1,300}?)\2")
_PREFIXED = re.compile(r"([^\W\d]{1,10}[ .#-]?)(\d{1,3})\s?(?:[:：、)）]|[.．](?!\d)|$)")


def without_stars(line: Line) -> Line:
    """`**1.** B` is pasted into plain text and Word as it was written for Markdown."""
    found = _STRONG.match(line.text) if line.fence is None else None
    number = leading_number(found[3]) if found else None
    if found and ((number and (number.style or found[3].isdigit())) or ANSWER_LABEL.fullmatch(found[3])):
        return replace(line, text=found[1] + found[3] + line.text[found.end() :], looks="")
    return line


def renumbered(lines: list[Line], index: QuestionIndex, *, markdown: bool) -> list[Line] | None:
    """None unless the numbers had to be worked out."""
    rows = [row for row, line in enumerate(lines) if line.fence is None and line.text[:1].strip()]
    numbers = {row: n for row in rows if (n := leading_number(lines[row].text)) and n.style}
    heads = _prefixed(lines, [row for row in rows if row not in numbers], index)
    if len(heads) <= max(1, len({n.value for n in numbers.values()})) or min(heads) > min(numbers or heads):
        is_lazy = all(n.value == "1" and lines[row].text[0] == "1" for row, n in numbers.items())
        heads = _counted(lines, numbers) if markdown and is_lazy else {}
    changed = {row: replace(lines[row], text=text) for row, text in heads.items() if text != lines[row].text}
    if not changed or len(index.questions) < 2:
        return None
    return [changed.get(row, line) for row, line in enumerate(lines)]


def _prefixed(lines: list[Line], rows: list[int], index: QuestionIndex) -> dict[int, str]:
    """The lines that open with one and the same word before a question's number, as in `T1:` and `T2:`."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for row in rows:
        if (found := _PREFIXED.match(lines[row].text)) and index.named(found[2]) is not None:
            series[found[1].lower()][row] = f"Q{found[2]}: {lines[row].text[found.end() :].lstrip()}"
    series.pop("section ", None)
    return max(series.values(), key=len, default={})


def _counted(lines: list[Line], items: Collection[int]) -> dict[int, str]:
    """Markdown shows a list as 1, 2, 3 though each item is typed `1.`."""
    heads, count = {}, 0
    for row, line in enumerate(lines):
        if row in items:
            count += 1
            heads[row] = f"{count}{line.text[1:]}"
        elif line.fence is None and section_of(line.text):
            count = 0
    return heads
