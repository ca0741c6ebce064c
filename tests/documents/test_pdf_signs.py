"""Signs in PDFs whose fonts have no map to Unicode, or a false one."""

import io
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from studyhall.documents import read_document
from studyhall.documents.pdf.glyph_names import named_sign
from tests.support.commands import studyhall
from tests.support.styled import drawn

SAMPLES = Path(__file__).parent / "samples"
SEEN = [
    "A naïve café, a façade, à l",
    "École, in the first office.",
    "If a ∤ b, x ≠ y and x ∉ S, then x ↦ x′ and p ⟹ q.",
    "It takes O(√n) time, and ⌊3/2⌋ = 1, so n - 1 is hat(y).",
    "There are C(n, k) ways",
    "∑_(i=1)^n i = (n(n + 1))/2",
    "the area is root(3, x), or",
    "∫_0^1 x dx",
    "A = [6, 8; 1, 3]",
    "the sign in a \ufffd b for us.",
]


def changed(change):
    writer = PdfWriter(clone_from=SAMPLES / "type1.pdf")
    change(writer)
    writer.write(copy := io.BytesIO())
    return copy.getvalue()


def map_signs_to_their_codes(writer):
    """As Preview on a Mac does."""
    false = DecodedStreamObject()
    false.set_data(b"1 beginbfrange <00><7f><0000> endbfrange")
    for page in writer.pages:
        for font in (link.get_object() for link in page["/Resources"]["/Font"].values()):
            if any(family in font["/BaseFont"] for family in ("CMSY", "CMEX", "MSBM")):
                font[NameObject("/ToUnicode")] = writer._add_object(false)


FILES = {
    "no map": lambda: (SAMPLES / "type1.pdf").read_bytes(),
    "bitmap text": lambda: (SAMPLES / "bitmap.pdf").read_bytes(),
    "false map": lambda: changed(map_signs_to_their_codes),
    "printing forbidden": lambda: changed(lambda writer: writer.encrypt("", "owner", permissions_flag=0)),
}


@pytest.mark.parametrize("kind", FILES)
def test_what_tex_drew_is_read(kind):
    document = read_document("a.pdf", FILES[kind]())
    assert [line for line in SEEN if line not in document.text] == []
    assert document.pages_with_unread_signs == (2,)


def test_the_teacher_is_told_the_pages():
    studyhall("course", "add", "c")
    told = studyhall("ingest", "c", str(SAMPLES / "type1.pdf"), "--lexical-only")
    assert "in their place: 2." in " ".join((told.stdout + told.stderr).split())


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("one.Alt.oldstyle", "1"),
        ("sevenoldstyle", "7"),
        ("f_f_i", "ffi"),
        ("floorleftbig1", "⌊"),
        ("uni4E2D", "中"),
        ("a65", ""),
        ("display", ""),
    ],
)
def test_a_glyph_is_known_by_its_name(name, sign):
    assert named_sign(name, "Any") == sign


@pytest.mark.parametrize(
    ("ending", "below", "blocks"),
    [("。", "校园二手书平台", 2), ("。", "随后上线。", 1), ("和", "订单查询", 1)],
)
def test_a_title_is_not_the_end_of_the_full_line_above(ending, below, blocks):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))

    def draw(canvas):
        canvas.setFont("STSong-Light", 11)
        canvas.drawString(60, 700, "负责后端接口的设计与开发，" * 3 + "缓存" + ending)
        canvas.drawString(60, 684, below)

    assert len(read_document("a.pdf", drawn(draw)).blocks) == blocks
