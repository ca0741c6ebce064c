"""Papers and sheets as the lines that a person sees, whatever the kind of file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from studyhall.documents import Block, Run, check_readable, decode_text, read_in_child, suffix_of
from studyhall.exams.papers.pictures import picture_from_address, picture_uri

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})
PLAIN, BOLD, UNDERLINED, COLOURED = " buc"

_FENCE = re.compile(r"((?:[^`~]{0,30}?[.:：、)）])?)([ \t]*)(`{3,}|~{3,})[ \t]*([\w+#]*)[^`]*")
_IMAGE = re.compile(
    r"!\[[^\]\n]{0,300}\]\(<?([^)>\s]+)[^)\n]{0,300}\)|<img\s[^>]{0,300}?src=\"([^\"]+)[^>]*>"
)
_STRONG = re.compile(r"(?<![A-Za-z0-9)\]*])\*\*(?=\S)([^*\n]{1,500})(?<![\s,(])\*\*(?![*0-9(])")
_UNSEEN_OPENING = re.compile("(?m)^[\u200b\ufeff]+")  # Markdown editors put these before an indent
_RULE_ROW = re.compile(r"\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?")


@dataclass(frozen=True)
class Line:
    text: str = ""
    """Begins with the automatic number, if there is one."""
    looks: str = ""
    """How each character of `text` stands out. May be shorter than it."""
    label: str = ""
    heading: bool = False
    fence: str | None = None
    """For a line of a code block, the block's language or an empty string."""
    indent: int = 0
    """The paragraph's indent in Word, in twips."""
    in_box: bool = False
    """It stands in a text box, as the labels of a drawing do."""
    picture: str | None = None
    """A data URI. Empty for a picture that cannot be shown."""
    rows: tuple[tuple[tuple["Line", ...], ...], ...] = ()
    """A table: the lines of each cell of each row."""

    def __getitem__(self, part: slice) -> "Line":
        label = "" if part.start else self.label
        return replace(self, text=self.text[part], looks=self.looks[part], label=label)

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and self.picture is None and not self.rows


def read_lines(name: str, data: bytes) -> tuple[list[Line], list[Line]]:
    """The lines of a file's body, and those of its page headers and footers."""
    if suffix_of(name) in {".txt", *MARKDOWN_SUFFIXES}:
        # A Markdown parser would take unfenced code apart and renumber lists.
        check_readable(name, data)
        return text_lines(decode_text(name, data), markdown=suffix_of(name) != ".txt"), []
    document = read_in_child(name, data)
    return list(block_lines(document.blocks)), list(block_lines(document.margins))


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines if line.picture is None).strip()


def text_parts(text: str) -> list[tuple[str | None, str]]:
    """A question's text as stretches of prose (None) and of code (its language, which may be empty)."""
    lines = [part for line in text_lines(text) for part in (unfold(line) if line.rows else [line])]
    groups = groupby(lines, key=lambda line: line.fence)
    parts = [(fence, "\n".join(line.text for line in group).strip("\n")) for fence, group in groups]
    return [(fence, part) for fence, part in parts if part]


def unfold(table: Line) -> Iterator[Line]:
    """A table as a line for each row, or as its cells' own lines where these hold more than a phrase."""
    for row in table.rows:
        cells = [cell for cell in row if cell]
        if len(cells) > 1 and all(len(cell) == 1 and cell[0].text for cell in cells):
            looks = "   ".join(line.looks.ljust(len(line.text)) for (line,) in cells)
            yield Line(" | ".join(line.text for (line,) in cells), looks)
        else:
            for line in (line for cell in cells for line in cell):
                yield from unfold(line) if line.rows else [line]


def block_lines(blocks: Iterable[Block]) -> Iterator[Line]:
    for block in blocks:
        if block.kind == "table":
            yield Line(rows=tuple(tuple(tuple(block_lines(c.blocks)) for c in row) for row in block.rows))
        elif block.kind == "picture":
            yield Line(picture=(picture_uri(block.picture.data) if block.picture else None) or "")
        else:
            yield from _paragraph_lines(block)


def _paragraph_lines(block: Block) -> Iterator[Line]:
    runs = [run for run in block.runs or [Run(block.text)] if not run.strike]
    if block.label:
        runs.insert(0, Run(f"{block.label} "))
    whole = Line(
        "".join(run.text for run in runs),
        "".join(_look(run) * len(run.text) for run in runs),
        label=block.label,
        heading=block.kind == "heading",
        fence=block.language if block.kind == "code" and block.language else None,
        indent=block.indent,
        in_box=block.origin == "text_box",
    )
    start = 0
    for text in whole.text.split("\n"):
        yield whole[start : start + len(text)]
        start += len(text) + 1


def _look(run: Run) -> str:
    if run.underline:
        return UNDERLINED
    return COLOURED if run.colour or run.highlight else BOLD if run.bold else PLAIN


def text_lines(text: str, *, markdown: bool = False) -> list[Line]:
    lines: list[Line] = []
    fence, language, margin = "", "", 0
    for raw in _UNSEEN_OPENING.sub("", text).split("\n"):
        if fence and raw.strip().startswith(fence):
            fence = ""
        elif fence:
            lines.append(Line(raw[:margin].lstrip() + raw[margin:], fence=language))
        elif opening := _FENCE.fullmatch(raw):
            fence, language, margin = opening[3], opening[4].lower(), 0 if opening[1] else len(opening[2])
            lines += _markdown_line(opening[1])
        else:
            lines += _markdown_line(raw) if markdown else [Line(raw)]
    return list(_with_tables(lines))


def _markdown_line(raw: str) -> list[Line]:
    """Only marks that cannot be code are taken away: `#`, `_` and `*` may be a program's."""
    pictures = [Line(picture=picture_from_address(found[1] or found[2])) for found in _IMAGE.finditer(raw)]
    bare = re.sub(r"^ {0,3}(?:> |>$)+", "", _IMAGE.sub("", raw))
    bare = re.sub(r"\\([_*.#])", r"\1", bare) if '"' not in bare and "'" not in bare else bare
    parts = _STRONG.split(re.sub(r"~~[^~]{1,500}~~", "", bare))
    looks = "".join((BOLD if index % 2 else PLAIN) * len(part) for index, part in enumerate(parts))
    return [Line("".join(parts), looks, heading=bool(re.match(r"#{1,6} ", bare))), *pictures]


def _with_tables(lines: list[Line]) -> Iterator[Line]:
    index = 0
    while index < len(lines):
        end = index
        while end < len(lines) and "|" in lines[end].text and lines[end].fence is None:
            end += 1
        rows = lines[index:end]
        if len(rows) > 1 and _RULE_ROW.fullmatch(rows[1].text.strip()[:2000]):
            yield Line(rows=tuple(_cells(row.text) for row in (rows[0], *rows[2:])))
        else:
            yield from rows or [lines[index]]
        index = max(end, index + 1)


def _cells(row: str) -> tuple[tuple[Line, ...], ...]:
    cells = re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))
    return tuple(
        tuple(Line(text) for text in re.split(r"<br ?/?>", cell.strip().replace("\\|", "|")) if text)
        for cell in cells
    )
