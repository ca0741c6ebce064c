"""Imports question banks, and runs each code question's own solution against its imported tests.

    python benchmarks/question_banks.py DATA/moodle-qtype_coderunner/samples
    python benchmarks/question_banks.py DATA/lazy-pta/data/pta/java --pattern '*PROGRAMMING-qa.md'

Each file is imported alone. Every code question that does not pass is listed with its causes.
"""

import argparse
from collections import Counter
from pathlib import Path

from studyhall.core.errors import Refused
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.kinds.code import CodeQuestion, code_questions
from studyhall.exams.papers.importing.reading import import_paper
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox


def outcome_of(grader: CodeGrader, question: CodeQuestion) -> tuple[str, str]:
    if not question.has_key:
        return "no tests", ""
    if not question.solution.strip():
        return "no solution", ""
    draft = grader.draft(question, question.solution)
    if draft.score == question.points:
        return "passes", ""
    said = (one.message.render("en") for one in draft.evidence if one.outcome != "met" and one.message)
    return "fails", next(said, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--pattern", default="*.xml")
    arguments = parser.parse_args()
    grader = CodeGrader(Sandbox(), Gateway(ModelSettings(llm_base_url=None)))
    counts: Counter[tuple[str, bool]] = Counter()
    for path in (path for folder in arguments.folders for path in sorted(folder.rglob(arguments.pattern))):
        try:
            imported = import_paper(path.name, path.read_bytes())
        except Refused as refusal:
            print(refusal.message.render("en"))
            continue
        for question in code_questions(imported.paper.questions).values():
            outcome, detail = outcome_of(grader, question)
            counts[outcome, bool(question.to_check)] += 1
            if outcome != "passes":
                own = (note for note in imported.notes if note.question == question.id)
                causes = [f"{note.cause}: {note.excerpt[:60]!r}" for note in own]
                print(f"{path.name} {question.id}: {outcome}", detail[:150], *causes, sep="; ")
    print(f"\n{counts.total()} code questions")
    for outcome in ("passes", "fails", "no solution", "no tests"):
        held = counts[outcome, True]
        print(f"{outcome}: {counts[outcome, False] + held}, of which {held} are held for a check")


if __name__ == "__main__":
    main()
