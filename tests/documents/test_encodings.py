"""Bytes become the text that was saved, however little of it is beyond ASCII."""

import pytest

from studyhall.core.errors import Refused
from studyhall.documents import decode_text
from tests.support.commands import INPUTS, json_lines, studyhall

CHINESE = [
    'printf("及格");',
    "张三",
    "# 求和\nprint(a + b)",
    "id,name\n1,李雷",
    'puts("是");',
    "x = 1  // 计数",
]
WESTERN = ['print("2×3=6")', "print('25°C')", "René,Zoé", "it’s “fine”", "a ± b ÷ c"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in CHINESE for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk")]
    + [(text, encoding) for text in WESTERN for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")],
)
def test_a_short_text(text, encoding):
    assert decode_text("a.c", f"{text}\r\n".encode(encoding)) == f"{text}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_first_chinese_word_may_come_late(encoding):
    text = "int a = 1;\n" * 20_000 + 'puts("及格");'
    assert decode_text("a.c", text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x7fELF\x02\x01\x01\0\0\0", b"\x81\x00\x8d\xff"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Refused, match="is not text"):
        decode_text("a.c", data)


@pytest.mark.usefixtures("no_encoder")
@pytest.mark.parametrize(("paper", "folder"), [("times.yaml", "times-utf8"), ("pass.yaml", "pass-gbk")])
def test_a_program_prints_what_its_author_typed(paper, folder):
    [sheet] = json_lines(studyhall("grade", INPUTS / "more" / paper, INPUTS / "more" / folder, "--json"))
    assert sheet["total"] == 4
