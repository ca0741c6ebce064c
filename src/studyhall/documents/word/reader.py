"""The blocks of a Word document, read as if every tracked change were accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from studyhall.documents.archives import corrupt
from studyhall.documents.colours import WHITE
from studyhall.documents.model import Block, Cell, Document, Hidden, Run, join_runs, table_block
from studyhall.documents.office import Element, Package
from studyhall.documents.word.formulas import formula_text
from studyhall.documents.word.numbering import Numbering
from studyhall.documents.word.runs import characters, styled, why_hidden
from studyhall.documents.word.styles import Styles
from studyhall.documents.word.xml import A, R, W, alternative, child, integer, local_name, value

_WRAPPERS = {"ins", "moveTo", "hyperlink", "smartTag", "customXml", "fldSimple", "sdtContent", "dir", "bdo"}
_CODE_STYLE = re.compile(r"code|preformatted|verbatim|代码")


def read_docx(package: Package) -> Document:
    part = package.main_part()
    body = child(package.xml(part), "body")
    if body is None:
        raise corrupt(package.name)
    reader = _Reader(package, part)
    return Document(package.name, "docx", tuple(reader.blocks(body, WHITE)), tuple(reader.hidden))


def _content(parent: Iterable[Element]) -> Iterator[Element]:
    for element in parent:
        name = local_name(element)
        if name == "AlternateContent":
            yield from _content(alternative(element))
        elif name in _WRAPPERS or (name == "sdt" and child(element, "sdtPr/showingPlcHdr") is None):
            yield from _content(element)
        else:
            yield element


class _Reader:
    def __init__(self, package, part):
        self.package = package
        self.targets = package.targets(part)
        self.styles = Styles(next(map(package.xml, package.parts_of_type(part, "styles")), None))
        self.numbering = Numbering(next(map(package.xml, package.parts_of_type(part, "numbering")), None))
        self.hidden = []

    def blocks(self, parent, background):
        for element in _content(parent):
            if element.tag == W + "p":
                yield from self.paragraph(element, background)
            elif element.tag == W + "tbl":
                rows = []
                for row in _content(element):
                    if row.tag == W + "tr":
                        cells = []
                        for cell in _content(row):
                            if cell.tag == W + "tc":
                                merged = (
                                    child(cell, "tcPr/vMerge") is not None
                                    and value(cell, "tcPr/vMerge") != "restart"
                                )
                                cells.append(Cell(tuple(self.blocks(cell, None)), merged))
                                cells += [Cell(merged=True)] * (
                                    min(integer(value(cell, "tcPr/gridSpan"), 1), 63) - 1
                                )
                        rows.append(cells)
                yield table_block(rows)

    def paragraph(self, element, background):
        style = self.styles.of_paragraph(element)
        runs, after = [], []
        for run in _content(element):
            if local_name(run).startswith("oMath"):
                runs.append(Run(formula_text(run)))
            elif run.tag == W + "r":
                look = self.styles.run(run, style)
                text = "".join(characters(part, look) for part in _content(run))
                if text.strip() and (cause := why_hidden(look, background)):
                    self.hidden.append(Hidden(text, cause))
                else:
                    runs.append(styled(text, look))
                for part in _content(run):
                    for box in part.iter(W + "txbxContent"):
                        after += [replace(b, origin="text_box") for b in self.blocks(box, None)]
                    for blip in part.iter(A + "blip"):
                        if picture := self.package.picture(self.targets.get(blip.get(R + "embed"), "")):
                            after.append(Block("picture", "", picture=picture))
        if child(element, "pPr/rPr/del") is not None and not runs:
            return
        label, level = self.numbering.next_label(self.styles.paragraph(element))
        kind = "item" if label else "paragraph"
        if heading := re.fullmatch(r"heading (\d)|title", self.styles.name(style)):
            kind, level = "heading", int(heading[1] or 1)
        text = "".join(run.text for run in runs)
        if text.strip() or label:
            yield Block(kind, text, level, label, runs=join_runs(runs))
        yield from after
