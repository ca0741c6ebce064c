"""A paper written in Word, Markdown or plain text."""

from collections import Counter
from pathlib import PurePath

from studyhall.exams.papers.importing.found import Found, Imported, Note, assemble
from studyhall.exams.papers.importing.items import blank_key, read_item
from studyhall.exams.papers.importing.outline import outline_of
from studyhall.exams.papers.importing.programs import language_in
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import read_choice, read_truth
from studyhall.exams.papers.schema import (
    BlankQuestion,
    ChoiceQuestion,
    CodeQuestion,
    MultipleQuestion,
    Question,
    ShortQuestion,
)
from studyhall.exams.sheets.document import read_lines_as_sheet
from studyhall.exams.sheets.identity import identity_in_line
from studyhall.exams.sheets.numbers import QuestionIndex


def import_document(name: str, lines: list[Line]) -> Imported:
    outline = outline_of(lines)
    loose = [line for line in outline.loose if line.text.strip() and not identity_in_line(line.text)]
    opening = next((line for line in lines if not line.is_empty), Line())
    titled = bool(loose) and loose[0].text == opening.text and len(opening.text) < 100
    title = loose.pop(0).text.strip("# ") if titled else PurePath(name).stem
    language = language_in(f"{title} {name}") or language_in(text_of(lines))
    sizes = Counter(id(item.section) for item in outline.items)
    found: list[Found] = [read_item(item, sizes[id(item.section)], language) for item in outline.items]
    notes = [Note("left_out", text_of(loose))] if loose else []
    if any(line.picture is not None for line in outline.loose):
        notes.append(Note("loose_picture"))
    imported = assemble(name, title, found, notes)
    return _with_key(imported, outline.key) if outline.key else imported


def _with_key(imported: Imported, lines: list[Line]) -> Imported:
    """A list of answers at the end reads like a student's sheet."""
    key = read_lines_as_sheet(QuestionIndex(imported.paper), "", lines, [])
    notes, questions = [Note("left_out", text) for text in key.unassigned], []
    for question in imported.paper.questions:
        answer = key.answers.get(question.id)
        keyed = _keyed(question, answer.text) if answer and answer.text else question
        if answer and (answer.doubts or keyed == question):
            notes.append(Note("check_key", answer.text, question.id))
        questions.append(keyed.model_copy(update={"to_check": ()}) if answer else keyed)
    paper = imported.paper.model_copy(update={"questions": tuple(questions)})
    # A question whose answer is in the list does not hold it as well.
    earlier = [n for n in imported.notes if n.cause != "answer_in_text" or n.question not in key.answers]
    return Imported(paper, (*earlier, *notes))


def _keyed(question: Question, text: str) -> Question:
    fields = question.model_dump()
    if isinstance(question, ShortQuestion):
        return question.model_copy(update={"reference": text})
    if isinstance(question, CodeQuestion):
        return question.model_copy(update={"solution": text})
    if isinstance(question, BlankQuestion):
        return BlankQuestion.model_validate(fields | {"answer": blank_key([""] * question.blanks, text)})
    if not isinstance(question, ChoiceQuestion):
        verdict = read_truth(text)
        return question.model_copy(update={"answer": verdict.value}) if verdict else question
    read = read_choice(text, question.options)
    if not read or not read.value <= question.options.keys():
        return question
    if len(read.value) > 1 or question.type == "multiple":
        return MultipleQuestion.model_validate(fields | {"type": "multiple", "answer": sorted(read.value)})
    return question.model_copy(update={"answer": min(read.value)})
