"""A program is read whole, wherever its parts are, and loses marks unseen only for its own faults."""

import html

import pytest

from tests.support.commands import INPUTS
from tests.support.files import zip_of
from tests.support.grading import graded, graded_files, notebook, outcomes, pdf_file, program
from tests.support.papers import png, word_file
from tests.support.programs import require

pytestmark = pytest.mark.usefixtures("no_encoder")

SUM = {"input": "1 2\n", "output": "3\n"}
CHOICE = {"type": "single", "text": "Which prints?", "options": ["puts", "gets"], "answer": "A", "points": 1}
BLANK = {"type": "blank", "text": "7/2 is ____.", "answer": [["3"]], "points": 1}
ADD = "a, b = map(int, input().split())\nprint(a + b)"
C_ADD = '#include <stdio.h>\nint main() {\nint a, b;\n@scanf("%d %d", &a, &b);\nprintf("%d", a + b);\n}'


def check(folder, questions, cases):
    """Each case is one student's files and outcomes. They are graded as one class."""
    files = {
        f"{2024001 + at}/{name}": content
        for at, (some, _) in enumerate(cases.values())
        for name, content in some.items()
    }
    lines = graded_files(folder, questions, files)
    names = {str(2024001 + at): name for at, name in enumerate(cases)}
    found = [(names[line["student_id"]], outcomes(line)) for line in lines]
    assert dict(found) == {name: expected for name, (_, expected) in cases.items()}
    assert len(found) == len(cases)


def word(text):
    return {"sheet.docx": word_file(*text.split("\n"))}


@pytest.mark.parametrize(
    ("paper", "sheets", "expected"),
    [
        ("c-quiz.yaml", "numbered-comment.docx", [[2, 2, 1, 10]]),
        ("c-quiz.yaml", "fence-in-word.docx", [[2, 2, 1, 10]]),
        ("root.yaml", "notebooks", [[4], [4]]),
        ("root.yaml", "notebook-output", [[4]]),
        ("sum-java.yaml", "two-classes", [[4]]),
    ],
)
def test_samples(paper, sheets, expected):
    lines = graded(INPUTS / "more" / paper, INPUTS / "more" / sheets)
    assert [outcomes(line) for line in lines] == expected


def test_a_project_takes_its_number_from_its_zip(tmp_path):
    project = tmp_path / "2024008.zip"
    project.write_bytes(zip_of({"src/main.py": "import calc", "src/calc.py": ADD}))
    [line] = graded(INPUTS / "more" / "sum-python.yaml", project)
    assert (line["student_id"], outcomes(line)) == ("2024008", [4])


@pytest.mark.parametrize(
    "path", ["{0} Lee_1{1}_assignsubmission_file_/", "lee{0}_34093{1}_20849028{1}_", "{0}/"]
)
def test_files_without_a_student_number_stay_with_their_student(tmp_path, path):
    files = {}
    for at, (name, code) in enumerate({"ann": ADD, "bo": "print(0)"}.items()):
        files |= {path.format(name, at) + "main.py": "import calc", path.format(name, at) + "calc.py": code}
    lines = graded_files(tmp_path, [program("Add.", **SUM)], files)
    assert [line["total"] for line in lines] == [4, 0]


def test_numbered_lines_and_fences_in_c(tmp_path):
    def sheet(inside="", before="", after=""):
        return f"1. A\n2.\n{before}{C_ADD.replace('@', inside)}{after}\n3. 3"

    right = [1, 4, 1]
    cases = {
        "the next question's number": (word(sheet("// 3. read\n")), right),
        "Chinese steps": (word(sheet("//1、读入\n//2、求和\n//3、输出\n")), right),
        "a list in a comment": (word(sheet(before="/*\n1. 读入\n2. 求和\n3. 输出\n*/\n")), right),
        "starred list": ({"a.txt": sheet(before="/**\n * 1. read\n * 2. add\n * 3. print\n */\n")}, right),
        "an array's rows": ({"a.md": sheet("int t[] = {\n1,\n2,\n3\n};\n")}, right),
        "steps that the next number follows": (word(sheet("// 1. read\n// 2. add\n")), right),
        "numbers that look like answers": (word(sheet("int t[] = {\n1, 2, 3,\n(4) + 5\n};\n")), right),
        "a comment above": (word(sheet(before="// 3. version of my program\n")), right),
        "a comment that names a question": (word(sheet("// Question 1 used puts\n")), right),
        "a Chinese section in a comment": (word(sheet("// 一、输入\n")), right),
        "tildes": (word(sheet(before="~~~ C\n", after="\n~~~")), right),
        "dots for backticks": (word(sheet(before="···c\n", after="\n···")), right),
        "never closed": (word(sheet(before="```c\n")), right),
        "never closed, in Markdown": ({"a.md": sheet(before="```c\n")}, right),
        "closed on the last line": (word(sheet(before="```\n", after="```")), right),
        "pasted from a chat": (word(sheet(before="Sure! Try:\n```c\n", after="\n```\nIt adds.")), right),
        "in a table": (
            {
                "a.docx": word_file(
                    [["No.", "Answer"], ["1", "A"], ["2", f"```c\n{C_ADD.replace('@', '')}\n```"], ["3", "3"]]
                )
            },
            right,
        ),
        "PDF": ({"a.pdf": pdf_file(sheet("// 3. read\n", "```c\n", "\n```"))}, right),
        "HTML": (
            {"a.html": "".join(f"<p>{html.escape(t)}</p>" for t in sheet("// 1. x\n").split("\n"))},
            right,
        ),
        "a forgotten brace": (word(sheet().replace("\n}", "")), [1, 0, 1]),
        "a forgotten semicolon": (word(sheet().replace("a, b;", "a, b")), [1, 0, 1]),
        "wrong, with comments": (word(sheet("// 1. read\n").replace("+", "-")), [1, 0, 1]),
        "wrong, in fences": (word(sheet(before="```c\n", after="\n```").replace("+", "-")), [1, 0, 1]),
        "a remark below": (word(sheet(after="\nran it in dev-c++ (works)")), [1, "review", 1]),
        "wrong and repaired": (word(sheet().replace("+", "–")), [1, "review", 1]),
    }
    check(tmp_path, [CHOICE, program("Add.", "c", **SUM), BLANK], cases)


def test_numbered_lines_in_python(tmp_path):
    steps = "# 1. read\na, b = map(int, input().split())\n# 2. add\nc = a + b\n# 3. print\nprint(c)"
    menu = f'"""\n1. A\n2. add\n3. quit\n"""\n{ADD}'
    numbered = "1 a, b = map(int, input().split())\n2 c = a + b\n3 print(c)"
    cases = {
        "steps": (word(f"1. A\n2.\n{steps}\n3.\n{steps}"), [1, 4, 4]),
        "steps, and the last left out": ({"a.txt": f"1. A\n2.\n{steps}"}, [1, 4, "review"]),
        "steps under headings": ({"a.md": f"## 1\nA\n## 2\n{steps}\n## 3\n{steps}"}, [1, 4, 4]),
        "steps like the headings": ({"a.md": f"# 1.\nA\n# 2.\n{steps}\n# 3.\n{steps}"}, [1, 4, 4]),
        "a menu": (word(f"第1题 A\n第2题\n{menu}\n第3题\n{menu}"), [1, 4, 4]),
        "line numbers": ({"a.txt": f"Q1: A\nQ2:\n{numbered}\nQ3:\n{numbered}"}, [1, 4, 4]),
        "comments as headings": ({"a.txt": f"1. A\n# Question 2\n{ADD}\n# Question 3\n{ADD}"}, [1, 4, 4]),
        "output below": (word(f"1. A\n2.\n{ADD}\nthe sum was 3\n3.\n{ADD}"), [1, "review", 4]),
        "an import above": (word(f"import math\n1. A\n2. math.e\n{ADD}\n3.\n{ADD}"), [1, "review", 4]),
        "another answer's function": (
            word("1. A\n2.\ndef add(): return sum(map(int, input().split()))\nprint(add())\n3. print(add())"),
            [1, 4, "review"],
        ),
        "no number for the last": (word(f"1. A\n2.\n{ADD}\n{ADD}"), [1, "review", "review"]),
        "plainly wrong, plainly left out": (word("1. B\n2. print(4)"), [0, 0, 0]),
        "a screenshot": ({"a.docx": word_file("1. A", "2.", ADD, png())}, [1, "review", "review"]),
    }
    check(tmp_path, [CHOICE, program("Add.", **SUM), program("Sum again.", **SUM)], cases)


def test_notebooks(tmp_path):
    def book(*cells):
        return {"work.ipynb": notebook(*cells)}

    one, two, root = "## Question 1", "## 第2题", "def root(x):\n    return x ** 0.5"
    cases = {
        "a helper in the first answer": (
            book(one, f"{root}\ndef both(): return map(int, input().split())", two, "print(sum(both()))"),
            [4, 4],
        ),
        "a broken cell above": (book(one, "def root(x)\n    return 1", two, ADD), [0, 4]),
        "a crash above": (book(one, root, "root(None)", "n = int(input())", two, ADD), [4, 4]),
        "a trial in the same cell": (
            book(one, f"{root}\nprint(root(int(input())))", two, ADD),
            ["review", 4],
        ),
        "a library that only one needs": (
            book("import math, numpy as np", one, "def root(x): return math.sqrt(x)", two, f"np\n{ADD}"),
            [4, "review"],
        ),
        "star, magics and a table": (
            book(
                "%matplotlib inline\n!pip install x\nfrom math import *",
                "T = {}\nfor i in range(10):\n    T[i] = sqrt(i)",
                one,
                "def root(x): return T[x]",
                two,
                ADD,
            ),
            [4, 4],
        ),
        "a global that a call sets": (
            book("def init():\n    global k\n    k = 0.5\ninit()", one, "def root(x): return x ** k"),
            [4, 0],
        ),
        "a table that a call fills": (
            book("T = {}\ndef fill(t): t[9] = 3.0\nfill(T)", one, "def root(x): return T[x]"),
            [4, 0],
        ),
        "the recursion limit": (
            book(
                "import sys\nsys.setrecursionlimit(5000)",
                one,
                "def root(x, n=2000): return root(x, n - 1) if n else 3.0",
            ),
            [4, 0],
        ),
        "a module beside it": (
            book("from util import half", one, "def root(x): return x ** half") | {"util.py": "half = 0.5"},
            ["review", "review"],
        ),
        "a second attempt": (book(one, "def root(x): return 0", root, two, ADD), [4, 4]),
        "an import that was run first": (
            book(one, "def root(x): return m.sqrt(x)", two, f"import math as m\n{ADD}"),
            [4, 4],
        ),
        "a program over two cells": (book(one, root, two, *ADD.split("\n")), [4, 4]),
        "numbered comments": (book(one, f"# 2. root\n{root}", two, f"# 1. read\n{ADD}"), [4, 4]),
        "comments as headings": (book("import os", f"# Question 1\n{root}", f"# 第2题\n{ADD}"), [4, 4]),
        "no headings": (book(root, ADD), [4, "review"]),
        "a class and a decorator": (
            book(
                "from functools import cache",
                "class K:\n    p = 0.5",
                one,
                "@cache\ndef root(x): return x ** K.p",
            ),
            [4, 0],
        ),
        "wrong by itself": (
            book("import math", one, "def root(x): return math.exp(x)", "root(4)", two, "print(4)"),
            [0, 0],
        ),
        "a value that the notebook shows": (book(one, root, two, ADD.replace("print", "")), [4, "review"]),
        "a trial that prints": (book(one, root, two, ADD, "print(5 + 5)"), [4, "review"]),
        "a helper in a broken cell": (
            book("def h(x): return x ** .5\nprint(", one, "def root(x): return h(x)", two, ADD),
            ["review", 4],
        ),
        "a notebook for each": ({"q1.ipynb": notebook(root), "第2题.ipynb": notebook(ADD)}, [4, 4]),
        "code in a text cell": (book(f"{one}\n```python\n{root}\n```", two, ADD), [4, 4]),
    }
    check(tmp_path, [program("Write root.", call="root(9)", expect="3.0"), program("Add.", **SUM)], cases)


def test_java_files(tmp_path):
    def main(call, above=""):
        read = "Scanner in = new Scanner(System.in);"
        body = f"{read} System.out.println({call}(in.nextInt(), in.nextInt()));"
        start = f"public static void main(String[] a) {{ {body} }}"
        return f"{above}\nimport java.util.*;\npublic class Main {{ {start} }}"

    adder = "public final class Adder { public static int add(int a, int b) { return a + b; } }"
    cases = {
        "packages": (
            {
                "src/app/Main.java": main("add", "package app;\nimport static app.util.Adder.add;"),
                "src/app/util/Adder.java": f"package app.util;\nimport java.util.List;\n{adder}",
                "test/MainTest.java": "import org.junit.Test;\nclass MainTest { Main m; }",
                "pom.xml": "<project/>",
            },
            [4],
        ),
        "an interface, by its full name": (
            {
                "Main.java": main("new m.Sum().of"),
                "m/Sum.java": "package m; // 求和\npublic class Sum implements Op "
                "{ public int of(int a, int b) { return a + b; } }",
                "m/Op.java": "package m;\npublic interface Op { int of(int a, int b); }",
                "Unused.java": "public class Unused {}",
            },
            [4],
        ),
        "both classes pasted into Word": (word(f"{main('Adder.add')}\n// Adder.java\n{adder}"), [4]),
        "another student's class is not lent": ({"Main.java": main("Adder.add")}, [0]),
    }
    check(tmp_path, [program("Add.", "java", **SUM)], cases)


def test_c_and_cpp_files(tmp_path):
    main = '#include <stdio.h>\n@\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }'
    add = "int add(int a, int b)\n{ return a + b; }"
    cpp = '#include <iostream>\n#include "Sum.h"\n'
    cpp += "int main() { int a, b; std::cin >> a >> b; std::cout << Sum(a).plus(b); }"
    cases = {
        "a header and its file": (
            {
                "src/main.c": main.replace("@", '#include "../include/add.h"'),
                "include/add.h": "#pragma once\nint add(int, int);",
                "src/add.c": f'#include "add.h"\n{add}',
            },
            [4, 0],
        ),
        "no header": ({"main.c": main.replace("@", "int add(int, int);"), "加法.c": add}, [4, 0]),
        "a variable": (
            {"main.c": main.replace("@", f"extern int z;\n{add[:-3]} + z; }}"), "z.c": "int z = 0;"},
            [4, 0],
        ),
        "a file that is included": (
            {"a.c": main.replace("@", '#include "add.c"'), "add.c": add},
            [4, 0],
        ),
        "all in the header": ({"a.c": main.replace("@", '#include "Add.H"'), "add.h": add}, [4, 0]),
        "a class": (
            {
                "main.cpp": cpp,
                "Sum.h": "#ifndef S\n#define S\nclass Sum { int a; "
                "public: Sum(int); int plus(int) const; };\n#endif",
                "Sum.cpp": '#include "Sum.h"\nSum::Sum(int a) : a(a) {}\n'
                "int Sum::plus(int b) const { return a + b; }",
            },
            [0, 4],
        ),
        "wrong in its other file": ({"main.c": main.replace("@", ""), "b.c": add.replace("+", "-")}, [0, 0]),
    }
    check(tmp_path, [program("Add.", "c", **SUM), program("Sum.", "cpp", **SUM)], cases)


def test_python_files(tmp_path):
    add = "'''Adds.'''\ndef add():\n    return sum(map(int, input().split('\\x20')))\n"
    add += "if __name__ == '__main__':\n    1/0"
    root = "def root(x):\n    return x ** 0.5"
    cases = {
        "a module": (
            {"q2.py": "import tools\ndef add(): return tools.add()\nprint(add())", "tools.py": add},
            [0, 4],
        ),
        "a package": (
            {
                "q2.py": "from __future__ import annotations\nfrom pkg import add\nprint(add())",
                "pkg/__init__.py": "from .sums import add",
                "pkg/sums.py": add,
            },
            [0, 4],
        ),
        "no __init__": ({"第2题.py": "from lib import 工具\nprint(工具.add())", "lib/工具.py": add}, [0, 4]),
        "one answer uses the other": ({"q1.py": root, "q2.py": f"from q1 import root\n{ADD}"}, [4, 4]),
        "with its tests": (
            {"mine.py": root, "test_mine.py": "from mine import root\nassert root(4)", "q2.py": ADD},
            [4, 4],
        ),
        "a forbidden name in a module": ({"q2.py": f"import h\n{ADD}", "h.py": "eval('1')"}, [0, "review"]),
        "two attempts": ({"q2.py": ADD, "q2_old.py": "print(0)"}, [0, "review"]),
        "one file": ({"all.py": f"# Question 1\n{root}\n# Question 2\n# 1. read\nroot(1)\n{ADD}"}, [4, 4]),
        "an unread file": ({"q2.py": ADD, "q1.rar": "?"}, ["review", 4]),
        "a photo": ({"q2.py": ADD, "IMG_1.png": png()}, ["review", 4]),
        "a sheet and a file": ({"sheet.txt": f"1.\n{root}\n2. 见附件", "q2.py": ADD}, [4, 4]),
        "wrong alone": ({"q2.py": "print(0)"}, [0, 0]),
    }
    questions = [program("Write root.", call="root(9)", expect="3.0"), program("Add.", **SUM)]
    check(tmp_path, [questions[0], questions[1] | {"forbidden": ["eval"]}], cases)


def test_queries_and_scripts(tmp_path):
    require("node")
    setup = "CREATE TABLE t (n INT, s TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b');"
    query = {"type": "code", "language": "sql", "dialect": "mysql", "setup": setup, "points": 2}
    right = "SELECT n\n  FROM t\n  WHERE s = 'a'"
    main = "const add = require('./lib/add')\nconsole.log(add(require('fs').readFileSync(0, 'utf8')))"
    add = "module.exports = (text) => text.split(' ').reduce((sum, n) => sum + Number(n), 0)"
    cases = {
        "files": (
            {
                "a.sql": f"USE d;\n-- 1.\n{right};\n# 第2题\nselect s from t",
                "main.js": main,
                "lib/add.js": add,
            },
            [2, 2, 4],
        ),
        "wrong": ({"a.sql": f"-- 1.\n{right} and 0;\n-- 2.\nselect n from t"}, [0, 0, 0]),
        "Word": (word("1. Select n From t Where s=‘a’\n2. select n\n  from t"), [2, 0, 0]),
    }
    questions = [
        query | {"text": "Find a.", "solution": right},
        query | {"text": "List the letters.", "solution": "SELECT s FROM t"},
        program("Add.", "javascript", **SUM),
    ]
    check(tmp_path, questions, cases)
