"""Runs statements here and on the real server, as written and with seeded slips, and counts disagreements.

python benchmarks/sql/dialects.py mysql SOCKET --slips 5
python benchmarks/sql/dialects.py postgres "host=FOLDER user=ME dbname=postgres" --slips 5
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from servers import RealServer
from tokens import changes_of_meaning, slip

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.results import compare_rows
from studyhall.sandbox import Sandbox
from studyhall.sql.catalog import Row
from studyhall.sql.failures import fault_of
from studyhall.sql.outcomes import RowSet, SqlOutcome
from studyhall.sql.running import SqlBench, SqlTask, SqlTrial
from studyhall.sql.scripts import prepare
from studyhall.sql.steps import SqlScript

HERE = Path(__file__).parent
TABLES = ("dept", "staff", "marks")


def on_server(server: RealServer, setup: str, text: str) -> tuple[list[list[Row]], list[list[Row]]] | str:
    """Its results and the tables afterwards, or the error."""
    is_query = text.startswith("SELECT")
    can_undo = not re.search("CREATE|ALTER|DROP|TRUNCATE|BEGIN|INSERT.*staff", text)
    server.run("BEGIN" * can_undo)
    try:
        return server.run(text), [] if is_query else server.tables(TABLES)
    except server.error as error:
        return str(error).split("\n")[0][:110]
    finally:
        server.run("ROLLBACK") if can_undo else server.start_afresh(setup)


def verdict(
    script: SqlScript, outcome: SqlOutcome, real: tuple[list[list[Row]], ...] | str, dialect: str
) -> str:
    fault = fault_of(outcome.failure, dialect) if outcome.failure else script.fault
    if isinstance(real, str):
        if fault:
            return "refused by both" if fault.is_sure else "refused there, review here"
        return "refused there, review here" if script.lax else "WRONG: refused there, run here"
    if fault:
        return f"WRONG: run there, refused here ({fault.kind})" if fault.is_sure else "run there, review here"
    rule = CellRule(is_mysql=dialect == "mysql", is_loose=False)
    results, tables = real
    is_same = len(results) == len(outcome.results) and all(
        (found := compare_rows(own, RowSet(own.columns, tuple(rows)), rule)) is None
        or found.kind == "order_by_luck"
        for own, rows in zip(outcome.results, results, strict=True)
    )
    is_same &= all(
        rule.same(outcome.state[name].rows.rows, rows) for name, rows in zip(TABLES, tables, strict=False)
    )
    if is_same:
        return "same rows, review here" if script.lax else "same rows"
    return "run there, review here" if script.inexact or script.lax else "WRONG: other rows"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialect", choices=["mysql", "postgres"])
    parser.add_argument("address")
    parser.add_argument("--slips", type=int, default=0, help="changed copies of each statement, of each sort")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    setup, written = (HERE / "school.sql").read_text(), (HERE / "statements.sql").read_text().splitlines()
    server, chance = RealServer(options.dialect, options.address), random.Random(options.seed)
    server.start_afresh(setup)
    bench = SqlBench(Sandbox(), options.dialect, prepare(setup, options.dialect, {}, is_setup=True))
    columns = sorted({name for shape in bench.setup.catalog.values() for name in shape.names})
    texts = written
    if options.slips:
        texts = []
        for one in (one for one in written if not isinstance(on_server(server, setup, one), str)):
            others = list(changes_of_meaning(one, columns, chance))
            texts += chance.sample(others, min(options.slips, len(others)))
            texts += [slip(one, chance) for _ in range(options.slips)]
    tally = Counter[str]()
    for start in range(0, len(texts), 200):
        part = texts[start : start + 200]
        scripts = [prepare(text, options.dialect, bench.setup.catalog) for text in part]
        tasks = [
            SqlTask(one, dumps=not text.startswith("SELECT")) for one, text in zip(scripts, part, strict=True)
        ]
        reports = bench.run([SqlTrial([task]) for task in tasks])
        for text, script, report in zip(part, scripts, reports, strict=True):
            real, [outcome] = on_server(server, setup, text), report.outcomes
            found = verdict(script, outcome, real, options.dialect)
            tally[found.partition(" (")[0]] += 1
            if found.startswith("WRONG") or (options.verbose and "review" in found):
                ours = (
                    outcome.failure.error
                    if outcome.failure
                    else script.fault or script.lax or [one.rows for one in outcome.results]
                )
                print(f"{found}: {text}\n    there {str(real)[:250]}\n    here {str(ours)[:250]}")
    print(len(texts), *sorted(tally.items()), sep="\n")


if __name__ == "__main__":
    main()
