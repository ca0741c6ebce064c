"""A sample becomes a test that a right program passes, or its question is held."""

import random

import pytest

from studyhall.exams.papers.importing.reading import import_paper
from tests.support.papers import word_file


def question(text):
    [only] = import_paper("python.md", f"## Programming\n\n1. {text}".encode()).paper.questions
    return only


def sampled(task, given, printed):
    labels = ("Sample input:", "Sample output:") if task.isascii() else ("输入样例：", "输出样例：")
    return question(f"{task}\n{labels[0]}\n{given}\n{labels[1]}\n{printed}")


def pairs(question):
    assert not question.to_check
    return [(test.call or test.input, test.expect or test.output) for test in question.tests]


@pytest.mark.parametrize(
    ("task", "given", "result", "call"),
    [
        ("Write a function `square(n)` that returns n squared.", "4", "16", "square(4)"),
        ("编写函数 total(nums)，返回列表元素之和。", "[1, 2, 3]", "6", "total([1, 2, 3])"),
        ("Implement gcd(a, b), which returns the greatest divisor.", "12 18", "6", "gcd(12, 18)"),
        ("定义函数top（xs，k），返回最大的k个数。", "k = 1, xs = [4, 9]", "[9]", "top([4, 9], 1)"),
        ("Define a function rev(s: str) returning the string reversed.", '"ab"', '"ba"', "rev('ab')"),
        ("Write a recursive function fib(n). It should return term n.", "fib(6)", "8", "fib(6)"),
    ],
)
def test_a_functions_sample_is_a_call(task, given, result, call):
    assert pairs(sampled(task, given, result)) == [(call, result)]


@pytest.mark.parametrize(
    ("task", "given", "result"),
    [
        ("Write a function that returns n squared.", "4", "16"),
        ("Write a function stars(n) that prints n stars.", "2", "**"),
        ("Write a function mirror(s) that returns whether a string is a palindrome.", "121", "True"),
        ("Write a function total(xs) that returns the sum.", "1 2 3", "6"),
        ("Write a function upto(n) that returns a list.", "9", "[1, 2, ..., 9]"),
        ("Write a Java method square(n) that returns n squared.", "4", "16"),
        ("用C语言编写函数 int max(int a, int b)，求较大值。", "1 2", "2"),
        ("Create square(n), the square of n.", "4", "16"),
        ("Your function should square its argument.", "4", "16"),
        ("用函数实现求两个数的最大公约数。", "4 6", "2"),
        ("设计一个栈类，支持入栈和出栈。", "1 2", "2 1"),
        ("Given a list nums, return its largest item.", "[1, 2]", "2"),
        ("Write a Python function to find the largest of three values.", "1 2 3", "3"),
    ],
)
def test_a_function_that_cannot_be_called_plainly_is_held(task, given, result):
    held = sampled(task, given, result)
    assert ({doubt.cause for doubt in held.to_check}, held.tests) == ({"unclear_sample"}, ())


@pytest.mark.parametrize(
    ("given", "printed", "bare"),
    [
        ("Ann", "Enter your name: Ann\nHello, Ann!", ("Ann\n", "Hello, Ann!\n")),
        ("1\n2", "请输入a：1\n请输入b：2\n3", ("1\n2\n", "3\n")),
        ("7", "How old are you? 7\nChild", ("7\n", "Child\n")),
        ("请输入半径：2", "12.57", ("2\n", "12.57\n")),
        ("n = 5", "120", ("5\n", "120\n")),
        ('"hello"', "5", ("hello\n", "5\n")),
        ("“abc”", "“cba”", ("abc\n", "cba\n")),
        ("无", "5050", ("", "5050\n")),
    ],
)
def test_what_is_plainly_the_authors_is_taken_off(given, printed, bare):
    assert pairs(sampled("Write a program that reads n and prints the result.", given, printed)) == [bare]


@pytest.mark.parametrize(
    ("given", "printed"),
    [
        ("100", "1\n2\n...\n100"),
        ("100", "1 2 3 …… 100"),
        ("1 2 ... 9", "45"),
        ("Ann", "Name: Ann\nHello, Ann!"),
        ("Ann", "Your name please> Ann\nHi"),
        ("Ann", "Enter your name: Hello, Ann!"),
        ("", "Radius: 2\n12.57"),
        ("Ann", "Please enter a name\nAnn\nHello Ann"),
        ("请输入半径 2", "12.57"),
        ("*4*", "*8*"),
        ("9", "1 2 .. 9"),
        ("半径：2", "12.57"),
        ("a=1, b=2", "3"),
        ("3 and 5", "8"),
        ("3 5↙", "8"),
        ("3 5<回车>", "8"),
        ("3 5", "5（较大的数）"),
        ("3 5", "5 (the larger)"),
        ("4", '"Even"'),
        ('"a" "b"', "ab"),
        ("two integers", "their sum"),
        ("一个正整数", "它的阶乘"),
        ("4", "16。"),
        ("3", "1\\n2\\n3"),
        ("1\nSample input 2:\n2", "1\nSample output 2:\n4"),
        ("5", "1\n2\n(and 3 more lines)"),
    ],
)
def test_a_sample_that_is_not_bare_is_held(given, printed):
    held = sampled("Write a program that reads n and prints the result.", given, printed)
    assert "unclear_sample" in {doubt.cause for doubt in held.to_check}


@pytest.mark.parametrize(
    ("task", "given", "printed"),
    [
        ("Write a program that prints the largest.", "3 5", "Max: 5"),
        ("Write a program that prints both.", "3 5", "sum = 8\nproduct = 15"),
        ("Write a program that converts a time.", "13:05", "1:05 PM"),
        ("Write a program that counts words.", "the quick brown fox", "4"),
        ("Write a program that draws a frame.", "3", "#...#\n.....\n#...#"),
        ("Write a program that tests a number.", "7", "7 is a prime number"),
        ("Write a program that sorts a list.", "[2, 1]", "[1, 2]"),
        ("编写函数 fact(n)，返回阶乘，在主函数中输入n并输出结果。", "3", "3!=6"),
        ("输入一个年份，判断是否为闰年。", "2000", "2000年是闰年"),
        ("输入表达式，输出其值。", "2*(3-1)", "4"),
        ("编写程序，用递归的方法求阶乘。", "3", "6"),
        ("编写程序计算分段函数的值。", "3", "f(3.0) = 0.3"),
    ],
)
def test_a_bare_sample_is_trusted_as_written(task, given, printed):
    assert pairs(sampled(task, given, printed)) == [(f"{given}\n", f"{printed}\n")]


SUM = "Write a program that reads two integers and prints their sum.\n"
EVEN = "Write a function even(n) that returns True if n is even.\n"


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        (f"{SUM}\n| Sample Input | Sample Output |\n|---|---|\n| `1 2` | 3 |\n", [("1 2\n", "3\n")]),
        (f"{SUM}Input: Two lines.\nOutput: The sum.\nExample\nInput:\n1\n2\nOutput:\n3", [("1\n2\n", "3\n")]),
        (f"{SUM}Input: 1 2\nOutput: 3", [("1 2\n", "3\n")]),
        (
            "求两数之和。\n示例1：\n输入：1 2\n输出：3\n示例2：\n输入：0 0\n输出：0",
            [("1 2\n", "3\n"), ("0 0\n", "0\n")],
        ),
        (f"{SUM}Input: two integers\nOutput: their sum", []),
        (f"{EVEN}>>> even(2)\nTrue\n>>> even(3)\nFalse", [("even(2)", "True"), ("even(3)", "False")]),
        (f"{EVEN}Examples:\n- `even(2)` returns `True`.", [("even(2)", "True")]),
        ("编写函数 half(n)，返回n的一半。例如 half(4) 返回 2。", [("half(4)", "2")]),
        (f"{EVEN}>>> x = 2\n>>> even(x)\nTrue", []),
        (f"{EVEN}>>> even(2) + 1\n2", []),
    ],
)
def test_other_ways_to_give_samples(text, tests):
    assert pairs(question(text)) == tests


def test_a_table_of_samples_in_word():
    def table(document):
        document.add_paragraph("1. 编写程序，输入两个整数，输出它们的和。")
        cells = document.add_table(2, 2)
        for at, text in enumerate(["样例输入", "样例输出", "1 2", "3"]):
            cells.cell(*divmod(at, 2)).text = text

    [only] = import_paper("python.docx", word_file(table)).paper.questions
    assert pairs(only) == [("1 2\n", "3\n")]


def test_any_sample_gives_tests_or_a_hold():
    pieces = [
        "1",
        "-2.5",
        "[",
        "]",
        "(",
        ")",
        "'",
        '"',
        "...",
        "n = ",
        "Enter: ",
        ",",
        " ",
        "f(",
        "{",
        "}",
        "*",
    ]
    chance = random.Random(1)
    for _ in range(200):
        given, printed = ("1" + "".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(2))
        made = sampled(chance.choice([SUM, "Write a function f(n) that returns it."]), given, printed)
        assert made.tests or made.to_check
        assert made.to_check or "..." not in printed
