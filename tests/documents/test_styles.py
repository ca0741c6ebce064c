"""What a text's styling decides: whether it is hidden, and whether it is code."""

from studyhall.documents import read_document
from studyhall.documents.text import is_monospace


def test_html_rows_that_are_not_shown_are_hidden():
    page = """<table><tr style="color: white"><th bgcolor="#000080">Skills</th></tr><tr><td>Python</td></tr>
        <tr style="display: none"><td>Rust</td></tr><tbody hidden><tr><td>Go</td></tr></tbody></table>"""
    document = read_document("a.html", page.encode())
    assert (document.text, [found.text for found in document.hidden]) == ("Skills\nPython", ["Rust", "Go"])


def test_a_font_is_taken_for_code_by_its_name():
    assert all(map(is_monospace, ["Fira Code", "ABCDEF+SourceCodePro-Regular", "Courier New"]))
    assert not any(map(is_monospace, ["Arial Unicode MS", "LucidaSansUnicode", "EncodeSans", "Codec Pro"]))
