"""One numbered item of a document as a question."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from studyhall.exams.papers.importing.found import Found, Note
from studyhall.exams.papers.importing.gaps import GAP, take_gaps
from studyhall.exams.papers.importing.outline import Item
from studyhall.exams.papers.importing.programs import (
    ASKS_FOR_CODE,
    fenced_text,
    language_in,
    language_of_fence,
    sample_tests,
    unlabelled_solution,
)
from studyhall.exams.papers.importing.unlabelled import suspected_answer
from studyhall.exams.papers.labels import ANSWER_LABEL, POINTS_NOTE
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import read_choice, read_letters, read_truth, ways_to_split
from studyhall.exams.papers.options import Options, find_options
from studyhall.exams.papers.schema import CodeLanguage
from studyhall.exams.papers.spelling import LETTERS

_PART = re.compile(
    r"[\s>*【\[-]*(?:(?P<explanation>(?:答案)?解析|explanation|feedback)|(?P<tags>知识点|考点|tags?|topics?)"
    r"|(?P<marking>评分标准|marking(?: notes| scheme)?|rubric)"
    r"|(?P<points>分值|points|marks))\s*[】\]:：]+\s*",
    re.I,
)
_INNER_LABEL = re.compile(r"(?<=\s)(?:正确)?答案[:：]|【答案】|(?<=\s)Answer:")
_IN_BRACKETS = re.compile(
    r"(?<![A-Za-z0-9_])\(([^()]{1,20})\)|\((\s[^()]{1,20})\)|（([^（）]{1,20})）|(?<!_)_+([^_]{1,8})_+"
)
_SEVERAL = re.compile(r"多选|不定项|(?:select|choose|check) (?:all|two|three)", re.I)
_TRUTH = re.compile(r"true or false|true/false|\(T/F\)|判断(?:题|对错|正误)", re.I)
_TASK_BOX = re.compile(r"\s*[-*] (\[[ xX]\]) (?![A-H][.)])")
_EACH = re.compile(r"每小?(?P<unit>[题空])\s*(\d+(?:\.\d+)?)\s*分|(\d+(?:\.\d+)?)\s*(?:分\s*[xX×*]|\w+ each)")


@dataclass
class _Parts:
    stem: list[Line] = field(default_factory=list)
    answer: list[Line] = field(default_factory=list)
    explanation: list[Line] = field(default_factory=list)
    tags: list[Line] = field(default_factory=list)
    marking: list[Line] = field(default_factory=list)
    points: list[Line] = field(default_factory=list)


def read_item(item: Item, siblings: int, language: CodeLanguage | None) -> Found:
    parts, found = _parts(item), Found({"id": item.number})
    found.add_pictures([line.picture for line in parts.stem if line.picture is not None])
    stem = _lettered([line for line in parts.stem if line.picture is None])
    notes = [
        Decimal(note[1]) for line in stem if line.fence is None for note in POINTS_NOTE.finditer(line.text)
    ]
    if stated := re.match(r"\d{1,3}(?:\.\d+)?", text_of(parts.points)):
        notes = [Decimal(stated[0])]
    if len(notes) == 1:
        stem = [_without_points(line) for line in stem]
    found.fields |= _by_type(item, stem, parts.answer, found.notes, language)
    found.fields["points"] = _own_points(notes) or _section_points(item, siblings, found.fields["text"])
    found.fields["explanation"] = text_of(parts.explanation)
    found.fields["tags"] = [tag for tag in re.split("[,，、;；]", text_of(parts.tags)) if tag.strip()]
    if any(line.picture is not None for line in parts.answer):
        found.notes.append(Note("answer_picture"))
    if any(line.in_box for line in (*parts.stem, *parts.answer)):
        found.notes.append(Note("drawing"))
    if suspect := suspected_answer(found.fields):
        found.notes.append(Note("answer_in_text", suspect))
    if parts.marking:
        found.notes.append(Note("marking", text_of(parts.marking)))
    return found


def _parts(item: Item) -> _Parts:
    parts = _Parts()
    for current, lines in ((parts.stem, item.lines), (parts.answer, item.answer)):
        for line in lines:
            inner = _INNER_LABEL.search(line.text) if current is parts.stem and line.fence is None else None
            if inner and line.text[: inner.start()].strip("#*-> "):
                current.append(line[: inner.start()])
                line = line[inner.start() :]
            label, part = ANSWER_LABEL.match(line.text), _PART.match(line.text)
            if line.fence is None and part and part.lastgroup:
                current, line = getattr(parts, part.lastgroup), line[part.end() :]
            elif (
                line.fence is None
                and label
                and parts.stem
                and not re.match(r"(?i)\W*(?:代码|code)", label[0])
            ):
                current, line = parts.answer, line[label.end() :]
            current.append(line)
            if current is parts.points or current is parts.tags:
                current = parts.answer if parts.answer else parts.stem
    return parts


def _lettered(lines: list[Line]) -> list[Line]:
    """Gives letters to options that are a Markdown task list."""
    letters = iter(LETTERS)
    return [
        Line(f"{box[1]} {next(letters, 'Z')}. {line.text[box.end() :]}")
        if (box := _TASK_BOX.match(line.text))
        else line
        for line in lines
    ]


def _without_points(line: Line) -> Line:
    note = POINTS_NOTE.search(line.text) if line.fence is None else None
    if not note:
        return line
    before, after = line[: note.start()], line[note.end() :]
    return replace(line, text=before.text + after.text, looks=before.looks.ljust(note.start()) + after.looks)


def _own_points(notes: list[Decimal]) -> Decimal | None:
    """The first figure may be the whole, of which the others are parts."""
    if len(notes) > 2 and notes[0] == sum(notes[1:]):
        return notes[0]
    return sum(notes, Decimal(0)) if notes else None


def _section_points(item: Item, siblings: int, text: str) -> Decimal | None:
    if each := _EACH.search(item.section.title):
        return Decimal(each[2] or each[3]) * (max(1, text.count(GAP)) if each["unit"] == "空" else 1)
    total = re.search(r"(\d{1,3}(?:\.\d+)?)\s*(?:分|points|marks)", item.section.title)
    return round(Decimal(total[1]) / siblings, 2) if total else None


def _by_type(
    item: Item, stem: list[Line], answer: list[Line], notes: list[Note], language: CodeLanguage | None
) -> dict[str, Any]:
    kind, key, text = item.section.type, text_of(answer), text_of(stem)
    options = find_options(stem) if kind not in {"short", "code", "blank"} else None
    if options and (kind or not key or options.marked or read_choice(key, options.texts)):
        return _choice(options, key, notes, several=kind == "multiple" or bool(_SEVERAL.search(text)))
    verdict = _bracketed_truth(stem[0].text) if stem else None
    said = read_truth(key) if len(key) < 8 and kind is None else None
    if kind == "true_false" or (kind is None and (verdict or _TRUTH.search(text) or (said and said.sure))):
        read = read_truth(verdict[1] if verdict else key)
        text = text.replace(verdict[0], "（ ）", 1) if verdict else text
        return {"type": "true_false", "text": text, "answer": read.value if read else None}
    asks = ASKS_FOR_CODE.search(text[:80]) and not re.search(
        "简述|解释|说明|(?i:explain|describe)", text[:80]
    )
    if kind == "code" or (kind is None and (asks or sample_tests(stem))):
        return _code(stem, answer, notes, language)
    taken = [take_gaps(line, brackets=kind in {"blank", None}) for line in stem]
    filled = [gap for _, gaps in taken for gap in gaps]
    gapped = fenced_text([replace(line, text=text) for line, (text, _) in zip(stem, taken, strict=True)])
    if kind == "blank" or (kind is None and filled and ("_" in text or not all(filled))):
        return {"type": "blank", "text": gapped, "answer": blank_key(filled, key)}
    if kind in {"single", "multiple"}:
        notes.append(Note("no_options"))
    if stem and "_" in stem[0].text and any(filled):  # "The output is __42__."
        return {"type": "short", "text": gapped, "reference": key or "\n".join(filled)}
    return {"type": "short", "text": fenced_text(stem), "reference": key, "rubric": _rubric(answer)}


def _choice(options: Options, key: str, notes: list[Note], *, several: bool) -> dict[str, Any]:
    text, letters = fenced_text(options.before), frozenset(options.marked)
    for found in reversed(list(_IN_BRACKETS.finditer(text.split("```")[0]))):
        if inside := read_letters(found[found.lastindex or 0], "".join(options.texts)):
            text, letters = f"{text[: found.start()]}（ ）{text[found.end() :]}", inside
            break
    if read := read_choice(key.split("\n")[0], options.texts):
        letters = read.value
    if rest := text_of(options.after):
        notes.append(Note("left_out", rest))
    verdicts = [read_truth(wording) if len(wording) < 7 else None for wording in options.texts.values()]
    if len(verdicts) == 2 and {read.value for read in verdicts if read and read.sure} == {True, False}:
        picked = read_truth(options.texts.get(min(letters, default=""), ""))
        return {"type": "true_false", "text": text, "answer": picked.value if picked else None}
    texts = {letter: wording or letter for letter, wording in options.texts.items()}  # it may be a picture
    if several or len(letters) > 1:
        return {"type": "multiple", "text": text, "options": texts, "answer": sorted(letters)}
    return {"type": "single", "text": text, "options": texts, "answer": min(letters, default=None)}


def _bracketed_truth(text: str) -> tuple[str, str] | None:
    for found in _IN_BRACKETS.finditer(text):
        inside = found[found.lastindex or 0].strip()
        at_edge = not text[: found.start()].strip() or not text[found.end() :].strip("。. ")
        if at_edge and len(inside) < 6 and (read := read_truth(inside)) and read.sure:
            return found[0], inside
    return None


def blank_key(filled: list[str], key: str) -> list[list[str]]:
    """The key from the blanks themselves, or from a line of answers that splits into as many."""
    if key:
        ways = ways_to_split(key, len(filled)) if len(filled) > 1 else [[key]]
        filled = next((way for way in ways if len(way) == max(1, len(filled))), [])
    accepted = [re.split(r"\s+(?:or|/|\|)\s+|(?<=\S{2})\s*或者?\s*(?=\S{2})", text) for text in filled]
    return accepted if all(filled) else []


def _rubric(answer: list[Line]) -> list[dict[str, Any]]:
    """Lines of a model answer that each state their points."""
    marked = [(POINTS_NOTE.search(line.text), _without_points(line).text.strip("-* ")) for line in answer]
    points = [{"point": text, "points": note[1]} for note, text in marked if note and len(text) > 3]
    return points if len(points) > 1 else []


def _code(
    stem: list[Line], answer: list[Line], notes: list[Note], language: CodeLanguage | None
) -> dict[str, Any]:
    taken = [take_gaps(line, brackets=False) for line in stem]
    if any(gap for _, gaps in taken for gap in gaps) and not answer:
        answer = stem[1:]
    stem = [replace(line, text=text) for line, (text, _) in zip(stem, taken, strict=True)]
    if not text_of(answer):
        cut = unlabelled_solution(stem)
        stem, answer = stem[:cut], stem[cut:]
    solution = text_of([line for line in answer if line.fence is not None] or answer).replace("\xa0", " ")
    text = fenced_text(stem)
    named = language_of_fence([*answer, *stem]) or language_in(f"{solution}\n{text}") or language
    if not named:
        notes.append(Note("language"))
    if tests := sample_tests(stem):
        notes.append(Note("samples"))
    return {"type": "code", "text": text, "language": named or "python", "solution": solution, "tests": tests}
