"""Samples, fences, folds and styles in an imported document."""

import pytest

from studyhall.exams.papers.importing.reading import import_paper
from tests.support.papers import word_file


def read(text):
    return import_paper("a.md", text.encode())


@pytest.mark.parametrize(
    ("sample", "output", "holds"),
    [
        ("```\n3\n```\n请注意代码规范。", "3", False),
        ("```\n3\n```\nok", "3", False),
        ("\n```text\n *\n\n***\n```\n\n```\nnot this\n```", " *\n\n***", False),
        ("```\nNote: it is 3.\n总和：3\n```", "Note: it is 3.\n总和：3", False),
        ("3\n4", "3\n4", False),
        ("`3`", "3", False),
        ("总和：3\n平均：1.5", "总和：3\n平均：1.5", False),
        (
            "The sum of both is 3\nThe mean of both is 1.5",
            "The sum of both is 3\nThe mean of both is 1.5",
            False,
        ),
        ("3\nNote: the numbers are small.", "3", False),
        ("3\n数据范围：\n1 <= a <= 9", "3", False),
        ("3\nYou may assume that both are positive.", "3", True),
        ("3\n\n请注意代码规范。", "3", True),
        ("3\n\nGood luck!", "3\n\nGood luck!", True),
    ],
)
def test_where_a_sample_ends(sample, output, holds):
    task = (
        f"1. Write a program that adds two numbers.\nSample input:\n```\n1 2\n```\nSample output:\n{sample}"
    )
    [question] = read(task).paper.questions
    assert [(test.input, test.output) for test in question.tests] == [("1 2\n", f"{output}\n")]
    assert any(doubt.cause == "unclear_sample" for doubt in question.to_check) == holds


def test_folds_and_anchors():
    fold = (
        "<details><summary><b>Answer</b></summary>\n<p>\n\n#### Answer: B\n\nIt is so.\n\n</p>\n</details>\n"
    )
    imported = read(
        "".join(
            f"### {anchor}{n}. Which is {n} + 1? (1 point)\n\n- A: zero\n- B: more\n\n{fold}"
            for n, anchor in enumerate(["", "<a name=q2></a>", '<span id="q3"></span> '], 1)
        )
    )
    assert [(q.answer, q.explanation) for q in imported.paper.questions] == [("B", "It is so.")] * 3
    assert imported.notes == ()


def test_a_fence_round_each_question():
    paper = read(
        "# 1.入门\n```\n1.注释用哪个符号:\n(A) #  (B) <!-->\n```\n"
        "```\n2.输出什么:\nprint(1)\n(A) 1  (B) 2\n```\n"
        "# 2.类型\n```\n3.哪个可变:\n(A) list  (B) str\n```"
    ).paper
    assert [(q.id, q.options["B"]) for q in paper.questions] == [("1", "<!-->"), ("2", "2"), ("3", "str")]


def test_numbered_listings_stay_listings():
    paper = read("1. Answer this log.\n```\n1. Why?\n```\n2. And this one.\n```\n2. How?\n```").paper
    assert [question.text.count("```") for question in paper.questions] == [2, 2]


@pytest.mark.parametrize(
    ("asked", "holds"), [("1. 画线的语句有什么作用？", True), ("1. 程序有什么作用？", False)]
)
def test_a_reference_to_underlining_in_word(asked, holds):
    def underlined(document):
        document.add_paragraph().add_run("y = x").underline = True

    data = word_file(asked, "x = 1", underlined, "A. 复制  B. 比较", "答案：A")
    [question] = import_paper("a.docx", data).paper.questions
    assert [(doubt.cause, doubt.excerpt) for doubt in question.to_check] == [("styling", "y = x")] * holds
