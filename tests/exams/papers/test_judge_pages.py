"""Problems and choices as an online judge prints them, and options in code blocks."""

import pytest

from studyhall.exams.grading.code.java_text import types_in, with_imports_of
from studyhall.exams.papers.importing.reading import import_paper
from tests.support.papers import word_file

SAMPLES = """
### 输入样例:

在这里给出一组输入。例如：

```in
3
```

### 输出样例:

在这里给出相应的输出。例如：

```out
请输入：6
```
"""


def questions(text, name="a.md"):
    return import_paper(name, text.encode()).paper.questions


def judged(language, judge, interface="int twice(int n);", solution=""):
    text = f"## 1.\n\n实现函数。\n\n### 函数接口定义：\n```{language}\n{interface}\n```\n"
    text += f"### 裁判测试程序样例：\n```{language}\n{judge}\n```\n{SAMPLES}"
    [question] = questions(text + (solution and f"\n### Answer\n```{language}\n{solution}\n```\n"))
    return question


@pytest.mark.parametrize("untagged", [False, True])
def test_a_sample_is_its_block_and_a_problems_own_list_starts_no_question(untagged):
    samples = SAMPLES.replace("请输入：", "")
    samples = samples.replace("```in", "```").replace("```out", "```") if untagged else samples
    problem = (
        f"输入整数，输出两倍。\n\n## 步骤：\n1. 输入n。\n2. 输出结果。\n{samples}\n代码长度限制\n\n16 KB\n"
    )
    answer = "\n### Answer ✅\n\n```java\nclass Main {}\n```\n"
    found = questions(f"## 1.\n\n{problem}{answer}\n## 2.\n\n{problem}{answer}")
    assert [(q.language, q.solution, q.to_check) for q in found] == [("java", "class Main {}", ())] * 2
    assert [[(t.input, t.output) for t in q.tests] for q in found] == [[("3\n", "6\n")]] * 2


@pytest.mark.parametrize("line", ["……", "// 此行为标识信息"])
def test_a_block_that_holds_its_authors_words_is_held(line):
    [question] = questions(f"1. 输出两倍。\n{SAMPLES.replace('请输入：6', line)}")
    assert [(doubt.cause, doubt.excerpt) for doubt in question.to_check] == [("unclear_sample", line)]


def test_a_copied_page_gives_its_points_and_limits_and_none_of_it_enters_a_test():
    page = "7-{0} 两倍\n分数 15\n全屏浏览\n作者 教研组\n单位 示例大学\n输入整数，输出它的两倍。\n"
    page += "输入样例：\n3\n输出样例：\n6\n代码长度限制\n16 KB\n"
    page += "Java (javac)\n时间限制\n1800 ms\n内存限制\n256 MB\n"
    page += "其他编译器\n时间限制\n400 ms\n内存限制\n65536 kB\n栈限制\n8192 KB\n"
    first, second = questions(page.format(1) + page.format(2), "java.txt")
    assert (first.points, first.time_limit, first.memory_limit, first.to_check) == (15, 1.8, 256, ())
    assert [(test.input, test.output) for test in second.tests] == [("3\n", "6\n")]
    assert first.text == "两倍\n输入整数，输出它的两倍。\n输入样例：\n3\n输出样例：\n6"


def test_one_problem_needs_no_number_and_an_account_of_its_solution_is_not_shown():
    account = "\n## 思路\n\n乘以二。\n\n```python\nprint(2 * int(input()))\n```\n"
    [question] = questions(f"# 两倍\n\n输入整数，输出两倍。\n{SAMPLES}{account}")
    assert question.solution == "print(2 * int(input()))" and "乘以二" in question.explanation
    assert "乘以二" not in question.text and [doubt.cause for doubt in question.to_check] == [
        "solution_moved"
    ]


def test_an_options_wording_is_what_stands_below_its_letter():
    options = "A.\nA.B\n\nB.\n源代码\n\nC.\n1. x\n\nD.\n```\nx\n\ny\n```\n"
    text = "".join(
        f"## {n}.\n\n输出是？\n\n{options}\n### Answer {sign}\n\nB\n\n" for n, sign in enumerate("✅❌", 1)
    )
    right, disowned = questions(text)
    assert right.options == {"A": "A.B", "B": "源代码", "C": "1. x", "D": "x\n\ny"}
    assert (right.answer, right.to_check, disowned.to_check[0].cause) == ("B", (), "check_key")


@pytest.mark.parametrize(
    ("block", "options"),
    [
        ("int x = 1;\n\nA. 1   B. 2\nC. 3   D. 4", ["1", "2", "3", "4"]),
        (" A final\n B static\n C native", ["final", "static", "native"]),
        ("A. if (a) {\n}\nB. f();\nC. if (b) {\n}", ["if (a) {\n}", "f();", "if (b) {\n}"]),
        ("A.run();\nB.run();\nC.run();", None),
        ("A a = new A();\nB b = new B();\nC c = new C();", None),
        ("a.sort()\nb.sort()\nc.sort()", None),
        ("enum E {\nA: 1,\nB: 2,\nC: 3\n}", None),
    ],
)
def test_options_in_a_block_are_told_from_a_program(block, options):
    [question] = questions(f"1. 结果是（  ）\n\n```java\n{block}\n```\n")
    assert (list(question.options.values()) if question.type == "single" else None) == options


def test_a_variable_after_a_cast_is_no_key():
    [question] = questions("1. 下式的值为（）。\n(int)a/(int)b\nA. 1\nB. 2\n")
    assert question.answer is None and question.text.endswith("(int)b")


def test_letters_in_a_tables_rows_are_no_options():
    table = "|maker|n|\n|-|-|\n|A|1|\n|B|2|\n"
    [question] = questions(f"1. 编写SQL语句，查询厂商。\n\n{table}")
    assert question.type == "code"


def test_a_signature_that_java_shares_with_c_keeps_the_papers_language():
    assert questions(f"1. 定义方法`void load(double w)`。\n{SAMPLES}", "java.md")[0].language == "java"


def test_a_menu_that_a_program_prints_is_no_list_of_options():
    [question] = questions("1. Write a program that prints a menu.\n\n```\nA. Add\nB. Drop\nC. Quit\n```\n")
    assert question.type == "code" and "C. Quit" in question.text


def test_a_table_stays_a_table_with_its_empty_cells():
    table = "| n | note | out |\n| --- | --- | --- |\n| 1 |  | a \\| b |"
    assert questions(f"1. Explain this table.\n\n{table}\n")[0].text == f"Explain this table.\n\n{table}"
    data = word_file("1. Explain this table.", [["n", "out"], ["1", "2"]])
    assert import_paper("a.docx", data).paper.questions[0].text.endswith("| --- | --- |\n| 1 | 2 |")


C_MAIN = 'int main() { int n; scanf("%d", &n); printf("请输入：%d", twice(n)); return 0; }'
JAVA_MAIN = """public static void main(String[] args) {
    System.out.print("请输入：" + twice(new Scanner(System.in).nextInt()));
}"""
PLACE = "/* 请在这里填写答案 */"


@pytest.mark.parametrize(
    ("language", "judge", "solution"),
    [
        (
            "c",
            f"#include <stdio.h>\nint twice(int n);\n{C_MAIN}\n{PLACE}",
            "int twice(int n) { return 2 * n; }",
        ),
        ("c", f"#include <stdio.h>\n{PLACE}\n{C_MAIN}", "int twice(int n) { return 2 * n; }"),
        (
            "python",
            "K = 2\n# 请在这里填写答案\nprint(f'请输入：{twice(int(input()))}')",
            "twice = lambda n: K * n",
        ),
        (
            "java",
            f"import java.util.Scanner;\npublic class Main {{\n{JAVA_MAIN}\n{PLACE}\n}}",
            "static int twice(int n) { return 2 * n; }",
        ),
    ],
    ids=["main first", "main last", "python", "within a class"],
)
def test_the_judges_program_runs_with_the_answer(code_grader, language, judge, solution):
    question = judged(language, judge, solution=solution)
    assert not question.to_check and code_grader.draft(question, question.solution).score == 1
    if language != "java":
        assert code_grader.draft(question, solution.replace("* n", "+ n")).score == 0


@pytest.mark.parametrize(
    ("judge", "excerpt"),
    [
        (f"int twice(int n);\nvoid show(int n); /* 细节不表 */\n{C_MAIN}\n{PLACE}", "void show(int n);"),
        (f"void show() {{ /* 略 */ }}\n{C_MAIN}\n{PLACE}", "{ /* 略 */ }"),
        (f"int main() {{\n{PLACE}\n}}", PLACE),
        (C_MAIN, C_MAIN),
    ],
)
def test_a_judges_program_that_is_not_whole_gives_no_tests(judge, excerpt):
    question = judged("c", judge)
    assert not question.has_key
    assert [(doubt.cause, doubt.excerpt) for doubt in question.to_check] == [("judge_program", excerpt)]


def test_an_answer_may_lean_on_the_judges_imports(code_grader):
    main = JAVA_MAIN.replace("twice", "Twice.of")
    question = judged("java", f"import java.util.*;\npublic class Main {{\n{main}\n}}\n{PLACE}")
    answer = "class Twice { static int of(int n) { return List.of(2 * n).get(0); } }"
    assert not question.to_check and code_grader.draft(question, answer).score == 1


@pytest.mark.parametrize(
    ("answer", "lent"),
    [
        ("class A { Stack s; }", "import java.util.Stack; import java.sql.*; "),
        ("class Stack {}", "import java.sql.*; "),
        ("import java.util.*; class A { Date d; }", ""),
        ("import my.Stack; class A { Stack s; }", "import java.sql.*; "),
    ],
)
def test_no_import_is_lent_that_could_clash(answer, lent):
    own = {name for _, name in types_in(answer)}
    assert with_imports_of("import java.util.Stack;\nimport java.sql.*;", answer, own) == lent + answer


@pytest.mark.parametrize(
    ("ending", "outputs"), [("```out\n\n```", ["请输入：6\n", ""]), ("", ["请输入：6\n"])]
)
def test_a_sample_with_no_output_is_not_dropped_silently(ending, outputs):
    [question] = questions(
        f"## 7-1 翻倍\n{SAMPLES}\n### 输入样例2:\n```in\n0\n```\n### 输出样例2:\n{ending}\n"
    )
    assert [test.output for test in question.tests] == outputs
    assert [(doubt.cause, doubt.excerpt) for doubt in question.to_check] == [("unclear_sample", "0\n")]
