"""Sheets from the files that a class or a student hands in."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from studyhall.core.errors import Refused, StudyhallError, TooLarge
from studyhall.core.messages import Message
from studyhall.documents import TABLE_SUFFIXES, Entry, suffix_of
from studyhall.exams.papers.lines import Line, read_lines
from studyhall.exams.papers.pictures import picture_uri
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.document import read_lines_as_sheet
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.owners import bundle_of, with_owners
from studyhall.exams.sheets.repair import looks_like_code
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES, read_source
from studyhall.exams.sheets.tables import RowLeftOut, read_class_table

MAX_CHARACTERS = 500_000
MAX_LINES = 20_000
_WORD = {".docx", ".docm", ".doc"}
_DOCUMENTS = {*_WORD, ".md", ".markdown", ".txt", ".pdf", ".html", ".htm", ".ipynb"}
_PHOTOS = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"}
_BUILD_PRODUCTS = {".class", ".o", ".exe", ".pyc", ".iml"}
_PROJECT_FOLDERS = {"src", "code", "代码"}


def read_sheets(
    paper: Paper, entries: Iterable[Entry], roster: Mapping[str, str] | None = None
) -> Iterator[Sheet | StudyhallError]:
    """A sheet for each student, and an error for each file that cannot be read.

    Source files and photos join the sheet that has the same student number or lies in the same folder.
    `roster` gives the class's names by folded student number.
    """
    index = QuestionIndex(paper)
    sheets: list[Sheet] = []
    loose: list[Sheet] = []
    for entry in entries:
        is_loose = suffix_of(entry.path) in SOURCE_SUFFIXES | _PHOTOS
        try:
            for found in _read_entry(index, entry):
                if isinstance(found, Sheet):
                    (loose if is_loose else sheets).append(found)
                else:
                    yield found
        except StudyhallError as error:
            yield error
    owned = with_owners([*sheets, *loose], roster or {})
    yield from _joined(owned[: len(sheets)], owned[len(sheets) :])


def read_own_sheet(paper: Paper, entries: Iterable[Entry]) -> Sheet:
    """Everything that one student uploads, as one sheet."""
    index = QuestionIndex(paper)
    sheets = []
    for entry in entries:
        found = [one for one in _read_entry(index, entry) if not isinstance(one, RowLeftOut)]
        if len(found) > 1:
            raise Refused("exams.sheet_several_students", name=entry.path)
        for sheet in found:
            if not isinstance(sheet, Sheet):
                raise sheet
            sheets.append(sheet)
    if not sheets:
        raise Refused("exams.sheet_nothing")
    whole, *others = with_owners(sheets, {})
    for sheet in others:
        whole = _merged(whole, sheet)
    return whole


def _read_entry(index: QuestionIndex, entry: Entry) -> Iterator[Sheet | Refused]:
    suffix = suffix_of(entry.path)
    if suffix in _BUILD_PRODUCTS:
        return
    data = entry.read()
    if suffix in TABLE_SUFFIXES or suffix == ".xls":
        yield from read_class_table(index, entry.path, data)
        return
    if suffix in SOURCE_SUFFIXES:
        _check_length(entry.path, len(data), 0)
        sheet = read_source(index, entry.path, data)
    elif suffix in _PHOTOS:
        sheet = read_lines_as_sheet(index, entry.path, [Line(picture=picture_uri(data) or "")], [])
    elif suffix in _DOCUMENTS:
        sheet = _read_document(index, entry.path, data)
    else:
        raise Refused("exams.sheet_unsupported", name=entry.path)
    yield sheet


def _read_document(index: QuestionIndex, path: str, data: bytes) -> Sheet:
    try:
        lines, margins = read_lines(path, data)
    except Refused as refusal:
        if refusal.message.key != "documents.scan":
            raise
        lines, margins = [Line(picture="")], []
    if all(line.is_empty for line in lines):
        raise Refused("documents.no_text", name=path)
    _check_length(path, sum(len(line.text) for line in lines), len(lines))
    return read_lines_as_sheet(index, path, lines, margins, from_word=suffix_of(path) in _WORD)


def _check_length(path: str, characters: int, lines: int) -> None:
    if characters > MAX_CHARACTERS or lines > MAX_LINES:
        raise TooLarge("exams.sheet_too_long", name=path, characters=MAX_CHARACTERS, lines=MAX_LINES)


def _joined(sheets: list[Sheet], loose: list[Sheet]) -> list[Sheet]:
    owners: dict[str, list[int]] = {}
    for position, sheet in enumerate(sheets):
        for key in {sheet.student_id, _folder(sheet)} - {None}:
            owners.setdefault(key or "", []).append(position)
    for part in loose:
        key = part.student_id or _folder(part)
        places = owners.setdefault(key, [])
        if len(places) == 1 and not _clash(sheets[places[0]], part):
            sheets[places[0]] = _merged(sheets[places[0]], part)
        else:
            places.append(len(sheets))
            sheets.append(part)
    return sheets


def _folder(sheet: Sheet) -> str:
    parts = PurePosixPath(sheet.source).parent.parts
    return "/".join(part for part in parts if part not in _PROJECT_FOLDERS) + "/" + bundle_of(sheet)


def _clash(sheet: Sheet, part: Sheet) -> bool:
    """Two programs for one question are two students' work, or two attempts."""
    if suffix_of(sheet.source) not in SOURCE_SUFFIXES:
        return False
    if not part.student_id and (sheet.unassigned or part.unassigned):
        return True
    return any(
        answer.text and sheet.answers.get(name, Answer()).text for name, answer in part.answers.items()
    )


def _merged(sheet: Sheet, part: Sheet) -> Sheet:
    answers, unassigned = dict(sheet.answers), [*sheet.unassigned, *part.unassigned]
    for name, answer in part.answers.items():
        earlier = answers.get(name, Answer())
        refers_to_file = looks_like_code(answer.text) and not looks_like_code(earlier.text)
        if answer.text and (not earlier.text or refers_to_file):
            answers[name] = answer
        elif not earlier.text:
            answers[name] = answer.model_copy(update={"pictures": earlier.pictures + answer.pictures})
        elif answer.text and answer.text.split() != earlier.text.split():
            answers[name] = earlier.doubted(Message("exams.sheet_doubt_twice"))
            unassigned.append(answer.text)
    return Sheet(
        source=sheet.source,
        student_id=sheet.student_id or part.student_id,
        name=sheet.name or part.name,
        possible_ids=(sheet if sheet.student_id or not part.student_id else part).possible_ids,
        answers=answers,
        unassigned=tuple(unassigned),
    )
