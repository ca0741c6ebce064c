"""A text in one of Moodle's formats, as a student sees it."""

import re
from dataclasses import dataclass, replace
from html import escape, unescape
from html.entities import html5

from lxml.html import defs

from studyhall.documents.readers.html import HtmlReader, parse_html
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.programs import fenced_text
from studyhall.exams.papers.importing.styling import styling_of
from studyhall.exams.papers.lines import Line, block_lines, unfold

HTML, AUTO, PLAIN, MARKDOWN = "html", "moodle_auto_format", "plain_text", "markdown"

_TAG = re.compile(
    r"<(?P<end>/?)(?P<name>[A-Za-z][\w:-]*+)"
    r"""(?P<rest>(?>(?:\s*+[\w:-]++(?>(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))?))*))"""
    r"\s*+(?P<alone>/?)>"
)
_MARKUP = re.compile(rf"<!--.*?(?:-->|\Z)|{_TAG.pattern}|&#?\w{{1,32}};|[<&]", re.S)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(\w{1,32}));")
_ELEMENTS = defs.tags | {"mark", "figure", "figcaption", "audio", "video", "source", "svg"}
_LEFT_OPEN = defs.block_tags | defs.font_style_tags | defs.phrase_tags | {"span", "font", "sub", "sup"}
_MARKDOWN_CODE = re.compile(r"(?ms)(^[ \t]*```.*?(?:^[ \t]*```|\Z)|`[^`\n]+`)")
_MARKDOWN_PICTURE = re.compile(r"!\[[^\]\n]{0,300}\]\(<?([^()<>\s]+)[^()\n]{0,300}\)")
_MARKDOWN_FILE = re.compile(r"\]\(@@PLUGINFILE@@/([^()\s]+)\)")
_SPACE = "\ufdd0"  # a noncharacter, which holds the place of an indent while white space is collapsed


@dataclass(frozen=True)
class MoodleText:
    text: str
    pictures: tuple[str, ...] = ()
    """Their addresses."""
    notes: tuple[Note, ...] = ()


def shown(text: str, form: str) -> MoodleText:
    """Moodle takes an unknown format for HTML."""
    text = text.strip()
    if form == PLAIN:
        return MoodleText(text)
    if form == MARKDOWN:
        return _markdown(text)
    return _typed(text) if form == AUTO else _rendered(_escaped(text, typed=False))


def without_entities(text: str) -> str:
    """Only whole entities count: `&param` in a program is no paragraph sign."""
    return _ENTITY.sub(lambda it: it[0] if it[1] and f"{it[1]};" not in html5 else unescape(it[0]), text)


def _typed(text: str) -> MoodleText:
    """Line breaks and indents count, and so do the HTML elements among them."""
    html = _escaped(text, typed=True)
    if "<" not in html:
        return MoodleText(without_entities(text))
    html = re.sub(r"(?m)^[ \t]+", lambda indent: _SPACE * len(indent[0].expandtabs(4)), html)
    return _rendered(_line_breaks(html))


def _line_breaks(html: str) -> str:
    """A line that ends in a block's tag or in `<br>` is broken already."""
    lines = html.split("\n")
    for row, line in enumerate(lines[:-1]):
        tag = _TAG.fullmatch(line.rstrip(), max(line.rfind("<"), 0))
        broken = tag and tag["name"].lower() in {"br", *defs.block_tags}
        within_tag = line.rfind("<") > line.rfind(">")
        lines[row] += " " if within_tag else "" if broken else "<br>"
    return "".join(lines)


def _markdown(text: str) -> MoodleText:
    """Its marks stay, as in a paper: `*` and `_` may be a program's. Code is taken as it stands."""
    parts = _MARKDOWN_CODE.split(text)
    pictures: list[str] = []
    notes: list[Note] = []
    for index in range(0, len(parts), 2):
        pictures += _MARKDOWN_PICTURE.findall(parts[index])
        prose = _MARKDOWN_PICTURE.sub("", parts[index])
        notes += [Note("attachment", name) for name in _MARKDOWN_FILE.findall(prose)]
        if core := prose.strip():
            inner = _typed(core)
            prose = prose.replace(core, inner.text)
            pictures += inner.pictures
            notes += inner.notes
        parts[index] = prose
    return MoodleText("".join(parts).strip(), tuple(pictures), tuple(notes))


def _escaped(text: str, *, typed: bool) -> str:
    """As HTML in which `<stdio.h>`, `vector<int>` and `a<b and c>d` are text."""
    ended = {name.lower() for name in re.findall(r"</([\w:-]+)\s*>", text)}

    def is_element(tag: re.Match[str]) -> bool:
        name = tag["name"].lower()
        if name not in _ELEMENTS:
            return not typed and (name in ended or bool(tag["alone"]))
        complete = not tag["rest"] and (name in defs.empty_tags or (not typed and name in _LEFT_OPEN))
        return name in ended or complete or bool(re.search(r"=\s*[\"']|^\s+\w+=\S", tag["rest"]))

    def mended(found: re.Match[str]) -> str:
        if found["name"]:
            return found[0] if is_element(found) else escape(without_entities(found[0]), quote=False)
        return found[0] if found[0].startswith("<!--") else escape(without_entities(found[0]), quote=False)

    return _MARKUP.sub(mended, text)


def _as_shown(line: Line, fence: str | None) -> Line:
    cells = tuple(cell.replace(_SPACE, " ") for cell in line.table_row)
    return Line(line.text.replace(_SPACE, " "), fence=fence, table_row=cells, opens_table=line.opens_table)


def _rendered(html: str) -> MoodleText:
    # Moodle's editors indent a program with no-break spaces, every other one of which may be plain.
    root = parse_html(re.sub("\xa0[ \xa0]*", lambda run: _SPACE * len(run[0]), html))
    notes = [
        Note("attachment", media.get("src") or media.tag)
        for media in root.iter("audio", "video", "iframe", "object", "embed", "svg")
    ]
    for link in root.iter("a"):
        address = link.get("href", "")
        if address.startswith("@@PLUGINFILE@@"):
            notes.append(Note("attachment", address.partition("/")[2]))
        elif address.startswith("http") and address not in "".join(map(str, link.itertext())):
            link.tail = f" ({address}){link.tail or ''}"
    reader = HtmlReader()
    lines: list[Line] = []
    for block in reader.read(root):
        for line in block_lines([block]):
            fence = block.language if block.kind == "code" else None
            parts = unfold(line) if line.rows else [line]
            lines += [_as_shown(part, fence) for part in parts]
    notes += [Note("left_out", hidden.text.replace(_SPACE, " ")) for hidden in reader.hidden]
    pictures = tuple(picture.get("src", "") for picture in root.iter("img"))
    text = fenced_text(lines)
    return MoodleText(
        text,
        pictures,
        (
            *notes,
            *(replace(note, excerpt=note.excerpt.replace(_SPACE, " ")) for note in styling_of(root, text)),
        ),
    )
