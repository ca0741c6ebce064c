"""The program in the lines of an answer."""

import re
import textwrap
from collections.abc import Iterable

from studyhall.core.messages import Message
from studyhall.exams.papers.lines import Line, text_lines, text_of
from studyhall.exams.papers.notation import gives_up
from studyhall.exams.papers.schema import CodeQuestion
from studyhall.exams.sheets.printed import is_nothing
from studyhall.exams.sheets.repair import looks_like_code, repair_code
from studyhall.exams.sheets.schema import Answer

_TWIPS_PER_LEVEL = 200


def read_code(question: CodeQuestion, lines: list[Line], *, from_word: bool) -> Answer:
    fenced = [line for line in lines if line.fence not in {None, "text", "output", "console", "bash"}]
    tagged = [line for line in fenced if line.fence]
    lines = tagged or (lines if fenced and not looks_like_code(text_of(fenced)) else fenced) or lines
    code = "\n".join(_indented(lines)).rstrip()
    if inline := re.fullmatch(r"\s*`([^`]+)`", code):
        code = inline[1]
    given = [question.starter, text_of(line for line in text_lines(question.text) if line.fence is not None)]
    if gives_up(code) or is_nothing(code) or any(code.split() == text.split() for text in given):
        return Answer()
    answer = repair_code(code, question.language, from_word=from_word)
    return answer if looks_like_code(answer.text) else answer.doubted(Message("exams.sheet_doubt_not_code"))


def _indented(lines: Iterable[Line]) -> list[str]:
    """Word turns a Tab at the start of a paragraph into an indent, and may number the lines."""
    lines = list(lines)
    levels = sorted({round(line.indent / _TWIPS_PER_LEVEL) for line in lines if line.text.strip()})
    texts = [line.text[len(line.label) + 1 :] if line.label else line.text for line in lines]
    if not any(text[:1].isspace() for text in texts if text.strip()) and len(levels) > 1:
        depth = {level: at for at, level in enumerate(levels)}
        texts = [
            "    " * depth.get(round(line.indent / _TWIPS_PER_LEVEL), 0) + text
            for line, text in zip(lines, texts, strict=True)
        ]
    first, *rest = texts or [""]
    # Below "7. n = 1", the other lines are often lined up with the first.
    if first.strip() and not first[0].isspace() and not re.search(r"[:：{(\[,\\]\s*(?:#.*)?$", first[-200:]):
        return [first, *textwrap.dedent("\n".join(rest)).split("\n")]
    return texts
