"""The blocks of a Word document, read as if every tracked change were accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from studyhall.documents.archives import corrupt
from studyhall.documents.colours import WHITE, Colour, parse_colour
from studyhall.documents.layout import Box, columns
from studyhall.documents.model import (
    Block,
    Cell,
    Document,
    Hidden,
    Origin,
    Run,
    join_runs,
    plain_text,
    table_block,
)
from studyhall.documents.office import Element, Package
from studyhall.documents.text import tidy
from studyhall.documents.word.drawings import Shape, shapes
from studyhall.documents.word.formulas import formula_text
from studyhall.documents.word.numbering import Numbering
from studyhall.documents.word.placement import Place, Placement
from studyhall.documents.word.runs import characters, styled, why_hidden
from studyhall.documents.word.styles import Styles, setting
from studyhall.documents.word.xml import W, child, content, integer, local_name, value

_CODE_STYLE = re.compile(r"code|preformatted|verbatim|代码")
_BOX_INSET = 7.2
_WIDEST_SPAN = 63  # Word's limit on columns
_DESIGNED_PAGES = 6


@dataclass(frozen=True)
class _Context:
    place: Place
    targets: dict[str, str]
    background: Colour | None
    """None where it is not known, as on a picture."""


@dataclass(frozen=True)
class _Passage:
    """A paragraph or table, or all that one drawing holds."""

    blocks: list[Block]
    place: Place
    floats: bool = False


def read_docx(package: Package) -> Document:
    part = package.main_part()
    root = package.xml(part)
    if root is None or (body := child(root, "body")) is None:
        raise corrupt(package.name)
    reader = _Reader(package, part, child(body, "sectPr"))
    margins = [*reader.parts("header", "header"), *reader.parts("footer", "footer")]
    blocks = reader.body(body, parse_colour(value(root, "background", "color")) or WHITE)
    blocks += [*reader.parts("footnotes", "notes"), *reader.parts("endnotes", "notes")]
    shown = {block.text: block for block in margins if block.text.strip()}
    return Document(package.name, "docx", tuple(blocks), tuple(reader.hidden), margins=tuple(shown.values()))


class _Reader:
    def __init__(self, package: Package, part: str, section: Element | None) -> None:
        self.hidden: list[Hidden] = []
        self._package, self._part = package, part
        self._styles = Styles(next(map(package.xml, package.parts_of_type(part, "styles")), None))
        self._numbering = Numbering(next(map(package.xml, package.parts_of_type(part, "numbering")), None))
        self._placement = Placement(section, self._styles)

    def body(self, body: Element, paper: Colour) -> list[Block]:
        targets = self._package.targets(self._part)
        # All are placed before any is read: a banner may be stored after the text that lies on it.
        placed = [(element, self._placement.advance(element)) for element in content(body)]
        passages = [
            passage
            for element, place in placed
            for passage in self._passages(element, _Context(place, targets, paper))
        ]
        if _is_designed(passages):
            passages = _by_position(passages)
        return _joined_code(block for passage in passages for block in passage.blocks)

    def parts(self, kind: str, origin: Origin) -> Iterator[Block]:
        for part in self._package.parts_of_type(self._part, kind):
            if (root := self._package.xml(part)) is not None:
                context = _Context(
                    Place(0, self._placement.page._replace(bottom=0)), self._package.targets(part), WHITE
                )
                for paragraph in root.iterfind(W + "p"):
                    for shape in shapes(paragraph, self._placement.anchor(self._placement.margins.top / 2)):
                        self._placement.note(shape, page=0)
                for holder in list(root) if origin == "notes" else [root]:
                    yield from (replace(block, origin=origin) for block in self._blocks(holder, context))

    def _blocks(self, parent: Element, context: _Context) -> list[Block]:
        passages = (passage for element in content(parent) for passage in self._passages(element, context))
        return _joined_code(block for passage in passages for block in passage.blocks)

    def _passages(self, element: Element, context: _Context) -> Iterator[_Passage]:
        if element.tag == W + "tbl":
            yield _Passage([self._table(element, context)], context.place)
        elif element.tag == W + "p":
            yield _Passage(list(self._paragraph(element, context)), context.place)
            drawn = shapes(element, self._placement.anchor(context.place.box.top))
            ordered = sorted(
                drawn, key=lambda shape: (shape.box.top, shape.box.left) if shape.floats else (0, 0)
            )
            yield from (self._drawing(shape, context) for shape in ordered)

    def _drawing(self, shape: Shape, context: _Context) -> _Passage:
        if shape.text is None:
            picture = self._package.picture(context.targets.get(shape.picture, ""))
            return _Passage([Block("picture", "", picture=picture)] if picture else [], context.place)
        area = shape.box._replace(left=shape.box.left + _BOX_INSET, right=shape.box.right - _BOX_INSET)
        filled = self._placement.extent(list(content(shape.text)), area)
        place = Place(
            context.place.page, filled._replace(bottom=min(filled.bottom, max(area.bottom, area.top + 1)))
        )
        inner = replace(context, place=place, background=None if shape.painted else context.background)
        blocks = [replace(block, origin="text_box") for block in self._blocks(shape.text, inner)]
        page = self._placement.page
        if shape.floats and not shape.box.meets(Box(0, -page.height, page.width, 3 * page.height)):
            self.hidden += [Hidden(text, "off_page")] if (text := plain_text(blocks)) else []
            blocks = []
        return _Passage(blocks, place, shape.floats)

    def _table(self, table: Element, context: _Context) -> Block:
        if self._styles.shades_cells(value(table, "tblPr/tblStyle")):
            context = replace(context, background=None)
        context = _shaded(context, value(table, "tblPr/shd", "fill"))
        rows = (row for row in content(table) if row.tag == W + "tr" and child(row, "trPr/del") is None)
        return table_block(self._cells(row, context) for row in rows)

    def _cells(self, row: Element, context: _Context) -> Iterator[Cell]:
        yield from [Cell()] * min(integer(value(row, "trPr/gridBefore")), _WIDEST_SPAN)
        for cell in content(row):
            if cell.tag == W + "tc":
                blocks = self._blocks(cell, _shaded(context, value(cell, "tcPr/shd", "fill")))
                merges = (child(cell, "tcPr/vMerge"), child(cell, "tcPr/hMerge"))
                merged = any(merge is not None and merge.get(W + "val") != "restart" for merge in merges)
                yield Cell(merged=True) if merged else Cell(tuple(blocks))
                yield from [Cell(merged=True)] * (
                    min(integer(value(cell, "tcPr/gridSpan"), 1), _WIDEST_SPAN) - 1
                )

    def _paragraph(self, paragraph: Element, context: _Context) -> Iterator[Block]:
        look, style = self._styles.paragraph(paragraph), self._styles.of_paragraph(paragraph)
        runs = join_runs(self._runs(paragraph, style, _shaded(context, setting(look, "shd", "fill"))))
        if not runs and child(paragraph, "pPr/rPr/del") is not None:
            return
        label, depth = self._numbering.next_label(look)
        text, name = "".join(run.text for run in runs), self._styles.name(style)
        rank = 1 if name == "title" else integer(setting(look, "outlineLvl"), 9) + 1
        if heading := re.fullmatch(r"heading ([1-9])", name):
            rank = int(heading[1])
        if not (text.strip() or label):
            return
        if 0 < rank < 10:
            yield Block("heading", text, rank, label, runs=runs)
        elif _CODE_STYLE.search(name) and not label:
            yield Block("code", text)
        else:
            yield Block("item" if label else "paragraph", text, depth, label, runs=runs)

    def _runs(self, paragraph: Element, style: str, context: _Context) -> Iterator[Run]:
        for run in content(paragraph):
            if local_name(run).startswith("oMath"):
                yield Run(formula_text(run))
            elif run.tag == W + "r":
                look = self._styles.run(run, style)
                text = tidy("".join(characters(part, look) for part in content(run)))
                cause = why_hidden(look, context.background) if text.strip() else None
                if cause is None or (cause == "colour" and self._placement.is_on_paint(context.place)):
                    yield styled(text, look)
                else:
                    self.hidden.append(Hidden(text, cause))


def _shaded(context: _Context, fill: str | None) -> _Context:
    colour = parse_colour(fill)
    return replace(context, background=colour) if colour else context


def _is_designed(passages: list[_Passage]) -> bool:
    """Whether it is laid out with text boxes, like a poster. Their stored order then means nothing."""
    lengths = [(len(plain_text(passage.blocks)), passage.floats) for passage in passages]
    boxed = [length for length, floats in lengths if floats and length]
    short = all(passage.place.page <= _DESIGNED_PAGES for passage in passages)
    return short and len(boxed) >= 3 and sum(boxed) > sum(length for length, _ in lengths) / 5


def _by_position(passages: list[_Passage]) -> list[_Passage]:
    written = sorted((p for p in passages if plain_text(p.blocks)), key=lambda passage: passage.place.page)
    pages = (list(same) for _, same in groupby(written, lambda passage: passage.place.page))
    found = (column for page in pages for column in columns(page, lambda passage: passage.place.box))
    ordered = [passage for column in found for row in column for passage in row]
    return ordered + [passage for passage in passages if not plain_text(passage.blocks)]


def _joined_code(blocks: Iterable[Block]) -> list[Block]:
    """Word has a paragraph for each line of code."""
    joined: list[Block] = []
    for is_code, same in groupby(blocks, lambda block: block.kind == "code"):
        group = list(same)
        joined += [replace(group[0], text=plain_text(group))] if is_code else group
    return joined
