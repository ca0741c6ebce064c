"""The questions whose answer a student's remark, written somewhere else, may change."""

import re
from collections.abc import Iterator

from studyhall.core.display import shortened
from studyhall.core.language import HAN
from studyhall.core.messages import Message
from studyhall.core.text import fold
from studyhall.exams.papers.labels import POINTS_NOTE, leading_number
from studyhall.exams.sheets.numbers import QuestionIndex, fits
from studyhall.exams.sheets.schema import Answer

_CORRECTION, _REMARK = "exams.sheet_doubt_named", "exams.sheet_caution_remark"
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_HAN_NUMERAL = "[一二三四五六七八九十]{1,3}"
_ORDINAL = rf"\b(?:{'|'.join(_ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th))\b"
_CARDINAL = rf"\b(?:{'|'.join(_CARDINALS)})\b"
_NUMERAL = re.compile(rf"{_ORDINAL}|{_CARDINAL}|\d+|{_HAN_NUMERAL}")
_ONE = rf"(?:\d{{1,3}}(?!\d)|{_HAN_NUMERAL}|{_CARDINAL})"
_SEVERAL = rf"{_ONE}(?: ?(?:[,、&和与及]|,? ?and) ?第?{_ONE}){{0,9}}"
_NAMED = re.compile(
    rf"第 ?{_SEVERAL} ?[两三]?[小道个]?[选择判断填空简答编程]{{0,2}}题"
    rf"|(?<![a-z_])(?:questions? ?(?:no\.?|number)?|problems?|exercises?|q|题目)[ .#]{{0,2}}{_SEVERAL}"
    r"(?![a-z_(\[]| ?[=%]|\.\d| ?[-~–] ?\d)"
    rf"|{_ORDINAL} (?:question|problem|exercise)"
)
_BARE = re.compile(
    rf"{_ORDINAL}|(?<=第){_HAN_NUMERAL}|{_HAN_NUMERAL}(?=题)|(?<![\d.:/-])\d{{1,3}}(?![\d%]|[.:/-]\d)"
)
_CLOSING_WORD = re.compile(r"(?<![A-Za-z])(?:[A-H]{1,8}|[√×对错]|(?i:true|false))(?=\s*(?:[,.;!，。；！]|$))")
_LONGEST_LINE = 2000
_MOST_QUOTED = 3

Concern = tuple[int, Message]


def named_in(index: QuestionIndex, text: str, *, in_code: bool = False) -> Iterator[Concern]:
    """The questions that the text spells out, as in 第1题 or "question 1"."""
    for line in _lines(text):
        for found in _NAMED.finditer(fold(line)):
            for at in _places(index, _NUMERAL.findall(found[0])):
                yield at, _message(_REMARK if in_code else _CORRECTION, line)


def numbered_in(index: QuestionIndex, text: str) -> Iterator[Concern]:
    """The questions with whose number a line opens. A list of sentences has numbers of its own."""
    numbered = [(line, n) for line in _lines(text) if (n := leading_number(line)) and n.style]
    is_list = len(numbered) > 1 and all(n.value == str(at) for at, (_, n) in enumerate(numbered, 1))
    for line, number in numbered:
        at, rest = index.named(number.value), line[number.end :]
        if at is not None and rest and not index.is_code(rest):
            if re.fullmatch(r"\d+\.\d+", line):  # or a value
                yield at, _message(_REMARK, line)
            elif fits(index.questions[at], rest) or not is_list:
                yield at, _message(_CORRECTION, line)
            elif len(rest) < 10 and not rest.endswith("。"):
                yield at, _message(_REMARK, line)


def picked_in(index: QuestionIndex, text: str) -> Iterator[Concern]:
    """The questions that a line such as `1. B` plainly answers."""
    for line in _lines(text):
        number = leading_number(line)
        at = index.named(number.value) if number and number.style else None
        if number and at is not None and fits(index.questions[at], line[number.end :]):
            yield at, _message(_CORRECTION, line)


def hinted_in(index: QuestionIndex, text: str, *, options: bool) -> Iterator[Concern]:
    """The questions whose number is in a sentence, and with `options` those that its last word answers."""
    tried: set[str] = set()
    for line in _lines(text):
        number = leading_number(line)
        rest = POINTS_NOTE.sub("", line[number.end :] if number and number.style else line)
        if not index.is_code(rest):
            places = set(_places(index, _BARE.findall(fold(rest))))
            for word in set(_CLOSING_WORD.findall(rest)) - tried if options and len(tried) < 20 else ():
                tried.add(word)
                places.update(at for at, question in enumerate(index.questions) if fits(question, word))
            yield from ((at, _message(_REMARK, line)) for at in sorted(places))


def about_any(index: QuestionIndex, text: str) -> Iterator[Concern]:
    """Every question, for a remark that nothing ties to one."""
    if lines := [] if index.is_code(text) else _lines(text):
        yield from ((at, _message(_REMARK, lines[0])) for at in range(len(index.questions)))


def is_sentence(line: str) -> bool:
    """Rather than a program's output, a label or a word of thanks."""
    is_mixed = re.search(rf"[{HAN}] ?[\dA-H]|[\dA-H] ?[{HAN}]", line)  # 改选B
    return bool(is_mixed) or len(re.findall(rf"[{HAN}]|[A-Za-z]+", line)) > 4


def remarked(answer: Answer, *causes: Message) -> Answer:
    """The answer with those of the causes that are remarks. One that names its question always counts."""
    for cause in causes:
        held = [old for old in (*answer.doubts, *answer.cautions) if old.key == cause.key]
        if cause.key == _CORRECTION and len(held) < _MOST_QUOTED:
            answer = answer.doubted(cause)
        elif cause.key == _REMARK and not held and all(old.key != _CORRECTION for old in answer.doubts):
            answer = answer.cautioned(cause)
    return answer


def _lines(text: str) -> list[str]:
    return [line.strip()[:_LONGEST_LINE] for line in text.split("\n") if line.strip()]


def _message(key: str, line: str) -> Message:
    return Message(key, {"line": shortened(line, 80)})


def _places(index: QuestionIndex, numerals: list[str]) -> Iterator[int]:
    for numeral in numerals:
        if numeral in (words := _ORDINALS if numeral in _ORDINALS else _CARDINALS):
            numeral = str(words.index(numeral) + 1)
        if (at := index.headed(f"第{numeral.rstrip('stndrh')}题")) is not None:
            yield at
