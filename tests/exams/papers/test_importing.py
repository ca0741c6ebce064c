import base64
import json

import pytest
from docx.shared import RGBColor
from hypothesis import given
from hypothesis import strategies as st

from studyhall.core.errors import Refused
from studyhall.exams.papers.importing.reading import import_paper
from studyhall.exams.papers.loading import load_paper
from studyhall.exams.sheets.blank import blank_sheet
from tests.support.commands import studyhall
from tests.support.papers import png, sample_paper, styled, word_file


def imported(name, content):
    result = import_paper(name, content.encode() if isinstance(content, str) else content)
    for note in result.notes:
        assert note.render("zh") != note.render("en")
    return result.paper.questions, {note.cause: note for note in result.notes}


def keys(questions):
    return [
        (q.type, getattr(q, {"short": "reference", "code": "solution"}.get(q.type, "answer")))
        for q in questions
    ]


def coloured(before, text, after):
    def add(document):
        styled(before, text, after)(document)
        document.paragraphs[-1].runs[1].font.color.rgb = RGBColor(255, 0, 0)

    return add


def test_a_word_paper_with_its_answers_inside():
    questions, notes = imported(
        "paper.docx",
        word_file(
            "C 语言测验",
            "注意事项：",
            "1. 闭卷。",
            "2. 一小时。",
            "一、选择题（每题 2 分）",
            "1、哪个是关键字（ ）",
            coloured("A、main  ", "B、", "int  C、x"),
            "2、哪些是整型（ AC ）",
            "A. int B. float",
            "C. long",
            png(),
            "二、判断题（共 3 分）",
            "1. 数组下标从 0 开始。（√）2、指针不能为空。（ ）",
            "三、填空题（每空 1.5 分）",
            styled("1. 取地址用", " & ", "运算符。", underline=True),
            "四、程序阅读题",
            "1. 写出输出。（5 分）",
            "int x = 1;",
            'printf("%d", x);',
            "答：",
            "1. 先赋值",
            "2. 输出 1",
            "五、程序填空题",
            "1. 补全程序。（本题 6 分）",
            styled("int twice(int n) { return ", "2 * n", "; }", underline=True),
            "评分标准：每空 6 分",
        ),
    )
    assert keys(questions) == [
        ("single", "B"),
        ("multiple", ("A", "C")),
        ("true_false", True),
        ("true_false", None),
        ("blank", (("&",),)),
        ("short", "1. 先赋值\n2. 输出 1"),
        ("code", "int twice(int n) { return 2 * n; }"),
    ]
    assert [q.points for q in questions] == [2, 2, 1.5, 1.5, 1.5, 5, 6]
    assert "AC" not in questions[1].text and len(questions[1].pictures) == 1
    assert questions[5].text == '写出输出。\n```\nint x = 1;\nprintf("%d", x);\n```'
    assert "2 * n" not in questions[6].text and questions[6].language == "c"
    assert "闭卷" in notes["left_out"].excerpt
    assert (notes["marking"].question, notes["no_key"].excerpt) == ("7", "4")


def test_a_second_printing_or_a_closing_list_gives_the_key():
    paper = "一、选择题\n1. 哪个更大？（{}）\nA. 1 B. 2\n二、简答题\n1. 什么是栈？\n{}\n"
    expected = [("single", "B"), ("short", "后进先出")]
    reprinted = paper.format(" ", "") + paper.format("B", "后进先出")
    listed = paper.format(" ", "") + "参考答案\n一、选择题\n1. B\n二、简答题\n1. 后进先出"
    assert keys(imported("a.txt", reprinted)[0]) == keys(imported("a.txt", listed)[0]) == expected


def test_questions_with_points_but_no_numbers():
    questions, _ = imported(
        "a.txt", "简答题：\nWhy? (4 points)\nBe brief.\nHow? (6 points)\n填空部分\n1. 用什么"
    )
    assert [(q.type, q.points) for q in questions] == [("short", 4), ("short", 6), ("blank", 1)]


MARKDOWN = """# Quiz

## Question 1 (2 points)
Which are mutable?
- [x] list
- [ ] tuple
- [x] dict

Tags: types, lists

## Question 2
Strings are mutable.

**Answer:** False

## Question 3
`__len__` is called by ____, and `__str__` by ____.
![](figure.png)

Answer: len; str (or print)

## Question 4
What does this print?
```python
# 5. a comment
print(1)
```
Answer: 1

## Question 5
Write a program that doubles a number.

Sample input:
```
2
```
Sample output:
```
4
```
Solution:
```python
print(2 * int(input()))
```
"""


def test_the_command_imports_markdown(tmp_path):
    (tmp_path / "quiz.md").write_text(MARKDOWN)
    (tmp_path / "figure.png").write_bytes(png())
    done = studyhall("paper", "import", "quiz.md", "-o", "paper.yaml", "--json")
    assert json.loads(done.stdout)["questions"] == 5
    paper = load_paper("paper.yaml", (tmp_path / "paper.yaml").read_bytes())
    assert keys(paper.questions) == [
        ("multiple", ("A", "C")),
        ("true_false", False),
        ("blank", (("len",), ("str", "print"))),
        ("short", "1"),
        ("code", "print(2 * int(input()))"),
    ]
    first, _, third, _, last = paper.questions
    assert (paper.title, first.points, first.tags, len(third.pictures)) == ("Quiz", 2, ("types", "lists"), 1)
    assert [(test.input, test.output) for test in last.tests] == [("2\n", "4\n")]


def test_a_paper_with_no_sections_goes_by_its_wording():
    paper = sample_paper("paper-en.yaml")
    questions, _ = imported("a.docx", blank_sheet(paper, "en"))
    assert [(q.type, q.points) for q in questions] == [(q.type, q.points) for q in paper.questions]


def test_moodle_xml():
    def question(kind, text, rest=""):
        return f'<question type="{kind}"><questiontext format="html">{text}</questiontext>{rest}</question>'

    def answers(*pairs):
        return "".join(f'<answer fraction="{weight}"><text>{text}</text></answer>' for text, weight in pairs)

    figure = f'<file name="a b.png" encoding="base64">{base64.b64encode(png()).decode()}</file>'
    stem = '<p>Is 1 &lt; 2?<img src="@@PLUGINFILE@@/a%20b.png"></p><pre>if x:\n  y</pre>'
    parts = [
        '<question type="category"><category><text>$course$/top/Loops</text></category></question>',
        question(
            "multichoice",
            f"<text><![CDATA[{stem}]]></text>{figure}",
            "<defaultgrade>2.5000000</defaultgrade>" + answers(("no", 0), ("yes", 100)),
        ),
        question(
            "multichoice",
            "<text>Q</text>",
            "<single>false</single>" + answers(("a", 50), ("b", -50), ("c", 50)),
        ),
        question("truefalse", "<text>Q</text>", answers(("true", 0), ("false", 100))),
        question("shortanswer", "<text>Q</text>", answers(("len", 100), ("size", 50))),
        question("essay", "<text>Q</text>", "<graderinfo><text>Because.</text></graderinfo>"),
        question("cloze", "<text>Use {1:SHORTANSWER:=def~lambda#no}.</text>"),
        question("matching", "<text>Match them</text>"),
    ]
    questions, notes = imported(
        "a.xml", f'<?xml version="1.0" encoding="UTF-8"?><quiz>{"".join(parts)}</quiz>'
    )
    assert keys(questions) == [
        ("single", "B"),
        ("multiple", ("A", "C")),
        ("true_false", False),
        ("blank", (("len",),)),
        ("short", "Because."),
        ("blank", (("def",),)),
    ]
    first = questions[0]
    assert first.text == "Is 1 < 2?\n```\nif x:\n  y\n```"
    assert (first.points, first.tags, len(first.pictures)) == (2.5, ("Loops",), 1)
    assert (notes["unsupported"].excerpt, notes["weights"].excerpt) == ("Match them", "size (50%)")


GIFT = r"""// a comment
$CATEGORY: top/Dicts

::one::What is d \= \{1\: 2\}\nlen(d)? {~2#no =1 ####One key.}

Pick two {
~%50%a
~%-100%b
~%50%c
}

Sets are ordered.{F}

The keyword {=def =lambda} makes a function.

Two and two? {#4:0.5}

Explain. {}

Match {=a -> 1 =b -> 2}
"""


@pytest.mark.parametrize("name", ["a.gift", "a.txt"])
def test_gift(name):
    questions, notes = imported(name, GIFT.replace("\n", "\r\n"))
    assert keys(questions) == [
        ("single", "B"),
        ("multiple", ("A", "C")),
        ("true_false", False),
        ("blank", (("def", "lambda"),)),
        ("blank", (("4",),)),
        ("short", ""),
    ]
    first = questions[0]
    assert (first.text, first.explanation, first.tags) == (
        "What is d = {1: 2}\nlen(d)?",
        "One key.",
        ("Dicts",),
    )
    assert questions[3].text == "The keyword ____ makes a function."
    assert "unsupported" in notes and questions[4].tolerances == (0.5,)


def test_aiken():
    text = "\ufeffA list is?\r\nA. mutable\r\nB) fixed\r\nANSWER: A\r\n"
    text += "哪个？\nＡ．甲\nＢ．乙\nANSWER：Ｂ\n\nNo options\nANSWER: A"
    questions, notes = imported("a.txt", text)
    assert keys(questions) == [("single", "A"), ("single", "B")]
    assert (questions[0].text, notes["unusable"].excerpt) == ("A list is?", "No options")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", word_file(png()), "pictures but no text"),
        ("a.md", "Only prose.", "No question"),
        ("a.xml", "<quiz><question>", "not valid XML"),
        ("a.pptx", "x", "cannot be imported"),
    ],
    ids=["scan", "prose", "cut off", "slides"],
)
def test_refusals(name, content, cause):
    with pytest.raises(Refused, match=cause):
        imported(name, content)


PIECES = [
    "1.",
    "2、",
    "A. x ",
    "B. y",
    "答：",
    "一、选择题",
    "二、填空题",
    "（2分）",
    "____",
    "参考答案",
    *"{}=~#\n\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["a.md", "a.gift", "a.aiken"]))
def test_a_good_question_survives_whatever_follows(pieces, name):
    good = {"a.md": "1. Why?\n", "a.gift": "Why? {}\n\n", "a.aiken": "Why?\nA. x\nB. y\nANSWER: A\n"}[name]
    assert imported(name, good + "".join(pieces))[0][0].text.startswith("Why?")


@pytest.mark.parametrize(
    ("question", "suspect"),
    [
        ("Why shake hands three times?\n\nBoth sides agree on numbers.", "Both sides agree on numbers."),
        ("什么是死锁？多个进程互相等待。", "多个进程互相等待。"),
        ("What does this print?\n```python\nprint(1 + 2)\n```\n3", "3"),
        ("Complete the function.\n```python\ndef one():\n    return 1\n```", "def one():\n    return 1"),
        ("Explain subnet masks.\n\nGive one example.\nHint: think of routing.", None),
        ("某系统有3个进程。\n请计算至少需要多少台打印机。", None),
        ("Complete the function.\n```python\ndef one():\n    return ...\n```", None),
        ("Why? Think hard.\n\n2. How?\n\n## Answers\n\n1. Because it is so.\n2. With care.", None),
    ],
)
def test_an_answer_with_no_label_is_suspected(question, suspect):
    _, notes = imported("quiz.md", f"1. {question}")
    assert (notes["answer_in_text"].excerpt if "answer_in_text" in notes else None) == suspect
