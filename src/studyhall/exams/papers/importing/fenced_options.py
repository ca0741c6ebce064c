"""Options that stand in a code block, and the lines of a program that only look like them."""

import re
from dataclasses import replace

from studyhall.exams.papers.importing.line_cues import ends_in_pick, is_pick, questions
from studyhall.exams.papers.importing.programs import is_listing
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.options import Options, find_options

_FIRST = re.compile(r"\s*[^\w\s]{0,3}\s?[AaＡ](?:\s?[.．、)）:：]|\s+\S)")
# A member, a declaration, an assignment, a statement's label, or an entry of a map.
_AS_CODE = re.compile(r"\s*[A-Za-z](?:\.[A-Za-z_]|\s+\w+\s*[=;(,]|\s*[-+*/]?=|\s*:.*[;{,]\s*$|\s*:\s*$)")
_OPENS = re.compile(r"\s*\W?[A-Za-z](?![\w(])")


def fenced_options(lines: list[Line], *, expected: bool, key: str) -> Options | None:
    """They close the question's last block. Unless they are `expected`, the question must call for a pick."""
    starts = [row for row, line in enumerate(lines) if line.fence is not None and _FIRST.match(line.text)]
    if not starts or not (expected or is_pick(key) or any(map(_calls_for_pick, lines))):
        return None
    for start in reversed(starts[-3:]):
        plain = [replace(line, fence=None) for line in lines[start:]]
        options = find_options(plain)
        if options and _are_options(lines, start, options, expected or is_pick(key)):
            return _with_ending(replace(options, before=_stem(lines[:start])), lines)
    return None


def _calls_for_pick(line: Line) -> bool:
    return (questions(line.text) or ends_in_pick(line.text)) and not is_listing(line.text)


def _are_options(lines: list[Line], start: int, options: Options, expected: bool) -> bool:
    rest = lines[len(lines) - len(options.after) :]
    is_long = any("\n" in text for text in options.texts.values())
    if text_of(options.before) or (not is_long and text_of(line for line in rest if line.fence is not None)):
        return False
    labelled = [line.text for line in lines[start : len(lines) - len(rest)] if _OPENS.match(line.text)]
    if all(map(_AS_CODE.match, labelled)):
        stands_apart = lines[start].opens_block or lines[start - 1].is_empty
        return expected and stands_apart and len(options.texts) > 3
    return expected or len(options.texts) > 2


def _with_ending(options: Options, lines: list[Line]) -> Options:
    """The last option runs to the end of its block."""
    rest = lines[len(lines) - len(options.after) :]
    end = next((row for row, line in enumerate(rest) if line.fence is None or line.opens_block), len(rest))
    last = max(options.texts)
    wording = "\n".join([options.texts[last], *(line.text for line in rest[:end])]).strip()
    return replace(options, texts=options.texts | {last: wording}, after=rest[end:])


def _stem(lines: list[Line]) -> list[Line]:
    """The asking may have been typed into the block as well."""
    end = next((row + 1 for row in reversed(range(len(lines))) if not lines[row].is_empty), 0)
    if end and lines[end - 1].fence is not None and _calls_for_pick(lines[end - 1]):
        return [*lines[: end - 1], replace(lines[end - 1], fence=None)]
    return lines[:end]
