"""Sorts an item's lines into what students see, the answer, and the rest."""

import re
from dataclasses import dataclass, field, replace

from studyhall.exams.papers.importing.line_cues import ANSWER_WORD, answer_start, asks, is_pick, questions
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.sample_blocks import sample_rows
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import read_letters

PART_LABEL = re.compile(
    r"[\s>*【\[-]*(?:(?P<explanation>(?:答案|试题)?解析|详解|explanation|feedback|rationale)"
    r"|(?P<tags>知识点|考点|tags?|topics?)|(?P<marking>评分标准|marking(?: notes| scheme)?|rubric)"
    r"|(?P<points>分值|points|marks))\s*[】\]:：]+\s*",
    re.I,
)
_LABEL_IN_LINE = re.compile(
    r"(?:(?<=[\s。？?)）_])|(?=[(（\[【]))"
    r"(?:[(（\[]?(?:(?:正确|参考|标准)?答案?|(?:Correct a|A)ns(?:wer)?)[:：]"
    r"|[(\[](?:correct )?answer:|【(?:正确|参考)?答案】)"
)
_EXPLAINED = re.compile(
    r"(?<=\S)(?:[\s。，；]{1,8}(?:(?:答案)?解析|详解|Explanation)[:：]|[\s。]{0,8}【(?:解析|详解)】)\s*"
)
_FOLD_TAG = re.compile(r"\s*(?:</?details[^>]*>|-->)\s*$")
_CLOSING = {"(": ")", "（": "）", "[": "]"}


@dataclass
class Parts:
    stem: list[Line] = field(default_factory=list)
    answer: list[Line] = field(default_factory=list)
    explanation: list[Line] = field(default_factory=list)
    tags: list[Line] = field(default_factory=list)
    marking: list[Line] = field(default_factory=list)
    points: list[Line] = field(default_factory=list)
    stray: str = ""
    """A line below the answer's label that may be another question."""
    other_key: str = ""
    """A second label, which names other options than the first."""


def parts_of(lines: list[Line], reprinted: list[Line]) -> Parts:
    """`reprinted` is what a second printing of the question adds to the first."""
    parts = Parts()
    short_label = not any(re.match(r"\W*B\s?[:：]", line.text) for line in lines)
    for current, own in ((parts.stem, lines), (parts.answer, reprinted)):
        since_label = 0
        wording = _rows_of_wording(own) if current is parts.stem else set()
        for row, line in enumerate(own):
            if row in wording and current is parts.stem:
                current.append(line)
                continue
            if line.fence is None and (tag := _FOLD_TAG.search(line.text[-40:])):
                is_wording = "-->" in tag[0] and current is parts.stem and not ANSWER_WORD.search(line.text)
                line = line if is_wording else line[: len(line.text) - len(tag[0])]
            if current is parts.stem:
                line = _without_inner_label(line, parts)
            part = PART_LABEL.match(line.text) if line.fence is None else None
            start = answer_start(line) if parts.stem else None
            if short_label and line.fence is None and current is parts.stem and text_of(current[:3]):
                start = label.end() if (label := re.match(r"A[:：]\s*(?=\S)", line.text)) else start
            if start is not None and current is not parts.stem and (again := read_letters(line.text[start:])):
                key = read_letters(next((first.text for first in parts.answer if first.text.strip()), ""))
                parts.other_key = parts.other_key or (line.text if key and key != again else "")
                if key and current is parts.explanation:  # it closes by naming the key
                    start = None
            if part and part.lastgroup:
                current, line = getattr(parts, part.lastgroup), line[part.end() :]
                since_label = len(current)
            elif start is not None:
                if current is not parts.stem:
                    _take_back_question(parts, current, since_label)
                current, line, since_label = parts.answer, _after_label(line, start), len(parts.answer)
            if start is not None and (inner := _EXPLAINED.search(line.text)):
                current.append(line[: inner.start()])
                current, line, since_label = parts.explanation, line[inner.end() :], len(parts.explanation)
            current.append(line)
            if current is parts.points or current is parts.tags:
                current = parts.answer if parts.answer else parts.stem
    _take_back_options(parts)
    parts.stray = parts.stray or _question_among(parts.answer[1:]) or _question_among(parts.explanation[1:])
    return parts


def _rows_of_wording(lines: list[Line]) -> set[int]:
    """Those that are the question's even if they read as a label.

    They are the wording below an option's letter, and all above the samples if those have headings or the
    answer follows them.
    """
    below = [row for row in range(1, len(lines)) if re.fullmatch(r"[A-H][.．、]\s*", lines[row - 1].text)]
    rows = below if len(below) > 1 else []
    last = max(sample_rows(lines), default=0)
    goes_on = last and (lines[last].heading or any(answer_start(line) is not None for line in lines[last:]))
    rows += range(last) if goes_on else []
    bare = (row for row in rows if answer_start(lines[row]) == len(lines[row].text))
    return {row for row in bare if not lines[row].heading and not ANSWER_WORD.search(lines[row].text)}


def _after_label(line: Line, start: int) -> Line:
    opening, text = line.text.lstrip()[:1], line.text.rstrip()
    closing = _CLOSING.get(opening)
    is_bracketed = closing and text.endswith(closing) and closing not in text[:start]
    return line[start : len(text) - 1] if is_bracketed else line[start:]


def _without_inner_label(line: Line, parts: Parts) -> Line:
    """What is left of the line to sort, once the question before a label in it is in the stem."""
    inner = _LABEL_IN_LINE.search(line.text) if line.fence is None and answer_start(line) is None else None
    if not inner or not line.text[: inner.start()].strip("#*-> "):
        return line
    if line.text[: inner.start()].rstrip().endswith(("#", "//", "/*", "--")):
        return line  # the program goes on below its comment
    if (
        inner[0].endswith("】")
        and not line.text[inner.end() :].strip()
        and re.match(r"\W*[A-H][.．、)]", line.text)
    ):
        return line  # it marks this option
    end = line.text.find(_CLOSING.get(inner[0][0], "\n"), inner.end())
    if end > 0 and (is_pick(line.text[inner.end() : end]) or line.text[end + 1 :].strip()):
        parts.answer.append(line[inner.end() : end])  # the question goes on after the brackets
        before, after = line[: inner.start()], line[end + 1 :]
        return replace(
            line, text=before.text + after.text, looks=before.looks.ljust(inner.start()) + after.looks
        )
    parts.stem.append(line[: inner.start()])
    return line[inner.start() :]


def _take_back_question(parts: Parts, current: list[Line], since_label: int) -> None:
    """A second label answers something: the next part of the question, which students must see."""
    numbers = (leading_number(line.text) for line in reversed(parts.stem[-60:]))
    listed = next((number for number in numbers if number and number.value.isdigit()), None)
    for row in range(len(current) - 1, since_label, -1):
        text = current[row].text
        number = leading_number(text) if current[row].fence is None else None
        lettered = re.match(r"\s*[(（]?[b-h][)）.]", text) and asks(text[3:])
        if lettered or (number and number.style and (number.follows(listed))):
            parts.stem += current[row:]
            del current[row:]
            return
    if text_of(parts.answer[-60:]) and (later := text_of(current[since_label:]).partition("\n")[2]):
        parts.stray = parts.stray or later


def _take_back_options(parts: Parts) -> None:
    """The key may be written above the options."""
    if len(parts.answer) > 2 and is_pick(parts.answer[0].text) and not marked_options(parts.stem):
        below = marked_options([Line(), *parts.answer[1:]])
        if below and not text_of(below.options.before):
            parts.stem += parts.answer[1:]
            del parts.answer[1:]


def _question_among(lines: list[Line]) -> str:
    return next((line.text for line in lines if line.fence is None and questions(line.text)), "")
