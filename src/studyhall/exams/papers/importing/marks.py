"""Options in whatever way they are listed, and the marks by which their author picked the right ones.

A mark is whatever sets some options apart from the rest and is no part of their wording.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import groupby

from studyhall.exams.papers.importing.fenced_options import fenced_options
from studyhall.exams.papers.lines import PLAIN, Line
from studyhall.exams.papers.notation import CROSSES, TICKS
from studyhall.exams.papers.options import Options, find_options
from studyhall.exams.papers.values import LETTERS

_BOX = r"[\[(（【]\s{0,2}(?:[xXvV]|[^\w\s()（）\[\]【】])?\s{0,2}[\])）】]"
_SIGN = r"[\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff\uf000-\uf0ff√※＊]\ufe0f?"
_EMPTY_BOX = re.compile(r"[\[(（【]\s*[\])）】]|[☐□○◯◻⬜⚪\uf0a8\uf06f]\ufe0f?")
_BULLET = r"(?:[-*+•·]\s+)"
_RIGHT = (
    r"(?:the )?(?:correct|right)(?: answer| option| choice| one)?|answer|key|ans"
    r"|(?:正确|参考|标准)?答案|正确(?:选项)?|对"
)
_WRONG = r"incorrect|wrong|not correct|错误?|不正确"
_BEFORE_LETTER = re.compile(
    rf"\s*+(?P<bullet>{_BULLET})?"
    rf"(?P<mark>{_BOX}|[\[(（【](?i:{_RIGHT})[\])）】]|(?:{_SIGN}|[-*+=>#@!~_×]){{1,3}}|[xX](?=\s))?"
    r"\s*+(?=[(（]?[A-Za-lＡ-Ｚ]\s?[.．、)）:：])"
)
_UNLETTERED = re.compile(rf"\s*(?P<bullet>{_BULLET})?(?:(?P<mark>{_BOX}|{_SIGN})\s*)?(?=\S)")
_IN_A_ROW = re.compile(rf"(?<=\s)(?:{_SIGN})(?=[A-H][.．、)）])")
_TICK_BETWEEN = re.compile(rf"(?<=\S)(\s?[{TICKS}*])\s(?=[B-H][.．、)）])")
_STAR = re.compile(r"^[*＊]{1,2}\s?(?=[^\s*])|(?<=[^\s*])\s?[*＊]{1,2}$")
_STAR_OF_CODE = re.compile(
    r"^\*+(?:\W|\w{0,2}\b|args|kwargs|\w*ptr)"
    r"|(?:\b(?:int|char|void|float|double|long|FILE|SELECT|select|import|\w)|[^\w\s]) ?\*+$",
    re.A,
)
_ODD = re.compile(
    r"\s[(\[][^()\[\]]{1,30}[)\]]$|[（【][^（）【】]{1,15}[）】]$|\s<[-=]+|^==.+==$|</(?:u|b|mark|strong|font|span)>"
)


def _remark(words: str, signs: str) -> re.Pattern[str]:
    bracketed = rf"[(（\[【]\s?(?:(?:{words})(?:[!！]|[:：,，].{{0,80}})?|[{signs}]\ufe0f?)\s?[)）\]】]"
    signed = rf"[{signs}]\ufe0f?"
    return re.compile(
        rf"^(?:{bracketed}\s*|{signed}\s+|(?![√×∨]){signed})(?=\S)"
        rf"|(?<=\S)(?:(?:\s+|(?=[（【])|(?<=[^\x00-\x7f])){bracketed}"
        rf"|\s*(?:{signed}|<[-=]+|[←⇐]|\s[-–—=]+>?|——|\s#|\s//)\s?[*(（]?(?:{words})[*)）!！.。]?|\s*(?![×∨]){signed}|\s+×)$",
        re.I,
    )


_SAYS_RIGHT = _remark(_RIGHT, f"{TICKS}★☆⭐👈")
_SAYS_WRONG = _remark(_WRONG, CROSSES)
_BOX_AT_EDGE = re.compile(r"^\[[xX* ]\]\s+(?=\S)|(?<=\S)\s+(?:\[[xX* ]\]|\(\*\))$")


@dataclass(frozen=True)
class MarkedOptions:
    options: Options
    """Its texts are without their marks, and `marked` has the letters of the right ones."""
    starred: str = ""
    """Options that begin or end with a star, which may as well be a pointer's or a pattern's."""
    odd: str = ""
    """An option with something that the others lack, and that may be a mark."""

    @property
    def stars_may_be_code(self) -> bool:
        return any(_STAR_OF_CODE.search(self.options.texts[letter]) for letter in self.starred)

    def by_stars(self) -> "MarkedOptions":
        texts = {
            letter: _STAR.sub("", text) if letter in self.starred else text
            for letter, text in self.options.texts.items()
        }
        return MarkedOptions(replace(self.options, texts=texts, marked=self.starred))


def marked_options(lines: list[Line], *, expected: bool = False, key: str = "") -> MarkedOptions | None:
    """With `expected`, or a `key` that is one of its items, a list with no mark is options too."""
    options = find_options(_with_ticks(lines))
    options = options or fenced_options(lines, expected=expected, key=key)
    options = options or _unlettered(lines, expected, key)
    return _read_marks(options) if options else None


def _is_tick(mark: str) -> bool:
    return (
        bool(mark)
        and not _EMPTY_BOX.fullmatch(mark)
        and mark.strip("()（）[]\ufe0f") not in set(CROSSES) - {"☒"}
    )


def _with_ticks(lines: list[Line]) -> list[Line]:
    """Puts a plain tick for whatever stands before the letters of only some options."""
    found = {
        row: opening
        for row, line in enumerate(lines)
        if line.fence is None and (opening := _BEFORE_LETTER.match(line.text))
    }
    bullets = [(opening["bullet"] or "").strip() for opening in found.values()]
    usual = "" if "" in bullets else "-" if "-" in bullets else bullets[0] if bullets else ""
    marks = {
        row: opening["mark"] or (bullet if bullet != usual else "")
        for (row, opening), bullet in zip(found.items(), bullets, strict=True)
    }
    alike = len(marks) > 1 and len(set(marks.values())) == 1
    is_ornament = alike and not re.search(rf"[{TICKS}xX*]", "".join(marks.values()))
    ticked = list(lines)
    for row, opening in found.items():
        line, mark = lines[row][opening.end() :], marks[row]
        if mark and set(mark) <= set("*_=") and line.text.rstrip().endswith(mark):
            line = line[: len(line.text.rstrip()) - len(mark)]
        tick = "√" if _is_tick(mark) and not is_ornament else ""
        text = _IN_A_ROW.sub(lambda sign: "√" if _is_tick(sign[0]) else " ", line.text)
        if not mark:  # with nothing before the first letter, a mark follows its option
            text = _TICK_BETWEEN.sub(r"\1  ", text)
        looks = line.looks if len(text) == len(line.text) else ""
        ticked[row] = replace(line, text=tick + text, looks=PLAIN * len(tick) + looks)
    return ticked


def _unlettered(lines: list[Line], expected: bool, key: str) -> Options | None:
    """The last list of boxes or bullets."""
    rows = [row for row, line in enumerate(lines) if row and line.text.strip()]
    openings = {row: _UNLETTERED.match(lines[row].text) for row in rows if lines[row].fence is None}
    listed = {row: found for row, found in openings.items() if found and (found["bullet"] or found["mark"])}
    runs = [list(run) for is_listed, run in groupby(rows, listed.__contains__) if is_listed]
    run = next((run for run in reversed(runs) if 1 < len(run) <= len(LETTERS)), None)
    if run is None:
        return None
    marks = [listed[row]["mark"] or "" for row in run]
    boxed = any(_EMPTY_BOX.fullmatch(mark) or re.fullmatch(_BOX, mark) for mark in marks)
    lettered = []
    for letter, row, mark in zip(LETTERS, run, marks, strict=False):
        line = lines[row][listed[row].end() :]
        label = f"{'√' * (_is_tick(mark) and (boxed or len(set(marks)) > 1))}{letter}. "
        lettered.append(Line(label + line.text, PLAIN * len(label) + line.looks))
    options = find_options(lettered)
    if options is None:
        return None
    options = replace(options, before=lines[: run[0]], after=lines[run[-1] + 1 :])
    read = _read_marks(options)
    is_marked = read.options.marked and not options.partly
    is_starred = read.starred and not read.stars_may_be_code
    return options if boxed or expected or is_marked or is_starred or key in options.texts.values() else None


def _read_marks(options: Options) -> MarkedOptions:
    texts, right, wrong = {}, "", ""
    for letter, text in options.texts.items():
        text = text.removeprefix("| ").removesuffix(" |")  # the walls of a table's cell
        if "\n" not in text and len(text) < 1000:
            if box := _BOX_AT_EDGE.search(text):
                text, right = _BOX_AT_EDGE.sub("", text), right + letter * (box[0].strip() != "[ ]")
            if _SAYS_WRONG.search(text):
                text, wrong = _SAYS_WRONG.sub("", text), wrong + letter
            elif _SAYS_RIGHT.search(text):
                text, right = _SAYS_RIGHT.sub("", text), right + letter
        texts[letter] = text
    if options.partly and right:  # it was the remark that stood out
        options = replace(options, marked="", partly=False)
    read = replace(options, texts=texts, marked="".join(sorted({*options.marked, *right})))
    if read.marked:
        return MarkedOptions(read)
    starred = "".join(letter for letter, text in texts.items() if _STAR.search(text))
    if any("*" in _STAR.sub("", text) for text in texts.values()) or len(starred) == len(texts):
        starred = ""
    odd = [letter for letter, text in texts.items() if _ODD.search(text[-200:]) or _has_sign_at_edge(text)]
    suspect = wrong[:1] or (odd[0] if len(odd) == 1 else "")
    return MarkedOptions(read, starred, f"{suspect}. {options.texts[suspect]}" if suspect else "")


def _has_sign_at_edge(text: str) -> bool:
    return len(text) > 2 and any(unicodedata.category(sign) in {"So", "Co"} for sign in (text[0], text[-1]))
