"""The printed tables of an SQL question, as cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from studyhall.exams.papers.importing.sample_blocks import SAMPLE_LABEL
from studyhall.exams.papers.importing.sql_columns import TYPE
from studyhall.exams.papers.lines import Line

IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.A)
_RESULT = re.compile(r"输出|结果|\b(?:output|result|expected)", re.I)


@dataclass(frozen=True)
class PrintedGrid:
    caption: str
    heading: list[str]
    rows: list[list[str]]
    texts: list[str]
    """The lines of its heading and of each row."""

    @property
    def names(self) -> list[str]:
        return list(map(column_name, self.heading))

    @property
    def type_column(self) -> int | None:
        """A table that describes columns has one that holds nothing but types."""
        rows = [row for row in self.rows if len(row) == len(self.heading)]
        columns = range(1, len(self.heading)) if rows else ()
        return next((at for at in columns if all(TYPE.match(row[at]) for row in rows)), None)


def column_name(title: str) -> str:
    """The name in `学号(sno)`, `sno 学号` or `Student number (sno)`."""
    words = re.findall(r"\w+", title)
    names = [word for word in words if IDENTIFIER.fullmatch(word)]
    if len(names) == 1 and not title.isascii():
        return str(names[0])
    bracketed = re.fullmatch(r"[^()]+\(([A-Za-z_]\w*)\)", title)
    return bracketed[1] if bracketed and len(words) > 2 else title


def grids_in(lines: list[Line]) -> Iterator[PrintedGrid]:
    """But for those that show a result."""
    caption, shows_result = "", False
    for row, line in enumerate(lines):
        if line.opens_table and line.table_row and not (shows_result or _RESULT.search(caption[-20:])):
            end = row + 1
            while end < len(lines) and lines[end].table_row and not lines[end].opens_table:
                end += 1
            own = [line, *(one for one in lines[row + 1 : end] if "".join(_cells(one)).strip(".… "))]
            heading, *rows = map(_cells, own)
            yield PrintedGrid(caption, heading, rows, [one.text for one in own])
        elif line.text.strip() and not line.table_row and line.fence is None:
            label = SAMPLE_LABEL.match(line.text)
            shows_result = label["input"] is None if label else shows_result
            caption = line.text[-200:]


def _cells(line: Line) -> list[str]:
    return [re.sub(r"\\([^\w\s])", r"\1", cell.strip("` \xa0")) for cell in line.table_row]
