"""Marks choices, true/false and blanks by rule. What the rules cannot read goes to the teacher."""

import re
import unicodedata
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from rapidfuzz import fuzz

from studyhall.core.messages import Message
from studyhall.exams.drafts import Draft, Evidence, Outcome, share_of
from studyhall.exams.papers.notation import gives_up, read_choice, read_truth, ways_to_split
from studyhall.exams.papers.schema import (
    BlankQuestion,
    ChoiceQuestion,
    MultipleQuestion,
    ObjectiveQuestion,
    TrueFalseQuestion,
)

LONGEST_ANSWER = 2000
NEAR_RATIO = 66
_UNDO_AUTOCORRECT = str.maketrans("“”‘’–—−。", "\"\"''---.", "\u200b\ufeff")
_IDLE_SPACE = re.compile(r"(?<![A-Za-z0-9_]) | (?![A-Za-z0-9_])")


class Match(IntEnum):
    EMPTY = 0
    WRONG = 1
    NEAR = 2
    BUT_FOR_CASE = 3
    RIGHT = 4


def grade_objective(question: ObjectiveQuestion, text: str) -> Draft:
    # A blank's answer may well be "-" or "/".
    if not text.strip() or (gives_up(text) and not isinstance(question, BlankQuestion)):
        empty = Evidence(outcome="missed", message=Message("exams.objective_unanswered"))
        return Draft.certain(Decimal(0), question.points, "rule", empty)
    if not question.has_key:
        return Draft.unjudged(question.points, Message("exams.objective_no_key"))
    if len(text) > LONGEST_ANSWER:
        return _unreadable(question)
    if isinstance(question, BlankQuestion):
        return _grade_blanks(question, text)
    if isinstance(question, TrueFalseQuestion):
        return _grade_truth(question, text)
    return _grade_choice(question, text)


def choice_credit(key: frozenset[str], picked: frozenset[str], *, partial: bool) -> Fraction:
    """The share of the points earned. One wrong pick forfeits them all."""
    return Fraction(len(picked), len(key)) if partial and picked <= key else Fraction(picked == key)


def _grade_choice(question: ChoiceQuestion, text: str) -> Draft:
    read = read_choice(text, question.options)
    if read is None:
        return _unreadable(question)
    partial = isinstance(question, MultipleQuestion) and question.partial_credit
    strays = read.value - question.options.keys()
    credit = choice_credit(frozenset(question.answer or ()), read.value - strays, partial=partial)
    found = Message("exams.objective_picked", {"letters": ", ".join(sorted(read.value))})
    if strays:
        warning = _warning("exams.objective_not_an_option", letters=", ".join(sorted(strays)))
        return _draft(question, credit, found, sure=True).doubted(warning)
    return _draft(question, credit, found, sure=read.sure)


def _grade_truth(question: TrueFalseQuestion, text: str) -> Draft:
    read = read_truth(text)
    if read is None:
        return _unreadable(question)
    found = Message("exams.objective_true" if read.value else "exams.objective_false")
    return _draft(question, Fraction(read.value == question.answer), found, sure=read.sure)


def _draft(question: ObjectiveQuestion, credit: Fraction, found: Message, *, sure: bool) -> Draft:
    outcome: Outcome = "met" if credit == 1 else "partial" if credit else "missed"
    score = share_of(question.points, credit) if credit < 1 else question.points
    draft = Draft.certain(score, question.points, "rule", Evidence(outcome=outcome, message=found))
    return draft if sure else draft.doubted(_warning("exams.objective_unsure"))


def _unreadable(question: ObjectiveQuestion) -> Draft:
    return Draft.unjudged(question.points, Message("exams.objective_unreadable"))


def _warning(key: str, **params: object) -> Evidence:
    return Evidence(outcome="warning", message=Message(key, params), teacher_only=True)


def _grade_blanks(question: BlankQuestion, text: str) -> Draft:
    count = question.blanks
    ways = [[text.strip()]] if count == 1 else ways_to_split(text, count)
    if count == 1:  # "(1) len"
        ways += [way for way in ways_to_split(text, count) if len(way) == 1]
    fitting = [way + [""] * (count - len(way)) for way in ways if len(way) <= count]
    if not fitting:
        return _unreadable(question)
    # Wrong answers count too, so that a text is not left in one piece when it splits evenly.
    parts, matches = max(
        ((way, _match_all(question, way)) for way in fitting),
        key=lambda tried: (sum(match >= Match.BUT_FOR_CASE for match in tried[1]), sum(tried[1])),
    )
    credit = Fraction(sum(match >= Match.BUT_FOR_CASE for match in matches), count)
    evidence, warnings = [], []
    for number, (part, match) in enumerate(zip(parts, matches, strict=True), 1):
        key = "exams.objective_blank" if part else "exams.objective_blank_empty"
        outcome: Outcome = "met" if match >= Match.BUT_FOR_CASE else "missed"
        evidence.append(Evidence(outcome=outcome, message=Message(key, {"number": number, "text": part})))
        if match is Match.BUT_FOR_CASE:
            warnings.append(_warning("exams.objective_case", number=number))
        elif match is Match.NEAR:
            warnings.append(_warning("exams.objective_near", number=number))
    score = share_of(question.points, credit) if credit < 1 else question.points
    draft = Draft.certain(score, question.points, "rule", *evidence)
    return draft.doubted(*warnings) if warnings else draft


def _match_all(question: BlankQuestion, parts: list[str]) -> list[Match]:
    table = [
        [_match(part, accepted, question.case_sensitive) for accepted in question.answer] for part in parts
    ]
    if not question.any_order:
        matches = [row[index] for index, row in enumerate(table)]
        if all(parts):
            return matches
        # With a blank left out and no place held for it, a right answer may have slipped forward.
        return [max(match, min(max(row), Match.NEAR)) for match, row in zip(matches, table, strict=True)]
    holder: dict[int, int] = {}

    def place(part: int, tried: set[int]) -> bool:
        for blank, match in enumerate(table[part]):
            if match >= Match.BUT_FOR_CASE and blank not in tried:
                tried.add(blank)
                if blank not in holder or place(holder[blank], tried):
                    holder[blank] = part
                    return True
        return False

    return [max(row) if place(part, set()) else min(max(row), Match.NEAR) for part, row in enumerate(table)]


def _match(text: str, accepted: tuple[str, ...], case_sensitive: bool | None) -> Match:
    if not text.strip("_ ") and text not in accepted:
        return Match.EMPTY
    return max(_compare(_plain(text), _plain(key), case_sensitive) for key in accepted)


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_UNDO_AUTOCORRECT)
    return _IDLE_SPACE.sub("", " ".join(plain.split()))


def _compare(text: str, key: str, case_sensitive: bool | None) -> Match:
    forms = {text, text.strip("`"), text.rstrip(".,;").strip("`")}
    # Typed onto the line: the line's underscores are not the answer's, but those of `__init__` are.
    forms |= {
        key for form in forms if key in form and "___" in form and not form.replace(key, "", 1).strip("_")
    }
    forms |= {form.strip("_") for form in forms if "___" in form}
    if key in forms:
        return Match.RIGHT
    folded, folded_key = text.casefold(), key.casefold()
    if folded_key in {form.casefold() for form in forms}:
        return {None: Match.BUT_FOR_CASE, False: Match.RIGHT, True: Match.WRONG}[case_sensitive]
    if _is_number(text) and _is_number(key):
        return Match.NEAR if Decimal(text) == Decimal(key) else Match.WRONG
    inside = folded_key in folded or (len(folded) > 1 and folded in folded_key)
    return Match.NEAR if inside or fuzz.ratio(folded, folded_key) >= NEAR_RATIO else Match.WRONG


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(?:[0-9]+\.?|[0-9]*\.[0-9]+)", text))
