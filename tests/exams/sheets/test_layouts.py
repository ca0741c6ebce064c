"""Answers are found however they are laid out."""

import pytest
from docx.shared import Pt
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.papers.loading import paper_from_data
from tests.support.papers import doubted, png, read_one, sample_paper, styled, texts, word_file

ZH, EN = sample_paper(), sample_paper("paper-en.yaml")
ESSAYS = paper_from_data(
    "essays",
    [
        {"type": "short", "text": "Name three loops.", "points": 3},
        {
            "type": "short",
            "text": "What does this print?\n```\nfor n in (2, 3):\n    print(n)\n```",
            "points": 3,
        },
        {"type": "short", "text": "Why use a set?", "points": 3},
        {"type": "single", "text": "Pick ( ) one.", "options": ["x", "y"], "answer": "A", "points": 1},
    ],
)
CODE = "n = int(input())\nif n:\n    print(n)"
FIRST_FOUR = {"1": "B", "2": "AC", "3": "对", "4": "错"}
OPTIONS = "A. list\nB. tuple\nC. dict\nD. set"


@pytest.mark.parametrize(
    "text",
    [
        "1.B 2.AC 3.对 4.错",
        "1B 2AC 3对 4错",
        "1.B2.AC3.对4.错",
        "1:B；2:AC；3:对；4:错",
        "１．B\n２．AC\n３．对\n４．错",
        "(1) B (2) AC\n(3) 对 (4) 错",
        "① B ② AC ③ 对 ④ 错",
        "第一题：B\n第二题：AC\n第3题 对\n第 4 题\n错",
        "Q1 - B\nQ2) AC\nQuestion 3: 对\nQ.4 错",
        "1 B\n2 AC\n3 对\n4 错",
        "1\nB\n2\nAC\n3\n对\n4\n错",
        "【1】B\n【2】AC\n【3】对\n【4】错",
        "4. 错\n3. 对\n1. B\n2. AC",
        "1-2 B AC\n3~4：对错",
        "一、选择题\n1. B\n2. AC\n二、判断题\n1. 对\n2. 错",
        "选择题：1.B 2.AC\n判断题：3.对 4.错",
        "答案：1.B 2.AC 3.对 4.错",
        "1. 答：B\n2. 答案：AC\n3.【答案】对\n4. Answer: 错",
        "题号\t1\t2\t3\t4\n答案\tB\tAC\t对\t错",
        "| 题号 | 1 | 2 | 3 | 4 |\n|--|--|--|--|--|\n| 答案 | B | AC | 对 | 错 |",
        "| 1 | 2 | 3 | 4 |\n|--|--|--|--|\n| B | AC | 对 | 错 |",
        "| 题号 | 答案 | 题号 | 答案 |\n|--|--|--|--|\n| 1 | B | 3 | 对 |\n| 2 | AC | 4 | 错 |",
        "| No. | Question | Your answer | Score |\n|--|--|--|--|\n| 1 | a | B | |\n| 2 | b | AC | |\n"
        "| 3 | c | 对 | |\n| 4 | d | 错 | |",
        "## 1\nB\n## 2\n**AC**\n### 第3题\n> 对\n- 4. 错",
        "**1.** B\n\n**2.** **答：** AC\n\n3\\. 对\n\n**4. 错**",
        "注意事项：\n1. 闭卷考试。\n2. 不得抄袭。\n1. B\n2. AC\n3. 对\n4. 错",
        "下列哪种类型是不可变的？\n答：B\n下列哪些方法会原地修改列表？\nAC\n列表的下标从 0 开始。 对\n"
        "列表可以用作字典的键。错",
        "（B）1. 下列哪种类型是不可变的？\n2. 下列哪些方法会（AC）原地修改列表?\n3.（对）列表的下标从0开始\n"
        "4. 列表可以用作字典的键。__错__",
        "1. 下列哪种类型是不可变的？B\nA. list  B. tuple  C. dict  D. set\n2. 下列哪些方法会原地修改列表？\n"
        "A. append √\nB. count\nC. sort √\nD. index\n3. 列表的下标从 0 开始。\n☑ 对 ☐ 错\n4. 错",
        f"1. 下列哪种类型是不可变的？\n{OPTIONS}\n2. 下列哪些方法会原地修改列表？\n3. 列表的下标从 0 开始。\n"
        "4. 列表可以用作字典的键。\n答题区\n1. B\n2. AC\n3. 对\n4. 错",
        "1. 哪个类型不能改？（2分）\nA. list B. tuple C. dict D. set 答：B\n2. AC\n3. 对\n4. 错",
    ],
)
def test_objective_layouts(text):
    sheet = read_one(ZH, "sheet.md", text)
    assert (texts(sheet), doubted(sheet)) == (FIRST_FOUR, set())


@pytest.mark.parametrize(
    ("paper", "text", "expected"),
    [
        (ZH, "5. (1) len (2) def\n6. 可变", {"5": "(1) len (2) def", "6": "可变"}),
        (ZH, "5.\n1) len\n2) def\n6. 可变", {"5": "1) len\n2) def", "6": "可变"}),
        (ZH, "4.错 5.len def 6.可变", {"4": "错", "5": "len def", "6": "可变"}),
        (ZH, "4.错\n5.3 def", {"4": "错", "5": "3 def"}),
        (ZH, "5. 求列表元素个数用内置函数 __len__，定义函数用关键字 ____。", {"5": "len\n"}),
        (ZH, "5. 求列表元素个数用内置函数____，定义函数用关键字（def）。", {"5": "\ndef"}),
        (ZH, "6. 简述列表和元组的区别。列表可变。", {"6": "列表可变。"}),
        (ZH, "6. 列表和元组的区别是可变性。", {"6": "列表和元组的区别是可变性。"}),
        (ZH, "6.\n一、列表可变\n二、元组不可变\n7.", {"6": "一、列表可变\n二、元组不可变"}),
        (ZH, "6. 1. 可变\n2. 括号\n3. 是否可哈希", {"6": "1. 可变\n2. 括号\n3. 是否可哈希"}),
        (ZH, "6. 答：\n| | 列表 |\n|--|--|\n| 可变 | 是 |", {"6": "列表\n可变 | 是"}),
        (ZH, "6. 简述列表和元组的区别。（6 分）\n答：（在此作答）\n________", {}),
        (ZH, f"1. 下列哪种类型是不可变的？\n{OPTIONS}\nB. tuple", {"1": "B. tuple"}),
        (ZH, "1. 下列哪种类型是不可变的？\n- [ ] list\n- [x] tuple\n- [ ] dict\n- [ ] set", {"1": "B"}),
        (ZH, "1. 下列哪种类型是不可变的？\nA. list\n**B. tuple**\nC. dict\nD. set", {"1": "B"}),
        (ZH, f"1. 下列哪种类型是不可变的？\n答案：B\n{OPTIONS}", {"1": "B"}),
        (ZH, "答1：B\n2.（ ）3.（对）\n8. print(2)\n——完——", {"1": "B", "3": "（对）", "8": "print(2)"}),
        (EN, "Q4. A string can be changed in place. True / False\nA: False", {"4": "False"}),
        (EN, "7. Why use a with block for files?\nIt closes.", {"7": "It closes."}),
        (ZH, "1. ~~A~~ B", {"1": "B"}),
        (ZH, f"7. 代码如下：\n{CODE}\n运行结果：\n5\n8. print(1)\n谢谢老师！", {"7": CODE, "8": "print(1)"}),
        (ZH, f"## 7\n思路很简单\n```python\n{CODE}\n```\n输出\n```\n8\n```", {"7": CODE}),
        (ZH, "7. n = int(input())\n   if n:\n       print(n)", {"7": CODE}),
        (ZH, f"7.\n# 1. 读入\n{CODE}\n# 2. 结束", {"7": f"# 1. 读入\n{CODE}\n# 2. 结束"}),
        (ZH, "7.\nx = 1\nanswer: int = 2\nname = 3", {"7": "x = 1\nanswer: int = 2\nname = 3"}),
        (ZH, "7. 不会\n8. 略", {}),
        (EN, "6. The method that sets up a new instance is called _____init_____.", {"6": "__init__"}),
        (EN, "Part A: Multiple choice\n1) c\nPart B: True or false\n4) F", {"1": "c", "4": "F"}),
        (EN, "1. What is the value of 7 // 2? 3", {"1": "3"}),
        (EN, "7. It closes.\n8.\nHere is my program:\nprint(1)", {"7": "It closes.", "8": "print(1)"}),
        (
            ESSAYS,
            "1. Loops:\n1. for\n2. while\n3. do\n2. 2\n3\n3. Speed\n4. A",
            {"1": "Loops:\n1. for\n2. while\n3. do", "2": "2\n3", "3": "Speed", "4": "A"},
        ),
        (
            ESSAYS,
            "1、\n(1) for\n(2) while\n3、Speed\n1. fast\n2. unique\n3. small\n4、B",
            {"1": "(1) for\n(2) while", "3": "Speed\n1. fast\n2. unique\n3. small", "4": "B"},
        ),
        (ESSAYS, "2. What does this print?\nfor n in (2, 3):\n    print(n)\n2\n3", {"2": "2\n3"}),
    ],
)
def test_written_answers(paper, text, expected):
    sheet = read_one(paper, "sheet.md", text)
    assert (texts(sheet), doubted(sheet)) == (expected, set())


@pytest.mark.parametrize(
    ("paper", "text", "expected"),
    [
        pytest.param(ZH, "B\nAC\n对", set("12345678"), id="no numbers"),
        pytest.param(ZH, "1. B\nAC\n3. 对", {"1", "2"}, id="one number forgotten"),
        pytest.param(ZH, "5. len def\n列表可变，元组不可变\n7. print(1)", {"6"}, id="text after blanks"),
        pytest.param(ZH, f"6. 可变\n{CODE}\n8. print(1)", {"7"}, id="code under a short answer"),
        pytest.param(ZH, "1. B\n1. C\n3. 对", {"1", "2"}, id="one number twice"),
        pytest.param(
            ZH, "1.B 2.A 3.对 4.错\n5. a b\n6. 可变\n7. print(1)\n9. print(2)", {"8"}, id="no such number"
        ),
        pytest.param(ZH, "1. 下列哪种类型是不可变的？（A）\n答：B", {"1"}, id="two answers"),
        pytest.param(ZH, "1.B 2.A 3.对 4.错\n6. ![](mine.png)\n7. print(1)", {"6"}, id="picture"),
        pytest.param(ZH, "1-4 BAC", set("12345678"), id="too few letters for the range"),
        pytest.param(ESSAYS, "1. a\n2. Two:\n1. x\n2. y\n3. z", {"2", "3"}, id="list item or question"),
    ],
)
def test_what_cannot_be_placed_goes_to_review(paper, text, expected):
    assert doubted(read_one(paper, "sheet.md", text)) == expected


def test_word_formatting():
    def indented(text, points):
        return lambda document: setattr(
            document.add_paragraph(text).paragraph_format, "left_indent", Pt(points)
        )

    def header(document):
        document.sections[0].header.paragraphs[0].text = "学号：0042 姓名：示例"

    sheet = read_one(
        ZH,
        "sheet.docx",
        word_file(
            header,
            "1. 下列哪种类型是不可变的？",
            styled("A. list\t", "B. tuple", "\tC. dict\tD. set", underline=True),
            styled("2. ", "BD", "AC", strike=True),
            [["3. 列表的下标从 0 开始。", "对"], ["4. 列表可以用作字典的键。", "错"]],
            "6.",
            png(),
            "7.",
            "N = int(input())",
            "If n:",
            indented("Print(n)", 21),
        ),
    )
    assert (sheet.student_id, sheet.name) == ("0042", "示例")
    assert texts(sheet) == FIRST_FOUR | {"7": CODE}
    assert doubted(sheet) == {"6", "7"}
    assert len(sheet.answers["6"].pictures) == 1
    assert "Print(n)" in sheet.answers["7"].original


def test_a_photographed_sheet_is_not_a_zero():
    for content in (word_file(png()), word_file("学号：0042", png())):
        assert doubted(read_one(ZH, "0042.docx", content)) == set("12345678")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "**Name:** Sample One, **Student ID:** s0042", ("s0042", "Sample One")),
        ("a.md", "班级：2班 姓 名：__示例__ 学 号：__００４２__", ("0042", "示例")),
        ("a.md", "| 姓名 | 学号 |\n|--|--|\n| 示例 | 0042 |", ("0042", "示例")),
        ("a.md", "0042 示例", ("0042", "示例")),
        ("2026秋_期中答卷_0042_示例.md", "学号：______", ("0042", "示例")),
        ("0099.md", "学号：0042", ("0042", None)),
        ("answers.md", "", (None, None)),
    ],
)
def test_identity(name, text, expected):
    sheet = read_one(ZH, name, f"{text}\n\n2. AC")
    assert ((sheet.student_id, sheet.name), doubted(sheet)) == (expected, set())


PIECES = [
    "1.",
    "2、",
    "(1)",
    "7",
    "5.3",
    "1a.",
    "第8题",
    "答：",
    "A. x",
    "B",
    "|",
    "--",
    "```",
    "\n",
    " ",
    "一、判断题",
]


@given(st.lists(st.sampled_from([*PIECES, ZH.questions[4].text]), max_size=40))
def test_any_mix_of_labels_gives_answers_to_the_papers_questions(pieces):
    assert set(read_one(ZH, "sheet.md", "text\n" + "".join(pieces)).answers) <= set("12345678")
