"""The figures of docs/copying.md.

    python benchmarks/copying/measure.py irplag DATA/IR-Plag-Dataset --copydetect VENV/bin/python
    python benchmarks/copying/measure.py progpedia DATA/progpedia --copydetect VENV/bin/python
    python benchmarks/copying/measure.py cpack DATA/C-Pack-IPAs --parts 3 4 5
    python benchmarks/copying/measure.py refactory DATA/refactory/data
    python benchmarks/copying/measure.py speed DATA/C-Pack-IPAs --copydetect VENV/bin/python

`--parts` picks tasks, years or questions by number. VENV is any environment with copydetect.
"""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from disguises import disguised

from studyhall.documents import decode_text
from studyhall.exams.similarity.ranking import FLAGGED_FROM, compare_class
from studyhall.exams.similarity.task import SetTask

SEED = 0
COPYDETECT_SHOWS_ABOVE = 0.33
Programs = dict[str, str]


@dataclass
class Trial:
    """One comparison, and the pairs that it is judged on, each with whether it is a copy."""

    programs: Programs
    truth: dict[tuple[str, str], bool]
    base: list[str] = field(default_factory=list)


def read(path: Path) -> str:
    return decode_text(path.name, path.read_bytes())


def our_scores(programs: Programs, language: str, base: Sequence[str] = ()) -> dict[frozenset[str], float]:
    found = compare_class(programs, SetTask(language, tuple(base)))
    return {frozenset((pair.a, pair.b)): pair.score for pair in found.pairs}


def copydetect(python: str, trials: Sequence[Trial], suffix: str) -> list[dict]:
    jobs = [{"programs": list(one.programs.values()), "base": one.base, "suffix": suffix} for one in trials]
    command = [python, str(Path(__file__).with_name("rival.py"))]
    lines = "\n".join(map(json.dumps, jobs))
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def figures(scores: Sequence[float], truth: Sequence[bool], threshold: float) -> tuple[float, float, float]:
    flagged = [is_copy for score, is_copy in zip(scores, truth, strict=True) if score >= threshold]
    right = sum(flagged)
    return 2 * right / (len(flagged) + sum(truth)), right / max(len(flagged), 1), right / sum(truth)


def report(title: str, trials: Sequence[Trial], rival: str | None) -> None:
    truth = [is_copy for trial in trials for is_copy in trial.truth.values()]
    ours: list[float] = []
    for trial in trials:
        scores = our_scores(trial.programs, "java", trial.base)
        ours += [scores.get(frozenset(pair), 0) for pair in trial.truth]
    rows = {"studyhall": figures(ours, truth, FLAGGED_FROM), "flag everything": figures(ours, truth, 0)}
    if rival:
        theirs: list[float] = []
        for trial, result in zip(trials, copydetect(rival, trials, "java"), strict=True):
            at = {name: number for number, name in enumerate(trial.programs)}
            theirs += [result["scores"][at[a]][at[b]] for a, b in trial.truth]
        rows["copydetect"] = figures(theirs, truth, COPYDETECT_SHOWS_ABOVE)
        rows["copydetect at its best"] = max(figures(theirs, truth, cut / 100) for cut in range(1, 101))
    print(f"{title}: {sum(truth)} copied pairs of {len(truth)}")
    for name, (f1, precision, recall) in rows.items():
        print(f"  {name:24} F1 {f1:.3f}  precision {precision:.3f}  recall {recall:.3f}")


def irplag(data: Path, parts: Sequence[int], rival: str | None) -> None:
    rng = random.Random(SEED)
    whole, few, two = [], [], []

    def trial(programs: Programs, others: Sequence[str]) -> Trial:
        truth = {("original", name): name.startswith("plagiarized") for name in others}
        return Trial({name: programs[name] for name in ("original", *others)}, truth)

    for number in parts or range(1, 8):
        task = data / f"case-{number:02}"
        programs = {
            one.parent.relative_to(task).as_posix(): read(one) for one in sorted(task.rglob("*.java"))
        }
        copies = [name for name in programs if name.startswith("plagiarized")]
        honest = [name for name in programs if name.startswith("non-")]
        rng.shuffle(copies)
        whole.append(trial(programs, copies + honest))
        few += [trial(programs, copies[at : at + 3] + honest) for at in range(0, len(copies), 3)]
        two += [trial(programs, [name]) for name in copies + honest]
        report(f"Task {number}, whole", whole[-1:], None)
    report("A whole task at once", whole, rival)
    report("The original, three copies and the independent solutions", few, rival)
    report("The original and one other file", two, rival)


def progpedia(data: Path, parts: Sequence[int], rival: str | None) -> None:
    folders = sorted(one for one in (data / "ACCEPTED").iterdir() if one.is_dir())
    programs = {one.name: "\n".join(map(read, sorted(one.rglob("*.java")))) for one in folders}
    copied = {frozenset(line.split(";")[:2]) for line in read(data / "plagiarism.csv").split()}
    truth = {pair: frozenset(pair) in copied for pair in combinations(programs, 2)}
    base = [read(one) for one in sorted((data / "base").rglob("*.java"))]
    report("All pairs, with the starter", [Trial(programs, truth, base)], rival)
    report("All pairs, without it", [Trial(programs, truth)], rival)


def honest_classes(classes: Sequence[Programs], language: str) -> None:
    rng = random.Random(SEED)
    students = accused = small = alone = 0
    found: dict[bool, list[bool]] = {True: [], False: []}
    found_alone: list[bool] = []
    for programs in classes:
        result = compare_class(programs, SetTask(language))
        students += len(programs)
        accused += len({name for pair in result.pairs if pair.flagged for name in (pair.a, pair.b)})
        small += result.too_small
        for _ in range(10):
            two = {name: programs[name] for name in rng.sample(list(programs), 2)}
            alone += max(our_scores(two, language).values(), default=0) >= FLAGGED_FROM
        copies = {name: disguised(programs[name], language, rng) for name in rng.sample(list(programs), 4)}
        scores = our_scores(programs | {f"{name} copy": text for name, text in copies.items()}, language)
        for name, text in copies.items():
            found[result.too_small].append(scores.get(frozenset((name, f"{name} copy")), 0) >= FLAGGED_FROM)
            pair = our_scores({"a": programs[name], "b": text}, language)
            found_alone.append(max(pair.values(), default=0) >= FLAGGED_FROM)
    print(f"{len(classes)} classes, {small} too small to tell; {accused} of {students} programs flagged")
    print(f"Two programs of a class alone: {alone} of {10 * len(classes)} pairs flagged")
    for title, hits in (("too small", found[True]), ("others", found[False]), ("two alone", found_alone)):
        print(f"Disguised copies flagged, {title}: {sum(hits)} of {len(hits)}")


def cpack_classes(data: Path, years: Sequence[int]) -> Iterator[Programs]:
    """Each student's last attempt."""
    for year in years or range(1, 6):
        for task in sorted(data.glob(f"all_submissions/year-{year}/*/ex*")):
            attempts = {one.name: sorted(one.rglob("*.c")) for one in sorted(task.iterdir())}
            programs = {name: read(files[-1]) for name, files in attempts.items() if files}
            yield from [programs] if len(programs) >= 10 else []


def cpack(data: Path, parts: Sequence[int], rival: str | None) -> None:
    honest_classes(list(cpack_classes(data, parts)), "c")


def refactory(data: Path, parts: Sequence[int], rival: str | None) -> None:
    """The set names no students, so a sample may hold two attempts of one."""
    rng, classes = random.Random(SEED), []
    for number in parts or range(1, 6):
        files = sorted(data.glob(f"question_{number}/code/correct/*.py"))
        classes += [{one.name: read(one) for one in rng.sample(files, 30)} for _ in range(5)]
    honest_classes(classes, "python")


def speed(data: Path, parts: Sequence[int], rival: str | None) -> None:
    """Disguises of one task's programs, so that no two are the same text."""
    rng = random.Random(SEED)
    real = [read(one) for one in sorted(data.glob("all_submissions/*/lab04/ex06/**/*.c"))]
    made = [disguised(rng.choice(real), "c", rng) for _ in range(6000)]
    our_scores({"warm": made[0]}, "c")
    for count in (60, 600, 6000):
        programs = {str(number): text for number, text in enumerate(made[:count])}
        started = time.process_time()
        compare_class(programs, SetTask("c"))
        print(f"{count} programs: {time.process_time() - started:.2f} s of processor")
        if rival and count == 600:
            print(f"  copydetect: {copydetect(rival, [Trial(programs, {})], 'c')[0]['seconds']:.2f} s")


if __name__ == "__main__":
    measures = {one.__name__: one for one in (irplag, progpedia, cpack, refactory, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", type=int, nargs="+", default=[])
    parser.add_argument("--copydetect", metavar="PYTHON")
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data, arguments.parts, arguments.copydetect)
