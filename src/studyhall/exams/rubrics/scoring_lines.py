"""Asks a model for a question's scoring points as plain lines, which even a small one can write."""

import math
import re
from decimal import Decimal
from pathlib import Path

from studyhall.core.fields import storable
from studyhall.core.language import language_of
from studyhall.core.text import terms, words
from studyhall.llm import Caller, Gateway, Prompt

MOST_LINES = 8
LONGEST_LINE = 300
_FEWEST_ASKED, _MOST_ASKED = 2, 5
_TERMS_IN_A_FACT = 3
_WORDS_OF_A_FORMULA = 4

LIST_POINTS = Prompt(Path(__file__).with_suffix(".jinja"))

# A sign needs its space, and a number its stop, or `-1`, `*p` and `3.14` would lose their start.
_LABEL = re.compile(
    r"""^(?: [-*+]\s | [•·①-⑳] | [(（]\d{1,2}[)）] | \d{1,2}(?:[)）、]|[.．](?!\d)) | [一二三四五六七八]、
    | (?:(?:scoring\ )?point|fact|line|得分点|评分点|要点)\s*[\d一二三四五六七八]+\s*[:：.、] )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_AMOUNT = r"\d+(?:\.\d+)?\s*(?:points?|pts?|marks?|分)"
_WORTH = re.compile(rf"(?:[(（\[]{_AMOUNT}[)）\]]|\s[-–—]\s{_AMOUNT})[.。]?$", re.IGNORECASE)
_BOLD = re.compile(r"(?<![A-Za-z0-9*)])\*\*(?=\S)([^*]*[^*\s])\*\*(?![A-Za-z0-9*(])")
_QUOTED = re.compile(r'"([^"]*)",?|“([^“”]*)”')
_NO_POINT = re.compile(r"^(?:#+\s|```|~~~)|[:：]$|[:：]\s*[\[{]$")


async def ask_for_points(
    gateway: Gateway, caller: Caller, question: str, reference: str, points: Decimal
) -> list[str]:
    """Raises `ModelError` if the model fails, or twice gives nothing that can be used."""
    variables = {
        "question": question,
        "reference": reference,
        "most": lines_wanted(reference, points),
        "language": language_of(question),
    }

    def check(reply: str) -> str | None:
        return complaint_about(points_in(reply, question, reference), question, reference)

    reply = await gateway.ask(LIST_POINTS, variables, purpose="grading", caller=caller, check=check)
    return points_in(reply, question, reference)


def lines_wanted(reference: str, points: Decimal) -> int:
    """A small model writes as many as it may, so a brief reference is given few."""
    by_points = min(max(math.ceil(points), _FEWEST_ASKED), _MOST_ASKED)
    return min(by_points, math.ceil(len(terms(reference)) / _TERMS_IN_A_FACT) or by_points)


def points_in(reply: str, question: str, reference: str) -> list[str]:
    """Its lines without their dressing. Headings, repeats and talk of other things are left out."""
    seen = {tuple(words(question)), ()}
    subject = set(terms(f"{question}\n{reference}"))
    found = []
    for line in map(_bare, storable(reply).splitlines()):
        is_checkable = bool(reference) and language_of(line) == language_of(reference)
        is_astray = is_checkable and subject.isdisjoint(terms(line))
        if not (_NO_POINT.search(line) or is_astray or tuple(words(line)) in seen):
            seen.add(tuple(words(line)))
            found.append(line)
    return found


def complaint_about(lines: list[str], question: str, reference: str) -> str | None:
    """For the model, which is then asked once more."""
    if not lines:
        return "It has no scoring point. Write one short statement on each line."
    if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
        return "It is too long. Write a few short lines, with one fact in each."
    text, wanted = "\n".join(lines), language_of(question)
    is_formula = text.isascii() and len(words(text)) <= _WORDS_OF_A_FORMULA
    if language_of(text) not in (wanted, language_of(reference, wanted)) and not is_formula:
        return "It is in the wrong language. Write in the language of the question."
    return None


def _bare(line: str) -> str:
    before = None
    while line != before:
        before, line = line, " ".join(line.split())
        if quoted := _QUOTED.fullmatch(line):
            line = quoted[1] or quoted[2] or ""
        line = _WORTH.sub("", _LABEL.sub("", _BOLD.sub(r"\1", line))).removesuffix("；")
    return line
