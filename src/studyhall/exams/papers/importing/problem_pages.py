"""Problems as an online judge such as PTA prints them: their numbers, bylines and limits."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from studyhall.exams.papers.importing.line_cues import answer_start
from studyhall.exams.papers.importing.sample_blocks import sample_rows
from studyhall.exams.papers.labels import POINTS_NOTE, leading_number, section_of
from studyhall.exams.papers.lines import Line

_LABEL = re.compile(r"(?:#{1,6} +)?[A-Z]?\d{1,2}-\d{1,3}(?:-\d{1,2})?(?:[.．、]?\s+(?=\D)|\s*$)")
_BARE_NUMBER = re.compile(r"(#{1,6}) +(\d{1,4})[.．、]\s*$")
_COUNTED = re.compile(r"#{1,6} +(\d{1,4})(?: +|$)")
_POINTS = re.compile(r"\W*分数\s*(\d{1,3})\s*$")
_CREDIT = re.compile(r"\W*(?:(?:题目)?作者|单位|判题程序|Author|Organization)(?:[\s:：]+(\S.{0,40})|\s*)$")
_QUANTITY = r"(?P<amount>\d{1,9}(?:\.\d{1,3})?)\s?(?P<unit>ms|s|秒|毫秒|seconds?|[kmg]i?b|b|megabytes)"
_LIMIT = re.compile(rf"\W*(?P<name>[^\W\d]{{1,6}}限制|[a-z ]{{3,20}} limit)[\s:：]*{_QUANTITY}\W*$", re.I)
_SECONDS = {"ms": 0.001, "毫秒": 0.001, "s": 1, "秒": 1, "second": 1, "seconds": 1}
_MEGABYTES = {"b": 2**-20, "k": 2**-10, "m": 1, "g": 2**10}
_LONGEST_ASIDE = 20


@dataclass
class PageFields:
    """What the judge's page says beside the problem."""

    stem: list[Line]
    taken: list[Line] = field(default_factory=list)
    points: Decimal | None = None
    limits: dict[str, Any] = field(default_factory=dict)


def with_plain_numbers(lines: list[Line]) -> list[Line]:
    """Puts a heading `# 1.` above each problem that has a label such as `7-1`, in the label's place."""
    labels = {row: found for row, line in enumerate(lines) if (found := _label_of(line))}
    starts = {row: labels[row] for row, end in pairwise([*labels, len(lines)]) if _is_problem(lines[row:end])}
    starts = starts or _counted_headings(lines)
    numbers = {row: number for number, row in enumerate(starts, 1)}
    plain: list[Line] = []
    for row, line in enumerate(lines):
        if row in starts:
            level = line.text.split()[0] if line.text.startswith("#") else "#"
            plain.append(Line(f"{level} {numbers[row]}.", heading=True))
            line = replace(line[starts[row].end() :], heading=False)
        plain.append(line)
    return plain


def _counted_headings(lines: list[Line]) -> dict[int, re.Match[str]]:
    """Headings such as `### 2 Find the oldest` are questions, unless they are chapters that hold some."""
    found = {
        row: one for row, line in enumerate(lines) if line.heading and (one := _COUNTED.match(line.text))
    }
    if len(found) < 3 or [int(one[1]) for one in found.values()] != list(range(1, len(found) + 1)):
        return {}
    return (
        {}
        if any(line.fence is None and _is_numbered(line) for line in lines[min(found) : max(found)])
        else found
    )


def _label_of(line: Line) -> re.Match[str] | None:
    return _LABEL.match(line.text) if line.fence is None else None


def _is_problem(lines: list[Line]) -> bool:
    below = [line.text for line in lines[1:8] if not line.is_empty]
    if any(_POINTS.match(text) for text in below[:2]):
        return True
    return bool(lines[0].heading or POINTS_NOTE.search(lines[0].text)) and bool(sample_rows(lines))


def as_one_problem(lines: list[Line]) -> list[Line]:
    """A file with one problem needs no number. A numbered list under one of its headings is part of it."""
    first = next(iter(sample_rows(lines)), None)
    prose = [line for line in lines if line.fence is None]
    if first is None or any(line.heading and _is_numbered(line) for line in lines[:first]):
        return lines
    if any((section := section_of(line.text)) and section.type for line in prose):
        return lines
    listed = any(_is_numbered(line) for line in lines[:first] if line.fence is None)
    later = [row for row in range(first, len(lines)) if lines[row].fence is None and _is_numbered(lines[row])]
    if (listed and not lines[first].heading) or (later and later[0] < sample_rows(lines)[-1]):
        return lines
    if listed and later and not any(line.heading for line in lines[sample_rows(lines)[-1] + 1 : later[0]]):
        return lines
    return [Line("# 1.", heading=True), *lines]


def _is_numbered(line: Line) -> bool:
    number = leading_number(line.text)
    return bool(number and number.style)


def sealed_rows(lines: list[Line]) -> set[int]:
    """The rows that belong to the question above whatever they look like.

    A heading that is only a number opens a question, which goes on to the next number. Where a section may
    begin before that, it goes on at least to its last sample and its answer's heading.
    """
    heads = {
        row: found
        for row, line in enumerate(lines)
        if line.heading and (found := _BARE_NUMBER.match(line.text))
    }
    sealed: set[int] = set()
    for row, end in pairwise([*heads, len(lines)]):
        level, inside = heads[row][1], lines[row + 1 : end]
        goes_on = end in heads and int(heads[end][2]) == int(heads[row][2]) + 1
        if not goes_on or any(_may_head_section(line, level) for line in inside):
            samples = sample_rows(inside)
            is_only = len(heads) == 1 and samples
            deeper = (at for at, line in enumerate(inside) if line.text.startswith(f"{level}#"))
            labels = [at for at in deeper if inside[at].heading and answer_start(inside[at]) is not None]
            is_headed = labels and not any(_may_head_section(line, level) for line in inside[: labels[0]])
            end = len(lines) if is_only else row + 2 + max([*samples, *labels[: bool(is_headed)]], default=-1)
        sealed.update(range(row + 1, end))
        sealed.update(
            at
            for at, line in enumerate(inside, row + 1)
            if len(heads) > 1 and line.text.startswith(f"{level}#") and _is_numbered(line)
        )
    return sealed


def _may_head_section(line: Line, level: str) -> bool:
    return line.fence is None and bool(
        (line.heading and not line.text.startswith(level)) or section_of(line.text)
    )


def page_fields(stem: list[Line]) -> PageFields:
    """A field is a name and its value, on one line or two. Of limits for several compilers, the widest."""
    rows = [row for row, line in enumerate(stem) if not line.is_empty]
    texts = [stem[row].text[:200] if stem[row].fence is None else "`" * 99 for row in rows] + [""]
    page, taken, has_limit = PageFields(stem), set[int](), False
    for place, text in enumerate(texts[:-1]):
        pair = f"{text} {texts[place + 1]}"
        if place in taken:
            continue
        if limit := _LIMIT.match(text) or _LIMIT.match(pair):
            taken |= {place, place + (limit.string != text)}
            has_limit = True
            _keep_limit(page.limits, limit)
        elif place < 3 and (points := _POINTS.match(text)):
            page.points = Decimal(points[1])
            taken.add(place)
        elif (page.points or has_limit) and place - max(taken) < 4 and (credit := _CREDIT.match(text)):
            taken |= {place, place + (not credit[1] and len(texts[place + 1]) < 40)}
    for above, below in pairwise(sorted(taken)):  # a compiler's name, or the words on a button
        if below - above < 4 and all(len(text) < _LONGEST_ASIDE for text in texts[above + 1 : below]):
            taken.update(range(above, below))
    gone = {rows[place] for place in taken if place < len(rows)}
    page.stem = [line for row, line in enumerate(stem) if row not in gone]
    page.taken = [stem[row] for row in sorted(gone)]
    return page


def _keep_limit(limits: dict[str, Any], found: re.Match[str]) -> None:
    name, amount, unit = found["name"].lower(), float(found["amount"]), found["unit"].lower()
    if unit in _SECONDS and amount:
        limits["time_limit"] = max(limits.get("time_limit", 0), min(round(amount * _SECONDS[unit], 3), 60))
    elif re.search("内存|空间|memory", name) and unit[0] in _MEGABYTES:
        megabytes = round(amount * _MEGABYTES[unit[0]])
        limits["memory_limit"] = max(limits.get("memory_limit", 16), min(megabytes, 4096))
