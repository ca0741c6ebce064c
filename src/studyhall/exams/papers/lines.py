"""Papers and sheets as the lines that a person sees, whatever the kind of file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from studyhall.documents import Block, TextRun
from studyhall.documents.typography import without_tags
from studyhall.exams.papers.pictures import picture_from_address, picture_uri

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})
PLAIN, BOLD, UNDERLINED, COLOURED = " buc"

_FENCE = re.compile(r"((?:[^`~]{0,30}?[.:：、)）题\d])?)([ \t]*)(`{3,}|~{3,})[ \t]*([\w+#]*)[^`]*")
_TYPED_FENCE = re.compile(
    r"\s*(?:[·｀]{3}(?=[a-z+]+\s*$)|(?P<closing>[·｀]{3}\s*$))"
)  # by a Chinese keyboard
_LANGUAGES = {
    "python",
    "python3",
    "py",
    "c",
    "cpp",
    "c++",
    "java",
    "js",
    "javascript",
    "sql",
    "mysql",
    "text",
}
_IMAGE = re.compile(
    r"!\[[^\]\n]{0,300}\]\(<?([^)>\s]+)[^)\n]{0,300}\)|<img\s[^>]{0,300}?src=\"([^\"]+)[^>]*>"
)
_STRONG = re.compile(
    r"(?<![A-Za-z0-9)\]*])\*\*(?=\S)([^*\n]{1,500})(?<![\s,(])\*\*(?:(?![*0-9(])|(?<=[。？.?]\*\*))"
)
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
    cell: int | None = None
    """The number of the notebook's code cell that it is in."""
    opens_block: bool = False
    """It is the first line below a fence."""
    inexact: bool = False
    """Its marks or spaces may be other than were typed, which matters if it is code."""
    empty_above: int = 0
    """The empty paragraphs just above it in Word, which are no lines."""
    styles: frozenset[str] = frozenset()
    """A word for each style in its paragraph, good only for telling one style from another."""
    table_row: tuple[str, ...] = field(default=(), compare=False)
    """If it stands for a row of a table of phrases, that row's cells, with the empty ones."""
    opens_table: bool = field(default=False, compare=False)
    ornament: str = ""
    """A sign that was taken off the end of a heading."""

    def __getitem__(self, part: slice) -> "Line":
        label = "" if part.start else self.label
        return replace(self, text=self.text[part], looks=self.looks[part], label=label)

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and self.picture is None and not self.rows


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
    for place, row in enumerate(table.rows):
        cells = [cell for cell in row if cell]
        is_plain = all(len(cell) == 1 and cell[0].text for cell in cells)
        texts = tuple(cell[0].text if cell else "" for cell in row) if is_plain else ()
        if is_plain and len(cells) == 1:
            yield replace(cells[0][0], table_row=texts, opens_table=not place)
        elif is_plain and cells:
            looks = "   ".join(line.looks.ljust(len(line.text)) for (line,) in cells)
            styles = frozenset(style for (line,) in cells for style in line.styles)
            text = " | ".join(filter(None, texts))
            yield Line(text, looks, styles=styles, table_row=texts, opens_table=not place)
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
    runs = [run for run in block.runs or [TextRun(block.text)] if not run.strike]
    if block.label:
        runs.insert(0, TextRun(f"{block.label} "))
    whole = Line(
        "".join(run.text for run in runs),
        "".join(_look(run) * len(run.text) for run in runs),
        label=block.label,
        heading=block.kind == "heading",
        fence=block.language if block.kind == "code" and block.language else None,
        indent=block.indent,
        in_box=block.origin == "text_box",
        styles=frozenset(_style(run) for run in runs[bool(block.label) :] if run.text.strip()),
    )
    start = 0
    for text in whole.text.split("\n"):
        yield whole[start : start + len(text)]
        start += len(text) + 1


def _style(run: TextRun) -> str:
    return f"{run.bold:d}{run.italic:d}{run.underline:d}{run.colour}{run.highlight}"


def _look(run: TextRun) -> str:
    if run.underline:
        return UNDERLINED
    return COLOURED if run.colour or run.highlight else BOLD if run.bold else PLAIN


def text_lines(text: str, *, markdown: bool = False, closed_only: bool = False) -> list[Line]:
    lines = fenced([Line(raw) for raw in _UNSEEN_OPENING.sub("", text).split("\n")], closed_only=closed_only)
    return list(_with_tables(list(_unmarked(lines)) if markdown else lines))


def _unmarked(lines: list[Line]) -> Iterator[Line]:
    for row, line in enumerate(lines):
        is_sign = line.text.strip() == ">" and not lines[max(row - 1, 0)].text.startswith("> ")
        yield from [line] if line.fence is not None or is_sign else _markdown_line(line.text)


def fenced(lines: Iterable[Line], *, closed_only: bool = False) -> list[Line]:
    """The lines without their fences, and marked as code between them.

    With `closed_only`, a fence that is left open marks nothing, rather than all that follows.
    """
    done: list[Line] = []
    inside: list[Line] = []
    opening: re.Match[str] | None = None
    for line in lines:
        text = line.text
        if (typed := _TYPED_FENCE.match(text)) and (opening or not typed["closing"]):
            text = f"```{text[typed.end() :]}"
        if opening is None:
            opening = _FENCE.fullmatch(text) if line.fence is None else None
            done.append(line[: opening.end(1)] if opening else line)
            inside = _beside_fence(line, opening) if opening and closed_only else []
        elif closed_only and (again := _FENCE.fullmatch(text)) and again[4].lower() in _LANGUAGES:
            done += [*inside, line[: again.end(1)]]
            inside, opening = _beside_fence(line, again), again
        elif text.strip().startswith(opening[3]) or (closed_only and text.rstrip().endswith(opening[3])):
            before, _, after = text.partition(opening[3])
            done += _as_code([*inside, line[: len(before)]] if before.strip() else inside, opening)
            done += [Line(rest)] if closed_only and (rest := after.strip("`~ \t")) else []
            inside, opening = [], None
        else:
            inside.append(line)
    return [*done, *(_as_code(inside, opening) if opening and not closed_only else inside)]


def _beside_fence(line: Line, opening: re.Match[str]) -> list[Line]:
    """A program's first line, if it was begun on the line of the fence."""
    rest = opening.string[opening.end(4) :]
    if not rest.strip() or re.match(r'[:-]\S|\s*(?:\{|\w+=")', rest):
        return []
    return [
        replace(line, text=rest.strip() if opening[4].lower() in _LANGUAGES else opening[4] + rest, looks="")
    ]


def _as_code(lines: list[Line], opening: re.Match[str]) -> Iterator[Line]:
    margin = 0 if opening[1] else len(opening[2])
    for row, line in enumerate(lines):
        text = line.text[:margin].lstrip() + line.text[margin:]
        yield replace(line, text=text, looks="", heading=False, fence=opening[4].lower(), opens_block=not row)


def _markdown_line(raw: str) -> list[Line]:
    """Only marks that cannot be code are taken away: `#`, `_` and `*` may be a program's."""
    pictures = [Line(picture=picture_from_address(found[1] or found[2])) for found in _IMAGE.finditer(raw)]
    bare = re.sub(r"^ {0,3}(?:> |>$)+", "", _IMAGE.sub("", raw))
    bare = re.sub(r"\\([_*.#])", r"\1", bare) if '"' not in bare and "'" not in bare else bare
    parts = _STRONG.split(without_tags(re.sub(r"~~[^~]{1,500}~~", "", bare)))
    looks = "".join((BOLD if index % 2 else PLAIN) * len(part) for index, part in enumerate(parts))
    text = "".join(parts)
    return [Line(text, looks, heading=bool(re.match(r"#{1,6} ", bare)), inexact=text != raw), *pictures]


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
