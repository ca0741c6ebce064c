"""Finds the problems in a folder, a zip or an FPS file, and makes one paper of them."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from studyhall.core.errors import Refused, TooLarge
from studyhall.core.language import LANGUAGES, Language
from studyhall.core.messages import Message, translate
from studyhall.documents import suffix_of
from studyhall.exams.papers.importing.found import FoundQuestion, ImportedPaper, Note, assemble
from studyhall.exams.papers.importing.packages.fps import fps_items, is_fps, read_fps
from studyhall.exams.papers.importing.packages.hydro import STATEMENT, read_hydro
from studyhall.exams.papers.importing.packages.kattis import read_kattis
from studyhall.exams.papers.importing.packages.tree import ARCHIVE_SUFFIXES, PackageTree, natural
from studyhall.exams.papers.loading import OUR_PAPER
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.papers.schema import MAX_QUESTIONS

_SETTINGS = ("problem.yaml", "domjudge-problem.ini")
_WIDESPREAD = re.compile(r"package_(?:language_\w+|remote|samples_only|no_time_limit|wrapper_shown)")
"""Said once, with the ids of all the questions."""
_REASONS_SHOWN = 10

_Reader = Callable[[CodeLanguage | None], FoundQuestion]


@dataclass(frozen=True)
class _LeftOut(Note):
    reason: Message | None = None

    def render(self, language: Language) -> str:
        assert self.reason
        return translate("exams.import_package_refused", language, reason=self.reason.render(language))


def import_fps(name: str, data: bytes, language: CodeLanguage | None) -> ImportedPaper:
    return _paper(name, name.rpartition(".")[0], _fps_readers(name, data), [], language)


def import_packages(name: str, tree: PackageTree, language: CodeLanguage | None) -> ImportedPaper | None:
    """None if it holds no problem, or holds one of our own papers with its files."""
    _, loose = _split(tree)
    if any(suffix_of(path) in (".yaml", ".yml") and OUR_PAPER.search(tree.read(path)) for path in loose):
        return None
    if zips := [path for path in loose if suffix_of(path) in ARCHIVE_SUFFIXES]:
        tree.unpack(zips)
    packages, loose = _split(tree)
    readers: dict[str, list[_Reader]] = {path: [partial(_read_package, tree.at(path))] for path in packages}
    for path in (path for path in loose if suffix_of(path) == ".xml"):
        if is_fps(data := tree.read(path)):
            readers[path] = _fps_readers(path, data)
    if not readers:
        return None
    others = ", ".join(path for path in loose if path not in readers)
    notes = [Note("package_left_out", others[:400])] if others else []
    in_order = [reader for path in sorted(readers, key=natural) for reader in readers[path]]
    return _paper(name, tree.name, in_order, notes, language)


def _split(tree: PackageTree) -> tuple[list[str], list[str]]:
    """The packages' folders, and the files that are in none."""
    paths = tree.names()
    marked = {
        posixpath.dirname(path)
        for path in paths
        if posixpath.basename(path) in _SETTINGS and not OUR_PAPER.search(tree.read(path))
    }
    packages = [folder for folder in marked if marked.isdisjoint(_above(folder))]
    return packages, [path for path in paths if marked.isdisjoint(_above(path))]


def _above(path: str) -> Iterator[str]:
    while path:
        path = posixpath.dirname(path)
        yield path


def _read_package(tree: PackageTree, language: CodeLanguage | None) -> FoundQuestion:
    """Both formats have a `problem.yaml`."""
    is_hydro = tree.at("testdata") or any(map(STATEMENT.fullmatch, tree.names()))
    return (read_hydro if is_hydro and not tree.at("data") else read_kattis)(tree, language)


def _fps_readers(name: str, data: bytes) -> list[_Reader]:
    return [partial(read_fps, item) for item in islice(fps_items(name, data), MAX_QUESTIONS + 1)]


def _paper(
    name: str, title: str, readers: list[_Reader], notes: list[Note], language: CodeLanguage | None
) -> ImportedPaper:
    if len(readers) > MAX_QUESTIONS:
        raise TooLarge("exams.import_too_many", name=name, limit=MAX_QUESTIONS)
    found, reasons = [], []
    for read in readers:
        try:
            found.append(read(language))
        except Refused as refusal:
            if len(readers) == 1 or refusal.message.key == "exams.paper_too_much_data":
                raise
            reasons.append(refusal.message)
    if reasons and not found:
        listed = {one: "\n".join(it.render(one) for it in reasons[:_REASONS_SHOWN]) for one in LANGUAGES}
        raise Refused("exams.package_none", name=name, count=len(reasons), reasons=listed)
    left_out: list[Note] = [_LeftOut("package_refused", reason=reason) for reason in reasons]
    imported = assemble(name, found[0].source if len(readers) == len(found) == 1 else title, found, notes)
    return ImportedPaper(imported.paper, (*left_out, *_gathered(imported.notes)))


def _gathered(notes: tuple[Note, ...]) -> list[Note]:
    """The note on a remote judge stands for the doubt that each such question carries."""
    ids: dict[str, list[str]] = {}
    for note in notes:
        if _WIDESPREAD.fullmatch(note.cause):
            ids.setdefault(note.cause, []).append(note.question or "")
    others = [note for note in notes if note.cause not in (*ids, "unclear_sample")]
    return [*(Note(cause, ", ".join(questions)) for cause, questions in ids.items()), *others]
