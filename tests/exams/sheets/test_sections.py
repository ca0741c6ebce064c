"""Sections as students head them: shortened, bare, or with the answers on the heading's line."""

import io
import random

import pytest
from openpyxl import Workbook

from studyhall.documents.workbooks import read_sheets as read_workbook
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.papers.notation import Read, read_choice
from tests.exams.sheets.test_sure_zeros import read_folder, unsure
from tests.support.grading import program

KINDS = {
    "s": {"type": "single", "options": ["list", "tuple", "dict", "set"], "answer": "B"},
    "m": {"type": "multiple", "options": ["list", "tuple", "dict", "set"], "answer": "AC"},
    "t": {"type": "true_false", "answer": True},
    "b": {"type": "blank", "answer": [["len"]]},
    "e": {"type": "short", "reference": "Lists can change."},
    "c": program("", input="3\n", output="9\n"),
}
CODE = "n = int(input())\nprint(n * n)"


def read(kinds, text, name="a.txt"):
    questions = [
        KINDS[kind] | {"points": 1, "text": f"Wording of item {n} ____"} for n, kind in enumerate(kinds, 1)
    ]
    return read_folder({name: text}, paper_from_data("paper", questions))


def answers(sheet, count):
    return [
        sheet.answers[str(n)].text.strip() if str(n) in sheet.answers else "" for n in range(1, count + 1)
    ]


@pytest.mark.parametrize(
    ("kinds", "text", "expected"),
    [
        ("sstte", "一、\n1.B\n2.A\n二、\n1.√\n2.×\n三、\n1. 可变", "B|A|√|×|可变"),
        ("sstte", "一、BA\n二、√×\n三、2", "B|A|√|×|2"),
        ("sstte", "一、选择题\n1.B\n2.A\n二、判断题\n1.√\n2.×\n三、阅读程序\n1. 2", "B|A|√|×|2"),
        ("sstte", "一、选择题\nBA\n二、判断题\n√×", "B|A|√|×|"),
        ("sstt", "一、选择题：B，A\n二、判断题 对 错", "B|A|对|错"),
        ("sstt", "一、1.B 2.A\n二、1.√ 2.×", "B|A|√|×"),
        ("sstt", "一、1-2 BA\n二、3-4 √×", "B|A|√|×"),
        ("sstt", "（一）\nB\nA\n（二）\n答：对错", "B|A|对|错"),
        ("sstt", "第一部分\n1.B\n2.A\n第二部分\n2.×", "B|A||×"),
        ("sstt", "Part I: B A\nPart II: True, False", "B|A|True|False"),
        ("ssmt", "Section 1\nB A AC\nSection 2\nT", "B|A|AC|T"),
        ("seb", "一、B\n二、\n特点\n1. 可变\n2. 有序\n三、\nlen", "B|特点\n1. 可变\n2. 有序|len"),
        ("smmb", "一、B\n二、AC BD\n三、len", "B|AC|BD|len"),
        ("sbbe", "一、B\n二、2. len  3. max\n三、列表可变", "B|len|max|列表可变"),
        ("sec", f"Part A\n1) b\nPart B\n2) refs\nPart C\n3)\n{CODE}", f"b|refs|{CODE}"),
        ("sec", f"I.\n1. b\nII.\n1. refs\nIII.\n{CODE}", f"b|refs|{CODE}"),
        ("scc", f"一、B\n二、程序填空\n1、\nprint(1)\n三、编程题\n{CODE}", f"B|print(1)|{CODE}"),
        (
            "sec",
            f"一、B\n二、\n1. 一、可变\n二、有序\n三、可重复\n三、\n{CODE}",
            f"B|一、可变\n二、有序\n三、可重复|{CODE}",
        ),
        (
            "see",
            "1. B\n2. Two parts.\nPart A\nfast\nPart B\nsafe\n3. no",
            "B|Two parts.\nPart A\nfast\nPart B\nsafe|no",
        ),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_short_headings_place_the_answers(kinds, text, expected, name):
    sheet = read(kinds, text, name)
    assert answers(sheet, len(kinds)) == expected.split("|")
    assert (unsure(sheet), sheet.unassigned) == (set(), ())


@pytest.mark.parametrize(
    ("kinds", "text", "doubted"),
    [
        pytest.param("ssstt", "一、BA\n二、√×", "123", id="too few picks"),
        pytest.param("sstt", "一、BAC\n二、√×", "12", id="too many picks"),
        pytest.param("smm", "一、B\n二、AC", "23", id="one answer or two"),
        pytest.param("sstt", "一、B\n二、A\n三、√\n四、×", "1234", id="questions counted in Chinese"),
        pytest.param("sbbbc", "一、B\n二、\n1. len\n三、\n1. max", "345", id="two sections of one type"),
        pytest.param("smbb", "一、B\n二、\n1. len\n2. max", "234", id="two types in one section"),
        pytest.param("sb", "一、B\n二、\n1.5", "2", id="a value or a number"),
        pytest.param("sb", "一、B\n二、\n1 2 3", "2", id="a list or a number"),
    ],
)
def test_a_guessed_place_is_never_sure(kinds, text, doubted):
    assert unsure(read(kinds, text)) >= set(doubted)


def test_a_file_named_for_one_question_keeps_its_own_headings():
    text = "一、\n可变\n二、\n有序"
    assert answers(read("eb", text, "q1.txt"), 2) == [text, ""]


def test_whatever_is_left_out_an_answer_is_in_its_place_or_unsure():
    rng = random.Random(6)
    for _ in range(300):
        sections = [rng.choice("stb") * rng.randint(1, 3) for _ in range(rng.randint(2, 4))]
        lines, expected = [], []
        for ordinal, section in zip("一二三四", sections, strict=False):
            lines.append(f"{ordinal}、")
            for number, kind in enumerate(section, 1):
                choices = {"s": "ABCD", "t": "√×", "b": ["len", "max", "min"]}[kind]
                expected.append(rng.choice(choices) if rng.random() < 0.8 else "")
                lines += [f"{number}. {expected[-1]}"] if expected[-1] else []
        if not any(line.startswith("1.") for line in lines[lines.index("二、") :]):
            continue  # nothing shows that the numbers are not the paper's
        sheet = read("".join(sections), "\n".join(lines))
        for n, pair in enumerate(zip(answers(sheet, len(expected)), expected, strict=True), 1):
            assert pair[0] == pair[1] or str(n) in unsure(sheet), f"{sections} {lines}"


@pytest.mark.parametrize("text", ["- a\n- c", "* A\n* C", "+ list\n+ dict", "• A. list\n• C. dict"])
def test_bullets_list_the_picks(text):
    options = dict(zip("ABCD", KINDS["m"]["options"], strict=True))
    sheet = read("sm", f"## Question 1\nB\n## Question 2\n{text}", "a.md")
    assert read_choice(sheet.answers["2"].text, options) == Read(frozenset("AC"))
    assert not unsure(sheet)


def test_a_sign_that_belongs_to_an_option_is_no_bullet():
    assert read_choice("- a", {"A": "a", "B": "-a"}).value == {"B"}


def test_a_formula_with_no_stored_value_is_read_as_typed():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["007", "=7/2", "==", None, "B"])
    book.save(saved)
    [rows] = read_workbook("answers.xlsx", saved.getvalue())
    assert list(rows) == [["007", "=7/2", "==", "", "B"]]
