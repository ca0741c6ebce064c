"""Files that give two accounts of whose they are, and numbers and words that are nobody's."""

import random

import pytest

from studyhall.documents import unpack
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_sheets
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.exams import SatExam, single
from tests.support.files import zip_of

BLANK = {"type": "blank", "text": "2 ** 10 is ____.", "answer": [["1024"]], "points": 1}
CODE = {"type": "code", "text": "解方程，再打印金字塔。", "language": "python", "points": 1}
PAPER = paper_from_data("paper", {"title": "Quiz", "questions": [BLANK, CODE]})
LI = "学号:2024002 姓名:李四"


def read(files, roster=None, paper=PAPER):
    """Each file is given by its header. Programs all have the same code, and documents the same answer."""
    texts = {
        path: f"# {header}\nprint(1)" if path.endswith(".py") else f"{header}\n1. 1024"
        for path, header in files.items()
    }
    sheets = read_sheets(paper, unpack("class.zip", zip_of(texts)), roster)
    return sorted(sheets, key=lambda sheet: list(files).index(sheet.source))


def owners(files, roster=None):
    """Each sheet's number, with `!` if it is held for a conflict."""
    return [(sheet.student_id or "") + "!" * bool(sheet.conflict) for sheet in read(files, roster)]


CONFLICTS = {
    "copied header": ({"2024001_张三.py": LI, "2024002_李四.py": LI}, ["2024001!", "2024002"]),
    "copied into another question": (
        {"2024001_张三.py": LI, "2024002_李四.txt": LI},
        ["2024001!", "2024002"],
    ),
    "copied document": ({"2024001.txt": LI, "2024002.py": ""}, ["2024001!", "2024002"]),
    "folders": ({"2024001/main.py": LI, "2024002/main.py": LI}, ["2024001!", "2024002"]),
    "template": (dict.fromkeys(["55501.py", "55502.py"], "Student ID: 12345678"), ["55501!", "55502!"]),
    "template document": (dict.fromkeys(["55501.md", "55502.md"], "Student ID: 00000"), ["55501!", "55502!"]),
    "swapped": ({"2024001.txt": LI, "2024002.txt": "学号:2024001"}, ["2024001!", "2024002!"]),
    "a slip in a lone document": ({"2024001.txt": "学号:2024010"}, ["2024010!"]),
    "a digit dropped": ({"2024001/a.txt": "学号:202401", "2024001/b.py": ""}, ["2024001!"]),
    "only names in paths": ({"张三.py": LI, "李四.py": LI}, ["!", "2024002"]),
    "names as folders": ({"张三/a.py": LI, "李四/a.txt": LI}, ["!", "2024002"]),
    "only a name within": ({"2024001_张三.py": "姓名:李四", "2024002_李四.py": ""}, ["2024001!", "2024002"]),
    "English names": (
        dict.fromkeys(["alex.py", "robin_example.py"], "Name: Robin Example  Student ID: 55502"),
        ["!", "55502"],
    ),
    "one number for two names": (dict.fromkeys(["2024100/张三.py", "2024100/李四.py"], ""), ["2024100!"] * 2),
    "a classmate's number alone": ({"2024001.txt": "2024002", "2024002.txt": ""}, ["2024001!", "2024002"]),
    "unlabelled": (dict.fromkeys(["2024001.md", "2024002.md"], "2024002 李四"), ["2024001!", "2024002"]),
    "letters": (dict.fromkeys(["B2401.py", "B2402.py"], "Student ID: b2402"), ["B2401!", "b2402"]),
    "a zip each": ({"2024001.zip/a.py": LI, "2024002.zip/b.txt": LI}, ["2024001!", "2024002"]),
    "dates for numbers": (
        dict.fromkeys(["20240301_张三.py", "20240302_李四.py"], "学号:20240302"),
        ["20240301!", "20240302"],
    ),
    "short numbers": (dict.fromkeys(["001.py", "002.py"], "学号:002"), ["001!", "002"]),
    "a sample name": (dict.fromkeys(["王五.py", "赵六.py"], "学号:2024000 姓名:张三"), ["!", "!"]),
    "one of two files": (
        {"2024001/a.txt": "", "2024001/b.py": LI, "2024002.py": LI},
        ["2024001!", "2024002"],
    ),
    "Moodle": (
        {
            "Alex Sample_881_assignsubmission_file/a.py": "Name: Robin Example  Student ID: 55502",
            "Robin Example_882_assignsubmission_file/a.txt": "Name: Robin Example  Student ID: 55502",
        },
        ["!", "55502"],
    ),
    "Canvas": (
        {"samplealex_341_9001_a.py": "Student ID: 55502", "examplerobin_342_9002_b.txt": "Student ID: 55502"},
        ["!", "!"],
    ),
}
AGREEMENTS = {
    "an exercise's id": (dict.fromkeys(["55501.py", "55502.py"], "Problem ID: 10001"), ["55501", "55502"]),
    "a bare id": (dict.fromkeys(["2024001.py", "2024002.py"], "ID: 1001"), ["2024001", "2024002"]),
    "a bare id and no other": ({"answers.txt": "ID: 55501"}, ["55501"]),
    "an id above the student's": ({"a.py": "ID: 1001\n# Student ID: 55501"}, ["55501"]),
    "an exercise's id and no student's": ({"张三.py": "题目ID: 1001", "李四.py": "Task ID: 1001"}, ["", ""]),
    "unfilled": (
        dict.fromkeys(["2024001.py", "2024002.py"], "学号:2024xxx 姓名:XXX"),
        ["2024001", "2024002"],
    ),
    "a scanner's numbers": ({"001.txt": "学号:2024001", "002.txt": LI}, ["2024001", "2024002"]),
    "an upload's number": ({"88231457.txt": "Student ID: 55501"}, ["55501"]),
    "a class's folder": ({"2024100/a.txt": "学号:2024001", "2024100/b.txt": LI}, ["2024001", "2024002"]),
    "a day's folder": ({"20240305/a.txt": "学号:20240311"}, ["20240311"]),
    "a course's code": ({"CS1010_hw.txt": "Student ID: A01234"}, ["A01234"]),
    "a file's name": ({"2024001.py": "File name: main.py  Judge ID: 2024555"}, ["2024001"]),
    "a namesake": (
        dict.fromkeys(["2024001_张伟.py", "2024002_张伟.py"], "姓名:张伟"),
        ["2024001", "2024002"],
    ),
    "the teacher's name": ({"王老师/a.txt": LI, "王老师/b.py": LI}, ["2024002"]),
    "zeros dropped": ({"482.txt": "学号:000482"}, ["000482"]),
    "a task for a name": ({"2024002_方程.py": LI, "2024002_程序.txt": LI}, ["2024002"]),
    "tasks in a named folder": ({"李四/金字塔.py": LI, "李四/周测.txt": LI}, ["2024002"]),
    "a document and its program": ({"answers.txt": LI, "square.py": LI}, ["2024002"]),
    "a name in pinyin": ({"2024002_李四.py": "Name: Li Si"}, ["2024002"]),
}


@pytest.mark.parametrize(("files", "expected"), CONFLICTS.values(), ids=CONFLICTS)
def test_a_file_that_names_two_students_is_held_and_joins_no_classmate(files, expected):
    assert owners(files) == expected


@pytest.mark.parametrize(("files", "expected"), AGREEMENTS.values(), ids=AGREEMENTS)
def test_other_numbers_and_words_are_no_conflict(files, expected):
    assert owners(files) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [("张三.txt", "!"), ("sample-alex/hw.txt", "!"), ("55501.txt", "55501!"), ("李四.txt", "2024002")],
)
def test_the_roster_shows_that_a_path_names_a_classmate(path, expected):
    assert owners({path: LI}, {"2024001": "张三", "2024002": "李四", "55501": "Alex Sample"}) == [expected]


@pytest.mark.parametrize("seed", range(15))
def test_whatever_the_headers_say_each_student_keeps_their_own_files(seed):
    chance = random.Random(seed)
    numbers = [str(2024001 + at) for at in range(chance.randint(2, 6))]
    layout = chance.choice(["{}.py", "{}/main.py", "lab3_{}_final.py"])
    headers = ["", "ID: 1001", "学号:2024000", *(f"Student ID: {number}" for number in numbers)]
    files = {layout.format(number): chance.choice(headers) for number in numbers}
    assert [sheet.student_id for sheet in read(files)] == numbers, files


@pytest.mark.parametrize(
    ("path", "text", "number"),
    [
        ("2024001_张三.txt", "B\n1024", "2024001"),
        ("55501.txt", "65536", "55501"),
        ("张三.txt", "1024", None),
        ("2024001.txt", "结果是1024", "2024001"),
    ],
)
def test_a_bare_answer_is_no_student_number(path, text, number):
    paper = paper_from_data("paper", {"title": "Quiz", "questions": [BLANK]})
    [sheet] = read_sheets(paper, unpack(path, text.encode()))
    assert sheet.student_id == number
    assert text.split()[-1] in sheet.answer("1").text + "".join(sheet.unassigned)


@pytest.mark.parametrize(
    ("paths", "name"),
    [
        (["2024001/实验1/平方.py", "2024001/实验1/立方.py"], None),
        (["2024001_张三/方程.py", "2024001_张三/金字塔.py"], "张三"),
        (["2024001/方程.py", "2024001/金字塔.py"], None),
        (["2301班05号刘洋.py"], "刘洋"),
        (["第3组刘洋2024001.py"], "刘洋"),
        (["软件工程_刘洋_2024001_循环.py"], "刘洋"),
        (["2024001刘洋的作业.py"], "刘洋"),
        (["学号2024001姓名刘洋.py"], "刘洋"),
    ],
)
def test_a_task_or_a_seat_is_no_part_of_a_name(paths, name):
    assert [sheet.name for sheet in read(dict.fromkeys(paths, ""))] == [name]


def test_the_command_names_a_conflict_and_reads_a_student_s_own_folder(tmp_path):
    for path, text in {"2024001/lab7/answers.txt": "1. B", "class/2024003.txt": f"{LI}\n1. B"}.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    paper = INPUTS / "more" / "one-choice.yaml"
    done = studyhall("grade", paper, tmp_path / "2024001", tmp_path / "class", "--json")
    own, other = json_lines(done)
    assert (own["student_id"], own["conflict"]) == ("2024001", None)
    assert "says 2024003, but its contents say 2024002" in other["conflict"]
    assert other["conflict"] in done.stderr


def test_an_exam_holds_a_conflict_and_says_why(no_encoder, school):
    for number in ("55501", "55502"):
        school.add(f"s{number}", number=number)
    exam = SatExam(school, [single("1", "types")], {"001": "B"})
    files = zip_of(dict.fromkeys(["55501.txt", "55502.txt"], "Student ID: 55502\n1. B"))
    taken = exam.call("POST", "/sheets", files={"files": ("class.zip", files)})
    assert (taken["matched"], taken["unchanged"], taken["unmatched"]) == (1, 0, ["55501.txt"])
    assert "says 55501, but its contents say 55502" in school.teacher.page(f"/exams/{exam.id}")
