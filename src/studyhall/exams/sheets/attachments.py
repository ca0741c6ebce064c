"""Files that go with a program rather than being sheets: the data that it opens, and its README."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

from studyhall.core.errors import StudyhallError
from studyhall.core.messages import Message
from studyhall.documents import Entry, decode_text, suffix_of
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.program_parts import is_written_in
from studyhall.exams.sheets.identity import identity_in
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.paths import Form, read_path
from studyhall.exams.sheets.source_file import INCLUDE, Source, home_of

LARGEST_DATA = 50_000
"""In bytes, for one source file's data in all."""
_QUOTED = re.compile(r"""["'`]([^"'`\n]{1,200})["'`]""")
_NOTES = re.compile(r"(?:readme|help|hints)(?:\.md|\.txt)?", re.I)
_MAY_BE_SHEETS = {".docx", ".docm", ".doc", ".pdf", ".ipynb"}


def with_attachments(
    index: QuestionIndex, files: Sequence[Entry | Source], listed: Sequence[Entry]
) -> list[Entry | Source]:
    """`listed` is all that was handed in, since data may lie among a build's products."""
    sources = {
        at: one for at, one in enumerate(files) if isinstance(one, Source) and _is_asked(index, one.path)
    }
    naming: dict[tuple[tuple[str, ...], str], list[tuple[int, str]]] = defaultdict(list)
    at_home: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, source in sources.items():
        at_home[source.home].append(at)
        for written in _paths_in(source):
            for length in range(len(source.home) + 1):  # a program also looks in the folders above it
                naming[source.home[:length], written.rpartition("/")[2].lower()].append((at, written))
    given = {
        PurePosixPath(name).name.lower()
        for one in index.programs.values()
        for name in (*one.files, *one.test_files, one.reads, one.writes)
        if name and name not in files_in(one.starter)
    }
    taken = set()
    for entry in listed:
        name = entry.name.lower()
        if _is_asked(index, entry.path) or (suffix_of(name) in _MAY_BE_SHEETS and name not in given):
            continue
        homes = [home_of(entry.path)[:length] for length in range(len(home_of(entry.path)) + 1)]
        near = [pair for home in homes[:-1] for pair in naming[home, name] if sources[pair[0]].home == home]
        near += naming[homes[-1], name]
        openers = [pair for pair in near if _marks(entry.path) <= _marks(sources[pair[0]].path)]
        neighbours = at_home[home_of(entry.path)]
        if name in given:  # the teacher's is used
            taken |= {entry.path} if any(at_home[home] for home in homes) else set()
        elif openers:
            taken.add(entry.path)
            for at, written in openers:
                sources[at] = _with_data(sources[at], entry, written)
        elif len(index.questions) == 1 and neighbours and (note := _note(entry, sources[neighbours[0]])):
            taken.add(entry.path)
            source = sources[neighbours[0]]
            sources[neighbours[0]] = replace(source, notes=(*source.notes, note))
    return [sources.get(at, one) for at, one in enumerate(files) if one.path not in taken]


def _is_asked(index: QuestionIndex, path: str) -> bool:
    return any(is_written_in(path, language) for language in index.languages)


def _paths_in(source: Source) -> list[str]:
    """Its strings that may be files' names."""
    quoted = [found[1] for found in _QUOTED.finditer(source.code) if source.bare[found.start()] != " "]
    texts = (re.sub(r"\\+", "/", text) for text in (*quoted, *INCLUDE.findall(source.code)))
    return list(dict.fromkeys(text for text in texts if suffix_of(text)))


@lru_cache(maxsize=4096)
def _marks(path: str) -> frozenset[str]:
    """What in a path tells one student's files from another's."""
    clues = read_path(path)
    numbers = (number.text for number in clues.numbers if number.form <= Form.SHORT)
    return frozenset(filter(None, [*numbers, *clues.people, clues.account]))


def _with_data(source: Source, entry: Entry, written: str) -> Source:
    """Of two files of one name, that which lies where the program looks is taken."""
    folder = PurePosixPath(source.path).parent
    below = PurePosixPath(entry.path)
    if "/" not in written and below.is_relative_to(folder):  # as in `join("data", "marks.txt")`
        steps = below.relative_to(folder).parent.parts
        is_joined = set(steps) <= set(_QUOTED.findall(source.code))
        written = "/".join([*steps, written]) if is_joined else written
    if written in source.data and below != folder / written:
        return source
    caution = Message("exams.sheet_caution_data", {"name": entry.path})
    try:
        data = entry.read()
        fits = len(data) + sum(map(len, source.data.values())) <= LARGEST_DATA
        text = decode_text(entry.path, data) if data and fits else ""
    except StudyhallError:
        return replace(source, cautions=(*source.cautions, caution))
    is_kept = text.encode(errors="replace") == data.replace(b"\r\n", b"\n")
    return replace(
        source,
        data={**source.data, written: text} if fits else source.data,
        cautions=source.cautions if is_kept else (*source.cautions, caution),
    )


def _note(entry: Entry, source: Source) -> str | None:
    """A README that says whose the work is remains a sheet."""
    if not _NOTES.fullmatch(entry.name) or _marks(entry.path) != _marks(source.path):
        return None
    try:
        text = decode_text(entry.path, entry.read())[:LARGEST_DATA]
    except StudyhallError:
        return None
    signature = identity_in(map(Line, text.split("\n")[:20]))
    is_signed = signature.is_sure and signature.student_id not in _marks(source.path)
    return None if is_signed else text or " "
