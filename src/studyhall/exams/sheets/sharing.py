"""Programs that lean on code which stands elsewhere in the sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from studyhall.core.messages import Message
from studyhall.exams.papers.schema import CodeQuestion, Question
from studyhall.exams.sheets.cells import Cells, tested_names
from studyhall.exams.sheets.code import is_given
from studyhall.exams.sheets.regions import Region
from studyhall.exams.sheets.schema import Answer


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
    for at, question in enumerate(questions):
        if not isinstance(question, CodeQuestion) or question.language != "python":
            continue
        tested = tested_names(question)
        written = [cell for cell in own[at] if not is_given(question, texts[cell])]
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
    used -= {cell for at, some in own.items() if at >= 0 and questions[at].type != "code" for cell in some}
    gone = {(id(places[cell][0]), places[cell][1]) for cell in used}
    for region in regions:
        region.lines = [line for line in region.lines if (id(region), line.cell) not in gone]
    return answers


def borrowing(questions: Sequence[Question], answers: Mapping[int, Answer]) -> Iterator[tuple[int, Message]]:
    """The Python programs that use a name which only another question's program defines."""
    programs = {
        at: Cells([question.setup, answers[at].text])
        for at, question in enumerate(questions)
        if isinstance(question, CodeQuestion) and question.language == "python" and answers[at].text
    }
    defined = {name for program in programs.values() for name in program.defined()}
    for at, program in programs.items():
        if names := program.undefined() & defined:
            yield at, Message("exams.sheet_caution_borrowed", {"name": min(names)})
