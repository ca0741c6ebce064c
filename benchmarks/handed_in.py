"""How often real code, handed in as students do, is read whole and with no doubt. Nothing is run.

python benchmarks/handed_in.py queries DATA/FOLDER-OF-SQL-FILES
python benchmarks/handed_in.py python DATA/exercism-python/exercises
python benchmarks/handed_in.py java DATA/exercism-java/exercises
"""

import argparse
import csv
import io
import json
import random
import re
from collections import Counter
from pathlib import Path

from studyhall.documents import Entry, collect
from studyhall.exams.papers.loading import paper_from_data
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.sheets.reading import read_sheets
from studyhall.exams.sheets.schema import Sheet

QUESTIONS = 5


def outcome(paper, entries, wanted, texts_of):
    """For each question: `right`, `doubted` if it has a cause for review, or else `WRONG`."""
    sheets = list(read_sheets(paper, entries))
    for question, texts in zip(paper.questions, wanted, strict=True):
        if len(sheets) != 1 or not isinstance(sheets[0], Sheet):
            yield "doubted", [getattr(one, "source", None) or one.render("en") for one in sheets]
            continue
        answer = sheets[0].answer(question.id)
        causes = [one.render("en") for one in (*answer.doubts, *answer.cautions, *answer.repairs)]
        yield "doubted" if causes else "right" if texts_of(answer.text) == texts else "WRONG", causes


def code_words(query):
    return re.sub(r"(?s:/\*.*?\*/)|(?:--|#).*", "", query).split()


def sheets_of(queries):
    table = io.StringIO()
    csv.writer(table).writerows([["student_id", *range(1, QUESTIONS + 1)], ["2024001", *queries]])

    def under(form):
        return "\n\n".join(form.format(number, query) for number, query in enumerate(queries, 1))

    return {
        "class.csv": table.getvalue(),
        "2024001.sql": under("-- {}.\n{}"),
        "2024001.txt": under("{}.\n{}"),
        "2024001.md": under("## Question {}\n```sql\n{}\n```"),
    }


def queries(folder):
    paths = sorted(folder.rglob("*.sql"))
    random.Random(16).shuffle(paths)
    question = {"type": "code", "language": "sql", "solution": "SELECT 1", "points": 1}
    paper = paper_from_data("paper", [question | {"text": f"Task {letter}."} for letter in "ABCDE"])
    for start in range(0, len(paths) - QUESTIONS + 1, QUESTIONS):
        some = paths[start : start + QUESTIONS]
        texts = [path.read_text(encoding="utf-8").strip() for path in some]
        for name, sheet in sheets_of(texts).items():
            found = outcome(paper, [Entry(name, sheet.encode)], list(map(code_words, texts)), code_words)
            yield from ((Path(name).suffix, path, *one) for path, one in zip(some, found, strict=True))


def exercises(folder, language):
    """The exercise's whole folder with its README, and with the example where the stub was."""
    for config in sorted(folder.glob("*/*/.meta/config.json")):
        home, listed = config.parent.parent, json.loads(config.read_text(encoding="utf-8"))["files"]
        files = {entry.path: entry.read() for entry in collect([home])}
        given = {name: files[name].decode() for name in files if name.endswith((".py", ".java"))}
        tests = {name: given.pop(name) for name in listed["test"]}
        stubs = {name: given.pop(name) for name in listed["solution"]}
        if language == "python":
            own = dict(zip(stubs, listed.get("example") or listed["exemplar"], strict=False))
        else:
            examples = (config.parent / "src/reference/java").rglob("*.java")
            own = {name: name for name in stubs} | {f"src/main/java/{one.name}": one for one in examples}
        own = {name: (home / path).read_bytes() for name, path in own.items() if name not in given}
        files |= own | {"README.md": (home / ".docs/instructions.md").read_bytes()}
        question = {"type": "code", "language": language, "text": "Solve it.", "points": 1}
        paper = paper_from_data("paper", [question | {"test_files": tests, "files": given}])
        entries = [Entry(f"2024001/{name}", lambda data=data: data) for name, data in sorted(files.items())]
        wanted = sorted(data.decode().split() for data in own.values())
        [found] = outcome(paper, entries, [wanted], file_words)
        yield language, home, *found


def file_words(answer):
    return sorted(text.split() for text in files_in(answer).values() or [answer])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["queries", "python", "java"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--details", action="store_true", help="name each that was not read rightly")
    options = parser.parse_args()
    is_sql, tally = options.kind == "queries", Counter()
    for form, path, result, causes in (
        queries(options.folder) if is_sql else exercises(options.folder, options.kind)
    ):
        tally[form, result] += 1
        if options.details and result != "right":
            print(result, form, path, causes)
    for form in dict.fromkeys(form for form, _ in tally):
        print(
            form, *(f"{result} {tally[form, result]}" for result in ("right", "doubted", "WRONG")), sep="  "
        )


if __name__ == "__main__":
    main()
