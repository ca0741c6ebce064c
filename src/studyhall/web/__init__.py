"""What all pages and routes share: templates, the design system, languages and Markdown."""

from studyhall.web.markup import highlight_code, render_markdown
from studyhall.web.requests import Lang, Provider, provider, request_language
from studyhall.web.templating import add_filters, render
from studyhall.web.transfers import UPLOAD_BYTES, Download, download, upload_name

__all__ = [
    "UPLOAD_BYTES",
    "Download",
    "Lang",
    "Provider",
    "add_filters",
    "download",
    "highlight_code",
    "provider",
    "render",
    "render_markdown",
    "request_language",
    "upload_name",
]
