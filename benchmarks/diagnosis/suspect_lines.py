"""How often a faulty line is among the three that `studyhall hint` names, and what a hint costs.

    python benchmarks/diagnosis/suspect_lines.py cpack DATA/C-Pack-IPAs
    python benchmarks/diagnosis/suspect_lines.py socratic DATA/socratic-debugging-benchmark --part held-out

C-Pack's even exercises and Socratic Debugging's odd problems were held out while the method was made.
"""

import argparse
import ast
import math
import random
import re
import resource
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox

Result = TypeVar("Result")
CPACK_FLAGS = ("-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic")


@dataclass(frozen=True)
class Bug:
    name: str
    question: CodeQuestion
    source: str
    faulty: set[int]
    is_held_out: bool


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")


def cpack(data: Path, *, several: bool = False) -> Iterator[Bug]:
    """Compared exactly and compiled as the course did. A missing statement's line is where it would go."""
    for info in sorted(data.glob("semantically_incorrect_submissions/**/info.md")):
        listed = re.search(r"faulty_lines: *\[([\d, ]+)\]", read(info))
        if not listed or ("," in listed[1]) != several:
            continue
        lab, exercise, name = info.parts[-4:-1]
        tests = [
            CodeTest(input=read(given), output=read(given.with_suffix(".out")))
            for given in sorted(data.glob(f"tests/{lab}/{exercise}/*.in"))
        ]
        question = CodeQuestion(
            id="1", text="-", points=1, language="c", tests=tests, compare="exact", compiler_flags=CPACK_FLAGS
        )
        faulty = set(map(int, listed[1].split(",")))
        source = read(info.with_name(f"{name}.c"))
        yield Bug(f"{info.parts[-5]}/{lab}/{name}", question, source, faulty, int(exercise[2:]) % 2 == 0)


def socratic(data: Path) -> Iterator[Bug]:
    """The faulty lines are those that the fixes name, or else those that the description does."""
    for path in sorted(data.glob("**/v2_sigcse/final_dataset/*_socratic_dialogue.txt")):
        text = read(path).replace("\r\n", "\n")
        numbered = re.findall(r"^\d+\. ?(.*)", section(text, "bug_code"), re.M)
        faulty = named_lines(section(text, "bug_fixes")) or named_lines(section(text, "bug_desc"))
        tests = list(assertions(section(text, "unit_tests")))
        question = CodeQuestion(id="1", text="-", points=1, language="python", tests=tests)
        yield Bug(
            path.stem, question, "\n".join(numbered) + "\n", faulty, int(path.name.split("_")[0]) % 2 == 1
        )


def refactory(data: Path) -> Iterator[Bug]:
    """It names no faulty lines, so it shows only the cost, and how often a hint has a reason."""
    for task in sorted(data.glob("question_*")):
        tests = [
            CodeTest(call=read(call), expect=read(call.with_name(call.name.replace("input", "output"))))
            for call in sorted(task.glob("ans/input_*"))
        ]
        setup = "".join(map(read, task.glob("code/global.py")))
        question = CodeQuestion(id="1", text="-", points=1, language="python", tests=tests, setup=setup)
        for path in sorted(task.glob("code/wrong/*.py")):
            yield Bug(path.stem, question, read(path), set(), False)


def section(text: str, name: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip("\n")


def named_lines(text: str) -> set[int]:
    lists = re.findall(r"\blines? ((?:\d+(?:,? and |, ?| to |-)?)+)", text, re.I)
    return {int(number) for listed in lists for number in re.findall(r"\d+", listed)}


def assertions(code: str) -> Iterator[CodeTest]:
    """A test for each `assert`. If other statements stand between them, each test runs all before it."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        yield from (CodeTest(code=line.strip(), output="") for line in code.split("\n") if "assert" in line)
        return
    has_state = not all(isinstance(one, ast.Assert) for one in statements)
    for at, one in enumerate(statements):
        if isinstance(one, ast.Assert) or at == len(statements) - 1:
            yield (
                as_call(one)
                if not has_state and as_call(one)
                else CodeTest(
                    code="\n".join(map(ast.unparse, statements[0 if has_state else at : at + 1])), output=""
                )
            )


def as_call(statement: ast.stmt) -> CodeTest | None:
    match statement:
        case ast.Assert(test=ast.Compare(left=call, ops=[ast.Eq()], comparators=[value])):
            try:
                return CodeTest(call=ast.unparse(call), expect=repr(ast.literal_eval(value)))
            except ValueError:
                return None
    return None


def costed(work: Callable[[], Result]) -> tuple[Result, float]:
    def processor_seconds() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before = processor_seconds()
    return work(), processor_seconds() - before


def by_chance(bug: Bug) -> float:
    """That three lines drawn from those with code on them hold a faulty one."""
    lines = {at for at, line in enumerate(bug.source.split("\n"), 1) if line.strip()}
    drawn = min(3, len(lines))
    return 1 - math.comb(len(lines - bug.faulty), drawn) / math.comb(len(lines), drawn)


def main() -> None:
    sets = {"cpack": cpack, "cpack-several": partial(cpack, several=True), "socratic": socratic}
    sets |= {"refactory": refactory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sets)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["all", "development", "held-out"], default="all")
    parser.add_argument("--sample", type=int, help="a seeded sample of this many programs")
    options = parser.parse_args()
    unwanted = {"development": True, "held-out": False}.get(options.part)
    bugs = [bug for bug in sets[options.set](options.data) if bug.is_held_out != unwanted]
    bugs = random.Random(0).sample(bugs, options.sample) if options.sample else bugs

    grader = CodeGrader(Sandbox(), Gateway(ModelSettings(llm_base_url=None)))
    grader.hinter.hint(bugs[0].question, bugs[0].question.tests, bugs[0].source)  # imports, and trial builds
    counts: dict[str | None, Counter[str]] = {}
    costs = []
    for bug in bugs:
        if not bug.source.strip():
            print(f"{bug.name}: the set has no program for it, which counts as a miss")
            continue
        _, grading = costed(partial(grader.draft, bug.question, bug.source))
        hint, hinting = costed(partial(grader.hinter.hint, bug.question, bug.question.tests, bug.source))
        costs.append((hinting / grading, hinting, grading))
        is_found = bool(bug.faulty & set(hint.lines))
        tally = Counter(programs=1, first=len(bug.faulty & set(hint.lines[:1])), three=int(is_found))
        for key in ("all", hint.basis if hint.is_failing else "passes its tests"):
            counts[key] = counts.get(key, Counter()) + tally
        if not is_found and options.set != "refactory":
            print(f"{bug.name}: {sorted(bug.faulty)}, but {list(hint.lines)} by {hint.basis}", flush=True)
    for key, count in counts.items():
        print(f"{key}: of {count['programs']}, first {count['first']}, among three {count['three']}")
    print(f"among three: {counts['all']['three'] / len(bugs):.1%}")
    print(f"by chance: {statistics.mean(map(by_chance, bugs)):.1%}")
    ratios, hints, grades = zip(*costs, strict=True)
    print(f"processor seconds each: hint {statistics.mean(hints):.2f}, grading {statistics.mean(grades):.3f}")
    print(f"times grading: {sum(hints) / sum(grades):.1f} in all, at most {max(ratios):.1f}")


if __name__ == "__main__":
    main()
