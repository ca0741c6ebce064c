"""Reads the `SHEET...` of a command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from studyhall.cli.console import Refusals, complain, language
from studyhall.core.errors import StudyhallError
from studyhall.documents import Entry, collect, suffix_of
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.owners import has_number, is_one_student_s
from studyhall.exams.sheets.reading import read_sheets
from studyhall.exams.sheets.schema import Sheet
from studyhall.exams.sheets.source_file import PROJECT_FOLDERS
from studyhall.exams.sheets.sources import SOURCE_SUFFIXES
from studyhall.exams.sheets.tables import RowLeftOut, absentees


def _entries(paths: Sequence[Path]) -> Iterator[Entry]:
    """A folder's name may be all that says whose files these are, so it stays in their path."""
    for path in paths:
        folder = path.resolve() if path.is_dir() or path.suffix.lower() == ".zip" else path.parent
        name = folder.name if folder.is_dir() else folder.stem
        entries = list(collect([path]))
        is_own = is_one_student_s(name, [entry.path for entry in entries])
        for entry in entries:
            top, _, below = entry.path.partition("/")
            is_loose = not below or top in PROJECT_FOLDERS or not (len(paths) == 1 or has_number(entry.path))
            is_kept = is_own or (is_loose and suffix_of(entry.path) in SOURCE_SUFFIXES)
            yield Entry(f"{name}/{entry.path}", entry.read) if is_kept and name else entry


def read_sheet_arguments(paper: Paper, paths: Sequence[Path], refusals: Refusals) -> list[Sheet]:
    sheets = []
    for found in read_sheets(paper, _entries(paths)):
        if isinstance(found, RowLeftOut):
            complain(found.render(language()))
        elif isinstance(found, StudyhallError):
            refusals.add(found.render(language()))
        else:
            sheets.append(found)
    for note in absentees(sheets):
        complain(note.render(language()))
    return sheets
