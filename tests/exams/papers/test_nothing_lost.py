"""No question, option or key of a document is lost in silence, and no key stays where students see it."""

import io
import random
import re

import pytest
from docx.shared import RGBColor
from reportlab.pdfgen.canvas import Canvas

from studyhall.exams.papers.importing.accounting import unaccounted
from studyhall.exams.papers.importing.reading import import_paper
from studyhall.exams.papers.lines import Line
from tests.support.commands import INPUTS
from tests.support.papers import png, styled, word_file


def sample(name):
    return import_paper(name, (INPUTS / "more" / name).read_bytes())


def read(text):
    return import_paper("a.md", text.encode())


def key_of(question):
    if question.type == "blank":
        return ";".join(accepted[0] for accepted in question.answer)
    key = getattr(question, {"short": "reference", "code": "solution"}.get(question.type, "answer"))
    return "".join(key) if isinstance(key, tuple) else "" if key is None else key


def keys(imported):
    return [key_of(question) for question in imported.paper.questions]


def shown(imported):
    return "\n".join(
        text for q in imported.paper.for_students().questions for text in (q.text, *q.options.values())
    )


def doubts(imported):
    return {doubt.cause for question in imported.paper.questions for doubt in question.to_check}


def test_weekly_quizzes():
    imported = sample("weekly-quizzes.docx")
    assert [question.text for question in imported.paper.questions] == [
        "Name two linear structures.",
        "What is an algorithm?",
        "Which structure is last in, first out?",
        "Which structure is first in, first out?",
    ]
    assert (keys(imported), doubts(imported)) == (["", "", "B", "A"], set())


def test_starred_key():
    single, multiple = sample("starred-key.txt").paper.questions
    assert (single.options, single.answer) == ({"A": "pass", "B": "break", "C": "skip"}, "B")
    assert (multiple.text, multiple.answer) == ("Which of these are mutable?", ("A", "C"))
    assert multiple.options == {"A": "list", "B": "tuple", "C": "dict"}


def test_raised_digits_quiz():
    choice, blank = sample("raised-digits-quiz.docx").paper.questions
    assert list(choice.options.values()) == ["2^10", "210", "10^2", "102"]
    assert (choice.answer, blank.answer) == ("A", (("2^(k-1)",),))


PICK = "Which is {}?\nA. x\nB. y"
NUMBERINGS = {
    "weeks, no keys": ("Week 1\n1. Why?\n2. How?\nWeek 2\n1. Define a heap.\n2. Define a tree.", [""] * 4),
    "chapters": (
        "第一章 绪论\n1、什么是算法？\n答：步骤\n第二章 线性表\n1、简述栈。\n答：后进先出\n2、简述队列。",
        ["步骤", "后进先出", ""],
    ),
    "topics": ("Lists\n1. Why?\n2. How?\nSorting\n1. Name a stable sort.\n2. When?", [""] * 4),
    "no heading": (
        "1. Why?\nAnswer: so\n2. How?\nAnswer: thus\n1. When?\nAnswer: now\n2. Who?\nAnswer: me",
        ["so", "thus", "now", "me"],
    ),
    "every number is 1": ("1. Why?\n1. How?\n1. When?", [""] * 3),
    "a number twice": (
        "1. Why?\nAnswer: so\n2. How?\nAnswer: thus\n2. When?\nAnswer: now",
        ["so", "thus", "now"],
    ),
    "a jump": (f"1. {PICK.format('a')}\nAnswer: B\n11. {PICK.format('b')}\nAnswer: A", ["B", "A"]),
    "two styles": (
        f"Question 1: {PICK.format('a')}\nAnswer: B\n2. {PICK.format('b')}\nAnswer: A",
        ["B", "A"],
    ),
    "nearly the same quiz": (
        "Quiz 1\n1. What is 2+3?\n2. What is 4+4?\nQuiz 2\n1. What is 2+4?\n2. What is 4+5?",
        [""] * 4,
    ),
    "headings that ask": (
        "一、简述栈和队列的区别。（10分）\n答：次序\n二、编程题：输入n，输出n的阶乘。（20分）\n三、什么是树？",
        ["次序", "", ""],
    ),
    "a list after each week": (
        f"Week 1\n1. {PICK.format('a')}\n2. {PICK.format('b')}\nAnswers\n1. B\n2. A\n"
        f"Week 2\n1. {PICK.format('c')}\n2. {PICK.format('d')}\nAnswers\n1. A\n2. B",
        ["B", "A", "A", "B"],
    ),
    "one list for all weeks": (
        f"Week 1\n1. {PICK.format('a')}\n2. Why?\nWeek 2\n1. {PICK.format('c')}\n2. {PICK.format('d')}\n"
        "Answer key\nWeek 1\n1. B\n2. Because.\nWeek 2: 1. A 2. B",
        ["B", "Because.", "A", "B"],
    ),
    "a list with no heading": (
        f"1. {PICK.format('a')}\n2. {PICK.format('b')}\n3. Why?\n1. B  2. A",
        ["B", "A", ""],
    ),
    "a list in one line": (f"1. {PICK.format('a')}\n2. Count with ____.\nAnswers: 1. B 2. len", ["B", "len"]),
    "numbered labels": ("Q1: Why?\nA1: so\nQ2: How?\nAnswer 2: thus", ["so", "thus"]),
    "keys before the numbers": ("判断题\n（√）1. 栈后进先出。\n（×）2. 队列后进先出。", [True, False]),
    "a list in an answer": (
        "1. Why?\nAnswer:\n1. It is fast.\n2. It is small.\n2. How?\nAnswer: thus",
        ["1. It is fast.\n2. It is small.", "thus"],
    ),
    "a list in a question": (
        "1. Why?\nAnswer: so\n2. Which hold:\n1. up\n2. down\nA. 1 only\nB. both\nAnswer: A\n3. How?",
        ["so", "A", ""],
    ),
    "a list in an explanation": (
        f"1. {PICK.format('a')}\n答案：B\n解析：\n1. x 不对\n2. y 对\n2. 什么是栈？",
        ["B", ""],
    ),
    "parts with their answers": (
        "1. On stacks.\n(1) What is push?\nAnswer: adds\n(2) What is pop?\nAnswer: takes",
        ["adds\ntakes"],
    ),
}


@pytest.mark.parametrize(("text", "expected"), NUMBERINGS.values(), ids=NUMBERINGS)
def test_numberings(text, expected):
    imported = read(text)
    assert (keys(imported), doubts(imported)) == (expected, set())
    assert not re.search("Week|Quiz|Sorting|章|Answer|答", shown(imported))
    assert shown(imported).count("?") == text.count("?")


MARKS = [
    "A. pass\n*B. break\nC. skip",
    "A. pass\n* B. break\nC. skip",
    "a) pass\n+b) break\nc) skip",
    "A. pass\n★B. break\nC. skip",
    "A. pass\n=> B. break\nC. skip",
    "A. pass\n(*) B. break\nC. skip",
    "A. pass\nB. ✓ break\nC. skip",
    "A. pass\nB. break (Correct answer)\nC. skip",
    "A. pass\nB. break [x]\nC. skip",
    "A. pass\nB. break <-- correct\nC. skip",
    "A. pass\nB. break - correct\nC. skip",
    "A、pass\nB、break（正确）\nC、skip",
    "A. pass ✗\nB. break ✓\nC. skip ✗",
    "A. pass (wrong)\nB. break (right)\nC. skip (wrong)",
    "A. pass\nB. break【答案】\nC. skip",
    "A. pass  ★B. break  C. skip",
    "A. pass B. break√ C. skip",
    "[ ] pass\n[*] break\n[ ] skip",
    "( ) pass\n(x) break\n( ) skip",
    "☐ pass\n☑ break\n☐ skip",
    "○ pass\n● break\n○ skip",
    "- [ ] A. pass\n- [X] B. break\n- [ ] C. skip",
    "- pass\n- break ✅\n- skip",
    "- pass\n- **break**\n- skip",
    "A. pass\nB. break\nC. skip\nCorrect: B",
    "A. pass\nB. break\nC. skip\nThe answer is B.",
    "Answer: B\nA. pass\nB. break\nC. skip",
    "A. pass\nB. break\nC. skip (Answer: B)",
    "A. pass\nB. break\nC. skip\n*Answer:* B",
    "A. pass\nB. break\nC. skip\n<details><summary>Answer</summary>\nB\n</details>",
    "- pass\n- break\n- skip\nAnswer: break",
    "A. pass\nx B. break\nC. skip",
    "| A | pass | |\n|---|---|---|\n| B | break | ✓ |\n| C | skip | |",
]
STEMS = [f"Which leaves a loop?\n{options}" for options in MARKS] + [
    f"{stem}\nA. pass\nB. break\nC. skip"
    for stem in (
        "Which leaves a loop? B",
        "Which leaves a loop? [B]",
        "跳出循环用（答案：B）",
        "跳出循环用【B】",
    )
]


@pytest.mark.parametrize("question", STEMS)
def test_a_marked_key_is_read_and_taken_out(question):
    imported = read(f"1. {question}")
    [read_one] = imported.paper.questions
    assert (read_one.options, read_one.answer) == ({"A": "pass", "B": "break", "C": "skip"}, "B")
    assert "B" not in read_one.text and "\n" not in read_one.text
    assert [note.cause for note in imported.notes] == ["no_points"]


@pytest.mark.parametrize(
    "options",
    [
        ("int", "char *", "float"),
        ("*p", "&p", "p"),
        ("+", "*", "/"),
        ("a*", "a+", "a?"),
        ("√2", "2", "1"),
        ("SELECT *", "SELECT all", "GET"),
        ("是", "否", "没有正确答案"),
        ("x[*]", "[x]", "f(x)"),
        ("1 (true)", "0 (false)", "-1"),
    ],
)
@pytest.mark.parametrize("key", "ABC")
def test_signs_of_an_option_s_own_stay(options, key):
    lines = "\n".join(f"{letter}. {text}" for letter, text in zip("ABC", options, strict=True))
    imported = read(f"1. Which?\n{lines}\nAnswer: {key}")
    assert tuple(imported.paper.questions[0].options.values()) == options
    assert (keys(imported), doubts(imported)) == ([key], set())


def test_stars_after_the_options_are_sure_only_as_the_paper_s_habit():
    one = "1. Which leaves a loop?\nA. pass\nB. break *\n"
    assert (keys(read(one)), doubts(read(one))) == (["B"], {"check_key"})
    both = read(one + "2. Which is a type?\nA. int *\nB. loop")
    assert (keys(both), doubts(both), "*" in shown(both)) == (["B", "A"], set(), False)


HELD = {
    "answer_in_text": [
        "栈和队列的区别\n栈后进先出，队列先进先出。",
        "什么是HTTP？\n客户端发送请求，服务器返回响应，例如网页。",
        "How do you reverse a list?\nUse a stack, which you then empty.",
        "Deadlock: processes wait for each other.",
        "Write a command that lists all rooms.\n```sh\nls rooms\n```",
        "What is 6 times 7? 42",
        "简述二分查找。\n比较中间元素，然后在一半中继续查找。",
        "Describe a queue.\nList of items where the first in is the first out.",
        "Which is a keyword? def",
        "Write a function that, given n, doubles it.\n```python\ndef f(n): return 2 * n\n```",
        "Write a program that adds two numbers.\nprint(int(input()) + int(input()))",
        "Which?\nA. pass\nB. break (this one)",
        "Which?\nA. int\nB. char *",
        "Which are mutable?\nlist ✓\ntuple\nAnswer: list",
        "____ defines a function.\ndef",
        "The keyword [break] leaves a loop.",
        "Which?\nA. x\n  Correct, as it is first.\nB. y",
        "What is the output?\n```python\nprint(2)\n```\n```\n2\n```",
    ],
    "unread_gap": [
        "Use {1:SHORTANSWER:=def} here.",
        "Use {{def}} here.",
        "用____（def）定义函数。",
        "后进先出的是___栈___。",
    ],
    "check_key": [
        "Which?\nA. x\nB. y\nAnswer: E",
        "Which?\nA. x\n*B. y\nAnswer: A",
        "Which?\nA. x\nB. y\nAnswer: see the notes",
        "Use ____ and ____.\nAnswer: len",
        "Which?\nA. it is **not** x\nB. y",
        "用 ___def___ 定义函数，用 ____ 定义类。",
    ],
    "unread_options": [
        "Which?\nA. w\nB. x\nFeedback: no\nC. y",
        "Which?\nA. w\nB. a long one that\n  goes on",
        "Which?\nA. w\nB. x\nD. z\nAnswer: A",
        "Which?\nA. w  C. y\nB. x  D. z\nAnswer: A",
    ],
    "unclear_start": [
        "Which?\nA. x\nB. y\nAnswer: A\nWhich else?\nA. z\nB. w\nAnswer: B",
        "Why?\nAnswer: so\nDefine a heap.\nAnswer: a tree",
        "Why?\n2. How?\n1. When?\n2. Who?",
    ],
    "solution_moved": ["Write a function f.\ndef f(n):\n    a = n\n    b = a\n    return b"],
}


@pytest.mark.parametrize(("cause", "question"), [(cause, text) for cause in HELD for text in HELD[cause]])
def test_what_is_not_plain_waits_for_the_teacher(cause, question):
    assert doubts(read(f"1. {question}")) == {cause}


@pytest.mark.parametrize(
    "question",
    [
        "A system has three processes. Each needs two printers. How many printers avoid deadlock?",
        "What does this print?\n```python\nprint(1 + 2)\n```",
        "阅读下面的程序，写出输出。\nint x = 1;\nputs(x);",
        "Explain paging. Your answer should have an example.",
        "简述快速排序。\n提示：分治。要画图。",
        "已知一棵二叉树。\n（1）画出这棵树。\n（2）写出后序序列。",
        "Use ____ to count and ____ to define.",
        "两种布尔值是____和____。",
        "What does `__init__` do?",
        "A graph has five nodes.\n(a) Find its degree sum.\n(b) Compare it with the number of edges.",
        "Explain your answer: why is 1 not prime?",
        "Fix the bug in this function.\n```python\ndef f(n):\n    return n + n + 1\n```",
        "Write a program that reads n.\nIt prints n squared, on a line of its own.",
    ],
)
def test_a_plain_question_is_not_held(question):
    imported = read(f"1. {question}")
    assert (keys(imported), doubts(imported)) == ([""], set())


def test_an_answer_in_red_in_a_picture_or_in_hidden_text():
    def red(document):
        styled("1. Write a program for the sum. ", "Add them in a loop.")(document)
        document.paragraphs[-1].runs[1].font.color.rgb = RGBColor(255, 0, 0)

    data = word_file(red, "2. Draw a heap.", png(), styled("3. Why? ", "Because.", hidden=True))
    imported = import_paper("a.docx", data)
    assert [[doubt.cause for doubt in q.to_check] for q in imported.paper.questions] == [
        ["answer_in_text"],
        ["picture_may_answer"],
        [],
    ]
    assert [note.excerpt for note in imported.notes if note.cause == "hidden"] == ["Because."]


def test_the_reason_beside_a_key_becomes_the_explanation():
    [question] = read("1. Which?\nA. x\nB. y\nAnswer: B\nOnly y is last.").paper.questions
    assert (question.answer, question.explanation) == ("B", "Only y is last.")


def test_a_table_with_a_question_in_each_row():
    table = [
        ["序号", "答案", "题目", "选项A", "选项B", "分值", "备注"],
        ["1", "B", "哪个不可变？", "列表", "元组", "2", "元组不能改"],
        ["2", "后进先出", "栈有什么特点？", "", "", "5", ""],
    ]
    imported = import_paper("a.docx", word_file(table))
    assert (keys(imported), imported.paper.points) == (["B", "后进先出"], 7)
    assert shown(imported) == "哪个不可变？\n列表\n元组\n栈有什么特点？"
    assert [note.excerpt for note in imported.notes] == ["备注: 元组不能改"]


def test_a_pdf():
    output = io.BytesIO()
    canvas = Canvas(output)
    for row, text in enumerate(NUMBERINGS["a list after each week"][0].split("\n")):
        canvas.drawString(60, 780 - 22 * row, text)
    canvas.save()
    assert keys(import_paper("a.pdf", output.getvalue())) == ["B", "A", "A", "B"]


def test_each_word_accounts_for_one_line_only():
    lines = [Line("1. Which is first?"), Line("Answer: B"), Line("2. Which is first?")]
    assert unaccounted(lines, {"text": "Which is first?"}) == ["2. Which is first?"]


SHAPES = [
    "{n}. What is {ask}?",
    "{n}、简述{ask}。\n答：{key}",
    "{n}. Define {ask}.\n{key} is what it means.",
    "{n}. Which is {ask}?\nA. {a}\n*B. {b}",
    "{n}) Which is {ask}?\nA. {a}\nB. {b}\nAnswer: B\n{key} is why.",
    "{n}. Pick {ask}:\n[x] {a}\n[ ] {b}",
    "{n}. Use ____ for {ask}.\nAnswer: {key}",
    "{n}. {ask}是对的。（√）",
    "{n}. Why {ask}?\nAnswer:\n1. {key} first.\n2. {key}x next.",
    "{n}. 什么是{ask}？（答案：{key}）",
    "{n}. Write a program for {ask}.\n```python\nprint('{key}')\n```",
    "{n}. Which {ask}?\nA. {a}\nB. {b}\n解析：{key}",
]
BREAKS = ["Week {n}", "第{n}章 {a}", "## {a}", "一、选择题", "二、简答题", "{a}", ""]


@pytest.mark.parametrize("seed", range(10))
def test_every_word_of_a_random_paper_is_kept_and_no_key_is_shown(seed):
    chance = random.Random(seed)
    for _ in range(30):
        lines, number = [], 0
        for place in range(chance.randint(1, 8)):
            words = {name: f"{name}zz{'qrstuvwx'[place]}" for name in ("ask", "key", "a", "b")}
            if chance.random() < 0.3:
                lines.append(chance.choice(BREAKS).format(n=place + 1, a=f"Topiczz{'qrstuvwx'[place]}"))
                number = chance.choice([0, 0, number])
            number += chance.choice([1] * 8 + [0, 7]) or not number
            lines.append(chance.choice(SHAPES).format(n=number, **words))
        text = "\n".join(lines)
        imported = read(text)
        noted = " ".join(note.excerpt for note in imported.notes)
        everything = imported.paper.model_dump_json() + noted
        assert all(word in everything for word in re.findall(r"[A-Za-z]+zz\w", text)), text
        assert not imported.paper.unchecked or noted
        if not imported.paper.unchecked:
            assert all(word in shown(imported) + noted for word in re.findall(r"(?:ask|a|b)zz\w", text)), text
        for question in imported.paper.questions:
            seen = " ".join([question.text, *getattr(question, "options", {}).values()])
            assert question.to_check or not re.search(r"keyzz|[*√]|\[x\]", seen), text
            assert question.to_check or len(re.findall("askzz", question.model_dump_json())) < 2, text
