"""Markdown and code as HTML in which the writer's own markup stays text."""

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_HIGHLIGHTED_CHARACTERS = 20_000  # some lexers take quadratic time


def highlight_code(code: str, language: str) -> Markup:
    """The inside of a `<pre><code>`."""
    if len(code) > _HIGHLIGHTED_CHARACTERS:
        return escape(code)
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return escape(code)
    return Markup(highlight(code, lexer, HtmlFormatter(nowrap=True)))


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable("image")  # a picture would make the reader's browser call whatever address the text names
)
_MARKDOWN.options["highlight"] = lambda code, language, _: str(highlight_code(code, language))
_CLEANER = nh3.Cleaner(
    attributes={"a": {"href", "title"}, "span": {"class"}, "ol": {"start"}},
    set_tag_attribute_values={"pre": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
)


def render_markdown(text: str) -> Markup:
    return Markup(_CLEANER.clean(_MARKDOWN.render(text)))
