"""A paper as files: its YAML, and beside that its long test data if there is much."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from studyhall.exams.kinds.code import code_questions
from studyhall.exams.papers.loading import written_data
from studyhall.exams.papers.long_data import data_size, long_texts
from studyhall.exams.papers.schema import Paper
from studyhall.exams.papers.yaml_text import dump_yaml

MOST_INLINE = 2_000_000
"""YAML is read at about a megabyte a second."""
_SUFFIXES = {"input": "in", "output": "out"}


def write_paper(paper: Paper, output: Path) -> None:
    for name, text in _files(paper, output.name):
        path = output.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="replace"))


def zipped_paper(paper: Paper) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _files(paper, "paper.yaml"):
            archive.writestr(name, text.encode(errors="replace"))
    return packed.getvalue()


def _files(paper: Paper, name: str) -> Iterator[tuple[str, str]]:
    """The YAML comes last, so that it never names a file that is yet to be written."""
    data = written_data(paper)
    programs = code_questions(paper.questions) if data_size(paper) > MOST_INLINE else {}
    for position, question in programs.items():
        for (at, field), text in long_texts(question).items():
            if "\r" in text or "\0" in text or text.startswith("\ufeff"):  # reading a file would change it
                continue
            path = f"{Path(name).stem}.data/{position + 1}/{at + 1}.{_SUFFIXES[field]}"
            test = data["questions"][position]["tests"][at]
            del test[field]
            test[f"{field}_file"] = path
            yield path, text
    yield name, dump_yaml(data)
