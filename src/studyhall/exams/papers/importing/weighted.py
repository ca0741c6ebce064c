"""Questions whose answers carry weights in per cent, as Moodle's formats have them."""

from collections.abc import Sequence
from typing import NamedTuple

from studyhall.documents.readers.html import HtmlReader, parse_html
from studyhall.exams.papers.importing.found import Found, Note
from studyhall.exams.papers.importing.programs import fenced_text
from studyhall.exams.papers.lines import Line, block_lines, unfold
from studyhall.exams.papers.spelling import LETTERS

FULL = 99.9


class Weighted(NamedTuple):
    text: str
    weight: float


def html_text(html: str) -> str:
    lines: list[Line] = []
    for block in HtmlReader().read(parse_html(html)) if html.strip() else ():
        for line in block_lines([block]):
            lines += (
                unfold(line)
                if line.rows
                else [Line(line.text, fence=block.language) if block.kind == "code" else line]
            )
    return fenced_text([line for line in lines if line.picture is None])


def set_choice(found: Found, answers: Sequence[Weighted], *, single: bool) -> None:
    options = dict(zip(LETTERS, answers, strict=False))
    found.fields["options"] = {letter: answer.text or letter for letter, answer in options.items()}
    right = [letter for letter, answer in options.items() if answer.weight > 0]
    if not single:
        found.fields |= {"type": "multiple", "answer": right, "partial_credit": True}
        return
    found.fields |= {"type": "single", "answer": max(right, key=lambda x: options[x].weight, default=None)}
    if len(right) > 1:
        found.notes.append(Note("weights", ", ".join(right)))


def accepted(found: Found, answers: Sequence[Weighted]) -> list[str]:
    """The answers that earn the whole of a blank."""
    if partly := [answer.text for answer in answers if 0 < answer.weight < FULL]:
        found.notes.append(Note("weights", ", ".join(partly)))
    texts = [answer.text for answer in answers if answer.weight >= FULL and answer.text]
    if any("*" in text.replace("\\*", "") and text.strip("*") for text in texts):
        found.notes.append(Note("wildcard", ", ".join(texts)))
    return [text.replace("\\*", "*") for text in texts]


def weight_of(text: str | None) -> float:
    try:
        return float((text or "0").replace(",", "."))
    except ValueError:
        return 0
