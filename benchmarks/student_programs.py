"""Grades real students' programs, and compares pass or fail with the data set's own verdict.

    python benchmarks/student_programs.py refactory DATA/refactory/data --sample 1000 --baseline
    python benchmarks/student_programs.py cpack DATA/C-Pack-IPAs --sample 1000

`--baseline` also times the plain way: a new sandbox for every test, one after another.
"""

import argparse
import asyncio
import random
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.llm import Caller, Gateway, ModelSettings
from studyhall.sandbox import Case, Program, Sandbox

SEED = 0
REFACTORY_BAN = "not allowed to use sort and sorted"
CPACK_FLAGS = ("-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic")


@dataclass(frozen=True)
class Submission:
    question: CodeQuestion
    path: Path
    passes: bool


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")


def refactory(data: Path) -> Iterator[Submission]:
    for task in sorted(data.glob("question_*")):
        tests = [
            CodeTest(call=read(call), expect=read(call.with_name(call.name.replace("input", "output"))))
            for call in sorted(task.glob("ans/input_*"))
        ]
        setup = "".join(map(read, task.glob("code/global.py")))
        forbidden = ("sort", "sorted") if REFACTORY_BAN in read(task / "description.txt") else ()
        question = CodeQuestion(
            id=task.name, text="-", points=1, language="python", tests=tests, setup=setup, forbidden=forbidden
        )
        for verdict in ("correct", "wrong"):
            for path in sorted(task.glob(f"code/{verdict}/*.py")):
                yield Submission(question, path, verdict == "correct")


def cpack(data: Path) -> Iterator[Submission]:
    """Compared exactly, since the course failed programs on presentation alone."""
    for task in sorted(data.glob("tests/lab*/ex*")):
        name = f"{task.parent.name}/{task.name}"
        tests = [
            CodeTest(input=read(given), output=read(given.with_suffix(".out")))
            for given in sorted(task.glob("*.in"))
        ]
        question = CodeQuestion(
            id=name,
            text="-",
            points=1,
            language="c",
            tests=tests,
            compare="exact",
            compiler_flags=CPACK_FLAGS,
        )
        for path in sorted(data.glob(f"all_submissions/*/{name}/*/*/*.c")):
            record = read(path.with_suffix(".md"))
            yield Submission(question, path, "#incorrect=0" in record and "Accepted" in record)


async def grade(sandbox: Sandbox, submissions: list[Submission]) -> dict[str, DraftMark]:
    grader = CodeGrader(sandbox, Gateway(ModelSettings(llm_base_url=None)))
    questions = {submission.question.id: submission.question for submission in submissions}
    classes: dict[str, dict[str, str]] = defaultdict(dict)
    for submission in submissions:
        classes[submission.question.id][str(submission.path)] = read(submission.path)
    drafts: dict[str, DraftMark] = {}
    for name, sources in classes.items():
        drafts |= await grader.draft_all(questions[name], sources, Caller(agent="benchmark"))
    return drafts


def one_sandbox_per_test(sandbox: Sandbox, submissions: list[Submission]) -> None:
    for submission in submissions:
        question = submission.question
        program = Program(question.language, read(submission.path), question.setup, question.compiler_flags)
        for test in question.tests:
            sandbox.run(program, [Case(test.input, test.call)])


def timed(name: str, work: Callable[[], object]) -> float:
    def processor_seconds() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    started, used = time.monotonic(), processor_seconds()
    work()
    seconds = time.monotonic() - started
    print(f"{name}: {seconds:.1f} s, {processor_seconds() - used:.1f} processor seconds", flush=True)
    return seconds


def report(submissions: list[Submission], drafts: dict[str, DraftMark], data: Path) -> None:
    agreed = 0
    for submission in submissions:
        draft = drafts[str(submission.path)]
        if draft.score is not None and (draft.score == draft.max) == submission.passes:
            agreed += 1
            continue
        last = draft.evidence[-1] if draft.evidence else None
        finding = draft.cause.render("en") if draft.cause else last.message.render("en")
        recorded = "pass" if submission.passes else "fail"
        print(f"{submission.path.relative_to(data)}: recorded {recorded}; {finding}")
    print(f"agreement: {agreed} of {len(submissions)} ({agreed / len(submissions):.2%})", flush=True)
    failing = [draft for draft in drafts.values() if draft.score != draft.max]
    causes = Counter((one.cause or one.evidence[0].message).key for one in failing if one.needs_review)
    print(f"to review: {causes.total()} of the {len(failing)} that lost marks; {dict(causes)}", flush=True)


def main() -> None:
    sets = {"refactory": refactory, "cpack": cpack}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sets)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, help="grade a seeded sample of this many programs")
    parser.add_argument("--baseline", action="store_true")
    options = parser.parse_args()

    submissions = list(sets[options.set](options.data))
    if options.sample:
        submissions = random.Random(SEED).sample(submissions, options.sample)
    sandbox = Sandbox()
    sandbox.engine()
    drafts: dict[str, DraftMark] = {}
    ours = timed("studyhall", lambda: drafts.update(asyncio.run(grade(sandbox, submissions))))
    report(submissions, drafts, options.data)
    if options.baseline:
        plain = timed("one sandbox per test", lambda: one_sandbox_per_test(sandbox, submissions))
        print(f"speed-up: {plain / ours:.1f}")


if __name__ == "__main__":
    main()
