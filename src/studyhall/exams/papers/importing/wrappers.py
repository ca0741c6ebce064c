"""Undoes what a format did to a paper: anchors, folds, a fence round each question, a grid made of tabs."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from studyhall.exams.papers.importing.line_cues import answer_start, asks
from studyhall.exams.papers.importing.problem_pages import as_one_problem, with_plain_numbers
from studyhall.exams.papers.labels import POINTS_NOTE, leading_number
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.options import find_options

_ANCHOR = re.compile(r"^(#{1,6} +|)<(a|span) (?:name|id)=[^<>]{1,100}(?:></\2>|/>) *(?=\S)", re.I)
_ORNAMENTED = re.compile(r"(#+ [\w ]*\w) *([\u2600-\u27bf\U0001f300-\U0001faff])\ufe0f?\s*")
_SUMMARY = re.compile(r"<summary>\s*<(b|strong|em|i)>([^<>]{1,40})</\1>\s*</summary>")


def unwrapped(lines: list[Line]) -> list[Line]:
    lines = _with_grids(_unfenced_lists(_unfenced(_without_markup(lines))))
    return as_one_problem(with_plain_numbers(_without_ornaments(lines)))


def _without_ornaments(lines: list[Line]) -> list[Line]:
    """The lines without the signs that follow a heading such as `Answer`.

    Where nothing stands below the heading, its sign is the key.
    """
    plain = list(lines)
    for row, line in enumerate(lines):
        found = _ORNAMENTED.fullmatch(line.text[:80]) if line.heading else None
        if found and answer_start(Line(found[1])) is not None:
            below = next((later for later in lines[row + 1 : row + 6] if not later.is_empty), None)
            if below and not below.heading:
                plain[row] = replace(line[: found.end(1)], ornament=found[2])
    return plain


def _unfenced_lists(lines: list[Line]) -> list[Line]:
    """A block is no listing if each of its lines is the next question."""
    plain: list[Line] = []
    for fence, group in groupby(lines, key=lambda line: line.fence):
        block = list(group)
        texts = [] if fence is None else [line.text for line in block if line.text.strip()]
        is_list = len(texts) > 1 and all(
            (number := leading_number(text)) and number.style and number.value == str(count)
            and POINTS_NOTE.search(text)
            for count, text in enumerate(texts, 1)
        )  # fmt: skip
        plain += [replace(line, fence=None, opens_block=False) for line in block] if is_list else block
    return plain


def _with_grids(lines: list[Line]) -> list[Line]:
    """In a PDF or in text, only tabs are left of a grid with numbers above answers."""
    placed: list[Line] = []
    for line in lines:
        above = (
            re.split(r"\t|(?<=[^\d\s]) (?=\d+\t)", placed[-1].text) if placed and line.fence is None else []
        )
        cells = line.text.split("\t")
        is_grid = len(above) == len(cells) > 2 and all(cell.strip().isdigit() for cell in above[1:])
        if is_grid and answer_start(Line(f"{cells[0]}:")) is not None and not above[0].strip().isdigit():
            placed[-1] = Line(
                rows=tuple(tuple((Line(cell.strip()),) for cell in row) for row in (above, cells))
            )
        else:
            placed.append(line)
    return placed


def _without_markup(lines: list[Line]) -> list[Line]:
    plain, is_folded = [], False
    for line in lines:
        if line.fence is None and "<" in line.text:
            anchor = _ANCHOR.match(line.text)
            if anchor and (line.heading or leading_number(line.text, anchor.end())):
                line = replace(line, text=anchor[1] + line.text[anchor.end() :], looks="")
            if _SUMMARY.search(line.text):
                line = replace(line, text=_SUMMARY.sub(r"<summary>\2</summary>", line.text), looks="")
            is_folded = (is_folded or "<details" in line.text) and "</details>" not in line.text
            if is_folded and line.text.strip() in {"<p>", "</p>"}:
                continue
        plain.append(line)
    return plain


def _unfenced(lines: list[Line]) -> list[Line]:
    """Blocks are questions, not listings, if their numbers run on and only headings are numbered outside."""
    stretches = [list(group) for _, group in groupby(lines, key=lambda line: line.fence is None)]
    numbers = {at: number for at, stretch in enumerate(stretches) if (number := _question_number(stretch))}
    outside = [line for line in lines if line.fence is None and (n := leading_number(line.text)) and n.style]
    steps = [later - earlier for earlier, later in pairwise(numbers.values())]
    runs_on = 2 * steps.count(1) > len(steps) if outside else bool(numbers)
    if not runs_on or not all(line.heading for line in outside) or len(outside) >= len(numbers):
        return lines
    plain = []
    for at, stretch in enumerate(stretches):
        for line in stretch:
            if line.fence is None and line.heading and (own := leading_number(line.text)):
                line = replace(line, text=f"# {line.text[own.end :]}", looks="")
            plain.append(replace(line, fence=None, opens_block=False) if at in numbers else line)
    return plain


def _question_number(stretch: list[Line]) -> int:
    first = next((line for line in stretch if line.text.strip()), Line())
    number = leading_number(first.text) if first.fence is not None else None
    if not (number and number.style and number.value.isdigit()):
        return 0
    is_question = asks(first.text) or find_options([replace(line, fence=None) for line in stretch])
    return int(number.value) if is_question else 0
