"""One paper, as different people type it and different programs save it."""

import re

import pytest

from studyhall.exams.papers.importing.reading import import_paper
from tests.support.commands import INPUTS
from tests.support.papers import sample_paper

QUIZ = """小测
一、单选题（每题 2 分）
1. 下列哪个类型不可变？
A. list
B. tuple
答案：B
二、判断题（每题 1.5 分）
2. 字典的键可以是列表。
答案：错
三、简答题
3. 说明列表和元组的区别。（6 分）
答案：列表可变，元组不可变。
"""
TYPED = {
    "plain": QUIZ,
    "enumeration commas": re.sub(r"(?m)^(\w)\. ", r"\1、", QUIZ),
    "full-width labels": re.sub(r"(?m)^(\w)\. ", lambda label: chr(ord(label[1]) + 0xFEE0) + "．", QUIZ),
    "options on one line": QUIZ.replace("\nB. ", "\u3000\u3000B. "),
    "keys in brackets": QUIZ.replace("答案：", "【答案】"),
    "a spaced label": QUIZ.replace("答案：", "答 案 ："),
    "a small letter and a cross": QUIZ.replace("：B", "：b").replace("：错", "：×"),
    "indented": QUIZ.replace("\n", "\n\u3000\u3000"),
    "zero-width spaces": QUIZ.replace("\n", "\n\u200b"),
}
SAVED = {name: text.encode() for name, text in TYPED.items()} | {
    encoding: QUIZ.replace("\n", "\r\n").encode(encoding) for encoding in ("gbk", "utf-16", "utf-8-sig")
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_typed_paper(data):
    imported = import_paper("quiz.txt", data)
    choice, truth, short = imported.paper.questions
    assert (choice.options, choice.answer, truth.answer) == ({"A": "list", "B": "tuple"}, "B", False)
    assert (short.text, short.reference) == ("说明列表和元组的区别。", "列表可变，元组不可变。")
    assert ([choice.points, truth.points, short.points], imported.notes) == ([2, 1.5, 6], ())


def test_yaml_as_notepad_saves_it():
    text = (INPUTS / "paper.yaml").read_text(encoding="utf-8").replace("\n", "\r\n")
    assert import_paper("paper.yaml.txt", text.encode("gbk")).paper == sample_paper()
