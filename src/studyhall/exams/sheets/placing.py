"""Which question a source file answers, by its path or by its comments."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.sheets.cells import Cells, tested_names
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.source_file import Source

COMMENT = re.compile(r"\s*(?:#(?!include|define)|//|--|/?\*)")


def plainly_named(index: QuestionIndex, source: Source) -> int | None:
    """As by `q7.py`, `7.py` or `第7题/main.py`. The number in `lab7.py` or `7/square.py` may be the lab's."""
    places = (index.in_file_name(source.path), index.named(source.stem), index.in_file_name(_folder(source)))
    return next((at for at in places if at is not None), None)


def by_number(
    index: QuestionIndex, source: Source, fellows: Sequence[Source], questions: Collection[int]
) -> int | None:
    """The one question whose number is in the path. What tells the file from its `fellows` comes first."""
    stem = PurePosixPath(source.path).stem
    columns = zip(*(PurePosixPath(one.path).stem for one in fellows), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, columns))
    for name in (stem.removeprefix(shared.rstrip("0123456789")), stem, _folder(source)):
        ordinal = re.search("第.{1,3}题", name)
        words = [name, *re.split(r"[\s_-]+", name), *re.findall(r"(?<!\d)0?(\d{1,2})(?!\d)", name)]
        places = {index.named(word) for word in words} | {index.headed(ordinal[0]) if ordinal else None}
        if len(named := [at for at in questions if at in places]) == 1:
            return named[0]
    return None


def _folder(source: Source) -> str:
    return next((part for part in reversed(PurePosixPath(source.path).parent.parts) if part != "src"), "")


def comments_of(source: Source) -> str:
    """The lines that hold no code, without the signs that make them comments."""
    pairs = zip(source.code.split("\n"), source.bare.split("\n"), strict=True)
    return "\n".join(text.strip(" \t#/*\"'-") for text, code in pairs if not code.strip(' \t"'))


def by_comments(
    index: QuestionIndex, source: Source, questions: dict[int, CodeQuestion]
) -> dict[int, Answer]:
    """Divides a file at comments such as `# Question 7`. What stands above the first is shared."""
    if files_in(source.code):
        return {}
    texts = source.code.split("\n")
    marks = []
    for row, (text, code) in enumerate(zip(texts, source.bare.split("\n"), strict=True)):
        number = (
            leading_number(text) if COMMENT.match(text) and not (text[0].isspace() or code.strip()) else None
        )
        if number and (at := index.named(number.value)) is not None and at in questions:
            marks.append((row, at, number.style == "named"))
    # Beside `# Question 7`, a `# 2. print` is a step of the program.
    is_plain = any(named for *_, named in marks)
    starts = {row: at for row, at, named in marks if named == is_plain}
    edges = [0, *starts, len(texts)]
    parts = ["\n".join(texts[start:end]) for start, end in pairwise(edges)]
    cells, answers = Cells(parts) if source.language == "python" else None, {}
    for at in dict.fromkeys(starts.values()):
        own = [part for part, place in enumerate(starts.values(), 1) if place == at]
        text = "\n".join(filter(None, [parts[0], *(parts[part] for part in own)]))
        tested = tested_names(questions[at])
        if cells and Cells([text]).undefined() & cells.defined():
            text = cells.program([0, *own], tested).text
        is_cut = len(set(starts.values())) > 1 or not is_plain
        answers[at] = Answer(text=text, cautions=(Message("exams.sheet_caution_divided"),) if is_cut else ())
    return answers
