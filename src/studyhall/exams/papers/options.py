"""Finds the options A, B, C … in lines, and which of them somebody marked."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, takewhile

from studyhall.exams.papers.lines import BOLD, COLOURED, PLAIN, UNDERLINED, Line
from studyhall.exams.papers.notation import TICKS
from studyhall.exams.papers.values import LETTERS

_TICK = rf"[{TICKS.replace('∨', '')}☒■●◉]|\[[xX]\]"
_BOX = rf"(?:{_TICK}|[☐□○]|\[ ?\])"
_LABEL = re.compile(
    rf"(?:(?<![^\s|?？。:：)）])|(?<=[^\x00-\x7f])(?<!、))(?:^[-*•]\s*)?(?P<box>{_BOX}\s?|\*)?"
    r"[(（]?(?P<letter>[A-Za-zＡ-Ｚ])(?:\s?[.．、)）:：]|(?P<bare>(?=[ \t\u3000]+\S)))\s*"
)
_TICK_AFTER = re.compile(rf"[(（]?\s?(?:{_TICK}|←|<-+|(?<=[\s(（])正确答案|\(correct\))\s?[)）]?$")
_TICK_BEFORE = re.compile(rf"{_TICK}|\*")


@dataclass(frozen=True)
class Options:
    before: list[Line]
    texts: dict[str, str]
    marked: str
    """The letters of the options that are ticked, or that stand out from the others."""
    after: list[Line]
    partly: bool = False
    """Of a marked option, only some words stand out, as they may for emphasis."""
    set_apart: bool = False
    """Each letter has a line to itself, as no question's parts do."""


@dataclass(frozen=True)
class _Label:
    row: int
    start: int
    end: int
    ticked: bool


def find_options(lines: list[Line], letters: Collection[str] = ()) -> Options | None:
    """The list of at least two options from A on, or of exactly these letters, which may have gaps."""
    order = "".join(letters) or LETTERS
    labels = max((_labels(lines, case) for case in (order, order.lower())), key=len)
    above = _labels_above_wording(lines, order)
    labels = above if len(above) >= len(labels) else labels
    if len(labels) < (len(letters) or 2):
        return None
    last = labels[-1]
    end_row = _end_of_last(lines, above) if labels is above else last.row
    ends = [*labels[1:], _Label(end_row, len(lines[end_row].text), 0, False)]
    texts, ticked, looks, whole = {}, "", {}, ""
    for letter, label, end in zip(order, labels, ends, strict=False):
        parts = lines[label.row : end.row + 1]
        parts[-1] = parts[-1][: end.start]
        parts[0] = parts[0][label.start :]
        text = "\n".join(part.text for part in parts)[label.end - label.start :].strip().rstrip("| ")
        tick = _TICK_AFTER.search(text, max(1, len(text) - 15))
        texts[letter] = text[: tick.start()].strip() if tick else text
        ticked += letter if label.ticked or tick else ""
        looks[letter] = {look for p in parts for c, look in zip(p.text, p.looks, strict=False) if c.strip()}
        whole += letter * _stands_out_whole(parts[0], label.end - label.start)
    first = labels[0]
    pictures = [line for line in lines[first.row : end_row + 1] if line.picture is not None]
    before = [*lines[: first.row], lines[first.row][: first.start], *pictures]
    marked = ticked or _standing_out(looks)
    partly = not ticked and any(letter not in whole for letter in marked)
    return Options(before, texts, marked, lines[end_row + 1 :], partly, labels is above)


def _labels(lines: list[Line], order: str) -> list[_Label]:
    labels: list[_Label] = []
    for row, line in enumerate(lines):
        for found in _LABEL.finditer(line.text) if line.fence is None else ():
            letter = chr(ord(found["letter"]) % 0xFEE0)  # full-width letters lie this far above plain ones
            opens_line = not line.text[: found.start()].strip()
            follows = bool(labels) and labels[-1].row == row
            spaced = line.text[: found.start()].endswith(("  ", "\t", "\u3000", "| "))
            if found["bare"] is not None and (order.islower() or not (opens_line or (follows and spaced))):
                continue
            label = _Label(row, found.start(), found.end(), bool(_TICK_BEFORE.match(found["box"] or "")))
            if letter == order[0] and len(labels) == 1 and opens_line:  # the earlier one was the stem's
                labels = [label]
            elif order.startswith(letter, len(labels)) and (opens_line or follows or not labels):
                labels.append(label)
    return labels


def _labels_above_wording(lines: list[Line], order: str) -> list[_Label]:
    """Labels with a line to themselves. What stands below one is its wording, however that begins."""
    labels: list[_Label] = []
    for row, line in enumerate(lines):
        found = _LABEL.fullmatch(line.text) if line.fence is None and len(line.text) < 20 else None
        if found and order.startswith(chr(ord(found["letter"]) % 0xFEE0), len(labels)):
            labels.append(_Label(row, 0, found.end(), bool(_TICK_BEFORE.match(found["box"] or ""))))
    spans = (lines[label.row + 1 : later.row] for label, later in pairwise(labels))
    return labels if all(any(not line.is_empty for line in span) for span in spans) else []


def _end_of_last(lines: list[Line], labels: list[_Label]) -> int:
    """The last option has as many paragraphs as the longest of the others."""
    others = (_paragraph_ends(lines[label.row + 1 : later.row]) for label, later in pairwise(labels))
    below = labels[-1].row + 1
    own = _paragraph_ends(list(takewhile(lambda line: not line.heading, lines[below:])))
    return below + max(own[: max(map(len, others), default=0)], default=-1)


def _paragraph_ends(lines: list[Line]) -> list[int]:
    """The last row of each paragraph or code block."""
    return [
        row
        for row, (line, below) in enumerate(pairwise([*lines, Line()]))
        if (not line.is_empty or line.fence is not None)
        and (below.fence != line.fence or (line.fence is None and (below.is_empty or below.empty_above)))
    ]


def _stands_out_whole(option: Line, label_length: int) -> bool:
    """Whether its letter stands out, or all of its wording."""
    looks = option.looks.ljust(len(option.text))
    shown = [(at < label_length, looks[at] != PLAIN) for at, c in enumerate(option.text) if c.isalnum()]
    return any(out for in_label, out in shown if in_label) or all(
        out for in_label, out in shown if not in_label
    )


def _standing_out(looks: dict[str, set[str]]) -> str:
    for look in (COLOURED, UNDERLINED, BOLD):
        letters = "".join(letter for letter, seen in looks.items() if look in seen)
        if 0 < len(letters) < len(looks):
            return letters
    return ""
