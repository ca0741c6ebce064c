import csv
import shutil

import yaml

from studyhall.exams.similarity.loose_files import loose_programs
from tests.support.commands import json_lines, studyhall
from tests.support.copying import DISGUISED, ORIGINAL, unrelated


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


def test_files_of_one_name_in_any_encoding(tmp_path):
    a = write(tmp_path / "a" / "main.py", ORIGINAL, "utf-16")
    b = write(tmp_path / "b" / "main.py", DISGUISED, "gbk")
    done = studyhall("similar", a, b, tmp_path / "missing.py", "--json", status=1)
    assert json_lines(done) == [{"a": a.as_posix(), "b": b.as_posix(), "score": 1.0, "flagged": True}]
    assert "missing.py" in done.stderr
    done = studyhall("similar", a, b, "--base", write(tmp_path / "starter.py", ORIGINAL))
    assert "too small to tell" in done.stdout


def test_a_folder_is_a_program_unless_it_holds_the_class(tmp_path):
    for name in ("ann/src/main.py", "ann/util.py", "ann/notes.txt", "bo.py", "late/1/a.py", "late/2/a.py"):
        write(tmp_path / "hw" / "week1" / name, "print(1)")
    write(tmp_path / "hw" / "README.md", "Homework")
    zipped = tmp_path / shutil.make_archive(tmp_path / "all", "zip", tmp_path / "hw")
    students = sorted((tmp_path / "hw" / "week1").iterdir())
    for paths in ([tmp_path / "hw"], [zipped], students):
        programs = loose_programs(paths)
        assert [program.name for program in programs] == ["ann", "bo.py", "late/1", "late/2"]
        language, text = programs[0].read(None)
        assert (language, text.count("print(1)")) == ("python", 2)


def test_a_paper_and_its_sheets(tmp_path):
    questions = [
        {"id": id, "type": "code", "language": "python", "text": "Write it.", "points": 1} for id in "12"
    ]
    paper = write(tmp_path / "paper.yaml", yaml.safe_dump({"title": "Quiz", "questions": questions}))
    answers = {"2024001": ORIGINAL, "2024002": unrelated(1), "2024003": DISGUISED}
    with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows(
            [["student_id", "1", "2"], *([k, "print(1)", v] for k, v in answers.items())]
        )
    done = studyhall("similar", paper, tmp_path / "class.csv", "--json")
    assert json_lines(done) == [{"a": "2024001", "b": "2024003", "score": 1.0, "flagged": True, "id": "2"}]
    assert "too small to tell" in done.stderr
