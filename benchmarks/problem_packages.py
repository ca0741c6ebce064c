"""How problem packages import, and whether their programs get the verdicts that are recorded for them.

python benchmarks/problem_packages.py kattis DATA/problemtools/examples
python benchmarks/problem_packages.py comparisons DATA/problemtools/tests/default_validator_tests
python benchmarks/problem_packages.py fps DATA/freeproblemset/fps-examples
python benchmarks/problem_packages.py hydro DATA/hydro-tedukuri
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from studyhall.core.errors import Refused, Unavailable
from studyhall.exams.grading.code.checkers import checked
from studyhall.exams.grading.code.comparison import gives_expected
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.importing.found import FoundQuestion, assemble
from studyhall.exams.papers.importing.packages.fps import fps_items, read_fps
from studyhall.exams.papers.importing.packages.fps_code import code_in
from studyhall.exams.papers.importing.packages.hydro import read_hydro
from studyhall.exams.papers.importing.packages.kattis_programs import programs_in
from studyhall.exams.papers.importing.packages.problem import LANGUAGES
from studyhall.exams.papers.importing.packages.tree import PackageTree, natural
from studyhall.exams.papers.importing.reading import import_path
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Execution, Run, Sandbox

SANDBOX = Sandbox()
GRADER = CodeGrader(SANDBOX, Gateway(ModelSettings()))
FAULTS = {
    "wrong_answer": {"wrong_output"},
    "time_limit_exceeded": {"time_limit"},
    "run_time_error": {"crashed", "memory_limit"},
}


def has_verdict(verdict: str, draft: DraftMark) -> bool:
    if draft.score is None or verdict == "accepted":
        return draft.score == draft.max
    if verdict == "partially_accepted":
        return 0 < draft.score < draft.max
    told = {item.message.key.removeprefix("exams.code_") for item in draft.evidence}
    return draft.score < draft.max and bool(told & FAULTS[verdict])


def kattis(folder: Path) -> None:
    results: Counter[bool] = Counter()
    for package in sorted(path.parent for path in folder.glob("*/problem.yaml")):
        try:
            import_path(package)
        except Refused as refusal:
            print(f"{package.name}: refused. {refusal}")
            continue
        for verdict in ("accepted", "partially_accepted", *FAULTS):
            for program in programs_in(PackageTree.of_folder(package).at(f"submissions/{verdict}")):
                if program.language is None:
                    continue
                [question] = import_path(package, program.language).paper.questions
                assert isinstance(question, CodeQuestion)
                draft = GRADER.draft(question, program.as_answer())
                results[is_right := has_verdict(verdict, draft)] += 1
                review = ", for review" * draft.needs_review
                print(
                    f"{package.name}/{verdict}/{program.name}: {draft.score}{review}",
                    "" if is_right else "DIFFERS",
                )
    print(f"{results[True]} of {results.total()} programs get their verdict")


def comparisons(folder: Path) -> None:
    """Each case becomes a package with the same flags."""
    results: Counter[bool] = Counter()
    for case in sorted(path.parent for path in folder.glob("*/judge.ans")):
        flags = " ".join((case / "args.txt").read_text().split()) if (case / "args.txt").exists() else ""
        files = {
            "problem.yaml": f"validator_flags: {flags}".encode(),
            "problem_statement/problem.tex": b"Print it.",
            "data/secret/1.in": b"",
            "data/secret/1.ans": (case / "judge.ans").read_bytes(),
        }
        with tempfile.TemporaryDirectory() as package:
            for name, data in files.items():
                Path(package, name).parent.mkdir(parents=True, exist_ok=True)
                Path(package, name).write_bytes(data)
            try:
                [question] = import_path(Path(package)).paper.questions
            except Refused as refusal:
                print(f"{case.name}: refused. {refusal}")
                continue
        assert isinstance(question, CodeQuestion)
        printed = (case / "user.out").read_bytes().decode(errors="replace")
        accepted = accepts(question, [printed]) == [True]
        results[agrees := accepted == ((case / "expected_exit_code.txt").read_text().strip() == "42")] += 1
        if not agrees:
            print(f"{case.name}: DIFFERS")
    print(f"{results[True]} of {results.total()} cases agree")


def accepts(question: CodeQuestion, outputs: list[str]) -> list[bool]:
    execution = Execution(tuple(Run("finished", stdout=output) for output in outputs))
    runs = checked(SANDBOX, question, question.tests, execution).runs
    return [gives_expected(question, test, run) for test, run in zip(question.tests, runs, strict=True)]


def question_in(found: FoundQuestion) -> CodeQuestion:
    [question] = assemble(found.source, found.source, [found], []).paper.questions
    assert isinstance(question, CodeQuestion)
    return question


def imports(readers: Iterable[Callable[[], FoundQuestion]]) -> None:
    """A checker is tried on its tests' own expected outputs."""
    counts: Counter[str] = Counter()
    for read in readers:
        try:
            question = question_in(found := read())
        except Refused as refusal:
            counts[f"refused: {refusal.message.key}"] += 1
            continue
        counts.update({"imported", *(f"  with the note {note.cause}" for note in found.notes)})
        counts["  with a visible test"] += bool(question.visible_tests)
        counts["  with a hidden test"] += len(question.visible_tests) < len(question.tests)
        if question.checker:
            try:
                is_right = all(accepts(question, [test.output or "" for test in question.tests]))
            except Unavailable as error:
                is_right = False
                print(f"{found.source}: {error}")
            counts[f"  with a checker that {'accepts' if is_right else 'rejects'} its own answers"] += 1
    for what, count in sorted(counts.items(), key=lambda item: item[0].startswith(" ")):
        print(f"{count:5} {what}")


def fps(folder: Path, part: slice) -> None:
    items = [
        item for path in sorted(folder.glob("*.xml")) for item in fps_items(path.name, path.read_bytes())
    ][part]
    imports(partial(read_fps, item, None) for item in items)
    solved = [
        (item, name) for item in items for name in (*LANGUAGES, "sql") if name in code_in(item, "solution")
    ]
    passed = refused = 0
    for item, language in (sample := random.Random(0).sample(solved, min(len(solved), 40))):
        try:
            question = question_in(found := read_fps(item, language))
        except Refused:
            refused += 1
            continue
        draft = GRADER.draft(question, question.solution)
        passed += draft.score == draft.max
        if draft.score != draft.max:
            said = [draft.cause, *(one.message for one in draft.evidence)]
            print(f"{found.source} in {language}: {[one.render('en') for one in said if one]}")
    print(f"{passed} of {len(sample) - refused} solutions get full marks; {refused} are of refused problems")


def hydro(folder: Path, part: slice) -> None:
    packages = sorted(
        (path.parent for path in folder.glob("*/problem.yaml")), key=lambda it: natural(it.name)
    )
    imports(partial(read_hydro, PackageTree.of_folder(package), None) for package in packages[part])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=["kattis", "comparisons", "fps", "hydro"])
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--half", type=int, choices=[1, 2], help="every other problem, from the first or the second"
    )
    given = parser.parse_args()
    if given.set in ("fps", "hydro"):
        {"fps": fps, "hydro": hydro}[given.set](
            given.folder, slice(given.half - 1, None, 2) if given.half else slice(None)
        )
    else:
        {"kattis": kattis, "comparisons": comparisons}[given.set](given.folder)


if __name__ == "__main__":
    main()
