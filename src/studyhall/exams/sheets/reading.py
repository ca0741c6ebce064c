"""Sheets from the files that a class or a student hands in."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from pathlib import PurePosixPath

from studyhall.core.errors import Refused, StudyhallError, TooLarge
from studyhall.documents import TABLE_SUFFIXES, Entry, suffix_of
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.pictures import picture_uri
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.attachments import with_attachments
from studyhall.exams.sheets.byproducts import work_among
from studyhall.exams.sheets.document import read_lines_as_sheet
from studyhall.exams.sheets.files import DOCUMENT_SUFFIXES, read_contents
from studyhall.exams.sheets.identity import Identity
from studyhall.exams.sheets.joining import joined, merged
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.owners import with_owners
from studyhall.exams.sheets.paths import read_path
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.sheets.source_file import Source, home_of
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES, open_source, read_alone, read_sources
from studyhall.exams.sheets.tables import RowLeftOut, read_class_table

MAX_CHARACTERS = 500_000
MAX_LINES = 20_000
_WORD = {".docx", ".docm", ".doc"}
_PHOTOS = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"}


def read_sheets(
    paper: Paper, entries: Iterable[Entry], roster: Mapping[str, str] | None = None
) -> Iterator[Sheet | StudyhallError]:
    """A sheet for each student, and an error for each file that cannot be read.

    Source files and photos join the sheet that has the same student number or lies in the same folder.
    `roster` gives the class's names by folded student number.
    """
    index = QuestionIndex(paper)
    documents: list[Sheet] = []
    photos: list[Sheet] = []
    sources: list[Source] = []
    unread: list[Sheet] = []
    for entry in _with_sources(index, entries):
        try:
            for found in [entry] if isinstance(entry, Source) else _read_entry(index, entry):
                if isinstance(found, Source):
                    sources.append(found)
                elif isinstance(found, Sheet):
                    (photos if suffix_of(entry.path) in _PHOTOS else documents).append(found)
                else:
                    yield found
        except StudyhallError as error:
            unread.append(Sheet(source=entry.path))
            yield error
    owned = with_owners([*documents, *photos, *(read_alone(index, one) for one in sources)], roster or {})
    unread = with_owners([*owned, *unread], roster or {})[len(owned) :] if unread else []
    alone = owned[len(documents) + len(photos) :]
    programs = read_sources(index, list(map(partial(_owned, paper), sources, alone)))
    documents, photos = owned[: len(documents)], owned[len(documents) : len(documents) + len(photos)]
    yield from joined(paper, documents, [*programs, *photos], unread)


def _owned(paper: Paper, source: Source, alone: Sheet) -> Source:
    is_task = alone.name == PurePosixPath(source.path).stem and any(
        alone.name in one.text for one in paper.questions
    )
    name = source.identity.name if is_task else alone.name
    identity = Identity(alone.student_id, name, alone.possible_ids, alone.conflict)
    apart = f"{home_of(source.path)} {alone.name or source.path}" if alone.conflict else None
    return replace(
        source, identity=identity, owner=alone.student_id or read_path(source.path).account or apart
    )


def read_own_sheet(paper: Paper, entries: Iterable[Entry]) -> Sheet:
    """Everything that one student uploads, as one sheet."""
    index = QuestionIndex(paper)
    sheets: list[Sheet] = []
    sources: list[Source] = []
    for entry in _with_sources(index, entries):
        read = [entry] if isinstance(entry, Source) else _read_entry(index, entry)
        found = [one for one in read if not isinstance(one, RowLeftOut)]
        if len(found) > 1:
            raise Refused("exams.sheet_several_students", name=entry.path)
        for part in found:
            if isinstance(part, Source):
                sources.append(replace(part, owner="uploader"))
            elif isinstance(part, Sheet):
                sheets.append(part)
            else:
                raise part
    if not (sheets := [*sheets, *read_sources(index, sources, one_student=True)]):
        raise Refused("exams.sheet_nothing")
    return reduce(partial(merged, paper), with_owners(sheets, {}))


def _with_sources(index: QuestionIndex, entries: Iterable[Entry]) -> list[Entry | Source]:
    """The source files are opened first, since they show which other files are only their data."""
    listed = list(entries)
    files: list[Entry | Source] = []
    for entry in work_among(listed):
        try:
            is_source = suffix_of(entry.path) in SOURCE_SUFFIXES
            files.append(_open(index, entry.path, entry.read()) if is_source else entry)
        except StudyhallError:  # reported when it is read as a sheet
            files.append(entry)
    return with_attachments(index, files, listed)


def _open(index: QuestionIndex, path: str, data: bytes) -> Source:
    _check_length(path, len(data), 0)
    return open_source(index, path, data)


def _read_entry(index: QuestionIndex, entry: Entry) -> Iterator[Sheet | Source | Refused]:
    suffix = suffix_of(entry.path)
    data = entry.read()
    if suffix in TABLE_SUFFIXES or suffix == ".xls":
        yield from read_class_table(index, entry.path, data)
        return
    if suffix in SOURCE_SUFFIXES:
        yield _open(index, entry.path, data)
        return
    if suffix in _PHOTOS:
        sheet = read_lines_as_sheet(index, entry.path, [Line(picture=picture_uri(data) or "")], [])
    elif suffix in DOCUMENT_SUFFIXES:
        sheet = _read_document(index, entry.path, data)
    else:
        raise Refused("exams.sheet_unsupported", name=entry.path)
    yield sheet


def _read_document(index: QuestionIndex, path: str, data: bytes) -> Sheet:
    contents = read_contents(path, data)
    lines = contents.lines
    if all(line.is_empty for line in lines):
        raise Refused("documents.no_text", name=path)
    _check_length(path, sum(len(line.text) for line in lines), len(lines))
    from_word = suffix_of(path) in _WORD
    return read_lines_as_sheet(
        index, path, lines, contents.margins, from_word=from_word, unread=contents.unread
    )


def _check_length(path: str, characters: int, lines: int) -> None:
    if characters > MAX_CHARACTERS or lines > MAX_LINES:
        raise TooLarge("exams.sheet_too_long", name=path, characters=MAX_CHARACTERS, lines=MAX_LINES)
