"""Programs that lean on code which stands elsewhere in the sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import assert_never

from studyhall.core.messages import Message
from studyhall.exams.kinds.code import code_questions
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.cells import Cells, tested_names
from studyhall.exams.sheets.code import is_given
from studyhall.exams.sheets.regions import Region
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.sql_text import bare_sql, looks_like_sql, statements_in

_PRINTS = re.compile(r"\b(?:print|stdout)\b")
_CREATED = re.compile(r"\bcreate\s+(?:\w+\s+){0,3}?(?:table|view)\s+(?:if not exists\s+)?(\w+)")
_MISPLACED = Message("exams.sheet_caution_misplaced")


def take_cells(questions: Sequence[Question], regions: Sequence[Region]) -> dict[int, Answer]:
    """The Python programs in a notebook's cells. The cells that they account for leave the regions."""
    texts: list[str] = []
    places: list[tuple[Region, int]] = []
    own: dict[int, list[int]] = defaultdict(list)
    for region in regions:
        for number, lines in groupby(region.lines, lambda line: line.cell):
            if number is not None:
                own[-1 if region.at is None else region.at].append(len(texts))
                texts.append("\n".join(line.text for line in lines).strip("\n"))
                places.append((region, number))
    if not texts:
        return {}
    cells, answers, used = Cells(texts), {}, set[int]()
    programs = code_questions(questions)
    for at, question in programs.items():
        if question.language != "python":
            continue
        tested = tested_names(question)
        written = [cell for cell in own[at] if not is_given(question.given, texts[cell])]
        used.update(own[at])
        if mine := written or sorted(cells.defining(tested) - set(own[at])):
            program = cells.program(mine, tested)
            used |= program.cells
            is_whole = program.cells >= set(mine)
            answers[at] = Answer(
                text=program.text,
                original=None if is_whole else "\n\n".join(texts[cell] for cell in mine),
                cautions=(Message("exams.sheet_caution_cells"),) if program.is_guess else (),
            )
    used.update(cell for cell in own[-1] if answers and cells.only_prepares(cell))
    if any(question.language == "sql" for question in programs.values()):
        connects = (cell for cell in own[-1] if "%" in texts[cell] and not looks_like_sql(texts[cell]))
        used.update(cell for cell in connects if cells.only_prepares(cell))
    used -= {cell for at, some in own.items() if at >= 0 and at not in programs for cell in some}
    gone = {(id(places[cell][0]), places[cell][1]) for cell in used}
    for region in regions:
        region.lines = [line for line in region.lines if (id(region), line.cell) not in gone]
    return answers


def borrowing(questions: Sequence[Question], answers: Mapping[int, Answer]) -> Iterator[tuple[int, Message]]:
    """The Python programs and the queries that use a name which only another question's answer defines."""
    queries = {
        at: q for at, q in code_questions(questions).items() if q.language == "sql" and answers[at].text
    }
    scripts = {at: bare_sql(answers[at].text).lower() for at in queries}
    created = {name for script in scripts.values() for name in _CREATED.findall(script)}
    for at, script in scripts.items() if created else ():
        own = {*_CREATED.findall(script), *re.findall(r"\w+", queries[at].setup.lower())}
        if tables := (created - own).intersection(re.findall(r"\w+", script)):
            yield at, Message("exams.sheet_caution_borrowed", {"name": min(tables)})
    programs = {
        at: Cells([question.setup, answers[at].text])
        for at, question in code_questions(questions).items()
        if question.language == "python" and answers[at].text
    }
    defined = {name for program in programs.values() for name in program.defined()}
    for at, program in programs.items():
        if names := program.undefined() & defined:
            yield at, Message("exams.sheet_caution_borrowed", {"name": min(names)})


def misplaced(questions: Sequence[Question], answers: Mapping[int, Answer]) -> Iterator[tuple[int, Message]]:
    """The code questions whose program may stand under another's number, and those others."""
    programs = code_questions(questions)
    texts = {at: answers[at].original or answers[at].text for at in programs if answers[at].text}
    tested = {at: tested_names(question) for at, question in programs.items()} if texts else {}
    defined = {at: set(re.findall(r"(?:def|class) (\w+)", text)) for at, text in texts.items()}
    lacking = [
        at
        for at, question in programs.items()
        if at not in texts
        or (question.language == "python" and not (tested[at] & defined[at] or _PRINTS.search(texts[at])))
        or (tested[at] and not tested[at] & defined[at])
    ]
    for at, text in texts.items():
        holds_more = _holds_more(text, programs[at].language, is_called=bool(tested[at]))
        for other in lacking:
            if other == at or programs[other].language != programs[at].language:
                continue
            takes_nothing = not any(test.input for test in programs[other].tests)
            prints = bool(tested[at] and takes_nothing and _PRINTS.search(text))
            if tested[other] & defined[at] or (not tested[other] and (holds_more or prints)):
                yield from ((place, _MISPLACED) for place in (other, at))


def _holds_more(text: str, language: CodeLanguage, *, is_called: bool) -> bool:
    """Whether it may be two programs."""
    match language:
        case "c" | "cpp" | "java":
            return len(re.findall(r"\bmain\s*\(", text)) > 1
        case "python" if is_called:
            return bool(re.search(r"\b(?:input\(|stdin)", text))
        case "python":
            return bool(re.search(r"(?m)^\S.{0,80}input\(", text.partition("print(")[2]))
        case "javascript":
            return len(re.findall(r"\b(?:readFileSync|createInterface)\(", text)) > 1
        case "sql":
            return len(statements_in(text)) > 1
        case _:
            assert_never(language)
