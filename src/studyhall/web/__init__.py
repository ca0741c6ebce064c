"""What all pages and routes share: templates, the design system, languages and Markdown."""

from studyhall.web.markup import highlight_code, render_markdown
from studyhall.web.requests import Lang, request_language, service
from studyhall.web.templating import render
from studyhall.web.transfers import UPLOAD_BYTES, Download, download, upload_name

__all__ = [
    "UPLOAD_BYTES",
    "Download",
    "Lang",
    "download",
    "highlight_code",
    "render",
    "render_markdown",
    "request_language",
    "service",
    "upload_name",
]
