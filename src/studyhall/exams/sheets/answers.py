"""The student's answer in the lines under one question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from studyhall.core.language import HAN, LANGUAGES
from studyhall.core.messages import Message
from studyhall.core.text import fold, words
from studyhall.exams.kinds.common.parts import AnswerFound, Written
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of, writing_of
from studyhall.exams.papers.labels import ANSWER_LABEL, POINTS_NOTE
from studyhall.exams.papers.lines import Line, text_lines, text_of
from studyhall.exams.papers.notation import gives_up
from studyhall.exams.papers.options import find_options
from studyhall.exams.papers.values import BLANK
from studyhall.exams.sheets.notices import printed_notices
from studyhall.exams.sheets.numbers import fits, is_closed, is_code_for, take_bracketed
from studyhall.exams.sheets.printed import (
    BLANK_NUMBER,
    BOXED,
    EITHER,
    LEFT_EMPTY,
    is_nothing,
    letters_of,
    subtract,
)
from studyhall.exams.sheets.regions import Region
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.touched import is_touched

_LABEL_IN_LINE = re.compile(r"(?<=[\s。？?)）.])(?:答案?|Answer)[:：]")
_PLACEHOLDER = re.compile(
    rf"[(（\[【<]?(?:请?在此处?(?:作答|填写|输入|写)(?:[你您]的)?(?:答案|代码|程序)?[。.:：…]*|单击[{HAN}]{{0,8}}输入文字。?"
    r"|(?:true|t|对) ?/ ?(?:false|f|错)|第\s*\d+\s*页.{0,10}|page \d+(?: of \d+)?"
    r"|(?:click or tap here to enter text|(?:write|type|enter) your (?:answer|code)(?: here| below)?"
    r"|your (?:answer|code) here)[.:…]*"
    r"|[-—\s]*(?:end of (?:the )?(?:paper|exam|quiz|test)|试卷结束|以下空白)[-—\s.]*)[)）\]】>]?",
    re.I,
)
_TICKED = re.compile(r"[☑☒■●√✓✔]|\[[xX]\]")
_HINT = re.compile(
    r"[(（\[【](?:[多单]选题?|判断(?:题|对错)|true or false|(?:select|choose) [\w ]{1,30})[)）\]】]", re.I
)
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_REWORDED_RATIO = 65


@dataclass
class _Parts:
    inline: list[str] = field(default_factory=list)
    """What was written into the printed question."""
    own: list[Line] = field(default_factory=list)


def read_region(
    question: Question, region: Region, *, from_word: bool, program: Answer | None = None
) -> AnswerFound:
    """`program` is the answer, if a notebook's cells gave it already."""
    kind = kind_of(question)
    notices = {text for language in LANGUAGES for text in printed_notices(question, language)}
    lines = [line for line in region.lines if line.text.strip() not in notices]
    if kind.writing.is_verbatim:
        lines[1:] = [
            one for line in lines[1:] for one in (*[Line(fence=line.fence)] * line.empty_above, line)
        ]
        above, below = _at_label(question, lines)
    else:
        lines = _without_placeholders(lines)
        above, below = _at_label(question, _short_label_spelled_out(lines) if region.printed else lines)
        below = below and _without_placeholders(below)
    parts = _without_paper(question, above, printed=region.printed, labelled=below is not None)
    options = kind.options(question)
    if below and region.printed and options and not find_options(above, list(options)[:2]):
        listed = find_options(below, options)  # the label stands above the options
        below = [*listed.before, *listed.after] if listed else below
    written = [line for line in below or [] if line.picture is None]
    own = [line for line in parts.own if line.picture is None]
    doubts, stray = [], ""
    if kind.is_unfilled(text_of(written)):
        written = own
    elif text_of(own) and (kind.writing.is_verbatim or not (is_nothing(text_of(own)) or is_closed(question))):
        stray = text_of(own)
        if not kind.writing.is_program or is_code_for(question, stray):
            doubts.append(Message("exams.sheet_doubt_above"))

    if program:
        answer = _beside_cells(program, "\n".join(filter(None, [stray, text_of(written)])))
        stray = ""
    else:
        found = kind.read(question, Written(parts.inline, written, from_word))
        answer, stray = found.answer, "\n".join(filter(None, [stray, found.stray]))

    pictures = [line.picture for line in above if line.picture is not None]
    pictures = pictures[len(question.pictures) if region.printed else 0 :]
    pictures += [line.picture for line in below or [] if line.picture is not None]
    if pictures := [picture for picture in pictures if picture not in question.pictures]:
        doubts.append(Message("exams.sheet_doubt_picture"))
    answer = answer.model_copy(update={"pictures": tuple(filter(None, pictures))})
    if is_closed(question) and written is not own and any(fits(question, line.text) for line in own):
        stray = "\n".join(filter(None, [text_of(own), stray]))
    if answer.is_empty and is_touched(question, region.lines):
        answer = answer.cautioned(Message("exams.sheet_caution_touched"))
    unread = _unread(question, lines, [answer.text, answer.original or "", stray, *parts.inline])
    return AnswerFound(answer.doubted(*doubts), "\n".join(filter(None, [stray, *unread])))


def _beside_cells(program: Answer, text: str) -> Answer:
    if not text:
        return program
    shown = program.model_copy(update={"original": f"{text}\n\n{program.original or program.text}"})
    return shown.cautioned(Message("exams.sheet_caution_left_out")) if looks_like_code(text) else shown


def _unread(question: Question, lines: list[Line], read: list[str]) -> list[str]:
    """The lines with a word that is neither in what was read nor the paper's: the check on all the above."""
    kind = kind_of(question)
    options = (f"{letter} {text}" for letter, text in kind.options(question).items())
    printed = [question.text, *options, kind.starter(question)]
    known = set(_WORD.findall(fold("\n".join([*printed, *read]))))
    unread = []
    for row, line in enumerate(lines):
        text = _LABEL_IN_LINE.sub(" ", _HINT.sub("", POINTS_NOTE.sub("", line.text)))
        label = ANSWER_LABEL.match(text)
        text = _unlabelled(Line(text[label.end() :] if label else text.removeprefix("A:"))).text
        if gives_up(text) or _PLACEHOLDER.fullmatch(text.strip()) or BOXED.search(text):
            continue
        if kind.writing.is_program:
            text = re.sub(r"^\s*\d+(?=\W+\S)", "", text)  # an editor's line number
        text = EITHER.sub("", text)
        new = set(_WORD.findall(fold(BLANK_NUMBER.sub("", text)))) - known
        if new and not (row == 0 and _resembles(question, line.text)):
            unread.append(line.text.strip())
    return unread


def read_cell(question: Question, text: str) -> Answer:
    return Answer() if LEFT_EMPTY.fullmatch(text.strip()) else kind_of(question).read_cell(question, text)


def _without_placeholders(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not _PLACEHOLDER.fullmatch(line.text.strip())]


def _short_label_spelled_out(lines: list[Line]) -> list[Line]:
    """`A:` below a question means "Answer:", unless a `B:` makes it an option."""
    if any(re.match(r"\s*B[:：]", line.text) for line in lines):
        return lines
    spelled = (replace(line, text=re.sub(r"^A[:：](?=\s*\S)", "Answer:", line.text)) for line in lines[1:])
    return [*lines[:1], *spelled]


def _at_label(question: Question, lines: list[Line]) -> tuple[list[Line], list[Line] | None]:
    """The lines above "Answer:", and those from there on if there is such a label."""
    printed, writing = {letters_of(text) for text in question.text.split("\n")}, writing_of(question)
    for row, line in enumerate(lines):
        inner = _LABEL_IN_LINE.search(line.text) if row == 0 or is_closed(question) else None
        start = inner.start() if inner and inner[0] not in question.text and '"' not in line.text else 0
        label = ANSWER_LABEL.match(line.text, start)
        if not label or line.fence is not None or letters_of(line.text) in printed:
            continue
        word = label[0].strip("#/*-• \t:：").lower()
        if word in {"code", "key", "代码", "代码如下"} and not writing.is_program:
            continue
        if writing.is_program and re.match(r"\s|[a-z]|# [a-z]", line.text) and row > 1:
            continue  # `answer: int = 0`
        below = [line[label.end() :], *lines[row + 1 :]]
        if not writing.is_listing:  # a student's own label after the printed one
            below = [_unlabelled(line) if at < 2 else line for at, line in enumerate(below)]
        return [*lines[:row], line[:start]], below
    return lines, None


def _unlabelled(line: Line) -> Line:
    label = ANSWER_LABEL.match(line.text)
    return line[label.end() :] if label and label[0].strip()[-1] in ":：" else line


def _without_paper(question: Question, lines: list[Line], *, printed: bool, labelled: bool) -> _Parts:
    parts, writing = _Parts(), writing_of(question)
    after: list[Line] = []
    if wordings := kind_of(question).options(question):
        options = find_options(lines, wordings)
        if options and (printed or all(options.texts.values())):
            wording, *further = list(wordings.values())[-1].split("\n")
            lines, printed, labelled = options.before, True, True
            after = [line for line in options.after if line.text.split() not in map(str.split, further)]
            last = subtract(wording, list(options.texts.values())[-1])
            parts.inline += [options.marked, last.after if last and fits(question, last.after) else ""]
    rest = [line for line in lines if not line.is_empty or writing.is_listing or not printed]
    while rest and (rest[0].is_empty or POINTS_NOTE.fullmatch(rest[0].text.strip())):
        rest.pop(0)
    stem = [line for line in text_lines(question.text) if line.text.strip()]
    if not (printed or labelled or writing.is_program) and len(text_of(rest).split("\n")) == 1:
        stem = stem[:1]  # a lone line is the answer, though the question may list it
    if writing.is_verbatim and not (printed or labelled):
        return _Parts(own=rest)  # it may well repeat words of the question
    own = _without_stem(question, stem, rest, parts.inline, labelled=labelled)
    is_above_answer = labelled and not writing.is_verbatim  # there, the label may be a line of the answer
    if own and rest and own[0] is rest[0] and _is_reworded(question, own[0].text, labelled=is_above_answer):
        parts.inline += take_bracketed(question, own.pop(0).text)[0]
    if wordings:
        own = _without_bare_options(wordings, own, parts.inline)
    parts.own = own + after
    return parts


def _without_stem(
    question: Question, stem: list[Line], lines: list[Line], inline: list[str], *, labelled: bool
) -> list[Line]:
    own: list[Line] = []
    kind, position = kind_of(question), 0
    is_code = kind.writing.is_program
    for line in lines:
        taken, text = take_bracketed(question, _HINT.sub("", line.text))
        begun = bool(own) and not labelled and not is_closed(question) and not all(o.is_empty for o in own)
        for at in range(position, min(position + 3, len(stem))) if line.text.strip() and not begun else ():
            if is_code and not labelled and stem[at].fence is not None:
                continue  # code to complete is part of the answer
            if (
                is_code
                and not labelled
                and is_code_for(question, line.text) > is_code_for(question, stem[at].text)
            ):
                continue  # `def add():` below "Add."
            if not letters_of(stem[at].text) and stem[at].text.split() == line.text.split():
                position = at + 1
                break
            found = subtract(stem[at].text, text) if letters_of(stem[at].text) else None
            if not found or len(letters_of(found.before)) > (0 if at else 5):
                continue
            position = at + 1
            inline += kind.inserted(question, taken, found.gaps)
            if is_closed(question) and fits(question, found.before):
                inline.append(found.before)
            if not is_nothing(after := found.after.lstrip("。？?：:| ").removeprefix(". ")):
                own += _without_placeholders([Line(after)])
            break
        else:
            own.append(line)
    return own


def _is_reworded(question: Question, text: str, *, labelled: bool) -> bool:
    """Whether this first line is the question in other words than the paper's."""
    if fits(question, text) or is_code_for(question, text):
        return False
    if labelled or POINTS_NOTE.search(text):
        return True
    asks = bool(take_bracketed(question, text)[0]) or text.rstrip().endswith(("?", "？"))
    return asks and _is_alike(text, question.text)


def _is_alike(text: str, printed: str) -> bool:
    return fuzz.token_set_ratio(*(" ".join(words(one)) for one in (text, printed))) >= _REWORDED_RATIO


def _resembles(question: Question, text: str) -> bool:
    """Whether the line is the question, worded otherwise, with nothing written after it."""
    asked = POINTS_NOTE.sub("", text).rstrip()
    notes = list(POINTS_NOTE.finditer(text))
    if notes and not text[notes[-1].end() :].strip():
        return not kind_of(question).blanks(question) or bool(BLANK.search(text))
    return asked.endswith(("?", "？")) and _is_alike(text, question.text)


def _without_bare_options(options: Mapping[str, str], lines: list[Line], inline: list[str]) -> list[Line]:
    """Options printed with boxes or bullets instead of letters."""
    wordings = [letters_of(text) for text in options.values()]
    listed = lines[: len(wordings)]
    if [letters_of(re.sub(r"\[[xX]\]", "", line.text)) for line in listed] != wordings:
        return lines
    lettered = [
        replace(line, text=f"{letter}. {line.text}" + " √" * bool(_TICKED.search(line.text)))
        for letter, line in zip(options, listed, strict=True)
    ]
    found = find_options(lettered, options)
    inline.append(found.marked if found else "")
    return lines[len(wordings) :]
