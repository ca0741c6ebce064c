"""HTML, and what Markdown is rendered to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from studyhall.documents.colours import TINY_POINTS, WHITE, Colour, blends_in, notable, parse_colour
from studyhall.documents.formulas import script
from studyhall.documents.model import (
    Block,
    Cell,
    Document,
    Hidden,
    HiddenCause,
    Run,
    Shift,
    table_block,
)
from studyhall.documents.office import Element
from studyhall.documents.readers.mathml import mathml_text
from studyhall.documents.symbols import in_font
from studyhall.documents.text import decode_text, line_joint, tidy
from studyhall.documents.typography import as_read

_SKIPPED = {"head", "script", "style", "template", "noscript", "nav", "svg", "iframe", "button", "select"}
_BLOCKS = {
    "p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "figure",
    "figcaption", "dl", "dt", "dd", "details", "summary", "hr", "form", "address", "center", "body",
}  # fmt: skip
_STYLES = {
    "b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline", "ins": "underline",
    "del": "strike", "code": "monospace", "kbd": "monospace", "tt": "monospace",
}  # fmt: skip
_SHIFTS: dict[str, Shift] = {"sup": "^", "super": "^", "sub": "_"}
_NAMED_COLOURS = {"white": "FFFFFF", "black": "000000", "red": "FF0000", "green": "008000", "blue": "0000FF"}
_POINTS_PER_UNIT = {"px": 0.75, "pt": 1.0, "em": 12.0, "rem": 12.0, "%": 0.12, "": 1.0}
# Permalinks, line numbers, and the drawing of a formula that is also given as MathML or TeX.
_FURNITURE = {"headerlink", "anchor", "hash-link", "linenos", "lineno", "katex-html", "MathJax_Preview"}
_LINE_BREAK = "\u2028"  # stands for <br> until the white space around it has been collapsed
_OLD_STRIKE = re.compile(r"<(/?)(?:s|strike)(?=[\s>])", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\n\f]+")


def read_html(name: str, data: bytes) -> Document:
    root = parse_html(decode_text(name, data))
    main = root.xpath("//main | //*[@role='main']")
    reader = HtmlReader()
    blocks = reader.read(main[0] if isinstance(main, list) and len(main) == 1 else root)  # type: ignore[arg-type]
    title = " ".join((root.findtext("head/title") or "").split())
    return Document(name, "html", blocks, tuple(reader.hidden), title)


def parse_html(text: str) -> Element:
    text = _OLD_STRIKE.sub(r"<\1del", text)  # the parser would close these at the first paragraph inside
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace") or b" ", parser)
    if root is None:
        return etree.Element("html")
    if root.find(".//style") is not None:
        from studyhall.documents.readers.stylesheets import apply_stylesheets

        apply_stylesheets(root)
    return root


@dataclass(frozen=True)
class _Context:
    style: Run = Run("")  # noqa: RUF009 (it is frozen)
    background: Colour | None = WHITE
    depth: int = 0
    font: str = ""
    is_overlined: bool = False
    """Unlike the rest, it is not handed down."""


class HtmlReader:
    def __init__(self) -> None:
        self.hidden: list[Hidden] = []
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._shape = Block("paragraph", "")
        """What the text that is being gathered will become."""

    def read(self, element: Element, context: _Context | None = None) -> tuple[Block, ...]:
        self._children(element, context or _Context())
        self._flush()
        return tuple(self._blocks)

    def _children(self, element: Element, context: _Context) -> None:
        self._add(element.text, context)
        for inner in element:
            if isinstance(inner.tag, str):
                self._element(inner, context)
            self._add(inner.tail, context)

    def _element(self, element: Element, outer: _Context) -> None:
        tag = element.tag
        if tag == "script" and element.get("type", "").startswith("math/tex"):
            self._add(f"${element.text or ''}$", outer)
        if tag in _SKIPPED or _FURNITURE.intersection(element.get("class", "").split()):
            return
        context, cause = _styled(element, outer)
        if cause and "mathml" not in element.get("class", ""):  # that is hidden where a picture shows it
            self._hide(element, cause)
        elif tag == "math":
            self._add(mathml_text(element), context)
        elif tag == "br":
            self._add(_LINE_BREAK, context)
        elif tag in ("pre", "table", "ul", "ol"):
            self._flush()
            {"pre": self._code, "table": self._table}.get(tag, self._list)(element, context)
        elif re.fullmatch("h[1-6]", tag):
            self._block(element, context, Block("heading", "", level=int(tag[1])))
        elif tag in _BLOCKS or tag == "li":
            self._flush()
            self._children(element, context)
            self._flush()
        elif outer.style.shift and tag in _SHIFTS:
            self._add(script(_SHIFTS[tag], _text(element)), outer)
        elif context.is_overlined:
            follows_word = self._runs and self._runs[-1].text[-1:].isalnum()
            self._add(" overline(" if follows_word else "overline(", outer)
            self._children(element, context)
            self._add(")", outer)
        else:
            self._children(element, context)

    def _hide(self, element: Element, cause: HiddenCause) -> None:
        if text := " ".join(_text(element).split()):
            self.hidden.append(Hidden(text, cause))

    def _block(self, element: Element, context: _Context, shape: Block) -> None:
        self._flush()
        self._shape = shape
        self._children(element, context)
        self._flush()
        self._shape = Block("paragraph", "")

    def _list(self, element: Element, context: _Context) -> None:
        context = replace(context, depth=context.depth + 1)
        start = element.get("start", "1")
        number = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
        for inner in element.iterchildren("*"):
            if inner.tag == "li" and not _styled(inner, context)[1]:
                label = inner.get("data-label") or (f"{number}." if element.tag == "ol" else "•")
                self._block(inner, context, Block("item", "", level=context.depth, label=label))
                number += 1
            else:
                self._element(inner, context)
            self._add(inner.tail, context)

    def _code(self, element: Element, context: _Context) -> None:
        classes = " ".join(part.get("class", "") for part in (element, *element.iterchildren("code")))
        language = re.search(r"(?:language|lang)-([\w+#]+)", classes)
        code = "".join(run.text for run in as_read(_code_runs(element, context)))
        if (text := code.strip("\n").rstrip()).strip():
            self._flush(keep_empty_item=True)
            self._blocks.append(Block("code", text, language=language[1].lower() if language else ""))

    def _table(self, element: Element, context: _Context) -> None:
        for caption in element.iterchildren("caption"):
            self._block(caption, context, Block("paragraph", ""))
        grid: list[list[Cell]] = []
        covered_until: dict[int, int] = {}
        for index, (row, look) in enumerate(self._rows(element, context)):
            cells: list[Cell] = []
            for cell in row.iterchildren("td", "th"):
                while covered_until.get(len(cells), 0) > index:
                    cells.append(Cell(merged=True))
                across, down = _span(cell, "colspan"), _span(cell, "rowspan")
                covered_until |= dict.fromkeys(range(len(cells), len(cells) + across), index + down)
                cells += [self._cell(cell, look)] + [Cell(merged=True)] * (across - 1)
            grid.append(cells)
        if (table := table_block(grid)).text:
            self._blocks.append(table)

    def _rows(self, parent: Element, outer: _Context) -> Iterator[tuple[Element, _Context]]:
        for part in parent.iterchildren("tr", "thead", "tbody", "tfoot"):
            context, cause = _styled(part, outer)
            if cause and cause != "colour":  # a row of white text has its background set in each cell
                self._hide(part, cause)
            elif part.tag == "tr":
                yield part, context
            else:
                yield from self._rows(part, context)

    def _cell(self, element: Element, outer: _Context) -> Cell:
        reader = HtmlReader()
        reader._element(element, outer)
        reader._flush()
        self.hidden += reader.hidden
        return Cell(tuple(reader._blocks))

    def _add(self, text: str | None, context: _Context) -> None:
        if text:
            self._runs.append(replace(context.style, text=in_font(text, context.font)))

    def _flush(self, *, keep_empty_item: bool = False) -> None:
        runs = as_read(_collapsed(self._runs)) if self._runs else ()
        self._runs = []
        if runs or (keep_empty_item and self._shape.label):
            self._blocks.append(replace(self._shape, text="".join(run.text for run in runs), runs=runs))
            self._shape = Block("paragraph", "")


def _collapsed(runs: list[Run]) -> list[Run]:
    """White space as a browser shows it, except that a wrapped line of Chinese gains no space."""
    whole = "".join(run.text for run in runs)
    first, last = len(whole) - len(whole.lstrip()), len(whole.rstrip())
    shown = ["" if not first <= index < last else character for index, character in enumerate(whole)]
    for gap in _SPACE.finditer(whole, first, last):
        before, after = whole[gap.start() - 1], whole[gap.end()]
        joint = line_joint(before, after) if "\n" in gap[0] else " "
        shown[gap.start() : gap.end()] = ["" if _LINE_BREAK in (before, after) else joint] + [""] * (
            len(gap[0]) - 1
        )
    result, start = [], 0
    for run in runs:
        text = "".join(shown[start : start + len(run.text)]).replace(_LINE_BREAK, "\n")
        result.append(replace(run, text=text if run.monospace else tidy(text)))
        start += len(run.text)
    return result


def _styled(element: Element, context: _Context) -> tuple[_Context, HiddenCause | None]:
    if flag := _STYLES.get(element.tag):
        context = replace(context, style=replace(context.style, **{flag: True}))  # type: ignore[arg-type]
    if (shift := _SHIFTS.get(element.tag)) and not context.style.shift:
        is_note = shift == "^" and bool(
            element.xpath("parent::a[starts-with(@href, '#')] | .//a[starts-with(@href, '#')]")
        )
        context = replace(context, style=replace(context.style, shift="note" if is_note else shift))
    if context.is_overlined:
        context = replace(context, is_overlined=False)
    if not element.attrib:
        return context, None
    rules = (
        rule.lower().replace("!important", "").partition(":") for rule in element.get("style", "").split(";")
    )
    css = {name.strip(): setting.strip() for name, _, setting in rules}
    context = _typeset(element, css, context)
    if behind := css.get("background-color") or css.get("background") or element.get("bgcolor"):
        context = replace(context, background=_colour(behind))
    if colour := _colour(css.get("color") or element.get("color", "")):
        context = replace(context, style=replace(context.style, colour=notable(colour)))
    if colour and context.background and blends_in(colour, context.background):
        return context, "colour"
    size = re.fullmatch(r"(\d{1,4}(?:\.\d+)?|\.\d+)(px|pt|r?em|%|)", css.get("font-size", ""))
    if size and float(size[1]) * _POINTS_PER_UNIT[size[2]] < TINY_POINTS:
        return context, "tiny"
    invisible = {("display", "none"), ("visibility", "hidden"), ("opacity", "0"), ("color", "transparent")}
    return context, "invisible" if invisible & css.items() or "hidden" in element.attrib else None


def _typeset(element: Element, css: dict[str, str], context: _Context) -> _Context:
    lines = css.get("text-decoration-line") or css.get("text-decoration", "")
    style = replace(context.style, strike=True) if "line-through" in lines else context.style
    if (shift := _SHIFTS.get(css.get("vertical-align", ""))) and not style.shift and element.tag != "td":
        style = replace(style, shift=shift)
    font = (css.get("font-family") or element.get("face") or context.font).partition(",")[0]
    return replace(context, style=style, font=font, is_overlined="overline" in lines)


def _code_runs(element: Element, context: _Context) -> Iterator[Run]:
    yield replace(context.style, text="\n" if element.tag == "br" else element.text or "")
    for inner in element:
        if isinstance(inner.tag, str) and not _FURNITURE.intersection(inner.get("class", "").split()):
            look, cause = _styled(inner, context)
            yield from () if cause == "invisible" else _code_runs(inner, look)
        yield replace(context.style, text=inner.tail or "")


def _colour(text: str) -> Colour | None:
    if channels := re.match(r"rgba?\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})", text):
        red, green, blue = (min(int(channel), 255) for channel in channels.groups())
        return red, green, blue
    return parse_colour(_NAMED_COLOURS.get(text.lower(), text))


def _text(element: Element) -> str:
    """All the text inside, with its white space."""
    if element.tag == "br":
        return "\n"
    if not isinstance(element.tag, str) or _FURNITURE.intersection(element.get("class", "").split()):
        return ""
    return (element.text or "") + "".join(_text(inner) + (inner.tail or "") for inner in element)


def _span(cell: Element, attribute: str) -> int:
    span = cell.get(attribute, "")
    return int(span) if re.fullmatch("[1-9][0-9]?", span) else 1
