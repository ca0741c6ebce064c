"""A `.sql` file as the answers to one question or to several, under comments such as `-- 2.`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from studyhall.core.display import shortened
from studyhall.core.messages import Message
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.placing import plainly_named
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.source_file import Source
from studyhall.exams.sheets.sql_text import (
    SQL_TEXT,
    bare_sql,
    does_something,
    foreign_sql,
    looks_like_sql,
    sql_lines,
    statements_in,
    without_console,
)

_DIVIDED = Message("exams.sheet_caution_divided")
_NUMBERING = Message("exams.sheet_caution_numbering")


@dataclass(frozen=True)
class _Mark:
    """What may head a question's answer."""

    start: int
    end: int
    number: str
    at: int | None
    style: str
    is_inside: bool
    """It stands where the statement above cannot end."""
    holds_sql: bool = False


def whole_script(code: str) -> Answer:
    text = without_console(code)
    answer = Answer(text=code)
    if text != code:
        answer = Answer(text=text, original=code, repairs=(Message("exams.sheet_repair_console"),))
    line = shortened((foreign_sql(text) or "").strip(), 60)
    return answer.cautioned(Message("exams.sheet_caution_foreign", {"line": line})) if line else answer


def sql_answers(
    index: QuestionIndex, source: Source, questions: dict[int, CodeQuestion]
) -> dict[int, Answer]:
    """Nothing if the file does not show how it is divided."""
    code = source.code
    found = list(_marks(index, code))
    marks = _headings(found)
    if not marks:
        is_named = plainly_named(index, source) is not None
        return {} if is_named or len(questions) < 2 else _in_order(code, list(questions))
    ends = [*(mark.start for mark in marks[1:]), len(code)]
    parts = [(mark, _without_lead(code[mark.end : end])) for mark, end in zip(marks, ends, strict=True)]
    written = [(mark.at, text) for mark, text in parts if text]
    cautions = []
    if any(at not in questions for at, _ in written):
        numbers = [mark.number for mark in marks]
        if len(questions) == 1 or numbers != [str(count) for count in range(1, len(questions) + 1)]:
            cautions.append(_DIVIDED)
        else:  # the section counts from 1 again
            written = [(at, text) for at, (_, text) in zip(questions, parts, strict=True) if text]
            cautions.append(_NUMBERING)
    answered, styles, taken = {at for at, _ in written}, {mark.style for mark in marks}, set(marks)
    open_ones = questions.keys() - answered
    passed_over = any(one.style in styles or one.at in open_ones for one in found if one not in taken)
    if passed_over or (plainly_named(index, source) is not None and len(marks) > 1):
        cautions.append(_DIVIDED)
    if does_something(code[: marks[0].start]):
        if len(questions) == 1:
            return {}
        cautions.append(Message("exams.sheet_caution_code_astray"))
    answers: dict[int, Answer] = {}
    for at, text in written:
        if at is not None and at in answers:
            both = {"original": f"{answers[at].original or answers[at].text}\n\n{text}"}
            answers[at] = answers[at].model_copy(update=both).doubted(Message("exams.sheet_doubt_twice"))
        elif at is not None and at in questions:
            answers[at] = whole_script(text).cautioned(*cautions)
    if not answers or (len(questions) == 1 and len(written) > 1):
        return {}
    for mark in marks:  # a query may have been begun on its number's line
        if mark.at is not None and mark.at in questions and mark.holds_sql:
            left_out = Message("exams.sheet_caution_left_out")
            answers[mark.at] = (
                answers.get(mark.at, Answer()).model_copy(update={"original": code}).cautioned(left_out)
            )
    if cautions:  # the teacher must be able to see what went to no question
        answers = {at: one.model_copy(update={"original": code}) for at, one in answers.items()}
        answers |= {at: Answer(cautions=tuple(cautions)) for at in open_ones - answers.keys()}
    return answers


def _marks(index: QuestionIndex, code: str) -> Iterator[_Mark]:
    """Comments that open a line, and lines that open with a number, though that is no SQL."""
    lines, texts, bares = sql_lines(code), code.split("\n"), bare_sql(code).split("\n")
    comments = {found.start(): found for found in SQL_TEXT.finditer(code) if found[0][0] in "#/-"}
    start = 0
    for text, bare, line in zip(texts, bares, lines, strict=True):
        if comment := comments.get(start + len(text) - len(text.lstrip())):
            words = (one.strip(" \t#/*=-") for one in comment[0][:2000].split("\n"))
            label, end = next(filter(None, words), ""), comment.end()
        else:
            label, end = text if bare.strip() and not line.is_due else "", None
        own = re.match(r"[\w.-]*\w", label)
        if comment and own and not own[0].isdigit() and (at := index.named(own[0])) is not None:
            yield _Mark(start, comment.end(), own[0], at, "named", line.is_due)
        elif (number := leading_number(label)) and (comment or number.style in ("named", ".", "、")):
            style = number.style or ("." if number.end == len(label) else "")
            at = index.named(number.value)
            holds_sql = bool(comment and re.match(r"select .* from |.*;$", label[number.end :][:500], re.I))
            holds_sql &= looks_like_sql(label[number.end :])
            yield _Mark(start, end or start + number.end, number.value, at, style, line.is_due, holds_sql)
        start += len(text) + 1


def _headings(found: Sequence[_Mark]) -> list[_Mark]:
    """The most of them that count upwards, as the steps within an answer would not."""
    outside = [mark for mark in found if mark.style == "named" or not mark.is_inside]
    known = [mark for mark in outside if mark.at is not None]
    styled = [mark for mark in outside if mark.style]
    named = [mark for mark in outside if mark.style == "named"]
    for marks in (known, [mark for mark in known if mark.style]):
        if marks and all((one.at or 0) < (other.at or 0) for one, other in pairwise(marks)):
            styles, taken = {mark.style for mark in marks} - {""}, set(marks)
            return [mark for mark in outside if mark in taken or (mark.at is None and mark.style in styles)]
    return named or styled


def _without_lead(text: str) -> str:
    """From its first line of code. The comments above are mostly the question's text."""
    first = re.search(r"\S", bare_sql(text))
    if first is None:
        return ""
    indent = text[text.rfind("\n", 0, first.start()) + 1 : first.start()]
    return (indent if indent.isspace() else "") + text[first.start() :].rstrip()


def _in_order(code: str, places: Sequence[int]) -> dict[int, Answer]:
    statements = statements_in(code)
    if len(statements) != len(places):
        return {}
    return {at: whole_script(text).cautioned(_NUMBERING) for at, text in zip(places, statements, strict=True)}
