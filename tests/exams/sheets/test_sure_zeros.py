"""A lost mark is sure only when nothing else that the student handed in may be, or may change, the answer."""

import random

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from studyhall.documents import unpack
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_sheets
from tests.support.files import zip_of
from tests.support.grading import graded_files, notebook, outcomes, program
from tests.support.papers import read_one, styled, texts, word_file

OPTIONS = ["A. list", "B. tuple", "C. dict", "D. set"]
QUESTIONS = [
    {"type": "single", "text": "下列哪个类型不可变？", "options": [o[3:] for o in OPTIONS], "answer": "B"},
    {"type": "true_false", "text": "Strings can be changed in place.", "answer": False},
    {"type": "blank", "text": "print(7/2) 输出 ____。", "answer": [["3.5"]]},
    {"type": "blank", "text": "A kibibyte has ____ bytes.", "answer": [["1024"]]},
    program("Write total(xs).", call="total([1, 2])", expect="3"),
    program("Print the square of n.", input="3\n", output="9\n"),
]
PAPER = paper_from_data("paper", [{"points": 1} | question for question in QUESTIONS])
TOTAL, SQUARE = "def total(xs):\n    return sum(xs)", "n = int(input())\nprint(n * n)"
CUBE = SQUARE.replace("n * n", "n ** 3")
ANSWERS = ["A", "F", "3.5", "1024", f"\n{TOTAL}", f"\n{SQUARE}"]
ALL = set("123456")


def sheet_text(form="{}. {}"):
    return "\n".join(form.format(number, answer) for number, answer in enumerate(ANSWERS, 1))


def read_folder(files, paper=PAPER):
    entries = unpack("class.zip", zip_of({f"2024001/{name}": content for name, content in files.items()}))
    [sheet] = [found for found in read_sheets(paper, entries) if not isinstance(found, Exception)]
    return sheet


def unsure(sheet):
    """The questions that go to review if they lose marks."""
    return {name for name, answer in sheet.answers.items() if answer.doubts or answer.cautions}


NOTES = {
    "老师，第1题我改成B": "1",
    "第一道选择题应为B": "1",
    "第１、３题写错了，应该是B和3": "13",
    "Sorry, my answer to question 1 should be B.": "1",
    "Please change Q2 to true": "2",
    "For the first question I meant B.": "1",
    "I swapped questions three and four by mistake.": "34",
    "P.S. Q.4 = 1000? no: question no. 4 is 1000": "4",
}


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize(
    "place",
    [
        pytest.param(lambda note: {"a.txt": f"{note}\n{sheet_text()}"}, id="top"),
        pytest.param(lambda note: {"a.md": f"{sheet_text()}\n\n{note}"}, id="below the last program"),
        pytest.param(lambda note: {"a.txt": sheet_text().replace("\n6.", f"\n{note}\n6.")}, id="between"),
        pytest.param(lambda note: {"a.txt": sheet_text(), "note.txt": note}, id="another file"),
        pytest.param(
            lambda note: {"a.md": sheet_text().replace(SQUARE, f"```\n{SQUARE}\n```\n{note}")},
            id="below a fence",
        ),
    ],
)
def test_a_note_that_names_a_question_sends_it_to_review_whatever_its_mark(note, place):
    sheet = read_folder(place(note))
    assert {name for name in NOTES[note] if sheet.answer(name).doubts} == set(NOTES[note])
    assert note in "\n".join([*sheet.unassigned, *texts(sheet).values()])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.txt": sheet_text() + "\n老师，不可变的那个我想改成元组"}, "1"),
        ({"a.txt": sheet_text() + "\nThe kibibyte one should really be a thousand."}, "4"),
        ({"a.txt": "选择题改成B\n" + sheet_text()}, "1"),
        ({"a.txt": "Sorry, #3 is really 3\n" + sheet_text()}, "3"),
        ({"a.txt": sheet_text() + "\n# 第1题改成B"}, "1"),
        ({"a.txt": sheet_text(), "readme.md": "I changed my mind about the tuple."}, "1"),
        ({"a.txt": sheet_text(), "更正.pages": "?"}, "1"),
        ({"a.txt": "1. A", "q6.py": f"# question 1 should be B\n{SQUARE}"}, "1"),
        ({"q6.py": f'"""\n1. B\n2. F\n3. 3.5\n"""\n{SQUARE}'}, "123"),
        ({"a.txt": "1.B\n2.F\n3.3.5\n3.1024"}, "34"),
        ({"a.txt": "1. B\n2. F\n3. 3.5 1024"}, "34"),
        ({"a.txt": "1B 2F 3 3.5 4 1024"}, "4"),
        ({"a.txt": "1. B\n2. F\n3. 3.5，4，1024\n5.\n" + TOTAL}, "34"),
        ({"a.ipynb": notebook("## 5", SQUARE, "## 6", TOTAL)}, "6"),
        ({"a.txt": f"5.\n{SQUARE}\n6.\n{TOTAL}"}, "56"),
        ({"a.txt": f"5.\n{TOTAL}\n{SQUARE}\n6."}, "6"),
        ({"a.txt": f"6.\n{TOTAL}\n{SQUARE}"}, "5"),
        ({"q5.py": SQUARE, "q6.py": TOTAL}, "56"),
        ({"hw.py": f"{TOTAL}\n{SQUARE}"}, "6"),
        ({"5-6.py": f"{TOTAL}\n{SQUARE}"}, "6"),
        ({"第5题.py": f"{TOTAL}\n{SQUARE}"}, "6"),
        ({"q6.py": f"{TOTAL}\n{SQUARE}"}, "5"),
        ({"lab5.py": SQUARE}, "56"),
        ({"q5/a.py": TOTAL, "q5/b.py": SQUARE}, "6"),
        ({"a.txt": "姓名：张三 学号：2024001 （第1题改成B）\n" + sheet_text()}, "1"),
        ({"a.txt": sheet_text().replace("\n3.", "\n二、填空题 第1题改B\n3.")}, "1"),
        ({"a.txt": sheet_text() + "\n改选B"}, "1"),
        ({"a.txt": sheet_text() + "\nFix: 1 is B"}, "1"),
        ({"a.docx": word_file("1. A", "2. F", lambda d: d.sections[0].footer.add_paragraph("Q1 is B"))}, "1"),
        ({"实验5/a.py": TOTAL, "实验5/b.py": SQUARE, "实验5/c.py": CUBE}, "6"),
    ],
)
def test_what_may_hold_or_change_an_answer(files, expected):
    assert unsure(read_folder(files)) >= set(expected)


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": sheet_text()},
        {"a.txt": "示例学院 2024-2025 学年期中考试\nC语言程序设计\n" + sheet_text()},
        {"a.txt": "Example College, Department of Computing\n" + sheet_text()},
        {"a.txt": sheet_text() + "\n运行结果：\n3\n9"},
        {"a.txt": sheet_text() + "\n谢谢老师"},
        {"a.txt": "注意事项：\n1. 请用黑色签字笔作答。\n2. 不得使用计算器。\n" + sheet_text()},
        {"a.txt": sheet_text().replace("n = int(input())", "q1 = n = int(input())")},
        {"a.txt": sheet_text("**{}.** {}")},
        {"a.docx": word_file(*sheet_text("**Q{}:** {}").split("\n"))},
        {"a.txt": "1.A 2.F 3.3.5 4.1024"},
        {"a.txt": "1. A\n3. 3.5"},
        {"q5.py": f"{TOTAL}\nprint(total([1]))"},
        {"sum.py": TOTAL},
        {"6.py": SQUARE},
        {"hw5_5.py": TOTAL, "hw5_6.py": SQUARE},
        {"5/main.py": TOTAL, "6/main.py": SQUARE},
    ],
)
def test_what_changes_nothing(files):
    sheet = read_folder(files)
    assert unsure(sheet) == set()
    assert texts(sheet)
    assert all(ANSWERS[int(name) - 1].strip()[-10:] in text for name, text in texts(sheet).items())


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "T{}: {}"),
        ("a.txt", "习题{}、{}"),
        ("a.md", "Item {}) {}"),
        ("a.md", "1. {1}"),
        ("a.md", "1) {1}"),
    ],
)
def test_a_sheet_s_own_numbering_is_read_but_costs_no_sure_mark(name, form):
    sheet = read_one(PAPER, name, sheet_text(form))
    assert list(texts(sheet).values()) == [answer.strip() for answer in ANSWERS]
    assert unsure(sheet) == ALL


def test_labels_within_an_answer_are_not_a_numbering():
    essay = {"type": "short", "text": "Describe a deadlock.", "reference": "Waiting.", "points": 1}
    paper = paper_from_data("paper", [essay, essay | {"text": "Describe a cure."}])
    steps = "T1: locks a\nT2: locks b"
    assert texts(read_one(paper, "a.md", f"1.\n{steps}\n2. Order")) == {"1": steps, "2": "Order"}
    assert texts(read_one(paper, "a.md", f"2.\n{steps}")) == {"2": steps}


@pytest.mark.parametrize("seed", range(3))
def test_answers_on_one_line_are_read_or_in_doubt(seed):
    chance = random.Random(seed)
    for _ in range(60):
        written = ["B", "F", *chance.choices(["3.5", "1024", "4.4", "4", "len", "-1", "0.25"], k=2)]
        mark, gap = (
            chance.choice([".", ". ", "、", ")", ":", " "]),
            chance.choice([" ", "  ", "\t", "；", ", "]),
        )
        text = gap.join(f"{number}{mark}{answer}" for number, answer in enumerate(written, 1))
        sheet = read_one(PAPER, "a.txt", text)
        for name in "34":
            assert sheet.answer(name).text == written[int(name) - 1] or name in unsure(sheet), text


def paragraph_with(setting):
    def add(document):
        document.add_paragraph(OPTIONS[1])._p.get_or_add_pPr().append(parse_xml(setting.format(nsdecls("w"))))

    return add


def choice_sheet(*options):
    return word_file(f"1. {QUESTIONS[0]['text']}", *options, "答：", "2. F")


def second(option):
    return choice_sheet(OPTIONS[0], option, *OPTIONS[2:])


def web_page(option):
    return f"<p>1. {QUESTIONS[0]['text']}<p>A. list{option}<p>C. dict<p>D. set<p>2. F"


def typed(*options):
    return "\n".join([f"1. {QUESTIONS[0]['text']}", *options, "2. F"])


PICKED = {
    "shading": ("a.docx", second(paragraph_with('<w:shd {} w:val="clear" w:fill="FFFF00"/>'))),
    "border": ("a.docx", second(paragraph_with('<w:pBdr {}><w:top w:val="single"/></w:pBdr>'))),
    "italics": ("a.docx", second(styled("", OPTIONS[1], italic=True))),
    "larger letter": ("a.docx", second(styled("", "B", ". tuple", size=Pt(20)))),
    "brackets": ("a.docx", second("(B). tuple")),
    "a word after it": ("a.docx", second("B. tuple 选这个")),
    "in one line": (
        "a.docx",
        choice_sheet(styled("A. list  ", OPTIONS[1], "  C. dict  D. set", italic=True)),
    ),
    "in a table": ("a.docx", choice_sheet([["A. list", "B. tuple !"], OPTIONS[2:]])),
    "all of them": ("a.docx", choice_sheet(*(styled("", option, bold=True) for option in OPTIONS))),
    "no letters": ("a.docx", choice_sheet("list", styled("", "tuple", italic=True), "dict", "set")),
    "HTML italics": ("a.html", web_page("<p><em>B. tuple</em>")),
    "HTML background": ("a.html", web_page('<p style="background: yellow">B. tuple')),
    "Markdown italics": ("a.md", typed("A. list", "B. *tuple*", *OPTIONS[2:])),
    "Markdown highlight": ("a.md", typed("A. list", "B. ==tuple==", *OPTIONS[2:])),
    "Markdown code": ("a.md", typed("A. list", "B. `tuple`", *OPTIONS[2:])),
    "capitals": ("a.txt", typed("A. list", "B. TUPLE", *OPTIONS[2:])),
    "an arrow": ("a.txt", typed("A. list", "-> B. tuple", *OPTIONS[2:])),
    "a star after the last": ("a.txt", typed(*OPTIONS[:3], "D. set *")),
}


@pytest.mark.parametrize("how", PICKED)
def test_an_option_that_differs_is_not_plainly_unanswered(how):
    answer = read_one(PAPER, *PICKED[how]).answer("1")
    assert answer.text == "B" or answer.doubts or answer.cautions


UNTOUCHED = {
    "Word": ("a.docx", choice_sheet(*OPTIONS)),
    "bold letters": ("a.docx", choice_sheet(*(styled("", o[:2], o[2:], bold=True) for o in OPTIONS))),
    "one line": ("a.docx", choice_sheet("\t".join(OPTIONS))),
    "a table": ("a.docx", choice_sheet([OPTIONS[:2], OPTIONS[2:]])),
    "no letters": ("a.docx", choice_sheet("list", "tuple", "dict", "set")),
    "other signs": ("a.txt", typed(*(f"（{o[0]}）{o[3:]}" for o in OPTIONS))),
    "a Markdown list": ("a.md", typed(*(f"- {o[:3]}`{o[3:]}`" for o in OPTIONS))),
    "HTML": ("a.html", web_page("<p>B. tuple")),
}


@pytest.mark.parametrize("how", UNTOUCHED)
def test_options_as_printed_are_plainly_unanswered(how):
    assert read_one(PAPER, *UNTOUCHED[how]).answer("1").is_empty


@pytest.mark.parametrize("font", [{"italic": True}, {"underline": True}])
def test_a_marked_half_of_true_or_false_is_not_plainly_unanswered(font):
    content = word_file(f"2. {QUESTIONS[1]['text']}", styled("True / ", "False", **font), "3. 3.5")
    assert not read_one(PAPER, "a.docx", content).answer("2").is_empty


@pytest.mark.parametrize(
    ("printed", "answer"),
    [
        ("2^10 ____", "210"),
        ("2ⁿ = ____", "2n"),
        ("210 ____", "2^10"),
        ("Which is the smaller? ____\n2ⁿ\nn!", "2n"),
        ("Which is the smaller? ____\n2^10\n210", "210"),
        ("Write it with the sign first: ____\ncount++", "++count"),
    ],
)
@pytest.mark.parametrize("is_printed", [False, True])
def test_an_answer_is_not_taken_for_a_printed_line_with_its_letters(printed, answer, is_printed):
    blank = {"type": "blank", "text": printed, "answer": [["x"]], "points": 1}
    paper = paper_from_data("paper", [blank, QUESTIONS[1] | {"points": 1}])
    assert texts(read_one(paper, "a.txt", f"1. {printed * is_printed}\n{answer}\n2. F"))["1"] == answer


@pytest.mark.parametrize(
    ("slip", "mended"),
    [("if (total = count) return;", "if (total == count) return;"), ("Print(total)", "print(total)")],
)
def test_a_line_mended_where_it_is_printed_is_not_plainly_unanswered(slip, mended):
    essay = {"type": "short", "text": f"Mend the slip.\n{slip}", "reference": mended, "points": 1}
    paper = paper_from_data("paper", [essay, QUESTIONS[1] | {"points": 1}])
    assert not read_one(paper, "a.txt", f"1. Mend the slip.\n{mended}\n2. F").answer("1").is_empty
    assert read_one(paper, "a.txt", f"1. Mend the slip.\n{slip}\n2. F").answer("1").is_empty


@pytest.mark.parametrize(
    "names", [("hw1a.py", "hw1b.py"), ("lab2_square.py", "lab2_cube.py"), ("1/a.py", "1/b.py")]
)
def test_a_lab_s_number_is_not_the_question_s(names):
    paper = paper_from_data("paper", [QUESTIONS[5], program("Cube.", input="3\n", output="27\n")])
    assert unsure(read_folder(dict(zip(names, [SQUARE, CUBE], strict=True)), paper)) == {"1", "2"}


@pytest.mark.usefixtures("no_encoder")
def test_the_student_s_own_program_is_the_one_that_runs(tmp_path):
    def java(name, body):
        return (
            f"public class {name} {{ public static void main(String[] a) {{ System.out.println({body}); }} }}"
        )

    read = "new java.util.Scanner(System.in).nextInt()"
    square = "public class Square { static int of(int n) { return n * n; } }"
    files = {
        "2024001/lab1/sum.py": TOTAL,
        "2024001/lab1/square.py": SQUARE,
        "2024001/Main.java": java("Main", '"Hello world!"'),
        "2024001/Work.java": java("Work", f"(int) Math.pow({read}, 2)"),
        "2024002/lab1/sum.py": TOTAL,
        "2024002/lab1/other.py": CUBE,
        "2024002/SquareTest.java": java("SquareTest", f"Square.of({read})"),
        "2024002/Square.java": square,
    }
    questions = [*QUESTIONS[4:], QUESTIONS[5] | {"language": "java"}]
    assert list(map(outcomes, graded_files(tmp_path, questions, files))) == [[4, 4, 4], [4, "review", 4]]
