"""Grades SQL-exercise's solutions, seeded changes of one token in them, and its alternative solutions.

python benchmarks/sql/exercises.py DATA/SQL-exercise/SQL_exercise_* --changes 6 [--mysql SOCKET]

A change alters the meaning if it runs, and gives another result than the solution on the exercise's data or
on one of 60 random databases. Those keep to the declared constraints alone, and owe nothing to the generator.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from servers import RealServer
from tokens import TOKEN, changes_of_meaning

from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.grading.sql.allowances import as_typed_by_a_teacher
from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.comparing import Comparer
from studyhall.exams.grading.sql.grader import SqlGrader
from studyhall.exams.grading.sql.reference import looking, run_solution
from studyhall.exams.grading.sql.results import compare_rows
from studyhall.exams.grading.sql.states import State
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.sandbox import Sandbox
from studyhall.sql.catalog import MOMENTS, NUMBERS, Cell, literal, quoted
from studyhall.sql.outcomes import RowSet
from studyhall.sql.running import SqlTask, SqlTrial
from studyhall.sql.scripts import prepare
from studyhall.sql.slips import run_together
from studyhall.sql.statements import split_script
from studyhall.sql.steps import SqlScript, SqlStep

DATABASES = 60
RULE = CellRule(is_mysql=True)


def solutions(folder: Path) -> Iterator[list[str]]:
    """For each task, the statements that are given for it."""
    text = next(folder.glob("*solution*.sql")).read_text(errors="replace")
    for task in re.split(r"(?m)^--\s*\d+\.\d+", text)[1:]:
        statements = split_script(as_typed_by_a_teacher(task.partition("\n")[2], "mysql"), ["mysql"]) or []
        yield [part.text for one in statements for part in run_together(one)]


def random_database(state: State, constants: list[str], chance: random.Random) -> SqlScript:
    numbers = [float(one) + step for one in constants if one[0].isdigit() for step in (-1, 0, 1)]
    texts = [one[1:-1].replace("%", mark) for one in constants if one[0] in "'\"" for mark in ("", "a")]
    is_fresh = chance.random() < 0.5
    statements = [f"DELETE FROM {quoted(name)}" for name in state] * is_fresh
    for name, table in state.items():
        for _ in range(chance.randint(1, 8)):
            cells = []
            for at, column in enumerate(table.shape.columns):
                pool: list[Cell] = [row[at] for row in table.rows.rows][:12]
                if column.type.family in NUMBERS:
                    pool += [*(round(one) for one in numbers), chance.randint(0, 300)]
                elif column.type.family == "text":
                    pool += [one[: column.type.size] for one in (*texts, f"{chance.randint(0, 99)}x")]
                elif column.type.family in MOMENTS and not pool:
                    pool += [f"{chance.randint(1990, 2025)}-0{chance.randint(1, 9)}-15" for _ in range(3)]
                    pool += [one for one in texts if re.fullmatch(r"\d{4}-\d\d-\d\d", one)]
                cells.append(literal(chance.choice(pool + [None] * (not column.is_required) or [None])))
            for link in (one for one in table.shape.references if one.parent in state):
                parent = state[link.parent]
                offset = f"{chance.randrange(1000)} % max(1, (SELECT count(*) FROM {quoted(link.parent)}))"
                for own, theirs in zip(link.columns, link.parent_columns or parent.shape.key, strict=True):
                    if cells[table.shape.names.index(own)] != "NULL":
                        picked = (
                            f"(SELECT {quoted(theirs)} FROM {quoted(link.parent)} LIMIT 1 OFFSET {offset})"
                        )
                        cells[table.shape.names.index(own)] = picked
            statements.append(f"INSERT INTO {quoted(name)} VALUES ({', '.join(cells)})")
    return SqlScript(tuple(SqlStep(None, (one,)) for one in statements))


def altering(sandbox: Sandbox, question: CodeQuestion, most: int, chance: random.Random) -> list[str]:
    runs = run_solution(sandbox, question)
    state, catalog = runs.expectations[0].before, runs.bench.setup.catalog
    words = {one.lower() for one in TOKEN.findall(question.solution)}
    columns = sorted(
        {column for name, table in state.items() if name in words for column in table.shape.names}
    )
    scripts = {
        one: prepare(one, "mysql", catalog) for one in changes_of_meaning(question.solution, columns, chance)
    }
    texts = [
        text for text, one in scripts.items() if not one.fault and len(one.lax) <= len(runs.solution.lax)
    ]
    texts = chance.sample(texts, min(most, len(texts)))
    constants = [
        one
        for text in (question.solution, *texts)
        for one in TOKEN.findall(text)
        if re.fullmatch(r"""[\d.]*\d|['"].+""", one)
    ]
    own = SqlTask(runs.solution)
    tasks = [
        replace(looking(catalog), dumps=runs.expectations[0].outcome.changes),
        own,
        replace(own, backwards=True),
    ]
    tasks += [SqlTask(scripts[one]) for one in texts]
    setups = [SqlScript(), *(random_database(state, sorted({*constants}), chance) for _ in range(DATABASES))]
    reports, found = runs.bench.run([SqlTrial(tasks, one, skips_failures=True) for one in setups]), set()
    broken = {text for text, one in zip(texts, reports[0].outcomes[3:], strict=True) if one.failure}
    for before, expected, backwards, *others in (report.outcomes for report in reports):
        if (
            expected.failure
            or backwards.failure
            or Comparer(RULE).difference(expected, backwards, before.state)
        ):
            continue
        for text, got in zip(texts, others, strict=True):
            difference = None if got.failure else Comparer(RULE).difference(expected, got, before.state)
            found |= {text} if difference and difference.is_sure else set()
    return [one for one in texts if one in found - broken]


def verdict(draft: DraftMark) -> str:
    return "review" if draft.needs_review else "passes" if draft.score == draft.max else "fails"


def graded(grader: SqlGrader, tested: CodeQuestion, changes: list[str]) -> Counter[str]:
    """Prints those that do not fail."""
    tally = Counter[str]()
    for text in changes:
        draft = grader.draft(tested, text, visible_only=False)
        adds_distinct = text.upper().count("DISTINCT") > tested.solution.upper().count("DISTINCT")
        tally[f"changes{' that add DISTINCT' * adds_distinct}, with generated data: {verdict(draft)}"] += 1
        tally["changes that fail on the exercise's data alone"] += any(
            one.outcome == "missed" and one.message.params.get("number") == 1 for one in draft.evidence
        )
        if verdict(draft) != "fails":
            print(
                "change",
                verdict(draft),
                *(" ".join(t.split()) for t in (text, tested.solution)),
                sep="\n    ",
            )
    return tally


def on_mysql(server: RealServer, sandbox: Sandbox, question: CodeQuestion, runs_here: bool) -> str:
    server.run("BEGIN")
    try:
        results = server.run(question.solution)
    except server.error:
        return "refused by MySQL"
    finally:
        is_definition = re.match("(?i)create|alter|drop", question.solution)
        server.start_afresh(question.setup) if is_definition else server.run("ROLLBACK")
    own = run_solution(sandbox, question).expectations[0].outcome.results if runs_here else ()
    found = [
        compare_rows(one, RowSet(one.columns, tuple(rows)), RULE)
        for one, rows in zip(own, results, strict=False)
    ]
    return "run by MySQL" + ", with other rows" * any(one and not one.passes for one in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--changes", type=int, default=6, help="for each task")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mysql", help="a socket, to learn which solutions MySQL itself accepts")
    options = parser.parse_args()
    sandbox, tally = Sandbox(), Counter[str]()
    grader, server = SqlGrader(sandbox), options.mysql and RealServer("mysql", options.mysql)
    for folder in (one for one in options.folders if any(one.glob("*schema.sql"))):
        setup = as_typed_by_a_teacher(next(folder.glob("*schema.sql")).read_text(errors="replace"), "mysql")
        if server:
            try:
                server.start_afresh(setup)
            except server.error as error:
                print(folder.name, "is left out, since MySQL refuses its schema:", error)
                continue
        for given in solutions(folder):
            questions = []
            for text in given:
                fields = {"id": "1", "text": "?", "points": 1, "language": "sql", "dialect": "mysql"}
                question = CodeQuestion(setup=setup, solution=text, **fields)
                found = verdict(grader.draft(question, text, visible_only=False))
                there = on_mysql(server, sandbox, question, found == "passes") if server else "given"
                tally[f"solutions {there}: {found}"] += 1
                questions += [question] * (found == "passes")
                if found != "passes" or "other" in there:
                    print(folder.name, there, found, " ".join(text.split())[:200])
            tested = [one.model_copy(update={"tests": grader.hidden_data(one).tests}) for one in questions]
            for one, other in permutations(range(len(questions)), 2):
                text = questions[other].solution
                if verdict(grader.draft(questions[one], text, visible_only=False)) == "passes":
                    found = verdict(grader.draft(tested[one], text, visible_only=False))
                    tally[f"alternatives that pass on the exercise's data, with generated data: {found}"] += 1
                    if found != "passes":
                        print(
                            "alternative",
                            found,
                            *(" ".join(t.split()) for t in (text, tested[one].solution)),
                            sep="\n    ",
                        )
            chance = random.Random(f"{options.seed} {given}")
            at = chance.randrange(len(questions)) if questions else None
            if at is not None:
                tally += graded(grader, tested[at], altering(sandbox, questions[at], options.changes, chance))
    print(*(f"{count:5} {name}" for name, count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
