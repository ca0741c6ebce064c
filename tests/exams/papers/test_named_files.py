"""Files that a paper names, and several files as one text."""

import random

import pytest

from studyhall.core.errors import Refused
from studyhall.exams.papers.loading import load_paper, paper_from_data
from studyhall.exams.papers.program_files import file_bytes, files_in, joined_files
from studyhall.exams.papers.writing import write_paper
from tests.support.files import zip_of

HEAD = "questions:\n- type: code\n  language: python\n  text: Add.\n  points: 1\n"
PAPER = (
    HEAD
    + """\
  solution: key/add.py
  test_files: [test_add.py]
  files: [{name: data.txt, path: key\\data.txt}, ./logo.bin, {name: inline.txt, text: hello}]
  checker: check.cpp
  tests: [{input_file: 1.in, output_file: 1.out}]
"""
)
FILES = {
    "paper.yaml": PAPER.encode(),
    "key/add.py": b"def add(a, b):\r\n    return a + b\r\n",
    "test_add.py": b"\xef\xbb\xbffrom add import add\n",
    "key/data.txt": "姓名，成绩都写在这个文件里面\n".encode("gbk"),
    "logo.bin": bytes(range(256)),
    "check.cpp": b"int main() {}\n",
    "1.in": b"1 2\r\n",
    "1.out": b"",
}


def test_a_folder_and_a_zip_give_the_same_paper(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    paper = load_paper("paper.yaml", FILES["paper.yaml"], tmp_path)
    [question] = paper.questions
    assert question.solution == "def add(a, b):\n    return a + b\n"
    assert question.test_files == {"test_add.py": "from add import add\n"}
    assert {name: file_bytes(text) for name, text in question.files.items()} == {
        "data.txt": "姓名，成绩都写在这个文件里面\n".encode(),
        "logo.bin": bytes(range(256)),
        "inline.txt": b"hello",
    }
    assert (question.checker.language, question.checker.source) == ("cpp", "int main() {}\n")
    assert (question.tests[0].input, question.tests[0].output) == ("1 2\n", "")
    assert load_paper("week 3.zip", zip_of({f"week 3/{name}": data for name, data in FILES.items()})) == paper


@pytest.mark.parametrize("path", ["absent.py", "../secret.py", "link.py"])
def test_only_files_below_the_paper_are_read(tmp_path, path):
    (tmp_path / "secret.py").write_text("x = 1")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/link.py").symlink_to(tmp_path / "secret.py")
    with pytest.raises(Refused) as refusal:
        load_paper("p.yaml", f"{HEAD}  files: [{path}]".encode(), tmp_path / "paper")
    assert refusal.value.message.key == "exams.paper_file_missing"


def test_an_upload_without_its_files_is_told_to_come_as_a_zip():
    with pytest.raises(Refused) as refusal:
        load_paper("p.yaml", PAPER.encode())
    assert "Zip the paper" in refusal.value.message.render("en")


def test_a_wrong_choice_is_told_the_right_ones():
    with pytest.raises(Refused) as refusal:
        load_paper("p.yaml", f"{HEAD}  compare: words".encode())
    assert "lines, tokens, exact" in refusal.value.message.render("en")


def test_much_data_is_written_beside_the_paper_and_read_back_the_same(tmp_path):
    tests = [{"input": "数\n" * 1_100_000, "output": "a\r\n" * 30_000}, {"input": "1", "output": "1"}]
    question = {"type": "code", "language": "c", "text": "Count.", "points": 1, "tests": tests}
    paper = paper_from_data("p", {"title": "T", "questions": [question]})
    write_paper(paper, tmp_path / "out/p.yaml")
    written = (tmp_path / "out/p.yaml").read_bytes()
    assert len(written) < 200_000
    assert load_paper("p.yaml", written, tmp_path / "out") == paper


def test_any_files_come_back_from_their_one_text():
    draw = random.Random(1)
    parts = ["\n", "\r\n", "==> a.py <==", "===> b/c.py <==", "=", "x = 1", "", " ", "中"]
    for _ in range(2000):
        names = draw.sample(["a.py", "b/c.py", "my file.txt", "类.java"], draw.randint(1, 4))
        files = {name: "".join(draw.choices(parts, k=draw.randint(0, 6))) for name in names}
        assert files_in(joined_files(files)) == files
    assert files_in("print(1)\n==> a.py <==\n") == {}
