"""What must hold for the files in tests/inputs, beyond what expected.json states."""

import pytest

from studyhall.core.errors import Refused
from studyhall.documents import flatten, read_document, unpack
from tests.support.commands import INPUTS

RESAVED = unpack("a.zip", (INPUTS / "saved-by-libreoffice.zip").read_bytes())


def read(name):
    return read_document(name, (INPUTS / name).read_bytes())


def test_automatic_numbers_go_on_past_a_plain_paragraph():
    steps = {block.label: block.text for block in read("auto-numbered-steps.docx").blocks if block.label}
    assert list(steps) == ["第1步", "第2步", "第3步", "第4步"]
    assert steps["第3步"].startswith("激活虚拟环境")


def test_text_boxes_and_controls_are_read_once():
    text = read("text-box-and-controls.docx").text
    assert [text.count(fact) for fact in ("640 calls", "Juniper", "code is heron-52 until")] == [1, 1, 1]


def test_a_merged_title_comes_once_and_an_inner_table_in_its_place():
    text = read("merged-nested-tables.docx").text
    assert text.count("常用排序算法一览") == 1
    assert text.index("课堂参数") < text.index("二百五十六") < text.index("四轮") < text.index("仅用于整数")


def test_radicals_become_ordinary_characters_on_their_pages():
    blocks = read("radicals.pdf").blocks
    assert [{block.page for block in blocks if word in block.text} for word in ("大文件", "页长")] == [
        {1},
        {2},
    ]
    assert not [character for block in blocks for character in block.text if "⺀" <= character <= "⿕"]


def test_each_column_is_a_paragraph():
    paragraphs = [block.text for block in read("two-columns.pdf").blocks]
    [stack], [queue] = (
        [p for p in paragraphs if words in p] for words in ("most recently", "waited longest")
    )
    assert "queue" not in stack and "stack" not in queue


def test_slides_are_numbered_and_notes_are_kept():
    blocks = read("groups-table-notes.pptx").blocks
    facts = ("重试三次", "请求过于频繁", "九十秒")
    assert [block.page for fact in facts for block in blocks if fact in block.text] == [1, 2, 3]


def test_comments_in_code_are_not_headings():
    blocks = read("symbols-in-terms.md").blocks
    [code] = [block for block in blocks if "Never share one list" in block.text]
    assert code.kind == "code" and "class Account:" in code.text


def test_gbk_leaves_no_replacement_character():
    assert not {"\ufffd", "\r"} & set(read("notes-gbk.md").text)


def test_a_renamed_doc_is_refused_with_advice():
    with pytest.raises(Refused, match=r"Save As to make a \.docx"):
        read_document("old.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100))


@pytest.mark.parametrize("entry", RESAVED, ids=lambda entry: entry.name)
def test_a_file_saved_again_by_libreoffice_reads_the_same(entry):
    def content(document):
        blocks = [(block.kind, block.page, block.label, block.text) for block in flatten(document.blocks)]
        return blocks, document.hidden

    assert content(read_document(entry.name, entry.read())) == content(read(entry.name))
