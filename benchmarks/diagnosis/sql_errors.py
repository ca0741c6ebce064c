"""The SQL examiner against a real MySQL, on published solutions as they are and with one token changed.

python benchmarks/diagnosis/sql_errors.py DATA/SQL-exercise/SQL_exercise_0[4-8] --client "mysql -u root"
python benchmarks/diagnosis/sql_errors.py DATA/LeetCode-Solutions/MySQL

Without a client it lists the findings in files that are taken to be correct. With one, it drops and makes the
database `studyhall_benchmark`, on a server that has `lower_case_table_names=1`.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
from collections import Counter
from pathlib import Path

from studyhall.diagnosis.schemas import Examination, Subject
from studyhall.diagnosis.sql.examiner import examine
from studyhall.sandbox import Sandbox
from studyhall.sql.statements import WrittenStatement, split_script

DATABASE = "studyhall_benchmark"


def read(folder: Path, pattern: str) -> str:
    """To MySQL, dashes start a comment only before a space."""
    return re.sub(r"(?m)^--(?=\S)", "-- ", next(folder.glob(pattern)).read_text(errors="replace"))


def ask(client: list[str], script: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*client, "-BN"], input=script, capture_output=True, text=True, check=False)


def changed(statement: WrittenStatement, chance: random.Random) -> str:
    token, first = chance.choice(statement.tokens), statement.tokens[0].start
    start, end = token.start - first, token.end + 1 - first
    word = statement.text[start:end]
    change = chance.choice(["", word[:1] + word[2:], f"{word},"]) if word.isalpha() else ""
    return statement.text[:start] + change + statement.text[end:]


def cell(text: str) -> str:
    try:
        return f"{float(text):.2f}"
    except ValueError:
        return text[:60].strip()


def same_rows(found: Examination, printed: str) -> bool:
    """Rows that are shown must be among MySQL's, and all of them unless the list is cut."""
    shown = found.output.split("\n")[1:]
    ours = Counter(tuple(map(cell, line.split(" | "))) for line in shown if line != "…")
    theirs = Counter(tuple(map(cell, line.split("\t"))) for line in printed.splitlines())
    return ours <= theirs if "…" in shown else ours == theirs


def false_alarms(folders: list[Path]) -> None:
    sandbox, alarms = Sandbox(), 0
    paths = sorted(path for folder in folders for path in folder.rglob("*.sql"))
    for path in paths:
        source = path.read_text(errors="replace")
        for one in examine(sandbox, Subject("sql", source)).findings[:1]:
            alarms += 1
            print(path.name, one.kind, one.certainty, source.split("\n")[(one.line or 1) - 1].strip()[:100])
    print(f"{alarms} of {len(paths)} have a finding")


def compare(folders: list[Path], client: list[str]) -> None:
    sandbox, chance, tally, seconds = Sandbox(), random.Random(0), Counter[str](), []
    for folder in folders:
        schema = read(folder, "*schema.sql")
        made = ask(
            client,
            f"DROP DATABASE IF EXISTS {DATABASE}; CREATE DATABASE {DATABASE}; USE {DATABASE};\n{schema}",
        )
        if made.returncode:
            print(folder, made.stderr, examine(sandbox, Subject("sql", schema)))
            continue
        for statement in split_script(read(folder, "*solution*.sql")) or []:
            if statement.tokens[0].text.upper() not in {"SELECT", "INSERT", "UPDATE", "DELETE"}:
                continue
            for text in (statement.text, changed(statement, chance)):
                real = ask(client, f"USE {DATABASE}; BEGIN;\n{text}\n;ROLLBACK;")
                before = sum(os.times()[:4])
                found = examine(sandbox, Subject("sql", text, setup=schema))
                seconds.append(sum(os.times()[:4]) - before)
                certainties = {one.certainty for one in found.findings}
                told = min(certainties, default="no finding")
                verdict = (
                    "rejected"
                    if real.returncode
                    else "accepted"
                    if text == statement.text
                    else "changed, accepted"
                )
                tally[f"{verdict}: {told}"] += 1
                is_wrong = bool(found.output) and (real.returncode != 0 or not same_rows(found, real.stdout))
                tally["results shown"] += bool(found.output)
                tally["results that are not MySQL's"] += is_wrong
                if is_wrong or bool(certainties) != bool(real.returncode):
                    kinds = [one.kind for one in found.findings]
                    print(
                        verdict,
                        told,
                        kinds,
                        "WRONG" * is_wrong,
                        " ".join(text.split())[:230],
                        real.stderr[:70].strip(),
                    )
    print(*sorted(tally.items()), f"{sum(seconds) / len(seconds):.2f} s of processor each", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--client", type=shlex.split)
    options = parser.parse_args()
    if options.client:
        compare(options.folders, options.client)
    else:
        false_alarms(options.folders)


if __name__ == "__main__":
    main()
