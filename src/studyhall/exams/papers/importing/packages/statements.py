"""A problem's statement, from HTML, Markdown or PDF, as a question's text and pictures."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from html import escape, unescape
from urllib.parse import unquote

from lxml.html import defs

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.documents import Block, read_in_child
from studyhall.documents.readers.html import HtmlReader, parse_html
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.pictures import picture_from_address, picture_uri

FENCED = re.compile(
    r"(?ms)^ {0,3}(?P<mark>`{3,20}|~{3,20})(?P<info>[^`\n]*)\n(?P<body>.*?)(?:^ {0,3}(?P=mark)|\Z)"
)
_SPAN = re.compile(r"(`[^`\n]{1,500}`|\$[^$`\n]{1,300}\$)")
"""Code or a formula."""
_TAG = re.compile(r"<(?P<end>/?)(?P<name>[A-Za-z][\w:]*)(?P<rest>\s[^<>]*|/)?>|<!--|<")
_ELEMENTS = defs.tags | {"figure", "figcaption", "mark", "svg", "math", "nobr"}
_OPENS_AS_HTML = re.compile(r"\s*<(?:p|div|h[1-6]|span|center|section)[\s>]", re.I)
_HTML_BLOCK = re.compile(r"(?is)(<(table|pre|ul|ol)[\s>].*?(?:</\2>|\Z))")
_PICTURE = re.compile(r"!\[([^\]\n]{0,300})\]\(<?([^()<>\s]+)[^()\n]{0,300}\)")
_SOURCE = re.compile(r"""\bsrc\s*=\s*["']?([^"'\s>]+)""", re.I)
_ENTITY = re.compile(r"&#?\w{1,10};")
_AS_MARKDOWN = {"br": "\n", "p": "\n\n", "div": "\n", "b": "**", "strong": "**", "code": "`", "tt": "`"}


@dataclass
class ProblemStatement:
    """A question shows its pictures below its text, so each leaves its number in its place."""

    language: Language
    find: Callable[[str], bytes | None]
    """The package's file at an address that the statement gives."""
    text: str = ""
    pictures: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    _figures: dict[str, str] = field(default_factory=dict)

    def add(self, text: str, heading: str = "") -> None:
        if text.strip():
            title = f"## {self.word(heading)}\n\n" if heading else ""
            self.text = f"{self.text}\n\n{title}{text.strip()}".strip()

    def word(self, name: str, /, **params: object) -> str:
        return translate(f"exams.package_word_{name}", self.language, **params)

    def picture(self, address: str) -> str:
        if address not in self._figures:
            self._figures[address] = self._figure(address)
        return self._figures[address]

    def _figure(self, address: str) -> str:
        data = None if address.startswith("data:") else self.find(address) or self.find(unquote(address))
        uri = (picture_uri(data) if data else None) or picture_from_address(address)
        if not uri:
            self.notes.append(Note("picture", address[:200]))
            return self.word("no_figure")
        if uri not in self.pictures:
            self.pictures.append(uri)
        return self.word("figure", number=self.pictures.index(uri) + 1)

    def from_markdown(self, text: str) -> str:
        def prose(part: str) -> str:
            if _OPENS_AS_HTML.match(part) and not re.search(r"(?m)^#{1,6} ", part):
                return f"\n\n{self.from_html(part)}\n\n"
            pieces = _HTML_BLOCK.split(part)
            blocks = [f"\n\n{self.from_html(block)}\n\n" for block in pieces[1::3]]
            inline = (_outside_spans(piece, self._inline) for piece in pieces[::3])
            return "".join(one + block for one, block in zip(inline, [*blocks, ""], strict=True))

        return _outside_fences(_outside_fences(text, prose), partial(re.sub, r"\n{3,}", "\n\n"))

    def from_pdf(self, name: str, data: bytes) -> str:
        self.notes.append(Note("package_pdf", name))
        return _markdown(read_in_child(name, data).blocks)

    def _inline(self, text: str) -> str:
        def without(tag: re.Match[str]) -> str:
            if not _is_element(tag):
                return tag[0]
            name = tag["name"].lower()
            if name in ("sup", "sub"):
                return ")" if tag["end"] else "^(" if name == "sup" else "_("
            return self._image(tag) if name == "img" else _AS_MARKDOWN.get(name, "")

        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
        text = _PICTURE.sub(lambda found: f"{self.picture(found[2])} {found[1]}".strip(), text)
        return _unescaped(_TAG.sub(without, text))

    def from_html(self, html: str) -> str:
        """Judges let authors type `1<n<100` and `<stdio.h>` as they are."""
        has_mathml = "<math" in html

        def mended(tag: re.Match[str]) -> str:
            if tag[0] == "<!--" or (has_mathml and tag["name"]) or _is_element(tag):
                return self._image(tag) if (tag["name"] or "").lower() == "img" else tag[0]
            return escape(tag[0], quote=False)

        root = parse_html(_TAG.sub(mended, html))
        for link in root.iter("a"):
            if (address := link.get("href", "")).startswith("http") and address not in (link.text or ""):
                link.tail = f" ({address}){link.tail or ''}"
        for media in root.iter("audio", "video", "iframe", "object", "embed", "svg"):
            self.notes.append(Note("attachment", media.get("src") or media.tag))
        reader = HtmlReader()
        text = _markdown(reader.read(root))
        self.notes += [Note("left_out", hidden.text) for hidden in reader.hidden]
        return text

    def _image(self, tag: re.Match[str]) -> str:
        source = _SOURCE.search(tag[0])
        return self.picture(unescape(source[1])) if source else ""


def fenced(code: str, language: str = "") -> str:
    mark = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    lines = code.strip("\n")
    return f"{mark}{language}\n{lines}\n{mark}"


def markdown_table(rows: list[list[str]]) -> str:
    width = max(map(len, rows), default=0)
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    lines = [*(row + [""] * (width - len(row)) for row in cells[:1]), ["---"] * width, *cells[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _is_element(tag: re.Match[str]) -> bool:
    """`a<b and c>d` has no element."""
    name, rest = (tag["name"] or "").lower(), (tag["rest"] or "").strip(" /")
    if name not in _ELEMENTS:
        return ":" in name and "::" not in name
    return len(name) > 1 or not rest or bool(re.match(r"[\w-]+=[\"'\w#]", rest))


def _markdown(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if block.kind == "code":
            parts.append(fenced(block.text, block.language))
        elif block.rows:
            parts.append(markdown_table([[cell.text for cell in row] for row in block.rows]))
        elif block.kind == "item":
            parts.append(f"{block.label if block.label[:1].isalnum() else '-'} {block.text}")
        elif block.text.strip():
            parts.append("## " * (block.kind == "heading") + block.text.strip())
    return "\n\n".join(parts)


def _outside_fences(text: str, change: Callable[[str], str]) -> str:
    parts, start = [], 0
    for fence in FENCED.finditer(text):
        parts += [change(text[start : fence.start()]), fence[0]]
        start = fence.end()
    return "".join([*parts, change(text[start:])])


def _outside_spans(text: str, change: Callable[[str], str]) -> str:
    parts = enumerate(_SPAN.split(text))
    return "".join(change(it) if not at % 2 else _unescaped(it) if it[0] == "$" else it for at, it in parts)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)
