"""One text in every format. `{^2}` is raised, `{_i}` lowered, `{~old}` struck and `{S£}` in Symbol."""

import io
import re
from html import escape

import docx
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx import Presentation
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas


def stretches(text):
    parts = re.findall(r"\{([\^_~S])(.*?)\}|([^{]+)", text)
    return [(mark, marked or plain) for mark, marked, plain in parts]


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def word(text):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for mark, part in stretches(text):
        font = paragraph.add_run(part).font
        if mark == "S":
            font.name = "Symbol"
        elif mark:
            setattr(font, {"^": "superscript", "_": "subscript", "~": "strike"}[mark], True)
    return saved(document)


def slides(text):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    for mark, part in stretches(text):
        run = slide.shapes.title.text_frame.paragraphs[0].add_run()
        run.text = part
        if mark == "S":
            run.font.name = "Symbol"
        elif mark:
            setting = {"^": ("baseline", "30000"), "_": ("baseline", "-25000"), "~": ("strike", "sngStrike")}
            run.font._element.set(*setting[mark])
    return saved(deck)


def tagged(text, tags):
    return "".join(tags.get(mark, "{}").format(escape(part, quote=False)) for mark, part in stretches(text))


def markdown(text):
    tags = {"^": "<sup>{}</sup>", "_": "<sub>{}</sub>", "~": "~~{}~~", "S": '<font face="Symbol">{}</font>'}
    return tagged(text, tags).encode()


def web_page(text):
    """As word processors export it."""
    sheet = ".a{vertical-align:super} p .b{vertical-align:sub} span.c{text-decoration:line-through}"
    tags = {mark: f'<span class="{name}">{{}}</span>' for mark, name in zip("^_~S", "abcd", strict=True)}
    return f"<style>{sheet} .d{{font-family:'Symbol',serif}}</style><p>{tagged(text, tags)}</p>".encode()


def workbook(text):
    fonts = {"^": {"vertAlign": "superscript"}, "_": {"vertAlign": "subscript"}}
    fonts |= {"~": {"strike": True}, "S": {"rFont": "Symbol"}}
    book = Workbook()
    parts = [TextBlock(InlineFont(**fonts[mark]), part) if mark else part for mark, part in stretches(text)]
    book.active["A1"] = CellRichText(parts)
    return saved(book)


def drawn(draw):
    canvas = Canvas(data := io.BytesIO())
    draw(canvas)
    canvas.save()
    return data.getvalue()


def pdf(text):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))

    def draw(canvas):
        x = 60
        for mark, part in stretches(text):
            part = part.encode("latin-1").decode("symbol") if mark == "S" else part
            font = "Symbol" if mark == "S" else "STSong-Light" if max(part) > "\u3000" else "Helvetica"
            size, rise = {"^": (8, 4.5), "_": (8, -2)}.get(mark, (12, 0))
            canvas.setFont(font, size)
            canvas.drawString(x, 500 + rise, part)
            width = canvas.stringWidth(part)
            if mark == "~":
                canvas.line(x, 503.5, x + width, 503.5)
            x += width

    return drawn(draw)


MAKERS = {"docx": word, "pptx": slides, "md": markdown, "html": web_page, "xlsx": workbook, "pdf": pdf}
