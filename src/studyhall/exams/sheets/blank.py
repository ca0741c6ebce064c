"""A paper as a Word sheet to fill in."""

import io

from docx import Document
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from PIL import Image

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.documents.text import NOT_IN_XML
from studyhall.exams.grading.drafts import number
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.papers.holding import refuse_unchecked
from studyhall.exams.papers.lines import text_lines, unfold
from studyhall.exams.papers.pictures import picture_bytes
from studyhall.exams.papers.schema import Paper
from studyhall.exams.sheets.notices import printed_notices

_PROGRAM = "Program"
_WIDEST = Cm(14)


def blank_sheet(paper: Paper, language: Language) -> bytes:
    refuse_unchecked(paper)
    document = _styled_document()
    document.core_properties.author = document.core_properties.comments = ""
    _write(document, paper.title, "Heading 1")
    _write(document, translate("exams.sheet_blank_identity", language))
    for text in (*paper.instructions.splitlines(), translate("exams.sheet_blank_advice", language)):
        _write(document, text)
    for question in paper.questions:
        _write_question(document, question, language)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _styled_document() -> WordDocument:
    document = Document()
    document.sections[0].page_width, document.sections[0].page_height = Cm(21), Cm(29.7)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Calibri", Pt(11), Pt(3)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    document.styles["Heading 1"].font.color.rgb = RGBColor(0, 0, 0)
    program = document.styles.add_style(_PROGRAM, WD_STYLE_TYPE.PARAGRAPH)
    program.font.name, program.font.size, program.font.no_proof = "Consolas", Pt(10), True
    program.paragraph_format.space_after = Pt(0)
    return document


def _write(document: WordDocument, text: str, style: str | None = None) -> None:
    document.add_paragraph(NOT_IN_XML.sub("", text.replace("\r", "")), style)


def _write_question(document: WordDocument, question: Question, language: Language) -> None:
    kind = kind_of(question)
    lines = [part for line in text_lines(question.text) for part in (unfold(line) if line.rows else [line])]
    opening = lines.pop(0).text if lines[0].fence is None else ""
    notes = translate("exams.sheet_blank_points", language, count=number(question.points))
    if kind.writing.hint:
        notes = f"{translate(kind.writing.hint, language)} {notes}"
    _write(document, f"{question.id}. {opening} {notes}")
    document.paragraphs[-1].paragraph_format.space_before = Pt(12)
    for line in lines:
        _write(document, line.text, None if line.fence is None else _PROGRAM)
    for picture in question.pictures:
        with Image.open(io.BytesIO(picture_bytes(picture))) as image:
            png = io.BytesIO()  # Word cannot hold WebP
            image.convert("RGBA").save(png, "PNG")
            document.add_picture(png, width=min(_WIDEST, Pt(image.width * 0.75)))
    for text in printed_notices(question, language):
        _write(document, text)
    for letter, text in kind.options(question).items():
        _write(document, f"{letter}. {text}")
    _write(document, translate("exams.sheet_blank_label", language) + " ")
    for text in (*kind.starter(question).splitlines(), *[""] * kind.writing.room):
        _write(document, text, _PROGRAM if kind.writing.is_listing else None)
