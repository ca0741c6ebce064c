"""Generates data for a seeded sample of papers' MySQL questions, and grades changes as exercises.py does.

python benchmarks/sql/papers.py PAPER.yaml... --questions 70
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from exercises import altering, graded, verdict

from studyhall.exams.grading.sql.grader import SqlGrader
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.loading import load_paper
from studyhall.sandbox import Sandbox


def sample(papers: list[Path], grader: SqlGrader, most: int, seed: int) -> list[CodeQuestion]:
    """Of the questions whose solution passes, each solution once."""
    questions = {
        "".join(one.solution.lower().split()): one
        for paper in sorted(papers)
        for one in load_paper(paper.name, paper.read_bytes()).questions
        if isinstance(one, CodeQuestion) and one.language == "sql" and one.has_key and one.dialect == "mysql"
    }
    found: list[CodeQuestion] = []
    for one in random.Random(seed).sample(list(questions.values()), len(questions)):
        if len(found) < most and verdict(grader.draft(one, one.solution, visible_only=False)) == "passes":
            found.append(one)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, nargs="+")
    parser.add_argument("--questions", type=int, default=70)
    parser.add_argument("--changes", type=int, default=6, help="for each question")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sandbox, tally, seconds = Sandbox(), Counter[str](), []
    grader = SqlGrader(sandbox)
    for question in sample(options.papers, grader, options.questions, options.seed):
        start = time.perf_counter()
        tests = grader.hidden_data(question).tests
        seconds.append(time.perf_counter() - start)
        tested = question.model_copy(update={"tests": (*question.tests, *tests)})
        chance = random.Random(f"{options.seed} {question.solution}")
        tally += graded(grader, tested, altering(sandbox, question, options.changes, chance))
        tally["questions" if "INSERT" in question.setup.upper() else "questions whose tables are empty"] += 1
    print(*(f"{count:5} {name}" for name, count in sorted(tally.items())), sep="\n")
    print(f"seconds to generate: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main()
