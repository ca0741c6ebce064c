"""What a guest says of a test file as it runs, in lines signed with a secret that the answer is not given.

So nothing that an answer prints is taken for a result, and no line can be changed, repeated or left out.
"""

import hashlib
import re
import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from studyhall.exams.grading.code.suites.results import UNTRIED, CaseFailure, FileRun
from studyhall.sandbox import Run

MOST_STOPS = 40
"""Of one file's run. Each may use up a whole time limit."""
_LINE = re.compile(r"^studyhall (([a-z]+) ([0-9a-f]*) (\d{1,6}) ([0-9a-f]*)) ([0-9a-f]{64})$", re.M)
_LIMITS = ("time_limit", "memory_limit", "output_limit")

Start = Callable[[str, Mapping[str, Collection[int]]], Run]
"""Runs a file with this secret. It runs these functions, but for the rows given with each."""


@dataclass(frozen=True)
class GuestLine:
    kind: str
    function: str
    row: int
    words: str


@cache
def guest_file(name: str) -> str:
    return (files("studyhall.exams.grading.code.suites.guest") / name).read_text(encoding="utf-8")


def new_secret() -> str:
    return secrets.token_hex(16)


def said_in(output: str, secret: str) -> list[GuestLine]:
    said: list[GuestLine] = []
    for body, kind, function, row, words, signature in _LINE.findall(output):
        if hashlib.sha256(f"{len(said)} {body} {secret}".encode()).hexdigest() == signature:
            said.append(GuestLine(kind, _text(function), int(row), _text(words)))
    return said


def _text(digits: str) -> str:
    return bytes.fromhex(digits).decode(errors="replace").replace("\0", "␀")


def run_file(start: Start, functions: Collection[str]) -> FileRun:
    """All in one process while that lives. After a case that ends it, a new one takes up the rest."""
    found = FileRun()
    for _ in range(MOST_STOPS):
        secret, known = new_secret(), sum(map(len, found.rows.values()))
        run = start(secret, {name: found.rows.get(name, ()) for name in functions})
        said = said_in(run.stdout, secret)
        running = _record(said, found)
        if said and said[-1].kind == "done":
            return found
        if not said and run.ending == "time_limit" and len(functions) > 1:
            return _one_by_one(start, functions)
        stop = _stop_of(run)
        has_moved = sum(map(len, found.rows.values())) > known
        if running is None and not has_moved:
            return replace(
                found, trouble=stop if said or run.ending in _LIMITS else CaseFailure(UNTRIED, run.stderr)
            )
        # A limit may have been used up by the cases before it, so it is then tried as the first.
        if running and not (has_moved and run.ending in _LIMITS):
            rows = found.rows.setdefault(running.function, {})
            rows[0 if running.row in rows else running.row] = stop
    return replace(found, trouble=CaseFailure(UNTRIED))


def _record(said: list[GuestLine], found: FileRun) -> GuestLine | None:
    """Gives the case that was started and never ended."""
    running = None
    for one in said:
        if one.kind == "start":
            running = one
        elif one.kind in ("passed", "failed", "skipped"):
            running, rows = None, found.rows.setdefault(one.function, {})
            failure = None if one.kind == "passed" else CaseFailure(f"case_{one.kind}", one.words)
            rows[one.row] = rows.get(one.row) or failure
        elif one.kind == "broken":
            found.trouble = CaseFailure(
                "exited_early" if "\nSystemExit" in one.words else "case_not_run", one.words
            )
        elif one.kind == "changed":
            found.changed = one.words
    return running


def _stop_of(run: Run) -> CaseFailure:
    if run.ending in _LIMITS:
        return CaseFailure(run.ending)
    return CaseFailure("crashed" if run.status < 0 else "exited_early", run.stderr)


def _one_by_one(start: Start, functions: Collection[str]) -> FileRun:
    """WebAssembly keeps nothing of a run that it had to stop, so it is not known which case that was."""
    found, stops = FileRun(), 0
    for name in functions:
        if stops == MOST_STOPS:
            return replace(found, trouble=CaseFailure(UNTRIED))
        part = run_file(start, [name])
        found.rows[name] = part.rows.get(name) or {0: part.trouble or CaseFailure("case_not_run")}
        found.changed = found.changed or part.changed
        stops += part.trouble is not None
    return found
