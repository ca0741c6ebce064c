"""What Moodle's formats share: above all, keys from answers that carry weights in per cent.

What a paper cannot mark as Moodle would is named in a note.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from studyhall.exams.papers.importing.found import FoundQuestion, ImportedPaper, Note
from studyhall.exams.papers.values import LETTERS

FULL = 99.9
_ROUNDING = 0.5  # a third is written 33.33333, or just 33
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,20}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?")
_WILDCARD = re.compile(r"(?<!\\)\*")
_WIDESPREAD = ("shuffled", "feedback", "retries", "one_version", "sql_data", "sql_dialect")


class Weighted(NamedTuple):
    text: str
    weight: float
    tolerance: str = ""


class Key(NamedTuple):
    """Of one blank."""

    texts: list[str]
    tolerance: Decimal = Decimal(0)


def number_in(text: str | None) -> Decimal | None:
    found = _NUMBER.fullmatch((text or "").strip())
    return Decimal(found[0].replace(",", ".")) if found else None


def weight_of(text: str | None) -> float:
    return float(number_in(text) or 0)


def digits(number: Decimal) -> str:
    return f"{number.normalize():f}"


def listed(answers: Sequence[Weighted]) -> str:
    return ", ".join(f"{a.text}{f' ± {a.tolerance}' if a.tolerance else ''} ({a.weight:g}%)" for a in answers)


def set_choice(found: FoundQuestion, answers: Sequence[Weighted], *, single: bool) -> None:
    options = dict(zip(LETTERS, answers, strict=False))
    found.fields["options"] = {letter: answer.text or letter for letter, answer in options.items()}
    if extra := answers[len(LETTERS) :]:
        found.notes.append(Note("too_many_options", listed(extra)))
    right = [letter for letter, answer in options.items() if answer.weight > 0]
    wrong = [answer.weight for answer in options.values() if answer.weight <= 0]
    if single:
        best = max(right, key=lambda letter: options[letter].weight, default=None)
        found.fields |= {"type": "single", "answer": best}
        same = len(right) == 1 and options[right[0]].weight >= FULL and not any(wrong)
    else:
        # Moodle adds up what is ticked. A paper gives equal shares, which one wrong tick forfeits.
        found.fields |= {"type": "multiple", "answer": right, "partial_credit": True}
        equal = all(abs(options[letter].weight - 100 / len(right)) < _ROUNDING for letter in right)
        same = equal and all(weight <= -FULL for weight in wrong)
    if right and not same:
        weights = listed([answer._replace(text=letter) for letter, answer in options.items()])
        found.notes.append(Note("weights" if single else "option_weights", weights))


def _whole(found: FoundQuestion, answers: Sequence[Weighted]) -> list[Weighted]:
    if partly := [answer for answer in answers if answer.weight and answer.weight < FULL]:
        found.notes.append(Note("weights", listed(partly)))
    return [answer for answer in answers if answer.weight >= FULL and answer.text]


def text_key(found: FoundQuestion, answers: Sequence[Weighted]) -> Key:
    texts = [answer.text for answer in _whole(found, answers)]
    if wild := [text for text in texts if _WILDCARD.search(text)]:
        found.notes.append(Note("wildcard", ", ".join(wild)))
    return Key([text.replace("\\*", "*") for text in texts])


def number_key(found: FoundQuestion, answers: Sequence[Weighted]) -> Key:
    """A blank has one tolerance, where Moodle has one for each answer and takes the first that fits."""
    margins: dict[Decimal, Decimal] = {}
    for answer in _whole(found, answers):
        value, margin = number_in(answer.text), number_in(answer.tolerance or "0")
        if value is None or margin is None:
            found.notes.append(Note("not_a_number", listed([answer])))
        else:
            margins[value] = max(abs(margin), margins.get(value, Decimal(0)))
    if not margins:
        return Key([])
    centre, widest = max(margins.items(), key=lambda item: item[1])
    within = {value for value, margin in margins.items() if abs(value - centre) + margin <= widest}
    margins = {value: margin for value, margin in margins.items() if value == centre or value not in within}
    if len(set(margins.values())) > 1 or _is_overruled(answers):
        found.notes.append(Note("tolerance", listed(answers)))
    # Even with no tolerance Moodle compares values, to PHP's 14 digits. Without one, a paper compares text.
    least = Decimal(1).scaleb(max(min(0, *(value.adjusted() for value in margins)), -20) - 14)
    return Key([digits(value) for value in margins], min(margins.values()) or least)


def _is_overruled(answers: Sequence[Weighted]) -> bool:
    """Whether a wrong answer stands before a right one, and may take some of its numbers."""
    low = high = None
    for answer in answers:
        value, margin = number_in(answer.text), abs(number_in(answer.tolerance) or Decimal(0))
        if value is None:
            continue
        start, end = value - margin, value + margin
        if answer.weight < FULL:
            low, high = (start, end) if low is None or high is None else (min(low, start), max(high, end))
        elif low is not None and high is not None and start <= high and low <= end:
            return True
    return False


def set_blanks(found: FoundQuestion, keys: Sequence[Key], *, case_sensitive: bool | None) -> None:
    """A question has a key for every blank or for none."""
    found.fields |= {"type": "blank", "answer": [], "case_sensitive": case_sensitive}
    if all(key.texts for key in keys):
        found.fields["answer"] = [key.texts for key in keys]
        if any(key.tolerance for key in keys):
            found.fields["tolerances"] = [digits(key.tolerance) for key in keys]
    elif any(key.texts for key in keys):
        known = (f"({place}) {' | '.join(key.texts) or '?'}" for place, key in enumerate(keys, 1))
        found.notes.append(Note("keyless_gap", " ".join(known)))


def category_tag(path: str) -> str:
    """The last name in a category's path, in which `//` is a slash. Moodle's own names say nothing."""
    name = re.split(r"(?<!/)/(?!/)", path)[-1].replace("//", "/").strip()
    return "" if re.match(r"top$|\$|Default for", name) else name


def with_notes_gathered(imported: ImportedPaper) -> ImportedPaper:
    """What holds for most questions of a bank is said once, with their ids."""
    notes = [note for note in dict.fromkeys(imported.notes) if note.cause not in _WIDESPREAD]
    for cause in _WIDESPREAD:
        if ids := dict.fromkeys(note.question or "" for note in imported.notes if note.cause == cause):
            notes.append(Note(cause, ", ".join(ids)))
    return ImportedPaper(imported.paper, tuple(notes))
