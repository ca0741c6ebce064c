"""Grades exercism's exercises by their own test files: the example gets full marks, and the stub must not.

python benchmarks/exercism.py python DATA/exercism-python/exercises
python benchmarks/exercism.py java DATA/exercism-java/exercises --sample 60
"""

import argparse
import json
import random
import resource
from pathlib import Path

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import joined_files
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox


def read_exercise(folder, language):
    """The question, which has neither a starter nor a solution to lean on; the example; and the stub."""
    listed = json.loads((folder / ".meta/config.json").read_text(encoding="utf-8"))["files"]

    def texts(paths):
        return {name_of(folder / path): (folder / path).read_text(encoding="utf-8") for path in paths}

    stub, tests = texts(listed["solution"]), texts(listed["test"])
    if language == "python":
        example = dict(zip(stub, texts(listed.get("example") or listed["exemplar"]).values(), strict=False))
        beside = folder.glob("*.py")
    else:  # as exercism builds it: the example's files take the place of the stub's
        example = stub | texts((folder / ".meta/src/reference/java").rglob("*.java"))
        beside = (folder / "src").rglob("*.java")
    files = {name: text for name, text in texts(beside).items() if name not in stub and name not in tests}
    question = CodeQuestion(
        id="1", text=folder.name, language=language, points=100, test_files=tests, files=files
    )
    return question, as_answer(example), as_answer(stub)


def name_of(path):
    """A Java file keeps the folders of its package."""
    return path.as_posix().rpartition("/java/")[2] if path.suffix == ".java" else path.name


def as_answer(files):
    return joined_files(files) if len(files) > 1 else next(iter(files.values()))


def outcome(draft):
    words = [draft.cause.render("en")] if draft.cause else []
    words += [f"{item.message.render('en')} {item.detail}".strip() for item in draft.evidence]
    return {
        "score": None if draft.score is None else float(draft.score),
        "review": draft.needs_review,
        "words": words,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["python", "java"])
    parser.add_argument("exercises", type=Path)
    parser.add_argument("--sample", type=int)
    parser.add_argument("--seed", type=int, default=16)
    parser.add_argument("--only", nargs="+", help="the names of exercises")
    parser.add_argument("--details", type=Path, help="a file for what was said of each")
    options = parser.parse_args()
    folders = sorted(path.parent.parent for path in options.exercises.glob("*/*/.meta/config.json"))
    if options.sample:
        folders = random.Random(options.seed).sample(folders, options.sample)
    folders = [folder for folder in folders if not options.only or folder.name in options.only]

    grader = CodeGrader(Sandbox(), Gateway(ModelSettings()))
    results = {}
    for folder in folders:
        question, *answers = read_exercise(folder, options.language)
        example, stub = (outcome(grader.draft(question, answer)) for answer in answers)
        is_right = example["score"] == 100 and stub["score"] != 100
        results[folder.name] = {"right": is_right, "example": example, "stub": stub}
        if not is_right:
            print(f"{folder.name}: example {example['score']}, stub {stub['score']}", flush=True)
        if options.details:
            options.details.write_text(json.dumps(results, indent=1), encoding="utf-8")

    right = sum(one["right"] for one in results.values())
    print(
        f"{right} of {len(results)} ({right / len(results):.1%}): full marks for the example and not the stub"
    )
    for name in ("example", "stub"):
        print(f"{name}s sent to review: {sum(one[name]['review'] for one in results.values())}")
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(one.ru_utime + one.ru_stime for one in used)
    print(f"processor seconds for each exercise: {seconds / len(results):.2f}")


if __name__ == "__main__":
    main()
