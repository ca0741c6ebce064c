"""Picks the importer for a file."""

import re
from pathlib import Path, PurePath
from urllib.parse import unquote

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import Document, decode_text, limits, read_in_child, suffix_of
from studyhall.exams.papers.data_references import PACKAGE_BYTES
from studyhall.exams.papers.importing.aiken import looks_like_aiken, read_aiken
from studyhall.exams.papers.importing.document import import_document
from studyhall.exams.papers.importing.found import (
    ImportedPaper,
    Note,
    assemble,
    keyless_notes,
    unchecked_notes,
)
from studyhall.exams.papers.importing.gift import looks_like_gift, read_gift
from studyhall.exams.papers.importing.moodle import read_moodle
from studyhall.exams.papers.importing.packages.finding import import_fps, import_packages
from studyhall.exams.papers.importing.packages.fps import is_fps
from studyhall.exams.papers.importing.packages.tree import ARCHIVE_SUFFIXES, PackageTree
from studyhall.exams.papers.importing.weighted import with_notes_gathered
from studyhall.exams.papers.lines import MARKDOWN_SUFFIXES, block_lines, text_lines
from studyhall.exams.papers.loading import MAX_BYTES, embedded, load_paper, load_paper_zip
from studyhall.exams.papers.program_tests import CodeLanguage

_PICTURE_PATH = re.compile(r"(?<=\]\()[^()\s]{1,300}\.(?:png|jpe?g|gif|webp)", re.I)


def import_paper(
    name: str, data: bytes, folder: Path | None = None, language: CodeLanguage | None = None
) -> ImportedPaper:
    """What a Markdown or YAML file names by path is looked for below `folder`.

    `language` is that of the programs where the source leaves it open.
    """
    if suffix_of(name) in ARCHIVE_SUFFIXES:
        imported = import_packages(name, PackageTree.of_zip(name, data), language) or _zipped(name, data)
    elif suffix_of(name) == ".xml" and is_fps(data):
        limits.check_size(name, len(data), PACKAGE_BYTES)
        imported = import_fps(name, data, language)
    elif len(data) > MAX_BYTES:
        raise TooLarge("exams.paper_too_large", name=name)
    else:
        imported = _read(name, data, folder, language)
    return ImportedPaper(imported.paper, (*imported.notes, *keyless_notes(imported.paper)))


def import_path(path: Path, language: CodeLanguage | None = None) -> ImportedPaper:
    """A file, or a folder of problem packages. A package's `problem.yaml` stands for its folder."""
    if path.is_dir() or path.name == "problem.yaml":
        tree = PackageTree.of_folder(path if path.is_dir() else path.parent)
        if imported := import_packages(tree.name, tree, language):
            return imported
        if path.is_dir():
            raise Refused("exams.package_not_found", name=tree.name)
    limits.check_size(path.name, path.stat().st_size, PACKAGE_BYTES)
    return import_paper(path.name, path.read_bytes(), path.parent, language)


def _zipped(name: str, data: bytes) -> ImportedPaper:
    if (paper := load_paper_zip(name, data)) is None:
        raise Refused("exams.package_not_found", name=name)
    return ImportedPaper(paper, tuple(unchecked_notes(paper)))


def _read(name: str, data: bytes, folder: Path | None, language: CodeLanguage | None) -> ImportedPaper:
    suffix, title = suffix_of(name), PurePath(name).stem
    if suffix_of(name.lower().removesuffix(".txt")) in {".yaml", ".yml"}:  # Notepad adds its own ending
        paper = load_paper(name, data, folder)
        return ImportedPaper(paper, tuple(unchecked_notes(paper)))
    if suffix in {".docx", ".docm", ".doc", ".pdf"}:
        return _from_document(name, read_in_child(name, data), language)
    if suffix not in {".xml", ".gift", ".aiken", ".txt", *MARKDOWN_SUFFIXES}:
        raise Refused("exams.import_format", name=name)
    text = decode_text(name, data)
    if suffix == ".xml":
        return with_notes_gathered(assemble(name, title, read_moodle(name, text, language), []))
    if suffix == ".gift" or (suffix == ".txt" and looks_like_gift(text)):
        return with_notes_gathered(assemble(name, title, read_gift(text), []))
    if suffix == ".aiken" or (suffix == ".txt" and looks_like_aiken(text)):
        return assemble(name, title, read_aiken(text), [])
    if folder:
        text = _PICTURE_PATH.sub(lambda path: embedded(unquote(path[0]), folder), text)
    return import_document(name, text_lines(text, markdown=suffix != ".txt"), language)


def _from_document(name: str, document: Document, language: CodeLanguage | None) -> ImportedPaper:
    imported = import_document(name, list(block_lines(document.blocks)), language)
    unread = {
        "hidden": "\n".join(hidden.text.strip() for hidden in document.hidden if hidden.text.strip()),
        "unread_pages": ", ".join(map(str, document.unread_pages)),
    }
    notes = [Note(cause, excerpt) for cause, excerpt in unread.items() if excerpt]
    if document.format == "pdf":
        notes.append(Note("pdf"))
    return ImportedPaper(imported.paper, (*imported.notes, *notes))
