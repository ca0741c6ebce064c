"""From a zip to everything that is kept of it. Nothing in the zip is run, or read as a setting."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from studyhall.codedocs.analysis.sources import MAX_FILE_BYTES, SourceTree
from studyhall.codedocs.pipeline import STEPS, document
from studyhall.codedocs.protocol.layout import LAYOUTS, VIEW
from studyhall.codedocs.protocol.workspace import Event
from studyhall.codedocs.results import load_results
from studyhall.core.errors import Refused, TooLarge
from studyhall.core.fields import storable
from studyhall.core.language import Language
from studyhall.documents import unpack
from studyhall.projects.passages import texts
from studyhall.projects.questions import questions
from studyhall.projects.schemas import Analysis, Summary
from studyhall.projects.skills import is_telling, sightings

# The diagram of the tables has a heading and a legend of its own, which go with it.
_DIAGRAM = re.compile(
    r"^(?:## .*\n\n.*\n\n(?=```mermaid\nerDiagram))?```mermaid\n(?s:.*?)^```$", re.MULTILINE
)


def analyse_zip(
    name: str, data: bytes, folder: Path, language: Language, progress: Callable[[int, int], None]
) -> Analysis:
    """Works in `folder`, which must be empty."""
    source, output = folder / "source", folder / "output"
    telling = {}
    for path, content in _files(name, data):
        _write(source, path, content)
        if len(content) <= MAX_FILE_BYTES and is_telling(path):
            telling[path] = content.decode(errors="replace")  # only its ASCII matters
    source.mkdir(parents=True, exist_ok=True)
    _document(name, source, output, language, progress)
    results, layout = load_results(output, language), LAYOUTS[language]
    facts = results.facts
    # A page shows Mermaid only as its source, and the view draws the same chains.
    documents = {
        file.relative_to(output).as_posix(): _DIAGRAM.sub("", file.read_text(encoding="utf-8"))
        for file in output.rglob("*.md")
    }
    return Analysis(
        summary=Summary(
            stacks=facts["stacks"],
            pages=sum(page.kind == "page" for page in results.pages.values()),
            **{kind: len(facts[kind]) for kind in ("endpoints", "tables", "unresolved")},
            index=layout.index,
            dictionary=layout.dictionary,
        ),
        documents={path: storable(text) for path, text in (documents | {VIEW: results.view}).items()},
        texts=texts(name, results),
        questions=questions(SourceTree(source), results.pages.values(), facts["tables"]),
        skills=sightings(telling),
    )


def _files(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Without the folder that holds everything, which is named after a version as often as not."""
    entries = [entry for entry in unpack(f"{name}.zip", data) if ".zip/" not in f"{entry.path.lower()}/"]
    tops = {entry.path.partition("/")[:2] for entry in entries}
    top = "".join(tops.pop()) if len(tops) == 1 and "/" in entries[0].path else ""
    for entry in entries:
        with suppress(TooLarge):  # a build's product or a video, and no source
            yield entry.path.removeprefix(top), entry.read()


def _write(source: Path, path: str, content: bytes) -> None:
    file = source / path
    if file.is_relative_to(source):  # on Windows, a part such as `C:` would start the path afresh
        with suppress(OSError):  # a name that this system cannot have
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _document(
    name: str, source: Path, output: Path, language: Language, progress: Callable[[int, int], None]
) -> None:
    begun: set[str] = set()

    def count(event: Event) -> None:
        if event.step not in begun:
            begun.add(event.step)
            progress(len(begun), len(STEPS))

    report = document(source, output, language=language, progress=count)
    if not (output / VIEW).exists():
        cause = next(event.message for event in report.failures if event.message)
        raise Refused(cause.key, **(cause.params | {"name": name}))
