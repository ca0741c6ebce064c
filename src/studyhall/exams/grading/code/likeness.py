"""Whether output that is not the expected one may still hold the right result. It never passes a test."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from studyhall.core.language import HAN
from studyhall.exams.grading.rules.numerals import NUMERAL, differ_in_last_digits, read_numeral

_NUMBER = re.compile(f"({NUMERAL})")
_TOKEN = re.compile(rf"{NUMERAL}|[{HAN}]|[^\W\d{HAN}]+")
_ROOM_FOR_PROMPTS = 10_000
"""Output that is longer than this and twenty times the expected one is not searched for the result."""


def but_for_digits(given: str, expected: str) -> bool:
    """The same text, with numbers that are rounded or written in another way."""
    if _is_too_long(given, expected):
        return False
    ours, theirs = (_NUMBER.split(" ".join(text.split())) for text in (given, expected))
    if len(ours) != len(theirs) or ours[1::2] == theirs[1::2]:
        return False
    same_words = all(one.strip() == other.strip() for one, other in zip(ours[::2], theirs[::2], strict=True))
    return same_words and all(map(_agree, ours[1::2], theirs[1::2]))


def but_for_prompts(printed: str, expected: str, all_expected: Sequence[str], known: str) -> bool:
    """The results, in order, with other words round them.

    A word that every test expects is a label, and one that only some expect is a result. Other numbers may
    be printed if they are in `known`: the input, which a program may echo, and the program's own texts.
    """
    squeezed, wanted_squeezed = "".join(printed.split()), "".join(expected.split())
    if squeezed == wanted_squeezed or not wanted_squeezed or _is_too_long(printed, expected):
        return False  # spacing is the student's to get right
    tokens = _TOKEN.findall(expected)
    labels, vocabulary = _labels_and_results(tuple(all_expected))
    wanted = [token for token in tokens if token not in labels] or tokens
    if not wanted:  # a figure drawn in signs
        return _holds_figure(printed, expected)
    spare = {read_numeral(number.lstrip("+-")) for number in _NUMBER.findall(known)}
    found = 0
    for token in _TOKEN.findall(printed):
        if found < len(wanted) and _agree(token, wanted[found]):
            found += 1
        elif (number := read_numeral(token.lstrip("+-"))) is not None:
            # Prompts may count: "Number 1:", "Number 2:".
            if number not in spare and not _is_count(number, known):
                return False
        elif token in vocabulary and not _is_in_prompt(token, printed):
            return False
    has_other_text = _NUMBER.sub("", squeezed) != _NUMBER.sub("", wanted_squeezed)
    return found == len(wanted) and has_other_text


def without_labels(printed: str, typed: str) -> list[str]:
    """What the result may be, if the rest is prompts, labels or an echo of the input."""
    if len(printed) > _ROOM_FOR_PROMPTS:
        return []
    after = "\n".join(re.split(r"[:：?？=]", line)[-1].strip() for line in printed.split("\n"))
    found = [after]
    if _NUMBER.sub("", printed).strip():
        rows = [_NUMBER.findall(line) for line in printed.split("\n")]
        echoes = Counter(_NUMBER.findall(typed[:_ROOM_FOR_PROMPTS]))
        fresh: list[list[str]] = []
        for row in rows:
            fresh.append([])
            for number in row:
                echoes[number] -= 1
                fresh[-1] += [number] if echoes[number] < 0 else []
        for kept in (rows, fresh, [_NUMBER.findall(line) for line in after.split("\n")]):
            found.append("\n".join(" ".join(row) for row in kept if row))
    texts = dict.fromkeys(text.strip() for text in found)
    return [f"{text}\n" for text in texts if text and text.split() != printed.split()]


@lru_cache(maxsize=8)
def _labels_and_results(outputs: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    tokens = [set(_TOKEN.findall(output)) for output in outputs]
    words = [{token for token in found if read_numeral(token) is None} for found in tokens]
    labels = set.intersection(*words)
    return frozenset(labels), frozenset(set.union(*words) - labels)


def _is_in_prompt(word: str, printed: str) -> bool:
    return bool(re.search(rf"{re.escape(word)}[^\n]{{0,80}}[:：?？>]", printed))


def _is_count(number: Decimal, known: str) -> bool:
    return number <= len(known.split()) and number == int(number)


def _holds_figure(printed: str, expected: str) -> bool:
    before, figure, after = "".join(printed.split()).partition("".join(expected.split()))
    return bool(figure) and any(map(str.isalpha, before + after))


def _agree(one: str, other: str) -> bool:
    if one == other:
        return True
    first, second = read_numeral(one), read_numeral(other)
    return first is not None and second is not None and differ_in_last_digits(first, second)


def _is_too_long(given: str, expected: str) -> bool:
    return len(given) > 20 * len(expected) + _ROOM_FOR_PROMPTS
