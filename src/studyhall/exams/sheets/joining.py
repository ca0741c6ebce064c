"""One student's several files as one sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.documents import TABLE_SUFFIXES, suffix_of
from studyhall.exams.kinds.registry import writing_of
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.numbers import is_code_for
from studyhall.exams.sheets.owners import bundle_of
from studyhall.exams.sheets.paths import read_path
from studyhall.exams.sheets.remarks import remarked
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sheets.source_file import home_of
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES

_MOST_NAMED = 5


def joined(paper: Paper, documents: list[Sheet], loose: list[Sheet], unread: list[Sheet]) -> list[Sheet]:
    """`loose` are programs and photos. `unread` stand for the files that could not be read."""
    sheets: list[Sheet] = []
    owners: dict[object, list[int]] = defaultdict(list)
    for sheet in documents:
        places = owners[sheet.student_id] if sheet.student_id else []
        if len(places) == 1 and _completes(paper, sheets[places[0]], sheet):
            sheets[places[0]] = merged(paper, sheets[places[0]], sheet)
        else:
            places.append(len(sheets))
            owners[_folder(sheet)].append(len(sheets))
            sheets.append(sheet)
    for part in loose:
        places = owners[part.student_id or _folder(part)]
        if (
            len(places) == 1
            and not _clash(sheets[places[0]], part)
            and not _are_two_people(sheets[places[0]], part)
        ):
            sheets[places[0]] = merged(paper, sheets[places[0]], part)
        else:
            places.append(len(sheets))
            sheets.append(part)
    return list(_beside_others(paper, sheets, unread))


def _folder(sheet: Sheet) -> tuple[str, ...]:
    return (*home_of(sheet.source), bundle_of(sheet))


def _completes(paper: Paper, sheet: Sheet, part: Sheet) -> bool:
    """Whether two documents with one number answer different questions, rather than being two attempts."""
    if sheet.source == part.source or (sheet.name and part.name and sheet.name != part.name):
        return False
    return not _answered(paper, sheet) & _answered(paper, part)


def _answered(paper: Paper, sheet: Sheet) -> set[str]:
    return {
        question.id
        for question in paper.questions
        if (text := sheet.answer(question.id).text)
        and (not writing_of(question).is_program or is_code_for(question, text))
    }


def _clash(sheet: Sheet, part: Sheet) -> bool:
    """Two programs for one question, with no number to tie them, are two students' work."""
    if suffix_of(sheet.source) not in SOURCE_SUFFIXES or suffix_of(part.source) not in SOURCE_SUFFIXES:
        return False
    if not part.student_id and (sheet.unassigned or part.unassigned):
        return True
    return any(answer.text and sheet.answer(name).text for name, answer in part.answers.items())


def _are_two_people(sheet: Sheet, part: Sheet) -> bool:
    """Whether files that only a folder ties together are shown to be two students'."""
    if part.student_id:
        return False
    if part.conflict or (sheet.conflict and not sheet.student_id):
        return not part.name or part.name != sheet.name
    ours, theirs = (set(read_path(one.source).people) for one in (sheet, part))
    return bool(ours and theirs) and not ours & theirs


def merged(paper: Paper, sheet: Sheet, part: Sheet) -> Sheet:
    answers, unassigned = {}, [*sheet.unassigned, *part.unassigned]
    for question in paper.questions:
        (kept, own), (other, source) = (sheet.answer(question.id), sheet), (part.answer(question.id), part)
        is_code = writing_of(question).is_program
        # "See the attached file" gives way to the program.
        if other.text and (
            not kept.text
            or (is_code and is_code_for(question, other.text) > is_code_for(question, kept.text))
        ):
            (kept, own), (other, source) = (other, source), (kept, own)
        if not kept.text:
            kept = kept.model_copy(update={"pictures": kept.pictures + other.pictures})
            kept = kept.doubted(*other.doubts).cautioned(*other.cautions)
        elif other.text and other.text.split() != kept.text.split():
            unassigned.append(other.text)
            if not is_code or is_code_for(question, other.text) or not is_code_for(question, kept.text):
                kept = kept.doubted(Message("exams.sheet_doubt_twice"))
            elif re.search(r"[=(]", other.text):
                kept = kept.cautioned(_other_file(source))
        name = PurePosixPath(source.source).name
        is_named = is_code and name in kept.text and name not in files_in(kept.text)
        if kept.text and (other.pictures or is_named or (is_code and other.doubts and not other.text)):
            kept = kept.cautioned(_other_file(source))
        answers[question.id] = remarked(kept, *other.doubts, *other.cautions)
    return Sheet(
        source=sheet.source,
        student_id=sheet.student_id or part.student_id,
        name=sheet.name or part.name,
        possible_ids=(sheet if sheet.student_id or not part.student_id else part).possible_ids,
        conflict=sheet.conflict or part.conflict,
        answers={name: answer for name, answer in answers.items() if not answer.is_empty},
        unassigned=tuple(unassigned),
    )


def _beside_others(paper: Paper, sheets: list[Sheet], unread: list[Sheet]) -> Iterator[Sheet]:
    """A question is not plainly left out while another of the student's files may answer it."""
    numbers: dict[object, set[object]] = defaultdict(set)
    for sheet in sheets:
        numbers[_folder(sheet)].update([sheet.student_id] if sheet.student_id else [])
    others: dict[object, list[Sheet]] = defaultdict(list)
    for sheet in (*unread, *sheets):
        others[sheet.student_id or _folder(sheet)].append(sheet)
    failed = set(map(id, unread))
    for sheet in sheets:
        home = _folder(sheet)
        files = others[sheet.student_id][:_MOST_NAMED] if sheet.student_id else []
        if len(numbers[home]) < 2 and suffix_of(sheet.source) not in TABLE_SUFFIXES:  # the student's folder
            files += [file for file in others[home][:_MOST_NAMED] if sheet.student_id or id(file) in failed]
        for file in [file for file in files if file is not sheet]:
            sheet = sheet.with_answers(dict(_affected(paper, sheet, file, is_unread=id(file) in failed)))
        yield sheet


def _affected(paper: Paper, sheet: Sheet, file: Sheet, *, is_unread: bool) -> Iterable[tuple[str, Answer]]:
    for question in paper.questions:
        answer, other = sheet.answer(question.id), file.answer(question.id)
        if is_unread or ((other.says_something or file.unassigned) and not answer.text):
            answer = answer.cautioned(_other_file(file))
        yield question.id, remarked(answer, *other.doubts, *other.cautions)


def _other_file(file: Sheet) -> Message:
    return Message("exams.sheet_caution_other_file", {"name": file.source})
