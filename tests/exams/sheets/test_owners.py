"""Whose sheet it is, when its path holds other numbers too."""

import random
from datetime import date, timedelta

import pytest

from studyhall.documents import unpack
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.sheets.reading import read_sheets
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.exams import SatExam, single
from tests.support.files import zip_of
from tests.support.papers import png

MORE = INPUTS / "more"
CHOICE = {"type": "single", "text": "Which?", "options": ["list", "tuple"], "answer": "B", "points": 1}
CODE = {"type": "code", "text": "Add.", "language": "python", "points": 1}
PAPER = paper_from_data("paper", {"title": "Quiz", "questions": [CHOICE, CODE, CODE]})
CONTENT = {"py": "print(1)", "jpg": png(), "html": "<p>1. B</p>"}


def read(paths, roster=None):
    """A path may be followed by `|` and the sheet's first line."""
    files = {}
    for path, _, line in (path.partition("|") for path in paths):
        files[path] = CONTENT.get(path.rpartition(".")[2], f"{line}\n1. B")
    sheets = read_sheets(PAPER, unpack("class.zip", zip_of(files)), roster)
    return sorted(sheets, key=lambda sheet: list(files).index(sheet.source))


def owners(paths, roster=None):
    """Each sheet's student number. `?` follows one that is in doubt, and stands for one that is unclear."""
    return [(sheet.student_id or "") + "?" * bool(sheet.possible_ids) for sheet in read(paths, roster)]


def test_the_date_in_the_samples_names_is_not_their_student():
    done = studyhall("grade", MORE / "one-choice.yaml", MORE / "dated-names.zip", "--json")
    graded = [(line["student_id"], line["total"]) for line in json_lines(done)]
    assert (graded, done.stderr) == ([("2024001", 2), ("2024002", 0)], "")


@pytest.mark.parametrize(
    "path",
    [
        "20240305_2024001.txt",
        "2024001_20240305143022.txt",
        "2024001_20240305_143022.txt",
        "2024001 2024-03-05 143022.txt",
        "2024001_240305.txt",
        "2024001_05032024.txt",
        "2024001_1709620222.txt",
        "2024001_1709620222123.txt",
        "张三_13800138000_2024001.txt",
        "2024001 (555) 010-4567.txt",
        "2024001_5550104567.txt",
        "2024001_QQ1234567890.txt",
        "2024001/20240305.txt",
        "2024001/IMG_20240305_143022.jpg",
        "2024001/微信图片_20240305143022.jpg",
        "2024001/mmexport1709620222123.jpg",
        "2024001/Scan0001.txt",
        "2024001/CamScanner 03-05-2024 14.30.txt",
        "2024001/SKM_C36824030514300.txt",
        "scan_2024001.txt",
        "quiz_2024001.txt",
        "COMP1001_2024001.txt",
        "Alex Sample_88231457_assignsubmission_file_/2024001.txt",
        "Alex Sample_88231457_assignsubmission_file_2024001.txt",
        "2024001 Alex Sample_88231457_assignsubmission_file/answers.txt",
        "samplealex_LATE_340934_208490284_2024001.txt",
        "alex_2024001_20240305_quiz.txt",
        "示例大学-信息学院-软件工程-软件2401-2024001-张三/答案.txt",
        "2024001.txt|20240305",
        "2024001.txt|13800138000 张三",
        "answers.txt|2024001 张三 20240305",
        "answers.txt|学号：2024001 2024-03-05",
        "20240305.txt|Student ID: 2024001",
    ],
)
def test_one_file_has_one_student_number_among_others(path):
    assert owners([path]) == ["2024001"]


BATCHES = [
    # numbers that look like dates or phone numbers
    (["20240301_20240305.txt", "20240302_20240305.txt"], ["20240301?", "20240302?"]),
    (["20240131.txt", "20240132.txt"], ["20240131", "20240132"]),
    (["20240305_张三.txt"], ["20240305?"]),
    (["学号20240305_20240306.txt"], ["20240305"]),
    (
        ["20240301_1234.txt", "20240302_1234.txt", "20240303_1234.txt"],
        ["20240301?", "20240302?", "20240303?"],
    ),
    (["19030101001_张三.txt", "19030101002_李四.txt"], ["19030101001?", "19030101002?"]),
    (["20240305_q2.py", "20240305_q3.py"], ["20240305?"]),
    (["2024001_20240310.txt", "20240305_20240310.txt"], ["2024001", "20240305?"]),
    (["202401010101_张三_20240305.txt"], ["202401010101"]),
    (["55501/submission_123456789.txt"], ["55501"]),
    # what varies
    (["30215/001.txt", "30215/002.txt"], ["001", "002"]),
    (["90210_55501.txt", "90210_55502.txt"], ["55501", "55502"]),
    (["2024001_20240305.txt", "2024001_20240306.txt"], ["2024001", "2024001"]),
    (["2024001_001.txt", "2024001_002.txt", "2024002_001.txt"], ["2024001", "2024001", "2024002"]),
    (["55501_88231457.txt|学号：55501", "55502_88231460.txt"], ["55501", "55502"]),
    # no student number
    (["张三_20240305.txt", "李四_20240305.txt"], ["", ""]),
    (["alex_20240305.py", "robin_20240305.py"], ["?", "?"]),
    (["张三_13800138000.jpg", "李四_13900139000.jpg"], ["?", "?"]),
    (["2024001.txt", "2024002.txt", "张三_20240305.txt"], ["2024001", "2024002", "?"]),
    (["samplealex_340934_208490284_quiz.txt", "examplerobin_340935_text.html"], ["", ""]),
    (["answers_20240305.txt"], ["?"]),
    (["55501_88231457.txt"], ["?"]),
]


@pytest.mark.parametrize(("paths", "expected"), BATCHES, ids=lambda value: value[0])
def test_the_batch_decides(paths, expected):
    assert owners(paths) == expected


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["55501_88231457.txt"], ["55501"]),
        (["20240305_20240306.txt"], ["20240305"]),
        (["13800138000.txt"], ["13800138000"]),
        (["55501_20240305.txt", "张三_20240305.txt"], ["55501", "20240305"]),
        (["55501_20240305.txt"], ["55501"]),
        (["2024999_20240305.txt"], ["?"]),
        (["alex_20240305.txt", "robin_20240305.txt"], ["?", "?"]),
        (["examplerobin_55501_208490284_quiz.txt"], ["?"]),
        (["samplealex_55501_208490284_quiz.txt"], ["55501"]),
        (["IMG_20240305_143022.jpg"], ["?"]),
    ],
    ids=lambda value: value[0],
)
def test_the_roster_decides(paths, expected):
    assert owners(paths, {"55501": "Alex Sample", "20240305": "张三", "13800138000": "李四"}) == expected


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("Alex Sample_8823_assignsubmission_file/answers.txt", "Alex Sample"),
        ("示例大学-软件工程-2024001-张三/答案.txt", "张三"),
        ("张三_13800138000.txt", "张三"),
        ("微信图片_20240305143022.jpg", None),
    ],
)
def test_names_in_paths(path, name):
    assert [sheet.name for sheet in read([path])] == [name]


def test_a_platform_s_files_join_their_own_student():
    paths = ["samplealex_341_9001_q2.py", "examplerobin_342_9002_q3.py", "samplealex_341_9003_q3.py"]
    assert [sorted(sheet.answers) for sheet in read(paths)] == [["2", "3"], ["3"]]


@pytest.mark.parametrize("seed", range(30))
def test_any_class_is_told_from_its_dates_and_phones(seed):
    chance = random.Random(seed)
    first = chance.choice([2024001, 55501, 202401010101, 2024030101, 20240301])
    numbers = [str(first + at) for at in range(chance.randint(2, 12))]
    day = date(2025, 1, 1) + timedelta(chance.randrange(365))
    extras = [
        lambda: f"{day:%Y%m%d}",
        lambda: f"{day:%Y-%m-%d}",
        lambda: f"{day:%Y%m%d}14{chance.randint(10, 59)}30",
        lambda: f"13{chance.randrange(10**9):09}",
    ]
    order = chance.sample([None, *chance.sample(extras, 2)], 3)
    joint = chance.choice("_- /")
    paths = [joint.join(extra() if extra else number for extra in order) + ".txt" for number in numbers]
    assert [sheet.student_id for sheet in read(paths)] == numbers, paths


def test_the_command_says_what_it_is_unsure_of(tmp_path):
    for name in ("55501_88231457.txt", "20240305.txt"):
        (tmp_path / name).write_text("1. B")
    done = studyhall("grade", MORE / "one-choice.yaml", tmp_path, "--json")
    assert json_lines(done)[1]["student_id"] is None
    assert "55501_88231457.txt: It is not clear" in done.stderr
    assert "20240305" in done.stderr


def test_an_upload_is_matched_by_the_roster_and_an_unclear_sheet_is_held(no_encoder, school):
    for number in ("55501", "20240305", "20240306"):
        school.add(f"s{number}", number=number)
    exam = SatExam(school, [single("1", "types")], {"001": "B"})
    files = zip_of({"88231457_55501.txt": "1. B", "20240305_20240306.txt": "1. A"})
    taken = exam.call("POST", "/sheets", files={"files": ("class.zip", files)})
    assert (taken["matched"], taken["unmatched"]) == (1, ["20240305_20240306.txt"])
    assert "20240305, 20240306" in school.teacher.page(f"/exams/{exam.id}")
